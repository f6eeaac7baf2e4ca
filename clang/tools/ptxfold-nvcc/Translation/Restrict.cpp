//===- Restrict.cpp - Restricted local variables --------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Translation/Restrict.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::nvcc;

const Token *nvcc::restrictQualifierOf(const Local &Variable) {
  if (Variable.IsParameter || is_contained({"extern", "static", "typedef"},
                                           Variable.Declaration[0].Text))
    return nullptr;
  const Token *Qualifier = Variable.Name - 1;
  if (*Qualifier == "const")
    --Qualifier;
  return *Qualifier == "__restrict__" ? Qualifier : nullptr;
}

namespace {
/// A variable that points into one array for all its life.
struct Life {
  StoreInst *Start = nullptr;
  SmallVector<Instruction *> Ends;
};
} // namespace

/// Whether \p Store clears \p Slot, or moves it as in `p += n`.
static bool keepsArray(const StoreInst &Store, const AllocaInst &Slot) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Store.getValueOperand(), Objects);
  return all_of(Objects, [&](const Value *Object) {
    auto *Load = dyn_cast<LoadInst>(Object);
    return Load ? Load->getPointerOperand() == &Slot
                : isa<ConstantPointerNull>(Object);
  });
}

/// All the values of one variable may alias each other, so a variable that is
/// assigned twice, or whose address is taken, promises nothing here.
static std::optional<Life> findLife(AllocaInst &Slot) {
  if (!Slot.getAllocatedType()->isPointerTy())
    return std::nullopt;
  Life Found;
  for (User *U : Slot.users()) {
    auto *Store = dyn_cast<StoreInst>(U);
    if (auto *Edge = dyn_cast<LifetimeIntrinsic>(U)) {
      if (Edge->getIntrinsicID() == Intrinsic::lifetime_end)
        Found.Ends.push_back(Edge);
    } else if (Store && Store->getValueOperand() != &Slot &&
               Store->getValueOperand()->getType()->isPointerTy()) {
      if (!keepsArray(*Store, Slot) && std::exchange(Found.Start, Store))
        return std::nullopt;
    } else if (!isa<LoadInst>(U)) {
      return std::nullopt;
    }
  }
  // clang does not say where a block ends if a jump can enter it, or at -O0.
  if (!Found.Start || Found.Ends.empty())
    return std::nullopt;
  return Found;
}

static void callMarker(IRBuilder<> &Builder, StringRef Name,
                       ArrayRef<Value *> Arguments) {
  SmallVector<Type *> Types(map_range(Arguments, std::mem_fn(&Value::getType)));
  FunctionCallee Callee =
      Builder.GetInsertBlock()->getModule()->getOrInsertFunction(
          Name, FunctionType::get(Builder.getVoidTy(), Types, false));
  auto *Marker = cast<Function>(Callee.getCallee());
  Marker->setOnlyAccessesInaccessibleMemory();
  for (Attribute::AttrKind Kind :
       {Attribute::NoCallback, Attribute::NoFree, Attribute::NoSync,
        Attribute::NoUnwind, Attribute::WillReturn})
    Marker->addFnAttr(Kind);
  if (Types[0]->isPointerTy()) {
    Marker->addParamAttr(0, Attribute::ReadNone);
    Marker->addParamAttr(0, Attribute::getWithCaptureInfo(Builder.getContext(),
                                                          CaptureInfo::none()));
  }
  Builder.CreateCall(Callee, Arguments);
}

static void mark(const Life &Variable, unsigned Number) {
  IRBuilder<> Builder(Variable.Start);
  Value *Copy =
      Builder.CreateLaunderInvariantGroup(Variable.Start->getValueOperand());
  Variable.Start->setOperand(0, Copy);
  callMarker(Builder, "__ptxfold_restrict", {Copy, Builder.getInt32(Number)});
  for (Instruction *End : Variable.Ends) {
    Builder.SetInsertPoint(End);
    callMarker(Builder, "__ptxfold_restrict_end", Builder.getInt32(Number));
  }
}

static bool isAnnotation(const Instruction &I) {
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  StringRef Text;
  return Call && Call->getIntrinsicID() == Intrinsic::var_annotation &&
         getConstantStringInfo(Call->getArgOperand(1), Text) &&
         Text == "ptxfold.restrict";
}

void nvcc::markRestrictedLocals(Module &M) {
  SmallVector<AllocaInst *> Slots;
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F)))
      if (isAnnotation(I)) {
        if (auto *Slot = dyn_cast<AllocaInst>(I.getOperand(0)))
          Slots.push_back(Slot);
        I.eraseFromParent();
      }
  for (auto [Number, Slot] : enumerate(Slots))
    if (std::optional<Life> Variable = findLife(*Slot))
      mark(*Variable, Number);
}
