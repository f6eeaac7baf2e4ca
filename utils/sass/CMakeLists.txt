add_executable(ptxfold-check-sass
  ControlInstructions.cpp
  Decoder.cpp
  FloatInstructions.cpp
  IntegerInstructions.cpp
  Kernel.cpp
  Main.cpp
  PredicateInstructions.cpp)
target_link_libraries(ptxfold-check-sass PRIVATE PTXFoldInterpreter PTXFoldLLVM)
ptxfold_precompiled(Support ptxfold-check-sass)
