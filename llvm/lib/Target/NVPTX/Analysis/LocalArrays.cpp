//===- LocalArrays.cpp - What keeps an array out of registers -------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Follows an array's address forward to every use, then each use's address back
// to the constants and loop counters that it is made of.
//
//===----------------------------------------------------------------------===//

#include "Analysis/LocalArrays.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace llvm::ptxfold;

/// A larger bound on a loop says no more than its counter's type does.
static constexpr unsigned MaxTrips = 1 << 16;

namespace {
class UseWalker {
public:
  UseWalker(ArrayUses &Result, AllocaInst &Array, const LoopInfo &LI,
            ScalarEvolution &SE)
      : Result(Result), Array(Array), LI(LI), SE(SE) {}

  void walk();

private:
  void meet(Obstacle Found, const Instruction &At);
  void visit(Use &U);
  void needConstant(const Use &Operand);
  Obstacle obstacleIn(const Use &Operand);

  ArrayUses &Result;
  AllocaInst &Array;
  const LoopInfo &LI;
  ScalarEvolution &SE;
  SmallSetVector<Value *, 16> Pointers;
  SmallPtrSet<const Instruction *, 32> Examined;
  /// A register holds a word, or one element if they are narrower.
  uint64_t BytesPerRegister = 4;
};
} // namespace

void UseWalker::meet(Obstacle Found, const Instruction &At) {
  if (Found > Result.Worst) {
    Result.Worst = Found;
    Result.Culprit = &At;
  }
}

/// Whether \p I folds to a constant when its operands are constants.
static bool folds(const Instruction &I) {
  if (auto *Load = dyn_cast<LoadInst>(&I)) {
    auto *Table = dyn_cast<GlobalVariable>(
        getUnderlyingObject(Load->getPointerOperand()));
    return Load->isSimple() && Table && Table->isConstant() &&
           Table->hasDefinitiveInitializer();
  }
  return isa<BinaryOperator, CastInst, CmpInst, SelectInst, FreezeInst,
             GetElementPtrInst, MinMaxIntrinsic>(I) ||
         (isa<IntrinsicInst>(I) &&
          is_contained({Intrinsic::abs, Intrinsic::bitreverse, Intrinsic::fshl},
                       cast<IntrinsicInst>(I).getIntrinsicID()));
}

/// What keeps \p Operand from being a constant, if its own operands are.
Obstacle UseWalker::obstacleIn(const Use &Operand) {
  if (isa<Constant>(Operand) || Operand == &Array)
    return Obstacle::None;
  auto *I = dyn_cast<Instruction>(Operand);
  if (!I || !isa<PHINode>(I))
    return I && folds(*I) ? Obstacle::None : Obstacle::VariableIndex;

  Loop *L = LI.getLoopFor(I->getParent());
  if (!L || L->getHeader() != I->getParent() || I->getNumOperands() != 2)
    return Obstacle::VariableIndex;
  unsigned Trips = SE.getSmallConstantMaxTripCount(L);
  if (!Trips || Trips > MaxTrips)
    return Obstacle::UnboundedLoop;
  Result.Loops.insert(L);
  return Obstacle::Loops;
}

void UseWalker::needConstant(const Use &Operand) {
  auto &Access = *cast<Instruction>(Operand.getUser());
  SmallVector<const Use *> Work = {&Operand};
  while (!Work.empty()) {
    const Use &U = *Work.pop_back_val();
    Obstacle Found = obstacleIn(U);
    meet(Found, Access);
    auto *I = dyn_cast<Instruction>(U);
    if (!I || Found > Obstacle::Loops)
      continue;
    // After a loop, a value depends on the iteration that left it.
    if (Loop *L = LI.getLoopFor(I->getParent());
        L && !L->contains(cast<Instruction>(U.getUser())) &&
        !SE.getSmallConstantTripCount(L))
      meet(Obstacle::VariableIndex, Access);
    if (Examined.insert(I).second)
      append_range(Work, make_pointer_range(I->operands()));
  }
}

void UseWalker::visit(Use &U) {
  auto &I = *cast<Instruction>(U.getUser());
  if (isa<GetElementPtrInst, AddrSpaceCastInst, PHINode, SelectInst>(I)) {
    Pointers.insert(&I);
  } else if (I.isVolatile() || I.isAtomic()) {
    meet(Obstacle::Volatile, I);
  } else if (isa<LoadInst>(I) || (isa<StoreInst>(I) && U.getOperandNo() == 1)) {
    BytesPerRegister = std::clamp<uint64_t>(
        I.getDataLayout().getTypeStoreSize(getLoadStoreType(&I)), 1,
        BytesPerRegister);
    needConstant(U);
  } else if (auto *Block = dyn_cast<MemIntrinsic>(&I)) {
    needConstant(U);
    needConstant(Block->getLengthUse());
  } else if (isa<ICmpInst>(I)) {
    for (const Use &Side : I.operands())
      needConstant(Side);
  } else if (!I.isLifetimeStartOrEnd() && !I.isDroppable()) {
    meet(Obstacle::Escapes, I);
  }
}

void UseWalker::walk() {
  Pointers.insert(&Array);
  for (size_t N = 0; N != Pointers.size(); ++N)
    for (Use &U : Pointers[N]->uses())
      visit(U);
  Result.Registers = divideCeil(
      Array.getAllocationSize(Array.getDataLayout())->getKnownMinValue(),
      BytesPerRegister);
}

ArrayUses::ArrayUses(AllocaInst &Array, const LoopInfo &LI,
                     ScalarEvolution &SE) {
  assert(Array.isStaticAlloca() && "the array has no constant size");
  UseWalker(*this, Array, LI, SE).walk();
}
