//===- SpaceAliasAnalysis.h - Different spaces do not alias ---------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_SUPPORT_SPACEALIASANALYSIS_H
#define PTXFOLD_SUPPORT_SPACEALIASANALYSIS_H

#include "Support/AddressSpaces.h"
#include "llvm/Analysis/AliasAnalysis.h"

namespace llvm::ptxfold {

struct SpaceAA : AnalysisInfoMixin<SpaceAA> {
  struct Result : AAResultBase {
    AliasResult alias(const MemoryLocation &A, const MemoryLocation &B,
                      AAQueryInfo &, const Instruction *) {
      return spacesMayOverlap(A.Ptr->getType()->getPointerAddressSpace(),
                              B.Ptr->getType()->getPointerAddressSpace())
                 ? AliasResult::MayAlias
                 : AliasResult::NoAlias;
    }
  };

  static inline AnalysisKey Key;
  Result run(Function &, FunctionAnalysisManager &) { return Result(); }
};

} // namespace llvm::ptxfold

#endif // PTXFOLD_SUPPORT_SPACEALIASANALYSIS_H
