//===- AlignArrays.h - Align local arrays for wide accesses ---------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_VECTORIZE_ALIGNARRAYS_H
#define PTXFOLD_VECTORIZE_ALIGNARRAYS_H

namespace llvm {
class Function;

namespace ptxfold {

bool alignLocalArrays(Function &F);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_VECTORIZE_ALIGNARRAYS_H
