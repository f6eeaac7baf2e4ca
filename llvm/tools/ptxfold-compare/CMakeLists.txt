add_executable(ptxfold-compare
  Cache.cpp
  Comparison.cpp
  Explanation.cpp
  HTMLReport.cpp
  IRInput.cpp
  JSONReport.cpp
  Loops.cpp
  Losses.cpp
  Main.cpp
  Metrics.cpp
  SASS.cpp
  SourcePanes.cpp
  Summary.cpp
  TextReport.cpp
  Toolchain.cpp)
ptxfold_page_templates(ptxfold-compare Kernel Report)
target_compile_definitions(ptxfold-compare PRIVATE
  PTXFOLD_VERSION="${PROJECT_VERSION}")
target_link_libraries(ptxfold-compare PRIVATE PTXFoldToolkit PTXFoldLLVM Threads::Threads)
ptxfold_precompiled(Support ptxfold-compare)
