# The compiler and glibc that conda-forge builds LLVM 22 with.
c_compiler_version: ["14"]
cxx_compiler_version: ["14"]
c_stdlib: [sysroot]
c_stdlib_version: ["2.17"]
python: ["3.13"]
