//===- CostModel.h - What a recipe costs the machine ----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// One cost covers machine instructions and live registers, weighted by loop
// depth. Work that is already planned is free. The cost of work that several
// addresses could share is divided among them; a first plan counts how many
// could.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_ADDRESSING_COSTMODEL_H
#define PTXFOLD_ADDRESSING_COSTMODEL_H

#include "Addressing/Recipe.h"
#include "Support/LoopAnalyses.h"
#include "Support/MachineModel.h"
#include "llvm/ADT/DenseSet.h"

namespace llvm {
class Function;

namespace ptxfold {

struct Decomposition;

class CostModel {
public:
  CostModel(Function &F, const LoopAnalyses &Analyses,
            const MachineModel &Model, const Decomposition &Addresses,
            const RecipeBook &Book);

  /// Whether \p V will be computed whatever becomes of the addresses.
  bool survives(const Value *V) const;

  /// What it adds to the plan to use \p S in the book's current block.
  /// \p AsSharedAddress: the user is an access to shared memory.
  float costOf(const Step &S, bool AsSharedAddress);
  /// The same for a part of an address, such as its index.
  float costOfPart(const Step &S);
  /// Notes that the current address could use \p S. \p Chained, an earlier base
  /// within it, will be there however it is computed, and gains no sharer.
  void noteCandidate(const Step &S, const Step *Chained, unsigned Depth = 0);
  void nextAddress() { ++AddressNumber; }

  void commit(const Step &S, bool AsSharedAddress);
  bool isCommitted(const Step &S) { return stateOf(S).Committed; }
  /// Returns the plan's cost, and resets all but the counts of sharers.
  float endPlan();

private:
  struct State {
    unsigned Sharers = 0, LastSharer = 0, LastVisit = 0, LastCarry = 0;
    /// The deepest loop level that it is live throughout.
    unsigned CarriedTo = 0;
    bool Committed = false;
  };
  State &stateOf(const Step &S);
  float weightAt(unsigned Level) const;
  float share(const Step &S);
  float machineInstructions(const Step &S);
  float costOfStep(const Step &S, unsigned Level);
  float costOfUse(const Step &S, unsigned UserLevel);
  void commitUse(const Step &S, unsigned UserLevel);

  const MachineModel &Model;
  const RecipeBook &Book;
  DenseSet<const Value *> Survivors;
  DenseSet<const Loop *> ShortLoops, UnrolledLater;
  std::vector<State> States;
  unsigned AddressNumber = 0, Visit = 0;
  float PlanCost = 0;
  bool IsFirstPlan = true, Undivided = false;
  const Step *Unshared = nullptr;
};

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_ADDRESSING_COSTMODEL_H
