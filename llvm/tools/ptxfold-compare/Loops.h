//===- Loops.h - Inner loops by the work that they do -----------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Compilers unroll a loop by different factors, so its counts are comparable
// only for each unit of work. docs/comparing.md defines the terms.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TOOLS_COMPARE_LOOPS_H
#define PTXFOLD_TOOLS_COMPARE_LOOPS_H

#include "SASS.h"
#include "llvm/ADT/ArrayRef.h"
#include <array>

namespace ptxfold::compare {

struct LoopProfile {
  enum Ingredient {
    HalfOperations,
    FloatOperations,
    DoubleOperations,
    MatrixOperations,
    GlobalWordsRead,
    GlobalWordsWritten,
    SharedWordsRead,
    SharedWordsWritten,
    ConstantWordsRead,
    IngredientCount
  };

  /// The number that the loop's instructions have in Instruction::Loop.
  unsigned Number = 0;
  unsigned Instructions = 0, AddressInstructions = 0, Accesses = 0;
  /// The most bytes of global loads that are issued before one is needed.
  unsigned BytesInFlight = 0;
  std::array<double, IngredientCount> Mix = {};

  /// Floating-point operations, or in a loop without any, the words accessed.
  double work() const;
};

LoopProfile profileLoop(llvm::ArrayRef<Instruction *> Body);

/// Returns the loop that does the most in one iteration, or null if no loop
/// does any work.
const LoopProfile *findMainLoop(llvm::ArrayRef<LoopProfile> Loops);

/// Returns the loop that another compiler seems to have made of the same source
/// as \p Ours, or null.
const LoopProfile *findCounterpart(const LoopProfile &Ours,
                                   llvm::ArrayRef<LoopProfile> Theirs);

} // namespace ptxfold::compare

#endif // PTXFOLD_TOOLS_COMPARE_LOOPS_H
