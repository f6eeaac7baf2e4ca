# Chooses the LLVM of a build that pip runs: the machine's if it has one, and
# otherwise conda-forge's. That LLVM needs conda-forge's compiler too, so this
# file is included before project(). The compiler is clang, because GCC instantiates
# the templates of a precompiled header again for every source file.

function(ptxfold_machine_has_llvm result)
  find_program(config NAMES llvm-config-${PTXFOLD_LLVM_MAJOR} llvm-config NO_CACHE)
  if(config)
    execute_process(COMMAND "${config}" --cmakedir
      OUTPUT_VARIABLE folder OUTPUT_STRIP_TRAILING_WHITESPACE)
    include("${folder}/LLVMConfigVersion.cmake" OPTIONAL)
  endif()
  string(REGEX MATCH "^${PTXFOLD_LLVM_MAJOR}\\." ${result} "${PACKAGE_VERSION}")
  set(${result} "${${result}}" PARENT_SCOPE)
endfunction()

# The libraries in ARGN are linked into the wheel's program. conda keeps their
# licenses in its package cache, which the user may clear.
function(ptxfold_keep_licenses prefix)
  foreach(name IN LISTS ARGN)
    file(GLOB record "${prefix}/conda-meta/${name}-[0-9]*.json")
    file(READ "${record}" json)
    string(JSON package GET "${json}" extracted_package_dir)
    file(COPY "${package}/info/licenses/" DESTINATION "${prefix}/linked.partial/${name}")
  endforeach()
  file(COPY "${prefix}/share/licenses/libstdc++" DESTINATION "${prefix}/linked.partial")
  file(RENAME "${prefix}/linked.partial" "${prefix}/linked-licenses")
endfunction()

function(ptxfold_install_toolchain prefix)
  file(LOCK "${prefix}.lock" GUARD FUNCTION)
  if(EXISTS "${prefix}/linked-licenses" AND EXISTS "${CMAKE_CXX_COMPILER}")
    return()
  endif()
  cmake_host_system_information(RESULT machine QUERY OS_NAME OS_PLATFORM)
  find_program(conda NAMES "$ENV{MAMBA_EXE}" micromamba mamba "$ENV{CONDA_EXE}" conda
    NO_CACHE)
  if(NOT conda OR NOT machine STREQUAL "Linux;x86_64")
    message(FATAL_ERROR
      "Building PTXFold needs LLVM ${PTXFOLD_LLVM_MAJOR}. Install its development "
      "files (llvm-${PTXFOLD_LLVM_MAJOR}-dev on Debian), or give pip "
      "-Ccmake.define.LLVM_DIR=<prefix>/lib/cmake/llvm. On x86-64 Linux, it is "
      "enough to put micromamba, mamba or conda on PATH.")
  endif()
  message(STATUS "Installing LLVM and clang from conda-forge into ${prefix}")
  file(REMOVE_RECURSE "${prefix}")
  execute_process(COMMAND "${conda}" create -y -q -p "${prefix}"
      --override-channels -c conda-forge llvmdev=${PTXFOLD_LLVM_MAJOR}
      clangxx_impl_linux-64=${PTXFOLD_LLVM_MAJOR} libstdcxx-devel_linux-64=14
      libgcc-devel_linux-64=14 sysroot_linux-64=2.17 zlib zstd-static
    COMMAND_ERROR_IS_FATAL ANY)
  ptxfold_keep_licenses("${prefix}" llvmdev zlib zstd-static)
endfunction()

ptxfold_machine_has_llvm(has_llvm)
if(LLVM_DIR OR has_llvm)
  set(default OFF)
else()
  set(default ON)
endif()
option(PTXFOLD_CONDA_TOOLCHAIN
  "Build with conda-forge's LLVM and clang, for glibc 2.17" ${default})

if(PTXFOLD_CONDA_TOOLCHAIN)
  set(toolchain "${PTXFOLD_TOOLS}/toolchain-${PTXFOLD_LLVM_MAJOR}")
  set(CMAKE_C_COMPILER "${toolchain}/bin/x86_64-conda-linux-gnu-clang")
  set(CMAKE_CXX_COMPILER "${toolchain}/bin/x86_64-conda-linux-gnu-clang++")
  ptxfold_install_toolchain("${toolchain}")
  set(CMAKE_PREFIX_PATH "${toolchain}")
  set(LLVM_DIR "${toolchain}/lib/cmake/llvm")
  # These come before the shared libraries that LLVM names, which are then dropped.
  set(PTXFOLD_STATIC_LIBRARIES -Wl,--whole-archive
    "${toolchain}/lib/libz.a" "${toolchain}/lib/libzstd.a" -Wl,--no-whole-archive)
  install(DIRECTORY "${toolchain}/linked-licenses/"
    DESTINATION "${SKBUILD_METADATA_DIR}/licenses" COMPONENT python)
endif()
