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
//   - a new induction variable, alone or added to an invariant base;
//   - the ways to sum the terms, reusing parts of the source's own expression.
//
// The IR is not changed.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_ADDRESSING_CHOOSER_H
#define PTXFOLD_ADDRESSING_CHOOSER_H

#include "Addressing/Decomposer.h"
#include "Addressing/Recipe.h"
#include "Support/LoopAnalyses.h"

namespace llvm::ptxfold {

struct MachineModel;

struct Choice {
  /// Null for an absolute address.
  const Step *Base;
  int64_t Offset;
  Strategy How = Strategy::Recomputed;
  /// The earlier base that it starts from, if any.
  const Step *Chained = nullptr;
};

struct Candidate {
  Choice Way;
  float Cost;
};

struct Plan {
  /// One for each address, in their order.
  std::vector<Choice> Choices;
  /// If they were asked for, the candidates that each choice was made from.
  std::vector<SmallVector<Candidate, 0>> Candidates;
  float Cost = 0;
};

Plan chooseBases(Decomposition &Addresses, RecipeBook &Book,
                 const LoopAnalyses &Analyses, const MachineModel &Model,
                 bool KeepCandidates);

} // namespace llvm::ptxfold

#endif // PTXFOLD_ADDRESSING_CHOOSER_H
