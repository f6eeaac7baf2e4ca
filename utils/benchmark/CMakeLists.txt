add_executable(ptxfold-benchmark
  Main.cpp
  Trial.cpp
  references/DynamicProgramming.cpp
  references/Images.cpp
  references/Layout.cpp
  references/LinearAlgebra.cpp
  references/MatrixProducts.cpp
  references/Reductions.cpp
  references/Sorting.cpp
  references/Sparse.cpp
  references/Stencils.cpp
  references/Transformer.cpp)
target_include_directories(ptxfold-benchmark PRIVATE .)
target_compile_definitions(ptxfold-benchmark PRIVATE
  PTXFOLD_VERSION="${PROJECT_VERSION}")

# Linked like ptxfold-run, so that it too can be copied to a GPU machine.
get_target_property(libraries ptxfold-run LINK_LIBRARIES)
get_target_property(options ptxfold-run LINK_OPTIONS)
target_link_libraries(ptxfold-benchmark PRIVATE ${libraries})
target_link_options(ptxfold-benchmark PRIVATE ${options})
