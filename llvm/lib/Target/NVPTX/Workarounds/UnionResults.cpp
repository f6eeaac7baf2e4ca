//===- UnionResults.cpp - Returning every byte of a union -----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Symptom: clang gives a union the IR type of one member, and returns a value
// of that type. Where the member has padding, the others lose their bytes.
//
// Seen in: clang 22.1.
//
// Test: test/Clang/as-nvcc.cu.
//
//   union { struct { char Tag; int Value; } Parts; char Bytes[8]; }
//
//   define { { i8, i32 } } @f()     =>   define { [2 x i32] } @f()
//
// The size and the alignment stay, so the PTX declares the same result.
//
//===----------------------------------------------------------------------===//

#include "Workarounds/Workarounds.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::ptxfold;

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

/// Whether \p I returns or receives a result with a padded union in it.
static bool passesPaddedUnion(const Instruction &I) {
  if (!isa<CallBase, ReturnInst>(I))
    return false;
  Type *Ty = isa<CallBase>(I) ? I.getType() : I.getFunction()->getReturnType();
  return filled(Ty, I.getDataLayout()) != Ty;
}

/// Whether the result comes straight from memory or goes there, as clang has
/// it.
static bool isThroughMemory(const Instruction *I) {
  if (isa<ReturnInst>(I))
    return isa<UndefValue>(I->getOperand(0)) ||
           (isa<LoadInst, CallBase>(I->getOperand(0)) &&
            I->getOperand(0)->hasOneUse());
  return all_of(I->users(), [](const User *U) {
    auto *Part = dyn_cast<ExtractValueInst>(U);
    return Part ? Part->getNumIndices() == 1 &&
                      all_of(Part->users(), IsaPred<StoreInst>)
                : isa<StoreInst, ReturnInst>(U);
  });
}

bool ptxfold::returnWholeUnions(Module &M) {
  SmallVector<const Instruction *> Sites;
  for (const Function &F : M)
    append_range(Sites, make_pointer_range(make_filter_range(
                            instructions(F), passesPaddedUnion)));
  // Once an optimizer has run, the bytes are gone.
  if (Sites.empty() || !all_of(Sites, isThroughMemory))
    return false;

  const DataLayout &DL = M.getDataLayout();
  for (Function &F : make_early_inc_range(M)) {
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I); Call && passesPaddedUnion(I)) {
        Call->mutateFunctionType(filled(Call->getFunctionType(), DL));
        retype(*Call, Call->getType());
      }
    if (FunctionType *Ty = filled(F.getFunctionType(), DL);
        Ty != F.getFunctionType())
      retype(F, Ty);
  }
  return true;
}
