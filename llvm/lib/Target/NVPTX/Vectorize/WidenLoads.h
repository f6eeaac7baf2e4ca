//===- WidenLoads.h - Masked loads to plain ones --------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_VECTORIZE_WIDENLOADS_H
#define PTXFOLD_VECTORIZE_WIDENLOADS_H

namespace llvm {
class Function;

namespace ptxfold {

bool widenLoads(Function &F);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_VECTORIZE_WIDENLOADS_H
