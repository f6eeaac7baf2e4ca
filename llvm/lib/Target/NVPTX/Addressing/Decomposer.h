//===- Decomposer.h - From IR to polynomials, with proofs -----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Turns each address into a polynomial. Arithmetic at the address's width, or
// wider, is simply evaluated. Narrower arithmetic leaves its extension only by
// a rule of Rules.h; otherwise the extension becomes an atom:
//
//   sext (add nsw %i, 3)   is   sext[i] + 3
//   sext (add %i, 3)       is   sext[i + 3]
//
// Invariant: a value equals its polynomial wherever the point of decomposition
// dominates, unless the value is poison. The IR is not changed.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_ADDRESSING_DECOMPOSER_H
#define PTXFOLD_ADDRESSING_DECOMPOSER_H

#include "Addressing/Accesses.h"
#include "Addressing/Polynomial.h"
#include "Addressing/Rules.h"
#include "Analysis/RangeFacts.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace llvm {
class GEPOperator;
class Loop;
class LoopInfo;
class Operator;

namespace ptxfold {

/// A polynomial, with the tree of operations that the IR computed it by.
struct Expansion {
  enum ShapeKind : uint8_t { Leaf, Copy, Sum, Product };

  const Polynomial *Form;
  ShapeKind Shape = Leaf;
  Rule Reason = Rule::None;
  /// Whether its source may be poison when its atoms are not, as by a flag.
  bool Flagged = false;
  const Expansion *Left = nullptr, *Right = nullptr;
  /// The IR value whose low bits this is, if any.
  Value *Source = nullptr;
  /// If set, this also equals the extension of a narrower expansion.
  const Expansion *Narrow = nullptr;
  bool IsSExt = false, IsZExt = false;
};

/// An atom that changes by the same amount in each iteration of a loop.
struct Induction {
  const Loop *L = nullptr;
  const Expansion *Start = nullptr, *Next = nullptr;
  /// Null if the change is not known.
  const Polynomial *Step = nullptr;
};

struct Address {
  Access Site;
  const Expansion *Tree;
};

/// All addresses of a function, in preorder of the dominator tree.
struct Decomposition {
  PolynomialTable Table;
  SpecificBumpPtrAllocator<Expansion> Expansions;
  std::vector<Address> Addresses;
  DenseMap<const Atom *, Induction> Inductions;
};

void decompose(Decomposition &Result, const DominatorTree &DT,
               const LoopInfo &LI, ScalarEvolution &SE);

/// Decomposes only the addresses in \p Blocks, and finds no inductions.
void decomposeBlocks(Decomposition &Result,
                     const SmallPtrSetImpl<const BasicBlock *> &Blocks,
                     const DominatorTree &DT, const LoopInfo &LI,
                     ScalarEvolution &SE);

/// Whether \p A may change from one iteration of \p L to the next.
bool variesIn(const Atom &A, const Loop &L);
bool variesIn(const Polynomial &P, const Loop &L);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_ADDRESSING_DECOMPOSER_H
