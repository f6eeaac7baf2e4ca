ptxfold_tablegen(PTXFoldIntrinsicRows NVVMIntrinsics.td
  NVVMIntrinsics.inc -gen-searchable-tables)

ptxfold_component(Intrinsics
  Images.cpp
  IntrinsicPrinter.cpp
  IntrinsicTable.cpp
  Requirement.cpp
  Template.cpp
  DEPENDS PTXFoldIntrinsicRows)
