//===- RestrictScopes.h - Restricted local variables ----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_OPTIMIZE_RESTRICTSCOPES_H
#define PTXFOLD_OPTIMIZE_RESTRICTSCOPES_H

#include "llvm/ADT/STLFunctionalExtras.h"

namespace llvm {
class Function;

namespace ptxfold {

/// Replaces the markers of restricted variables with alias scopes. If there are
/// any, \p Promote first runs SROA on \p F.
bool makeRestrictScopes(Function &F, function_ref<void()> Promote);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_OPTIMIZE_RESTRICTSCOPES_H
