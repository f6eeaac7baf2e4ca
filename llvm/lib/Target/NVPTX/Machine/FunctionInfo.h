//===- FunctionInfo.h - What lowering leaves for the printer --------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_MACHINE_FUNCTIONINFO_H
#define PTXFOLD_MACHINE_FUNCTIONINFO_H

#include "Support/NarrowSpaces.h"
#include "Support/Signature.h"
#include "llvm/CodeGen/MachineFunction.h"

namespace llvm::ptxfold {

/// The scope that declares a call's parameters.
struct CallSite {
  Signature Slots;
  /// The variables are <Prefix>param0, ... and <Prefix>retval0. The prefix is
  /// empty unless those would hide a global.
  std::string Prefix;
  bool IsDirect;
  bool NeverReturns;

  std::string argumentName(unsigned Index) const {
    return Prefix + "param" + std::to_string(Index);
  }
  std::string resultName() const { return Prefix + "retval0"; }
};

struct FunctionInfo final : MachineFunctionInfo {
  explicit FunctionInfo(const Module &M) : Narrow(M) {}

  std::vector<CallSite> Calls;
  NarrowSpaces Narrow;
};

} // namespace llvm::ptxfold

#endif // PTXFOLD_MACHINE_FUNCTIONINFO_H
