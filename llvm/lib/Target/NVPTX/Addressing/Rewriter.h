//===- Rewriter.h - From choices to IR ------------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Computes each chosen step once, as late as all its users allow but outside
// any loop in which it is invariant, and gives each access its offset in its
// own block, where instruction selection can see it:
//
//   %a = getelementptr i8, ptr addrspace(1) %base, i64 12
//
//   %s = add i32 %base, 12                     ; where addresses have 32 bits
//   %a = inttoptr (zext i32 %s to i64) to ptr addrspace(3)
//
// Only address operands change: any other user of a pointer keeps its full
// value.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_ADDRESSING_REWRITER_H
#define PTXFOLD_ADDRESSING_REWRITER_H

#include "Addressing/Chooser.h"

namespace llvm::ptxfold {

void rewriteAddresses(ArrayRef<Address> Addresses, ArrayRef<Choice> Choices,
                      const RecipeBook &Book, const DominatorTree &DT,
                      const LoopInfo &LI);

} // namespace llvm::ptxfold

#endif // PTXFOLD_ADDRESSING_REWRITER_H
