//===- LongChains.cpp - Bounds the depth of expressions -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Symptom: ScalarEvolution recurses along a chain of phis, and along the
// expressions that it has built, until the stack overflows.
//
// Seen in: LLVM 22.1.
//
// Test: test/CodeGen/chains.test.
//
// ScalarEvolution does not look through a freeze, so the workaround inserts one
// at intervals in a very long chain:
//
//   %v256 = phi i32 ...                %v256 = phi i32 ...
//   %v257 = add i32 %v256, 4     =>    %cut = freeze i32 %v256
//                                      %v257 = add i32 %cut, 4
//
// This must run after address space inference, which also stops at a freeze.
//
//===----------------------------------------------------------------------===//

#include "Workarounds/Workarounds.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

static constexpr unsigned MaxDepth = 2048;
/// The recursion takes several large frames for each phi.
static constexpr unsigned DepthOfPhi = 8;

/// Whether ScalarEvolution may look at the operands of \p V.
static bool isLink(const Value *V) {
  return V->getType()->isIntOrPtrTy() &&
         isa<PHINode, BinaryOperator, CastInst, GetElementPtrInst, SelectInst,
             ICmpInst, CallInst>(V);
}

/// Walks the operands depth first. A link that closes a cycle counts as zero.
static SmallVector<Instruction *> findCuts(Function &F) {
  SmallVector<Instruction *> Cuts;
  DenseMap<Value *, unsigned> Depths;
  SmallVector<std::pair<Instruction *, unsigned>> Path;
  auto Enter = [&](Value *V) {
    if (isLink(V) && Depths.try_emplace(V, 0).second)
      Path.emplace_back(cast<Instruction>(V), 0);
  };
  for (Instruction &Root : instructions(F))
    for (Enter(&Root); !Path.empty();) {
      auto &[I, Next] = Path.back();
      if (Next != I->getNumOperands()) {
        Enter(I->getOperand(Next++));
        continue;
      }
      unsigned Depth = 0;
      for (Value *Operand : I->operand_values())
        Depth = std::max(Depth, Depths.lookup(Operand));
      Depth += isa<PHINode>(I) ? DepthOfPhi : 1;
      // Nothing may follow a musttail call.
      if (Depth > MaxDepth && !isa<ReturnInst>(I->getNextNode()))
        Cuts.push_back(I);
      else
        Depths[I] = Depth;
      Path.pop_back();
    }
  return Cuts;
}

bool ptxfold::cutLongChains(Function &F) {
  if (F.getInstructionCount() <= MaxDepth / DepthOfPhi)
    return false;
  SmallVector<Instruction *> Cuts = findCuts(F);
  for (Instruction *I : Cuts) {
    auto *Cut = new FreezeInst(I, "", *I->getInsertionPointAfterDef());
    I->replaceUsesWithIf(Cut, [&](Use &U) { return U.getUser() != Cut; });
  }
  return !Cuts.empty();
}
