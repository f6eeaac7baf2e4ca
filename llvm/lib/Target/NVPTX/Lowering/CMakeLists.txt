ptxfold_component(Lowering
  Actions.cpp
  AddressMatcher.cpp
  Atomics.cpp
  Calls.cpp
  FloatingPoint.cpp
  InlineAsm.cpp
  Integers.cpp
  IntrinsicSelector.cpp
  Memory.cpp
  Qualifiers.cpp
  Selector.cpp
  TargetLowering.cpp
  ValueParts.cpp
  Vectors.cpp
  WideMultiplies.cpp
  DEPENDS PTXFoldTables)
