//===- Tolerance.cpp - Undefined behaviour that nvcc defines --------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bitcode/Tolerance.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;
using namespace ptxfold;

static void replace(Instruction &Old, Value *New) {
  Old.replaceAllUsesWith(New);
  Old.eraseFromParent();
}

/// clang is told to saturate, which costs more than the hardware's conversion.
/// That differs for a NaN, and nvcc truncates its result to a narrower type.
static void convertInHardware(IntrinsicInst &Cast) {
  using namespace Intrinsic;
  Value *Float = Cast.getArgOperand(0);
  unsigned Width = Cast.getType()->getScalarSizeInBits();
  bool IsDouble = Float->getType()->isDoubleTy();
  if ((!IsDouble && !Float->getType()->isFloatTy()) || Width > 64)
    return;
  static constexpr ID Conversions[2][2][2] = {
      {{nvvm_f2ui_rz, nvvm_f2i_rz}, {nvvm_f2ull_rz, nvvm_f2ll_rz}},
      {{nvvm_d2ui_rz, nvvm_d2i_rz}, {nvvm_d2ull_rz, nvvm_d2ll_rz}}};
  IRBuilder<> Builder(&Cast);
  Value *Integer = Builder.CreateIntrinsic(
      Conversions[IsDouble][Width > 32][Cast.getIntrinsicID() == fptosi_sat],
      Float);
  replace(Cast, Builder.CreateTrunc(Integer, Cast.getType()));
}

/// The calls that name \p F.
static SmallVector<CallBase *> callsOf(Function &F) {
  SmallVector<CallBase *> Calls;
  for (Use &U : F.uses())
    if (auto *Call = dyn_cast<CallBase>(U.getUser());
        Call && Call->isCallee(&U) && Call->getCalledFunction())
      Calls.push_back(Call);
  return Calls;
}

/// Adds to \p Derived what is computed from its values, also through local
/// variables and calls.
static void addDerivedIntegers(SetVector<Value *> &Derived) {
  for (size_t N = 0; N != Derived.size(); ++N)
    for (Use &U : Derived[N]->uses()) {
      auto *I = cast<Instruction>(U.getUser());
      auto *Call = dyn_cast<CallBase>(I);
      Function *Callee = Call ? Call->getCalledFunction() : nullptr;
      if (isa<BinaryOperator, CastInst, PHINode, SelectInst, LoadInst>(I))
        Derived.insert(I);
      else if (isa<StoreInst>(I) && isa<AllocaInst>(I->getOperand(1)))
        Derived.insert(I->getOperand(1));
      else if (isa<ReturnInst>(I))
        Derived.insert_range(callsOf(*I->getFunction()));
      else if (Callee && U.getOperandNo() < Callee->arg_size())
        Derived.insert(Callee->getArg(U.getOperandNo()));
    }
}

/// The hardware shifts all bits out when the amount is the width or more.
static void clampShift(Instruction &Shift) {
  Type *Ty = Shift.getType();
  Value *Amount = Shift.getOperand(1);
  Constant *Most = ConstantInt::get(Ty, Ty->getScalarSizeInBits() - 1);
  IRBuilder<> Builder(&Shift);
  if (Shift.getOpcode() == Instruction::AShr) {
    Shift.setOperand(
        1, Builder.CreateBinaryIntrinsic(Intrinsic::umin, Amount, Most));
    return;
  }
  replace(Shift, Builder.CreateSelect(Builder.CreateICmpULE(Amount, Most),
                                      Builder.Insert(Shift.clone()),
                                      Constant::getNullValue(Ty)));
}

/// nvcc does not know the warp's size, so a shift by it is the hardware's.
static void defineWarpSize(GlobalVariable &Size) {
  Size.setInitializer(ConstantInt::get(Size.getValueType(), 32));
  Size.setLinkage(GlobalValue::PrivateLinkage);
  Size.setConstant(true);
  SmallVector<User *> Users(Size.users());
  SetVector<Value *> Derived;
  for (size_t N = 0; N != Users.size(); ++N)
    if (isa<ConstantExpr>(Users[N]))
      append_range(Users, Users[N]->users());
    else if (isa<LoadInst>(Users[N]))
      Derived.insert(Users[N]);
  addDerivedIntegers(Derived);
  SmallVector<Instruction *> Shifts;
  for (Value *V : Derived)
    if (auto *I = dyn_cast<Instruction>(V);
        I && I->isShift() && Derived.contains(I->getOperand(1)))
      Shifts.push_back(I);
  for (Instruction *Shift : Shifts)
    clampShift(*Shift);
}

/// Whether \p I multiplies by a large odd constant. Hashes and random number
/// generators do that, and are meant to wrap. An index has no such factor.
static bool isHashing(const Instruction &I) {
  return I.getOpcode() == Instruction::Mul &&
         any_of(I.operand_values(), [](const Value *Operand) {
           const auto *Factor = dyn_cast<ConstantInt>(Operand);
           return Factor && Factor->getValue()[0] &&
                  Factor->getValue().getSignificantBits() > 17;
         });
}

static bool shiftsAllOut(const Instruction &I) {
  const auto *Amount =
      I.isShift() ? dyn_cast<ConstantInt>(I.getOperand(1)) : nullptr;
  return Amount && Amount->uge(Amount->getBitWidth());
}

void nvcc::tolerateUndefinedBehavior(Module &M) {
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F)))
      if (auto *Call = dyn_cast<IntrinsicInst>(&I);
          Call && is_contained({Intrinsic::fptosi_sat, Intrinsic::fptoui_sat},
                               Call->getIntrinsicID()))
        convertInHardware(*Call);
      else if (isHashing(I))
        I.dropPoisonGeneratingFlags();
      else if (shiftsAllOut(I))
        clampShift(I);
  if (GlobalVariable *Size = M.getNamedGlobal("warpSize"))
    defineWarpSize(*Size);
}
