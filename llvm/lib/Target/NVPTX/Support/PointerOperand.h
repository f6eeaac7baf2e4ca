//===- PointerOperand.h - Where an access has its pointer -----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_SUPPORT_POINTEROPERAND_H
#define PTXFOLD_SUPPORT_POINTEROPERAND_H

#include "llvm/IR/Instructions.h"

namespace llvm::ptxfold {

/// For a load, store, atomicrmw or cmpxchg. LLVM's own helper knows only the
/// first two.
inline unsigned pointerOperandIndex(const User &Access) {
  return isa<StoreInst>(Access) ? StoreInst::getPointerOperandIndex() : 0;
}

} // namespace llvm::ptxfold

#endif // PTXFOLD_SUPPORT_POINTEROPERAND_H
