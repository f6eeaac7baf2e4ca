//===- SplitVectors.cpp - Split vectors of integers -----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Triton runs LLVM's SLP vectorizer, which puts indices and masks into vectors.
// The machine has no vectors of words or predicates, so selection would split
// them, but until then they would hide the indices from every analysis.
//
//   v = or <2 x i32> <x, x>, <4, 5>;            v0 = or x, 4;  v1 = or x, 5;
//   load p[v[0]];  load p[v[1]];          =>    load p[v0];    load p[v1];
//
// Vectors of smaller integers, and of floating-point numbers, are left alone.
//
//===----------------------------------------------------------------------===//

#include "Vectorize/Vectorize.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;

static constexpr unsigned MaxLanes = 32;

static bool hasOwnRegisters(const Value *V) {
  Type *Lane = V->getType()->getScalarType();
  return Lane->isIntegerTy(1) || Lane->isIntegerTy(32) || Lane->isIntegerTy(64);
}

static bool shouldSplit(const Instruction &I) {
  auto *Vector = dyn_cast<FixedVectorType>(I.getType());
  return Vector && Vector->getNumElements() <= MaxLanes &&
         isa<BinaryOperator, ICmpInst, SelectInst, FreezeInst, PHINode,
             TruncInst, ZExtInst, SExtInst>(I) &&
         hasOwnRegisters(&I) && all_of(I.operands(), [](const Use &U) {
           auto *Source = dyn_cast<Instruction>(U);
           return hasOwnRegisters(U) && !(Source && Source->isTerminator());
         });
}

static Value *copyForLane(Instruction &I, unsigned Lane) {
  Instruction *Copy = I.clone();
  Copy->mutateType(I.getType()->getScalarType());
  Copy->insertBefore(I.getIterator());
  auto *Phi = dyn_cast<PHINode>(Copy);
  for (Use &Operand : Copy->operands()) {
    if (!Operand->getType()->isVectorTy())
      continue;
    BasicBlock *From = Phi ? Phi->getIncomingBlock(Operand) : nullptr;
    Value *Scalar = IRBuilder<>(Phi ? From->getTerminator() : Copy)
                        .CreateExtractElement(Operand, Lane);
    // A block that is listed twice must give one value.
    if (Phi)
      Phi->setIncomingValueForBlock(From, Scalar);
    else
      Operand = Scalar;
  }
  return Copy;
}

static void splitLanes(Instruction &I) {
  SmallVector<Value *, 8> Lanes;
  for (unsigned Lane :
       seq(cast<FixedVectorType>(I.getType())->getNumElements()))
    Lanes.push_back(copyForLane(I, Lane));
  IRBuilder<> Builder(I.getParent(), *I.getInsertionPointAfterDef());
  Value *Vector = PoisonValue::get(I.getType());
  for (auto [Lane, Scalar] : enumerate(Lanes))
    Vector = Builder.CreateInsertElement(Vector, Scalar, Lane);
  I.replaceAllUsesWith(Vector);
  I.eraseFromParent();
}

bool ptxfold::splitIntegerVectors(Function &F) {
  auto Vectors = to_vector(
      make_pointer_range(make_filter_range(instructions(F), shouldSplit)));
  if (Vectors.empty())
    return false;
  for (Instruction *I : Vectors)
    splitLanes(*I);

  SmallVector<WeakTrackingVH> Unused;
  for (Instruction &I : instructions(F)) {
    Value *Vector;
    uint64_t Lane;
    if (!match(&I, m_ExtractElt(m_Value(Vector), m_ConstantInt(Lane))) ||
        Lane >= MaxLanes || !hasOwnRegisters(&I))
      continue;
    if (Value *Scalar = findScalarElement(Vector, Lane)) {
      I.replaceAllUsesWith(Scalar);
      Unused.push_back(&I);
    }
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Unused);
  return true;
}
