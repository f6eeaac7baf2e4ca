//===- DistantIndices.cpp - Indices hidden from the vectoriser ------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Given p[ext(x + a)] and p[ext(x + b)], the load and store vectoriser scales
// b - a at the width of x, so for an i8 it takes ints 64 apart to be one and
// the same. Nor does it check that both index elements of one type. It tries
// all that only on a bare extension, so add zero to those at risk.
//
// test/Generated/regressions.test runs an example of this fault of LLVM 22.
//
//===----------------------------------------------------------------------===//

#include "Support/FunctionSteps.h"
#include "Transforms/Transforms.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace llvm::ptxfold;

/// Whether \p Index has a constant term that, in bytes, is a quarter of its
/// type's range or more. Two smaller ones differ by less than half of it.
static bool hasLargeConstant(const SCEV *Index, uint64_t Stride) {
  if (auto *Recurrence = dyn_cast<SCEVAddRecExpr>(Index))
    return hasLargeConstant(Recurrence->getStart(), Stride);
  // In a sum, the constant may have joined the start of a recurrence.
  if (isa<SCEVAddExpr>(Index))
    return any_of(Index->operands(), [&](const SCEV *Operand) {
      return hasLargeConstant(Operand, Stride);
    });
  auto *Term = dyn_cast<SCEVConstant>(Index);
  if (!Term)
    return false;
  unsigned Width = Term->getAPInt().getBitWidth();
  return (Term->getAPInt().sext(Width + 64).abs() * Stride).getActiveBits() +
             2 >
         Width;
}

bool ptxfold::hideDistantIndices(Function &F, const LoopAnalyses &Analyses) {
  auto IsCandidate = [&](Instruction &I) {
    if (auto *Load = dyn_cast<LoadInst>(&I))
      return Analyses.TTI.isLegalToVectorizeLoad(Load);
    auto *Store = dyn_cast<StoreInst>(&I);
    return Store && Analyses.TTI.isLegalToVectorizeStore(Store);
  };
  if (none_of(instructions(F), IsCandidate))
    return false;

  SmallVector<GetElementPtrInst *> Extended;
  // By base; null where the base is indexed as several types.
  DenseMap<Value *, Type *> IndexedAs;
  for (Instruction &I : instructions(F)) {
    auto *GEP = dyn_cast<GetElementPtrInst>(&I);
    if (!GEP || !GEP->getType()->isPointerTy() ||
        !isa<SExtInst, ZExtInst>(GEP->getOperand(GEP->getNumIndices())))
      continue;
    Extended.push_back(GEP);
    Type *&Known =
        IndexedAs
            .try_emplace(GEP->getPointerOperand(), GEP->getSourceElementType())
            .first->second;
    if (Known != GEP->getSourceElementType())
      Known = nullptr;
  }

  bool Changed = false;
  for (GetElementPtrInst *GEP : Extended) {
    Use &Last = GEP->getOperandUse(GEP->getNumIndices());
    if (IndexedAs[GEP->getPointerOperand()] &&
        !hasLargeConstant(
            Analyses.SE.getSCEV(cast<CastInst>(Last)->getOperand(0)),
            F.getDataLayout().getTypeAllocSize(GEP->getResultElementType())))
      continue;
    Last.set(BinaryOperator::CreateAdd(
        Last, Constant::getNullValue(Last->getType()), "", GEP->getIterator()));
    Changed = true;
  }
  return Changed;
}
