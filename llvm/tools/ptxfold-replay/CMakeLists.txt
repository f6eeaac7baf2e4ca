add_executable(ptxfold-replay Replay.cpp)
ptxfold_portable_tool(ptxfold-replay)
