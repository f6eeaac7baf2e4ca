add_library(PTXFoldLedger STATIC Ledger.cpp)
target_link_libraries(PTXFoldLedger PUBLIC PTXFoldWatch)

add_executable(ptxfold-check Main.cpp Reports.cpp)
target_link_libraries(ptxfold-check PRIVATE PTXFoldLedger)
add_dependencies(ptxfold-check PTXFoldRuntime)

# It runs inside the user's program, and exports only CUDA's functions.
add_library(PTXFoldRuntime MODULE
  Comparison.cpp
  DeviceAPI.cpp
  DeviceMemory.cpp
  KernelAPI.cpp
  MemoryAPI.cpp
  Modules.cpp
  Outputs.cpp
  Runtime.cpp
  Sampling.cpp
  StreamAPI.cpp
  TextureAPI.cpp)
target_link_libraries(PTXFoldRuntime PRIVATE PTXFoldLedger)
target_link_options(PTXFoldRuntime PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/Runtime.map
  LINKER:--exclude-libs=ALL,-Bsymbolic,--no-undefined)
set_target_properties(PTXFoldRuntime PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/ptxfold")

ptxfold_link_watching(ptxfold-check PTXFoldRuntime)
ptxfold_precompiled(Support PTXFoldLedger ptxfold-check PTXFoldRuntime)
