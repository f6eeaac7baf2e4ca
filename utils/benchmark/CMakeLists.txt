add_executable(ptxfold-benchmark
  references/DynamicProgramming.cpp
  references/Images.cpp
  references/Layout.cpp
  references/LinearAlgebra.cpp
  references/MatrixProducts.cpp
  references/Pitfalls.cpp
  references/Reductions.cpp
  references/Sorting.cpp
  references/Sparse.cpp
  references/Stencils.cpp
  references/Transformer.cpp
  references/Triton.cpp)
target_link_libraries(ptxfold-benchmark PRIVATE PTXFoldHarness)
ptxfold_precompiled(Support ptxfold-benchmark)

add_executable(ptxfold-count-sass triton/Count.cpp)
target_link_libraries(ptxfold-count-sass PRIVATE PTXFoldToolkit PTXFoldLLVM)
ptxfold_precompiled(Support ptxfold-count-sass)
