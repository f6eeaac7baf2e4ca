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
#include "llvm/Support/CommandLine.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::ptxfold;

static cl::opt<bool>
    KeepUnrolling("ptxfold-keep-unrolling", cl::init(true),
                  cl::desc("Stop ptxas from unrolling a loop further just "
                           "because its addresses became cheaper"));

static constexpr unsigned MaxSize = 54, MaxSizeWithKnownCount = 62;
/// Address arithmetic that any back end removes is part of this size.
static constexpr unsigned MaxSizeAsWritten = 75;
static constexpr unsigned SlowLoadSize = 3;

/// The counter of \p L, if ptxas would consider unrolling it: \p L is
/// innermost, with a constant step and an invariant bound.
static const PHINode *counterOf(const Loop &L) {
  ICmpInst *Exit = L.getLatchCmpInst();
  if (!L.isInnermost() || hasUnrollTransformation(&L) & TM_Disable || !Exit ||
      !L.getExitingBlock() || !L.getLoopPredecessor())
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

static bool hasKnownCount(const Loop &L, const PHINode &Counter) {
  return isa<Constant>(
             Counter.getIncomingValueForBlock(L.getLoopPredecessor())) &&
         isa<Constant>(L.getLatchCmpInst()->getOperand(1));
}

/// ptxas often misses the count of such a loop. Selection turns the comparison
/// round only if the exit comes next.
static bool repeatsOnFalse(const Loop &L) {
  BasicBlock *Latch = L.getLoopLatch();
  return !is_contained({L.getHeader(), Latch->getNextNode()},
                       Latch->getTerminator()->getSuccessor(0));
}

/// Whether \p I is a line of PTX of its own.
static bool takesInstruction(const Instruction &I) {
  bool Fused = I.getOpcode() == Instruction::FMul && I.hasOneUse() &&
               is_contained({Instruction::FAdd, Instruction::FSub},
                            I.user_back()->getOpcode());
  return !Fused && !isa<PHINode, SExtInst, ZExtInst>(I);
}

static bool isSlowLoad(const Instruction &I) {
  auto *Load = dyn_cast<LoadInst>(&I);
  return Load && !hasNarrowAddresses(Load->getPointerAddressSpace());
}

static bool indexesLocalArray(const Instruction &I) {
  const Value *Pointer = getLoadStorePointerOperand(&I);
  return Pointer &&
         Pointer->getType()->getPointerAddressSpace() == Space::Local &&
         isa<GetElementPtrInst>(Pointer->stripInBoundsConstantOffsets());
}

bool ptxfold::ptxasWillUnroll(const Loop &L,
                              function_ref<bool(const Instruction &)> Remains) {
  const PHINode *Counter = counterOf(L);
  if (!Counter)
    return false;
  if (repeatsOnFalse(L))
    return false;
  bool KnownCount = hasKnownCount(L, *Counter);
  unsigned Size = 0;
  for (const BasicBlock *BB : L.blocks())
    for (const Instruction &I : *BB)
      if (Remains(I) && takesInstruction(I))
        Size += isSlowLoad(I) && !KnownCount ? SlowLoadSize : 1;
  return Size <= (KnownCount ? MaxSizeWithKnownCount : MaxSize);
}

void ptxfold::keepUnrollingAsWritten(Loop &L) {
  const PHINode *Counter = counterOf(L);
  if (!KeepUnrolling || !Counter)
    return;
  // Only loads that no store comes between can wait for memory together, each
  // in a register of its own.
  unsigned Size = 0, Fixed = 0, Waiting = 0, MostWaiting = 0;
  for (const BasicBlock *BB : L.blocks()) {
    for (const Instruction &I : *BB) {
      // Unrolling may bring the array into registers.
      if (indexesLocalArray(I))
        return;
      Size += takesInstruction(I);
      Fixed += takesInstruction(I) && !isa<GetElementPtrInst>(I) &&
               !(I.isBinaryOp() && I.getType()->isIntegerTy());
      Waiting = I.mayWriteToMemory() ? 0 : Waiting + isSlowLoad(I);
      MostWaiting = std::max(MostWaiting, Waiting);
    }
  }
  // Nothing that the planner does can bring it under the limit.
  if (Fixed > MaxSizeWithKnownCount)
    return;
  Size += SlowLoadSize * MostWaiting;
  if (Size > MaxSizeAsWritten || hasKnownCount(L, *Counter))
    L.setLoopAlreadyUnrolled();
}
