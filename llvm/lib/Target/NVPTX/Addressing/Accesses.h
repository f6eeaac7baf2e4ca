//===- Accesses.h - The address operands of an instruction ----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Loads, stores, atomics, memory intrinsics, and whatever inline assembly puts
// in square brackets. The arms of a select of pointers are planned too.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_ADDRESSING_ACCESSES_H
#define PTXFOLD_ADDRESSING_ACCESSES_H

#include "Support/NarrowSpaces.h"
#include "llvm/IR/Instruction.h"

namespace llvm::ptxfold {

struct Access {
  /// A pointer; for inline assembly, possibly an integer.
  Use *Operand;
  unsigned AddressSpace;
  /// How many bits of the operand matter.
  unsigned Width;
  /// Whether a poison address is undefined behaviour. Only then does reaching
  /// the access show that the flags on its address computation hold.
  bool ProvesFlags;

  Instruction &instruction() const {
    return *cast<Instruction>(Operand->getUser());
  }
};

SmallVector<Access, 2> accessesOf(Instruction &I, const NarrowSpaces &Narrow);

} // namespace llvm::ptxfold

#endif // PTXFOLD_ADDRESSING_ACCESSES_H
