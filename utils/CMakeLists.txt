add_subdirectory(compare)
