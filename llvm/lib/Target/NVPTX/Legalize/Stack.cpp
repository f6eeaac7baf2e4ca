//===- Stack.cpp - Allocas and argument lists -----------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Afterwards every alloca is in the generic space, and those of constant size
// are in the entry block. As in stock LLVM, one that stood in a loop is then
// the same memory in every iteration.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Legalize.h"
#include "Support/AddressSpaces.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::ptxfold;

static void makeGeneric(AllocaInst &Alloca) {
  Type *Specific = Alloca.getType();
  Alloca.mutateType(PointerType::get(Alloca.getContext(), Space::Generic));
  auto *Cast = new AddrSpaceCastInst(&Alloca, Specific, "",
                                     std::next(Alloca.getIterator()));
  for (Use &U : make_early_inc_range(Alloca.uses())) {
    auto *User = cast<Instruction>(U.getUser());
    if (User->isLifetimeStartOrEnd())
      User->eraseFromParent();
    else if (User != Cast)
      U.set(Cast);
  }
}

/// A va_list is a pointer into the arguments, which lie at their own alignment.
static void expandVAArg(VAArgInst &VAArg) {
  const DataLayout &DL = VAArg.getDataLayout();
  IRBuilder<> Builder(&VAArg);
  Type *PointerTy = Builder.getPtrTy();
  Align Alignment = DL.getABITypeAlign(VAArg.getType());
  Value *Next = Builder.CreateLoad(PointerTy, VAArg.getPointerOperand());
  Value *Padded = Builder.CreateConstGEP1_64(Builder.getInt8Ty(), Next,
                                             Alignment.value() - 1);
  Type *MaskTy = DL.getIndexType(PointerTy);
  Next = Builder.CreateIntrinsic(
      Intrinsic::ptrmask, {PointerTy, MaskTy},
      {Padded, ConstantInt::getSigned(MaskTy, -Alignment.value())});
  Builder.CreateStore(Builder.CreateConstGEP1_64(VAArg.getType(), Next, 1),
                      VAArg.getPointerOperand());
  VAArg.replaceAllUsesWith(Builder.CreateLoad(VAArg.getType(), Next));
  VAArg.eraseFromParent();
}

void ptxfold::normalizeStack(Function &F) {
  SmallVector<Instruction *> Found;
  for (Instruction &I : instructions(F))
    if (isa<AllocaInst, VAArgInst>(I))
      Found.push_back(&I);

  for (Instruction *I : Found) {
    auto *Alloca = dyn_cast<AllocaInst>(I);
    if (!Alloca) {
      expandVAArg(*cast<VAArgInst>(I));
      continue;
    }
    if (Alloca->getAddressSpace() != Space::Generic)
      makeGeneric(*Alloca);
    if (isa<ConstantInt>(Alloca->getArraySize()) && !Alloca->isStaticAlloca())
      Alloca->moveBefore(F.getEntryBlock().begin());
  }
}
