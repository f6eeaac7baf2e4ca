ptxfold_tablegen(PTXFoldIntrinsicRows NVVMIntrinsics.td
  NVVMIntrinsics.inc -gen-searchable-tables)

ptxfold_component(Intrinsics
  IntrinsicPrinter.cpp
  IntrinsicTable.cpp
  Requirement.cpp
  Template.cpp
  DEPENDS PTXFoldIntrinsicRows)
