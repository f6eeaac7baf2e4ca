# Only the drivers use the files in this folder, so they are kept out of bin.
set(private "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/ptxfold")

add_subdirectory(lib/Headers)
add_subdirectory(lib/FrontEnd)
add_subdirectory(tools/driver)
add_subdirectory(tools/ptxfold-nvcc)
