# Compiler flags, and the helpers that every folder builds with.

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# The stock back end lives in the same process: export only what is meant.
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

include_directories("${PROJECT_SOURCE_DIR}/llvm/include")
add_compile_options(-Wall -Wextra -Wno-unused-parameter
  -Wno-missing-field-initializers)
if(PTXFOLD_WERROR)
  add_compile_options(-Werror)
endif()
if(PTXFOLD_ASSERTIONS)
  add_compile_options(-UNDEBUG)
endif()

# Link this to use libLLVM.
add_library(PTXFoldLLVM INTERFACE)
target_include_directories(PTXFoldLLVM SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_options(PTXFoldLLVM INTERFACE -fno-exceptions)
target_link_libraries(PTXFoldLLVM INTERFACE LLVM)

set(PTXFOLD_TARGET_SOURCE_DIR "${PROJECT_SOURCE_DIR}/llvm/lib/Target/NVPTX")
set(PTXFOLD_GENERATED_DIR "${PROJECT_BINARY_DIR}/generated")
file(MAKE_DIRECTORY "${PTXFOLD_GENERATED_DIR}")

# ptxfold_tablegen(<target> <input.td> <output.inc> <backend> [<output.inc> <backend>]...)
function(ptxfold_tablegen target input)
  set(outputs)
  while(ARGN)
    list(POP_FRONT ARGN name backend)
    set(output "${PTXFOLD_GENERATED_DIR}/${name}")
    list(TRANSFORM LLVM_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE includes)
    add_custom_command(OUTPUT "${output}"
      COMMAND "${LLVM_TOOLS_BINARY_DIR}/llvm-tblgen" ${backend} ${includes}
        -I "${PTXFOLD_TARGET_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}/${input}"
        --write-if-changed -o "${output}" -d "${output}.d"
      DEPENDS "${input}"
      DEPFILE "${output}.d"
      COMMENT "Generating ${name}"
      VERBATIM)
    list(APPEND outputs "${output}")
  endwhile()
  add_custom_target(${target} DEPENDS ${outputs})
endfunction()

# ptxfold_component(<name> <source>... [DEPENDS <tablegen target>...])
# One folder of libPTXFold, as the object library PTXFold<name>. The global
# property PTXFOLD_OBJECTS lists the objects of all folders.
function(ptxfold_component name)
  cmake_parse_arguments(ARG "" "" "DEPENDS" ${ARGN})
  add_library(PTXFold${name} OBJECT ${ARG_UNPARSED_ARGUMENTS})
  target_include_directories(PTXFold${name} PUBLIC "${PTXFOLD_TARGET_SOURCE_DIR}")
  target_include_directories(PTXFold${name} SYSTEM PUBLIC "${PTXFOLD_GENERATED_DIR}")
  target_link_libraries(PTXFold${name} PUBLIC PTXFoldLLVM)
  ptxfold_precompiled(Compiler PTXFold${name})
  if(ARG_DEPENDS)
    add_dependencies(PTXFold${name} ${ARG_DEPENDS})
  endif()
  target_link_libraries(PTXFold PRIVATE PTXFold${name})
  set_property(GLOBAL APPEND PROPERTY PTXFOLD_OBJECTS $<TARGET_OBJECTS:PTXFold${name}>)
endfunction()
