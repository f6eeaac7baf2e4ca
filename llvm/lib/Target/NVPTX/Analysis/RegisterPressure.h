//===- RegisterPressure.h - The registers that code needs -----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The one estimate of registers, for every pass that trades them for something
// else: promotion, inlining and unrolling. It counts the 32-bit values that are
// live at once in the order of the IR. ptxas moves loads up and repeats cheap
// values, so only costs may depend on it.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_ANALYSIS_REGISTERPRESSURE_H
#define PTXFOLD_ANALYSIS_REGISTERPRESSURE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/raw_ostream.h"

namespace llvm {
class BasicBlock;
class Function;
class Value;

namespace ptxfold {

struct MachineModel;

/// The 32-bit registers that hold \p V. A constant, a kernel's parameter, a
/// predicate and a constant offset from another pointer take none.
unsigned registersFor(const Value &V);

/// The most registers that the launch bounds of \p F leave each thread.
unsigned registerLimit(const Function &F);

/// This visits the whole function, so build it only once there is a choice to
/// make. It describes the function as it was then.
class RegisterPressure {
public:
  RegisterPressure(const Function &F, const MachineModel &Model);

  /// The registers that the function needs.
  unsigned peak() const { return Peak; }
  /// The most that it needs within \p Blocks, such as those of a loop. This
  /// includes the values that are only kept for later.
  unsigned peakIn(ArrayRef<BasicBlock *> Blocks) const;

private:
  DenseMap<const BasicBlock *, unsigned> PeakOfBlock;
  unsigned Peak = 0;
};

/// The registers of one function that variables may be promoted into.
class RegisterBudget {
public:
  RegisterBudget(const Function &F, const MachineModel &Model)
      : F(F), Model(Model) {}

  /// Takes \p Registers more, unless too many would then be taken, or spill
  /// beside what \p Blocks and the functions that they call need already.
  bool reserve(uint64_t Registers, ArrayRef<BasicBlock *> Blocks);

private:
  const RegisterPressure &pressureOf(const Function &Of);
  unsigned neededIn(BasicBlock *BB);

  const Function &F;
  const MachineModel &Model;
  DenseMap<const Function *, RegisterPressure> Pressures;
  uint64_t Reserved = 0;
};

/// Prints the estimate for \p F and for each of its blocks.
void printRegisterPressure(Function &F, const MachineModel &Model,
                           raw_ostream &OS);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_ANALYSIS_REGISTERPRESSURE_H
