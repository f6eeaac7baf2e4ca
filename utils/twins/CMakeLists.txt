add_executable(ptxfold-sweep-twins Main.cpp Tables.cpp)
ptxfold_portable_tool(ptxfold-sweep-twins)
