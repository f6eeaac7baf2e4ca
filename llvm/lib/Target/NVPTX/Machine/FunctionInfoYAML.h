//===- FunctionInfoYAML.h - FunctionInfo in a MIR file --------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_MACHINE_FUNCTIONINFOYAML_H
#define PTXFOLD_MACHINE_FUNCTIONINFOYAML_H

#include "Machine/FunctionInfo.h"
#include "llvm/CodeGen/MIRYamlMapping.h"

LLVM_YAML_IS_SEQUENCE_VECTOR(llvm::ptxfold::ParamSlot)
LLVM_YAML_IS_SEQUENCE_VECTOR(llvm::ptxfold::CallSite)

namespace llvm {

template <> struct yaml::MappingTraits<ptxfold::ParamSlot> {
  static void mapping(IO &File, ptxfold::ParamSlot &Slot) {
    File.mapRequired("size", Slot.Size);
    File.mapRequired("alignment", Slot.Alignment);
    File.mapRequired("isScalar", Slot.IsScalar);
  }
};

template <> struct yaml::MappingTraits<ptxfold::CallSite> {
  static void mapping(IO &File, ptxfold::CallSite &Call) {
    File.mapRequired("result", Call.Slots.Result);
    File.mapRequired("params", Call.Slots.Params);
    File.mapRequired("prefix", Call.Prefix);
    File.mapRequired("isDirect", Call.IsDirect);
    File.mapRequired("neverReturns", Call.NeverReturns);
  }
};

namespace ptxfold {

struct FunctionInfoYAML final : yaml::MachineFunctionInfo {
  void mappingImpl(yaml::IO &File) override {
    File.mapOptional("calls", Calls);
  }

  std::vector<CallSite> Calls;
};

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_MACHINE_FUNCTIONINFOYAML_H
