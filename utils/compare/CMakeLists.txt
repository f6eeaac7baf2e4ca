# The page's template becomes a string literal.
file(READ Report.mustache page)
file(CONFIGURE OUTPUT Report.inc CONTENT "R\"page(@page@)page\"" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS Report.mustache)

add_executable(ptxfold-compare
  Cache.cpp
  Comparison.cpp
  Explanation.cpp
  Files.cpp
  HTMLReport.cpp
  IRInput.cpp
  JSONReport.cpp
  Main.cpp
  Metrics.cpp
  Process.cpp
  Resources.cpp
  SASS.cpp
  Summary.cpp
  TextReport.cpp
  Toolchain.cpp)
target_include_directories(ptxfold-compare PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_definitions(ptxfold-compare PRIVATE
  PTXFOLD_VERSION="${PROJECT_VERSION}"
  PTXFOLD_CUDA_PATH="${PTXFOLD_CUDA_PATH}")
target_link_libraries(ptxfold-compare PRIVATE PTXFoldToolSupport PTXFoldLLVM)
