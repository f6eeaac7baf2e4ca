add_library(PTXFoldSession STATIC Session.cpp)
target_link_libraries(PTXFoldSession PUBLIC PTXFoldInterpreter)

add_executable(ptxfold-time
  Image.cpp
  Main.cpp
  Process.cpp
  Replay.cpp
  Reports.cpp
  Results.cpp
  Summary.cpp)
ptxfold_page_templates(ptxfold-time Report)
target_compile_definitions(ptxfold-time PRIVATE PTXFOLD_VERSION="${PROJECT_VERSION}")
add_dependencies(ptxfold-time PTXFoldProbe)

# The probe runs inside the user's program, so it shares no symbol with it.
add_library(PTXFoldProbe MODULE Probe.cpp Snapshot.cpp Units.cpp)
target_link_options(PTXFoldProbe PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/Probe.map,--no-undefined)
set_target_properties(PTXFoldProbe PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/ptxfold")

# They are linked like ptxfold-run, so that they can be copied to a GPU machine.
get_target_property(libraries ptxfold-run LINK_LIBRARIES)
get_target_property(options ptxfold-run LINK_OPTIONS)
foreach(target ptxfold-time PTXFoldProbe)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/nvcc/include")
  target_link_libraries(${target} PRIVATE PTXFoldNames PTXFoldSession ${libraries})
  target_link_options(${target} PRIVATE ${options})
endforeach()
