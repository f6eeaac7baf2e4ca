//===- Chooser.h - The cheapest base for each address ---------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Gives each address a base and a constant offset. An address whose terms a
// dominating one has computed takes that base. Otherwise the cost model picks
// among:
//
//   - a dominating base plus a stride;
//   - a value carried round the loop, alone or added to an invariant base;
//   - the ways to sum the terms, reusing parts of the source's own expression.
//
// The IR is not changed.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_ADDRESSING_CHOOSER_H
#define PTXFOLD_ADDRESSING_CHOOSER_H

#include "Addressing/Decomposer.h"
#include "Addressing/Recipe.h"

namespace llvm::ptxfold {

struct Choice {
  /// Null for an absolute address.
  const Step *Base;
  int64_t Offset;
  Strategy How = Strategy::Recomputed;
  /// The earlier base that it starts from, if any.
  const Step *Chained = nullptr;
};

/// One choice for each of \p Addresses, in their order.
std::vector<Choice> chooseBases(Decomposition &Addresses, RecipeBook &Book,
                                const DominatorTree &DT, const LoopInfo &LI);

} // namespace llvm::ptxfold

#endif // PTXFOLD_ADDRESSING_CHOOSER_H
