//===- Stack.cpp - Allocas and argument lists -----------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Afterwards every alloca is in the generic space, and those of constant size
// are in the entry block. The exception is one in a loop whose memory may still
// be in use when it runs again. It takes more of the stack each time.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Legalize.h"
#include "Support/AddressSpaces.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Analysis/CaptureTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::ptxfold;

namespace {
/// An address reaches a later iteration only through a phi or by a capture.
struct OutlivingTracker final : CaptureTracker {
  void tooManyUses() override { MayOutlive = true; }
  bool shouldExplore(const Use *U) override {
    MayOutlive |= isa<PHINode>(U->getUser());
    return !MayOutlive;
  }
  Action captured(const Use *U, UseCaptureInfo Capture) override {
    auto *Call = dyn_cast<CallBase>(U->getUser());
    if (Call && Call->getCalledOperand()->getName() == "vprintf")
      return ContinueIgnoringReturn;
    MayOutlive |= capturesAnything(Capture.UseCC);
    return Continue;
  }

  bool MayOutlive = false;
};
} // namespace

bool ptxfold::needsDynamicStack(const AllocaInst &Alloca) {
  if (!isa<ConstantInt>(Alloca.getArraySize()))
    return true;
  const BasicBlock *Home = Alloca.getParent();
  if (Home->isEntryBlock())
    return false;
  OutlivingTracker Tracker;
  PointerMayBeCaptured(&Alloca, &Tracker, /*MaxUsesToExplore=*/UINT_MAX);
  return Tracker.MayOutlive &&
         any_of(depth_first(Home), [&](const BasicBlock *Reached) {
           return is_contained(successors(Reached), Home);
         });
}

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
    if (!Alloca->isStaticAlloca() && !needsDynamicStack(*Alloca))
      Alloca->moveBefore(F.getEntryBlock().begin());
  }
}
