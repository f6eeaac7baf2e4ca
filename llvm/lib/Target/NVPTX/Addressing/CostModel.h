//===- CostModel.h - What a recipe costs the machine ----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// One price for machine instructions and live registers, weighted by loop
// depth. Work that is already planned is free. Work that several addresses
// could share is priced at one share each. How many could is counted in a first
// plan, the rehearsal.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_ADDRESSING_COSTMODEL_H
#define PTXFOLD_ADDRESSING_COSTMODEL_H

#include "Addressing/Recipe.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace llvm {
class Function;

namespace ptxfold {

struct Decomposition;

class CostModel {
public:
  CostModel(Function &F, const LoopInfo &LI, const Decomposition &Addresses,
            const RecipeBook &Book);

  /// Whether \p V will be computed whatever becomes of the addresses.
  bool survives(const Value *V) const;

  /// What it adds to the plan to use \p S in the book's current block.
  /// \p AsSharedAddress: the user is an access to shared memory.
  float costOf(const Step &S, bool AsSharedAddress);
  /// Notes that the current address could use \p S. \p Chained, an earlier base
  /// within it, will be there however it is computed, and gains no sharer.
  void noteCandidate(const Step &S, const Step *Chained, unsigned Depth = 0);
  void nextAddress() { ++AddressNumber; }

  void commit(const Step &S, bool AsSharedAddress);
  bool isCommitted(const Step &S) { return stateOf(S).Committed; }
  /// Forgets the plan but for who could share what, and returns its price.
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

  const RecipeBook &Book;
  const SmallPtrSetImpl<const Loop *> &BriefLoops;
  DenseSet<const Value *> Survivors;
  DenseSet<const Loop *> UnrolledLater;
  std::vector<State> States;
  unsigned AddressNumber = 0, Visit = 0;
  float PlanCost = 0;
  bool IsFirstPlan = true, Undivided = false;
};

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_ADDRESSING_COSTMODEL_H
