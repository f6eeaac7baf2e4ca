add_library(PTXFoldSession STATIC Session.cpp)
target_link_libraries(PTXFoldSession PUBLIC PTXFoldWatch)

add_executable(ptxfold-time
  Choosing.cpp
  Image.cpp
  Main.cpp
  Replay.cpp
  Reports.cpp
  Results.cpp
  Summary.cpp)
add_dependencies(ptxfold-time PTXFoldProbe)

# The probe runs inside the user's program, so it shares no symbol with it.
add_library(PTXFoldProbe MODULE Probe.cpp Snapshot.cpp Units.cpp)
target_link_options(PTXFoldProbe PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/Probe.map,--no-undefined)
set_target_properties(PTXFoldProbe PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/ptxfold")

target_link_libraries(ptxfold-time PRIVATE PTXFoldSession)
target_link_libraries(PTXFoldProbe PRIVATE PTXFoldSession)
ptxfold_link_watching(ptxfold-time PTXFoldProbe)
ptxfold_precompiled(Support PTXFoldSession ptxfold-time PTXFoldProbe)
