//===- FastLoop.h - A loop whose streams do not overlap -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_VERSIONING_FASTLOOP_H
#define PTXFOLD_VERSIONING_FASTLOOP_H

#include "Versioning/Guards.h"

namespace llvm {
class BasicBlock;
class LoopInfo;

namespace ptxfold {

/// Builds a version of \p L for when the guards \p G hold, with \p Copies of
/// its trips in each trip, and returns its first block. It ends at the exit of
/// \p L, or at the preheader if trips are left over.
///
/// \p L is in LCSSA form, and each phi of its header starts from a phi of its
/// preheader. \p Copies is a power of two.
BasicBlock *emitFastLoop(Loop &L, LoopInfo &LI, const Footprint &Touched,
                         const Guards &G, ArrayRef<WideStream> Wide,
                         unsigned Copies);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_VERSIONING_FASTLOOP_H
