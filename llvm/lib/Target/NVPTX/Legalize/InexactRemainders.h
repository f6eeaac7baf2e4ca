//===- InexactRemainders.h - Stock's formula for frem ---------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_LEGALIZE_INEXACTREMAINDERS_H
#define PTXFOLD_LEGALIZE_INEXACTREMAINDERS_H

namespace llvm {
class Function;

namespace ptxfold {

/// Does nothing without -ptxfold-inexact-frem.
bool expandInexactRemainders(Function &F);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_LEGALIZE_INEXACTREMAINDERS_H
