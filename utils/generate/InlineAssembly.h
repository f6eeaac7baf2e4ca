//===- InlineAssembly.h - What the oracle knows of assembly ---------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The tests of the passes that read inline assembly use two kinds: Triton's
// masked accesses, which the oracle runs itself, and arithmetic on registers,
// which the PTX interpreter runs for it. No code of the back end is used.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_UTILS_GENERATE_INLINEASSEMBLY_H
#define PTXFOLD_UTILS_GENERATE_INLINEASSEMBLY_H

#include "llvm/IR/Instructions.h"

namespace ptxfold::generate {

struct AsmStatement {
  enum { Move, CreatePolicy, Access } Does = Access;
  /// The constant that is moved, or the offset of the access.
  uint64_t Number = 0;
  const llvm::Value *Guard = nullptr;
  bool IsNegated = false;
  /// An access is to one word of global memory. It loads unless Stored is set.
  const llvm::Value *Address = nullptr, *Stored = nullptr;
};

/// The statements of \p Call, if all have one of those forms.
std::optional<llvm::SmallVector<AsmStatement, 2>>
parseStatements(const llvm::CallInst &Call);

/// The result of \p Call for \p Operands, if it only computes with them.
std::optional<llvm::APInt>
computeAssembly(const llvm::CallInst &Call,
                llvm::ArrayRef<llvm::APInt> Operands);

} // namespace ptxfold::generate

#endif // PTXFOLD_UTILS_GENERATE_INLINEASSEMBLY_H
