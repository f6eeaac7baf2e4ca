//===- RewriteRemark.h - A remark on a finished rewrite -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_SUPPORT_REWRITEREMARK_H
#define PTXFOLD_SUPPORT_REWRITEREMARK_H

#include "llvm/Analysis/OptimizationRemarkEmitter.h"

namespace llvm::ptxfold {

/// Reports, under -Rpass=ptxfold, that the rule \p Name was applied at \p I.
inline void remarkOnRewrite(const Instruction &I, StringRef Name,
                            StringRef Text) {
  OptimizationRemarkEmitter(I.getFunction(), /*BFI=*/nullptr).emit([&] {
    return OptimizationRemark("ptxfold", Name, &I)
           << Text << " (" << ore::NV("Rule", Name) << ")";
  });
}

} // namespace llvm::ptxfold

#endif // PTXFOLD_SUPPORT_REWRITEREMARK_H
