//===- FieldLoads.cpp - Keep the fields of an aligned struct together -----===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// SROA splits the copy of a float2 into two loads, and InstCombine sinks each
// to its use. The second then waits for the first, and the alignment that would
// let them be joined is known on one path only. This pass runs between the two:
//
//   %x = load float, ptr %p, align 8
//   %y = load float, ptr %p.4, align 4   =>   load <2 x float>, ptr %p, align 8
//
// The loads must be of one type, fill 8 or 16 aligned bytes, and follow each
// other in one block with no side effect between them. Loads that are all used
// in their own block are left to the vectorizer.
//
//===----------------------------------------------------------------------===//

#include "Vectorize/Vectorize.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace llvm::ptxfold;

/// A field takes an address and a load.
static constexpr unsigned MaxDistance = 8;

/// Other objects are close at hand, and may yet be promoted to registers.
static bool mayBeInGlobalMemory(const Value *Pointer) {
  const Value *Object = getUnderlyingObject(Pointer);
  auto *Arg = dyn_cast<Argument>(Object);
  return Arg ? !Arg->hasByValAttr() : isa<LoadInst>(Object);
}

/// The loads of the \p Count elements that start at \p First, or fewer.
static SmallVector<Value *, 4> fieldsFrom(LoadInst &First, unsigned Count) {
  const DataLayout &DL = First.getDataLayout();
  int64_t Size = DL.getTypeStoreSize(First.getType());
  SmallVector<Value *, 4> Fields{&First};
  Instruction *I = First.getNextNode();
  for (unsigned Distance = 0;
       Distance != MaxDistance && Fields.size() != Count &&
       !I->isTerminator() && !I->mayHaveSideEffects();
       ++Distance, I = I->getNextNode())
    if (auto *Load = dyn_cast<LoadInst>(I);
        Load && Load->isSimple() && Load->getType() == First.getType() &&
        Load->getPointerOperandType() == First.getPointerOperandType() &&
        Load->getPointerOperand()->getPointerOffsetFrom(
            First.getPointerOperand(), DL) == Size * int64_t(Fields.size()))
      Fields.push_back(Load);
  return Fields;
}

static bool maySink(const Value *Field) {
  const BasicBlock *Home = cast<Instruction>(Field)->getParent();
  return !Field->use_empty() && !Field->isUsedInBasicBlock(Home);
}

/// Leaves the loads that it replaces without uses.
static SmallVector<Value *, 4> joinFrom(LoadInst &First) {
  Type *Ty = First.getType();
  unsigned Size = Ty->getPrimitiveSizeInBits().getKnownMinValue() / 8;
  if (Ty->isVectorTy() || (Size != 4 && Size != 8) ||
      !First.getDataLayout().typeSizeEqualsStoreSize(Ty) || !First.isSimple() ||
      First.use_empty() || First.getAlign() <= Size ||
      !mayBeInGlobalMemory(First.getPointerOperand()))
    return {};
  SmallVector<Value *, 4> Fields = fieldsFrom(
      First, std::min<uint64_t>(First.getAlign().value(), 16) / Size);
  Fields.truncate(bit_floor(Fields.size()));
  if (Fields.size() < 2 || none_of(Fields, maySink))
    return {};

  IRBuilder<> Builder(&First);
  LoadInst *Whole =
      Builder.CreateAlignedLoad(FixedVectorType::get(Ty, Fields.size()),
                                First.getPointerOperand(), First.getAlign());
  propagateMetadata(Whole, Fields);
  for (auto [Lane, Field] : enumerate(Fields))
    Field->replaceAllUsesWith(Builder.CreateExtractElement(Whole, Lane));
  return Fields;
}

bool ptxfold::joinFieldLoads(Function &F) {
  SmallPtrSet<Value *, 8> Replaced;
  for (Instruction &I : instructions(F))
    if (auto *Load = dyn_cast<LoadInst>(&I))
      Replaced.insert_range(joinFrom(*Load));
  for (Value *Field : Replaced)
    cast<Instruction>(Field)->eraseFromParent();
  return !Replaced.empty();
}
