# GCC gains little from the precompiled headers. This clang uses the libstdc++, and
# this sysroot has the glibc, that conda-forge builds LLVM 22 with.
c_compiler: [clang]
c_compiler_version: ["21"]
cxx_compiler: [clangxx]
cxx_compiler_version: ["21"]
c_stdlib: [sysroot]
c_stdlib_version: ["2.17"]
python: ["3.13"]
