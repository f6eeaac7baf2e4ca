//===- Neighbors.cpp - Record the distances between accesses --------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// InstCombine rewrites `(i + 1) * 1000` as `i * 1000 + 1000`, and has to drop
// nsw. The planner then cannot tell how far apart the points of a stencil are.
// This pass runs first, and states each distance in the IR:
//
//   %a = &p[i * 1000 + j]                %a = &p[i * 1000 + j]
//   load %a                        =>    load %a
//   %b = &p[(i + 1) * 1000 + j]          %b = %a + 4000 bytes
//
// The decomposer proves the distance for addresses that are not poison. The
// first access dominates the second, so its address is not poison there.
//
//===----------------------------------------------------------------------===//

#include "Addressing/AddressPlanner.h"
#include "Addressing/Decomposer.h"
#include "Analysis/Origin.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::ptxfold;

static constexpr unsigned MaxDepth = 8;

/// Whether LLVM could merge a constant that is added in \p V, which is an
/// operand \p Depth levels down in a signed index, with what is above it.
static bool buriesConstant(Value *V, unsigned Depth = 0) {
  auto *Op = dyn_cast<BinaryOperator>(V);
  if (!Op || !isa<OverflowingBinaryOperator>(Op) || Depth == MaxDepth)
    return false;
  if (Depth &&
      is_contained({Instruction::Add, Instruction::Sub}, Op->getOpcode()) &&
      any_of(Op->operand_values(), IsaPred<ConstantInt>))
    return true;
  return Op->hasNoSignedWrap() &&
         any_of(Op->operand_values(), [&](Value *Operand) {
           return buriesConstant(Operand, Depth + 1);
         });
}

static bool mayLoseFlags(Value *Pointer) {
  for (unsigned Depth = 0; Depth != MaxDepth; ++Depth) {
    auto *GEP = dyn_cast<GetElementPtrInst>(Pointer);
    if (!GEP)
      break;
    for (Value *Index : GEP->indices())
      if (match(Index, m_SExt(m_Value(Index))) && buriesConstant(Index))
        return true;
    Pointer = GEP->getPointerOperand();
  }
  return false;
}

/// Addresses in the other spaces are computed in 32 bits, and need no flags.
static bool mayAccessGlobalMemory(Instruction &I) {
  const Value *Pointer = getLoadStorePointerOperand(&I);
  return Pointer && mayPointToGlobalMemory(*Pointer);
}

bool ptxfold::linkNeighbors(Function &F, const LoopAnalyses &Analyses) {
  SmallPtrSet<const Value *, 8> Arrays;
  SmallPtrSet<const BasicBlock *, 8> Blocks;
  for (BasicBlock &BB : F)
    for (Instruction &I : make_filter_range(BB, mayAccessGlobalMemory)) {
      Blocks.insert(&BB);
      if (Value *Pointer = getLoadStorePointerOperand(&I);
          mayLoseFlags(Pointer))
        Arrays.insert(getUnderlyingObject(Pointer));
    }
  if (Arrays.empty())
    return false;
  Decomposition Found;
  decomposeBlocks(Found, Blocks, Analyses.DT, Analyses.LI, Analyses.SE);

  // Equal addresses may still differ in provenance, so the key has the array.
  using Key = std::tuple<const Value *, Type *, const Polynomial *, Loop *>;
  DenseMap<Key, const Address *> Firsts;
  SmallVector<WeakTrackingVH> Replaced;
  for (const Address &A : Found.Addresses) {
    Instruction &I = A.Site.instruction();
    Value *Pointer = *A.Site.Operand;
    const Value *Array = getUnderlyingObject(Pointer);
    // A volatile access need not lie in any object.
    if (!isa<LoadInst, StoreInst>(I) || I.isVolatile() || !A.Site.ProvesFlags ||
        !Arrays.contains(Array))
      continue;
    // In preorder, what does not dominate this access dominates no later one.
    const Address *&First = Firsts[{Array, Pointer->getType(),
                                    Found.Table.variablePart(*A.Tree->Form),
                                    Analyses.LI.getLoopFor(I.getParent())}];
    if (!First || !Analyses.DT.dominates(First->Site.instruction().getParent(),
                                         I.getParent())) {
      First = &A;
      continue;
    }
    Value *Base = *First->Site.Operand;
    if (Base->stripInBoundsConstantOffsets() ==
        Pointer->stripInBoundsConstantOffsets())
      continue;
    Constant *Distance = ConstantInt::getSigned(
        F.getDataLayout().getIndexType(Pointer->getType()),
        A.Tree->Form->minus(*First->Tree->Form).constant());
    // Both addresses are accessed, so both lie in the array.
    A.Site.Operand->set(IRBuilder<>(&I).CreateInBoundsPtrAdd(Base, Distance));
    Replaced.push_back(Pointer);
  }
  bool Changed = !Replaced.empty();
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Replaced);
  return Changed;
}
