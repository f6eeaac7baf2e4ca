# The page's templates become string literals.
foreach(name Kernel Report)
  file(READ ${name}.mustache page)
  file(CONFIGURE OUTPUT ${name}.inc CONTENT "R\"page(@page@)page\"" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${name}.mustache)
endforeach()

add_executable(ptxfold-compare
  Cache.cpp
  Comparison.cpp
  Explanation.cpp
  Files.cpp
  HTMLReport.cpp
  IRInput.cpp
  JSONReport.cpp
  Loops.cpp
  Losses.cpp
  Main.cpp
  Metrics.cpp
  Process.cpp
  Resources.cpp
  SASS.cpp
  SourcePanes.cpp
  Summary.cpp
  TextReport.cpp
  Toolchain.cpp)
target_include_directories(ptxfold-compare PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_definitions(ptxfold-compare PRIVATE
  PTXFOLD_VERSION="${PROJECT_VERSION}"
  PTXFOLD_CUDA_PATH="${PTXFOLD_CUDA_PATH}")
target_link_libraries(ptxfold-compare PRIVATE PTXFoldToolSupport PTXFoldLLVM)
