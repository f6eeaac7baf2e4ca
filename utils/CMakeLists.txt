add_subdirectory(run)
add_subdirectory(compare)
add_subdirectory(generate)
