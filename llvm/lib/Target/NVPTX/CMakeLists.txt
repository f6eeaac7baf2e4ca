add_library(PTXFold SHARED Loading.cpp)
target_link_options(PTXFold PRIVATE LINKER:-z,defs)
target_link_libraries(PTXFold PRIVATE PTXFoldLLVM ${CMAKE_DL_LIBS})

ptxfold_tablegen(PTXFoldTables PTX.td
  PTXGenAsmWriter.inc -gen-asm-writer
  PTXGenDAGISel.inc -gen-dag-isel
  PTXGenInstrInfo.inc -gen-instr-info
  PTXGenRegisterInfo.inc -gen-register-info
  PTXGenSDNodeInfo.inc -gen-sd-node-info
  PTXGenSubtargetInfo.inc -gen-subtarget)

# Each folder uses only those above it.
add_subdirectory(Support)
add_subdirectory(Intrinsics)
add_subdirectory(Analysis)
add_subdirectory(Assembly)
add_subdirectory(Addressing)
add_subdirectory(Loops)
add_subdirectory(Division)
add_subdirectory(Vectorize)
add_subdirectory(Calls)
add_subdirectory(CodeMotion)
add_subdirectory(Twins)
add_subdirectory(Legalize)
add_subdirectory(Placement)
add_subdirectory(MCTargetDesc)
add_subdirectory(Machine)
add_subdirectory(Workarounds)
add_subdirectory(Lowering)
add_subdirectory(Printer)
add_subdirectory(Passes)

ptxfold_component(Target
  Registration.cpp
  Subtarget.cpp
  TargetMachine.cpp
  TransformInfo.cpp
  DEPENDS PTXFoldTables)
