//===- ConstantChoices.cpp - Select constants without a branch ------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// libdevice's erf and its like choose the coefficients of a polynomial with a
// branch. ptxas makes two moves of each. A select is one instruction, and the
// constant that it needs in a register serves every element of a thread.
//
//   if (big) { a = 1; b = 2; c = 3; }             a = big ? 1 : 4;  ...
//   else { a = 4; b = 5; c = 6; x *= x; }   =>    x = big ? x : x * x;
//
// The arms may have two floating-point instructions between them, which are
// then speculated.
//
//===----------------------------------------------------------------------===//

#include "Arithmetic/Arithmetic.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::ptxfold;

/// SimplifyCFG has already flattened a branch that chooses fewer.
static constexpr unsigned MinConstants = 4;
static constexpr unsigned MaxSpeculated = 2;

static bool choosesConstant(const PHINode &Phi) {
  return Phi.getType()->isFloatTy() &&
         all_of(Phi.incoming_values(), IsaPred<ConstantFP>);
}

static bool isCheap(const Instruction &I) {
  return isa<UnaryOperator, BinaryOperator>(I) && I.getType()->isFloatTy() &&
         I.getOpcode() != Instruction::FDiv &&
         I.getOpcode() != Instruction::FRem;
}

static bool flatten(BasicBlock &Join) {
  auto Constants = count_if(Join.phis(), choosesConstant);
  if (Constants < MinConstants ||
      range_size(Join.phis()) > size_t(Constants) + MaxSpeculated)
    return false;
  BasicBlock *IfTrue, *IfFalse;
  BranchInst *Branch = GetIfCondition(&Join, IfTrue, IfFalse);
  if (!Branch || Branch->getParent() == &Join)
    return false;
  BasicBlock *Head = Branch->getParent();
  SmallVector<BasicBlock *, 2> Arms{IfTrue, IfFalse};
  erase(Arms, Head);
  size_t Speculated = 0;
  for (BasicBlock *Arm : Arms) {
    if (Arm->hasAddressTaken() || !all_of(drop_end(*Arm), isCheap))
      return false;
    Speculated += Arm->size() - 1;
  }
  if (Speculated > MaxSpeculated)
    return false;

  for (BasicBlock *Arm : Arms)
    hoistAllInstructionsInto(Head, Branch, Arm);
  IRBuilder<> Builder(Branch);
  for (PHINode &Phi : make_early_inc_range(Join.phis())) {
    Phi.replaceAllUsesWith(Builder.CreateSelect(
        Branch->getCondition(), Phi.getIncomingValueForBlock(IfTrue),
        Phi.getIncomingValueForBlock(IfFalse)));
    Phi.eraseFromParent();
  }
  ReplaceInstWithInst(Branch, BranchInst::Create(&Join));
  DeleteDeadBlocks(Arms);
  return true;
}

bool ptxfold::selectConstants(Function &F) {
  // An arm has no phis, so none of these is deleted.
  SmallVector<BasicBlock *> Joins;
  for (BasicBlock &BB : F)
    if (any_of(BB.phis(), choosesConstant))
      Joins.push_back(&BB);
  bool Changed = false;
  for (BasicBlock *Join : Joins)
    Changed |= flatten(*Join);
  return Changed;
}
