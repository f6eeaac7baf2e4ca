//===- Unrolling.cpp - Which loops ptxas will unroll ----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The thresholds were found by assembling loops of growing size with ptxas 12.9
// for sm_90.
//
//===----------------------------------------------------------------------===//

#include "Addressing/Unrolling.h"
#include "Support/AddressSpaces.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::ptxfold;

/// The counter of \p L, if it has a constant step and an invariant bound.
static const PHINode *counterOf(const Loop &L) {
  ICmpInst *Exit = L.getLatchCmpInst();
  if (!Exit || !L.getExitingBlock() || !L.getLoopPredecessor())
    return nullptr;
  for (const PHINode &Phi : L.getHeader()->phis()) {
    Value *Next = Phi.getIncomingValueForBlock(L.getLoopLatch());
    if (!match(Next, m_Add(m_Specific(&Phi), m_ConstantInt())))
      continue;
    for (unsigned N : {0, 1})
      if ((Exit->getOperand(N) == Next || Exit->getOperand(N) == &Phi) &&
          L.isLoopInvariant(Exit->getOperand(1 - N)))
        return &Phi;
  }
  return nullptr;
}

bool ptxfold::ptxasWillUnroll(const Loop &L,
                              function_ref<bool(const Instruction &)> Remains) {
  if (!L.isInnermost() || hasUnrollTransformation(&L) & TM_Disable)
    return false;
  const PHINode *Counter = counterOf(L);
  if (!Counter)
    return false;
  bool KnownCount = isa<Constant>(Counter->getIncomingValueForBlock(
                        L.getLoopPredecessor())) &&
                    isa<Constant>(L.getLatchCmpInst()->getOperand(1));
  unsigned Size = 0;
  for (const BasicBlock *BB : L.blocks()) {
    for (const Instruction &I : *BB) {
      auto *Load = dyn_cast<LoadInst>(&I);
      if (Load && !KnownCount &&
          !hasNarrowAddresses(Load->getPointerAddressSpace()))
        Size += 2;
      // A product and its sum become one fma.
      bool Fused = I.getOpcode() == Instruction::FMul && I.hasOneUse() &&
                   is_contained({Instruction::FAdd, Instruction::FSub},
                                I.user_back()->getOpcode());
      Size += Remains(I) && !Fused && !isa<PHINode>(I);
    }
  }
  return Size <= (KnownCount ? 62 : 54);
}
