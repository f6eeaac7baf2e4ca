//===- Recipe.h - Ways to compute an address ------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A graph of steps, each about one machine operation, that the chooser builds
// and costs before anything is rewritten. Equal steps are one object, which is
// how accesses in unrelated blocks come to share work. No step has flags, so a
// step may be computed anywhere after its operands.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_ADDRESSING_RECIPE_H
#define PTXFOLD_ADDRESSING_RECIPE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Allocator.h"
#include <array>
#include <vector>

namespace llvm {
class BasicBlock;
class DominatorTree;
class Loop;
class LoopInfo;
class Value;

namespace ptxfold {

struct Step {
  enum KindType : uint8_t {
    Constant,
    /// The low bits of Existing.
    Given,
    /// The cast or binary operation Opcode, on X and Y.
    Operation,
    /// X * Y + Z. Either Y or Z may be null. Only Z may be a pointer.
    MulAdd,
    /// Z on entry to Cycle, plus X * Y for each iteration. Y may be null.
    Recurrence,
  };

  KindType Kind;
  unsigned Width;
  const Step *X = nullptr, *Y = nullptr, *Z = nullptr;
  int64_t Number = 0;
  unsigned Opcode = 0;
  Value *Existing = nullptr;
  const Loop *Cycle = nullptr;

  /// Operands have lower numbers than their users.
  unsigned Id = 0;
  bool IsPointer = false, IsUniform = false;
  /// The first block in which all its operands are known.
  const BasicBlock *Earliest = nullptr;
  /// The depth of that block in the dominator tree.
  unsigned Lateness = 0;
  /// How many adds lead up to it, one after another.
  unsigned Links = 0;

  std::array<const Step *, 3> operands() const { return {X, Y, Z}; }
  bool isExtension() const { return Kind == Operation && !Y; }
  /// Whether X * Y is a 32 by 32 bit product with a 64-bit result, which the
  /// machine adds to Z in the same instruction.
  bool isWideProduct() const;
};

class RecipeBook {
public:
  RecipeBook(const DominatorTree &DT, const LoopInfo &LI) : DT(DT), LI(LI) {}

  const Step *constant(int64_t Number, unsigned Width);
  const Step *given(Value *V, unsigned Width);
  const Step *extension(unsigned Opcode, const Step *X, unsigned Width);
  const Step *operation(unsigned Opcode, const Step *X, const Step *Y);
  const Step *multiply(const Step *X, const Step *Y);
  const Step *scale(const Step *X, int64_t Factor);
  /// A null operand stands for zero.
  const Step *add(const Step *A, const Step *B);
  const Step *addConstant(const Step *A, int64_t Number, unsigned Width);
  const Step *recurrence(const Loop &L, const Step *Start, const Step *Stride);

  /// Sets the block that levelOf and comesFirst speak of.
  void useIn(const BasicBlock &BB);
  /// How many of the loops around that block \p S has to be computed in.
  unsigned levelOf(const Step &S) const;
  unsigned currentLevel() const { return HeaderLateness.size(); }
  const Loop *currentLoop() const { return CurrentLoop; }
  /// The order in which to sum or multiply, so that what is invariant or
  /// common to several addresses is a prefix.
  bool comesFirst(const Step &A, const Step &B) const;

  ArrayRef<const Step *> steps() const { return Steps; }

private:
  /// With its hash beside it, a step is read only if it is the one looked for.
  using Hashed = std::pair<const Step *, unsigned>;
  struct SameWork : DenseMapInfo<Hashed> {
    static unsigned getHashValue(const Hashed &Key) { return Key.second; }
    static bool isEqual(const Hashed &A, const Hashed &B);
  };

  const Step *unique(Step S);
  bool absorbs(const Step &Product, const Step &Addend) const;

  const DominatorTree &DT;
  const LoopInfo &LI;
  const Loop *CurrentLoop = nullptr;
  /// For each loop around the current block, outermost first.
  SmallVector<unsigned> HeaderLateness;
  BumpPtrAllocator Memory;
  std::vector<const Step *> Steps;
  DenseSet<Hashed, SameWork> Index;
};

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_ADDRESSING_RECIPE_H
