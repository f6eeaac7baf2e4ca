//===- UnionResults.cpp - Returning every byte of a union -----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "UnionResults.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace ptxfold;

/// The bytes of \p Ty that are not padding.
static uint64_t usedBytes(Type *Ty, const DataLayout &DL) {
  if (Ty->isArrayTy())
    return Ty->getArrayNumElements() * usedBytes(Ty->getArrayElementType(), DL);
  if (!Ty->isStructTy())
    return DL.getTypeStoreSize(Ty);
  uint64_t Sum = 0;
  for (Type *Member : Ty->subtypes())
    Sum += usedBytes(Member, DL);
  return Sum;
}

/// \p Ty, with integers in place of each padded member of a union.
static Type *filled(Type *Ty, const DataLayout &DL) {
  if (Ty->isArrayTy())
    return ArrayType::get(filled(Ty->getArrayElementType(), DL),
                          Ty->getArrayNumElements());
  auto *Struct = dyn_cast<StructType>(Ty);
  if (!Struct || Struct->isOpaque())
    return Ty;
  bool IsUnion = Struct->hasName() && Struct->getName().starts_with("union.");
  SmallVector<Type *> Members(Struct->elements());
  for (Type *&Member : Members) {
    uint64_t Size = DL.getTypeAllocSize(Member),
             Word = DL.getABITypeAlign(Member).value();
    Member = IsUnion && usedBytes(Member, DL) != Size
                 ? ArrayType::get(IntegerType::get(Ty->getContext(), 8 * Word),
                                  Size / Word)
                 : filled(Member, DL);
  }
  return equal(Members, Struct->elements())
             ? Ty
             : StructType::get(Ty->getContext(), Members, Struct->isPacked());
}

static FunctionType *filled(FunctionType *Ty, const DataLayout &DL) {
  return FunctionType::get(filled(Ty->getReturnType(), DL), Ty->params(),
                           Ty->isVarArg());
}

/// The parts of a result are only stored, so no other type has to follow.
static void retype(Instruction &I, Type *Ty) {
  I.mutateType(Ty);
  for (User *U : I.users())
    if (auto *Part = dyn_cast<ExtractValueInst>(U))
      retype(*Part, ExtractValueInst::getIndexedType(Ty, Part->getIndices()));
}

static void retype(Function &Old, FunctionType *Ty) {
  Function *New = Function::Create(Ty, Old.getLinkage());
  Old.getParent()->getFunctionList().insert(Old.getIterator(), New);
  New->copyAttributesFrom(&Old);
  New->copyMetadata(&Old, 0);
  New->takeName(&Old);
  New->stealArgumentListFrom(Old);
  New->splice(New->end(), &Old);
  Old.replaceAllUsesWith(New);
  Old.eraseFromParent();
  for (BasicBlock &Block : *New)
    if (auto *Return = dyn_cast<ReturnInst>(Block.getTerminator())) {
      if (auto *Result = dyn_cast<Instruction>(Return->getOperand(0)))
        retype(*Result, Ty->getReturnType());
      else
        Return->setOperand(0, UndefValue::get(Ty->getReturnType()));
    }
}

void nvcc::returnWholeUnions(Module &M) {
  const DataLayout &DL = M.getDataLayout();
  for (Function &F : make_early_inc_range(M)) {
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I);
          Call && Call->getType()->isStructTy()) {
        Call->mutateFunctionType(filled(Call->getFunctionType(), DL));
        retype(*Call, Call->getType());
      }
    if (FunctionType *Ty = filled(F.getFunctionType(), DL);
        Ty != F.getFunctionType())
      retype(F, Ty);
  }
}
