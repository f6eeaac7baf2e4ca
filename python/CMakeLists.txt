# Builds the Python package in build/python, where PYTHONPATH can name it.

set(package "${CMAKE_CURRENT_BINARY_DIR}/ptxfold")

get_property(objects GLOBAL PROPERTY PTXFOLD_OBJECTS)
add_executable(ptxfold-codegen codegen.cpp NewerIR.cpp ${objects})
set_target_properties(ptxfold-codegen PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${package}" SKIP_BUILD_RPATH ON
  # Relocating all of LLVM's tables would take longer than the rest of start-up.
  POSITION_INDEPENDENT_CODE OFF)
target_include_directories(ptxfold-codegen PRIVATE "${PTXFOLD_TARGET_SOURCE_DIR}")
target_include_directories(ptxfold-codegen SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_compile_options(ptxfold-codegen PRIVATE -fno-exceptions)
target_link_options(ptxfold-codegen PRIVATE
  -no-pie -static-libstdc++ -static-libgcc LINKER:--as-needed,--gc-sections)
llvm_map_components_to_libnames(libraries
  IRReader NVPTXCodeGen NVPTXDesc NVPTXInfo Passes MIRParser)
target_link_libraries(ptxfold-codegen PRIVATE ${PTXFOLD_STATIC_LIBRARIES} ${libraries})

# The entries of a dictionary, from each GPU to its warps and blocks.
file(STRINGS "${PROJECT_SOURCE_DIR}/llvm/include/PTXFold/GPUs.def" gpus REGEX "^PTXFOLD_GPU")
list(TRANSFORM gpus REPLACE "^.*\\(([0-9]+), [0-9]+, (.*)$" "\\1: (\\2")
list(JOIN gpus ", " gpus)

# The hash is a part of every cache key.
add_custom_command(TARGET ptxfold-codegen POST_BUILD
  COMMAND "${CMAKE_COMMAND}" -DINPUT=$<TARGET_FILE:ptxfold-codegen>
    -DTEMPLATE=${CMAKE_CURRENT_SOURCE_DIR}/_build.py.in
    -DOUTPUT=${package}/_build.py -DVERSION=${PROJECT_VERSION} "-DGPUS=${gpus}"
    -P "${PROJECT_SOURCE_DIR}/cmake/Fingerprint.cmake"
  VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}"
  ptxfold/*.py ptxfold/py.typed)
foreach(source IN LISTS sources)
  configure_file(${source} ${source} COPYONLY)
endforeach()
# Python reads no .pth file in the folders of PYTHONPATH, but does import this.
configure_file(ptxfold.pth sitecustomize.py COPYONLY)

# pip adds the Python sources itself.
if(SKBUILD)
  set(wheel_only COMPONENT python EXCLUDE_FROM_ALL)
  install(TARGETS ptxfold-codegen RUNTIME DESTINATION ptxfold ${wheel_only})
  install(FILES "${package}/_build.py" DESTINATION ptxfold ${wheel_only})
  install(FILES ptxfold.pth DESTINATION . ${wheel_only})
endif()
