# What ptxfold-time and ptxfold-check share.
add_library(PTXFoldWatch STATIC
  Command.cpp
  Report.cpp
  SharedFolder.cpp
  Symbols.cpp
  Verdict.cpp)
target_link_libraries(PTXFoldWatch PUBLIC PTXFoldInterpreter)
ptxfold_page_templates(PTXFoldWatch Report)

# ptxfold_link_watching(<target>...)
# Links like ptxfold-run, so that the targets can be copied to another machine.
function(ptxfold_link_watching)
  get_target_property(libraries ptxfold-run LINK_LIBRARIES)
  get_target_property(options ptxfold-run LINK_OPTIONS)
  foreach(target ${ARGN})
    target_link_libraries(${target} PRIVATE PTXFoldWatch ${libraries})
    target_link_options(${target} PRIVATE ${options})
  endforeach()
endfunction()
ptxfold_precompiled(Support PTXFoldWatch)
