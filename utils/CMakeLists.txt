add_subdirectory(run)
add_subdirectory(compare)
add_subdirectory(generate)
add_subdirectory(benchmark)
