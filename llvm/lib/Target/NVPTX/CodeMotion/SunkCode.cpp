//===- SunkCode.cpp - Compute a result near its inputs --------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// InstCombine sinks arithmetic to the block of its use, but not the loads that
// feed it. After sin and cos are inlined, each call then keeps its table of
// coefficients in registers until the end of the kernel. This pass moves such
// arithmetic back:
//
//   a:  %x = load; %y = load            a:  %x = load; %y = load
//       ...                       =>        %s = fadd %x, %y
//   z:  %s = fadd %x, %y                    ...
//
// An instruction moves only if it is safe to speculate, frees more registers
// than it takes, and runs as often as before. The function is left as it was
// unless more warps then fit on a multiprocessor, or fewer registers spill.
//
//===----------------------------------------------------------------------===//

#include "Analysis/RegisterPressure.h"
#include "CodeMotion/CodeMotion.h"
#include "Support/MachineModel.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace llvm::ptxfold;

static bool mayMove(const Instruction &I) {
  auto *Call = dyn_cast<CallBase>(&I);
  return !isa<PHINode>(I) && !I.mayReadOrWriteMemory() &&
         !(Call && Call->isConvergent()) && isSafeToSpeculativelyExecute(&I);
}

/// Whether many values of other blocks are kept only for arithmetic in \p BB.
static bool hasWaitingInputs(const BasicBlock &BB, const MachineModel &Model) {
  unsigned Count = 0;
  for (const Instruction &I : BB)
    for (const Value *Operand : I.operand_values())
      if (auto *Input = dyn_cast<Instruction>(Operand))
        Count += Input->getParent() != &BB && Input->hasOneUse() && mayMove(I);
  return Count >= Model.MinWaitingInputs;
}

namespace {
/// Chooses a block for each instruction of one block, Home.
class Placer {
public:
  Placer(BasicBlock &Home, const DominatorTree &DT,
         const PostDominatorTree &PDT, const LoopInfo &LI);

  BasicBlock *blockFor(const Instruction &I) const {
    return Equivalents[depthOf(I)];
  }

private:
  unsigned depthOf(const Instruction &I) const;
  unsigned firstUse(const Instruction &I) const;
  bool freesRegisters(const Instruction &I);

  /// The blocks that run exactly when Home does, in order, and then Home.
  SmallVector<BasicBlock *> Equivalents;
  /// For each dominator of Home, the first of Equivalents that it dominates.
  DenseMap<const BasicBlock *, unsigned> DepthOfBlock;
  DenseMap<const Instruction *, unsigned> DepthOfMoved;
  /// For each input, the depth of its last use and the number of its uses.
  DenseMap<const Instruction *, std::pair<unsigned, unsigned>> Uses;
};
} // namespace

/// The index in Equivalents of the first block at whose end \p I has run. That
/// is taken to be Home for a block which does not dominate it.
unsigned Placer::depthOf(const Instruction &I) const {
  return DepthOfMoved.lookup_or(
      &I, DepthOfBlock.lookup_or(I.getParent(), Equivalents.size() - 1));
}

unsigned Placer::firstUse(const Instruction &I) const {
  unsigned First = Equivalents.size() - 1;
  for (const User *U : I.users())
    First =
        std::min(First, DepthOfMoved.lookup_or(cast<Instruction>(U), First));
  return First;
}

/// An input that ends here is shared out among its uses.
bool Placer::freesRegisters(const Instruction &I) {
  float Freed = 0;
  for (const Value *Operand : I.operand_values()) {
    auto *Input = dyn_cast<Instruction>(Operand);
    if (!Input)
      continue;
    auto &[Last, Count] = Uses[Input];
    if (!Count)
      for (const User *U : Input->users()) {
        Last = std::max(Last, depthOf(*cast<Instruction>(U)));
        ++Count;
      }
    if (Last <= depthOf(I))
      Freed += float(registersFor(*Input)) / float(Count);
  }
  return Freed > float(registersFor(I));
}

Placer::Placer(BasicBlock &Home, const DominatorTree &DT,
               const PostDominatorTree &PDT, const LoopInfo &LI) {
  SmallVector<BasicBlock *> Dominators;
  for (const DomTreeNode *Node = DT[&Home]; Node; Node = Node->getIDom())
    Dominators.push_back(Node->getBlock());
  for (BasicBlock *BB : reverse(Dominators)) {
    DepthOfBlock[BB] = Equivalents.size();
    if (LI.getLoopFor(BB) == LI.getLoopFor(&Home) && PDT.dominates(&Home, BB) &&
        (BB == &Home || isa<BranchInst, SwitchInst>(BB->getTerminator())))
      Equivalents.push_back(BB);
  }

  // Everything goes up as far as it can, and what saves nothing there then goes
  // down to its first use. So does a product that is fused into that use.
  for (Instruction &I : make_filter_range(Home, mayMove)) {
    unsigned Depth = 0;
    for (const Value *Operand : I.operand_values())
      if (auto *Input = dyn_cast<Instruction>(Operand))
        Depth = std::max(Depth, depthOf(*Input));
    DepthOfMoved[&I] = Depth;
  }
  for (Instruction &I : reverse(Home))
    if (DepthOfMoved.contains(&I) && (isFusedProduct(I) || !freesRegisters(I)))
      DepthOfMoved[&I] = firstUse(I);
}

bool ptxfold::hoistSunkCode(Function &F, const MachineModel &Model) {
  auto Waits = [&](const BasicBlock &BB) {
    return hasWaitingInputs(BB, Model);
  };
  if (F.size() == 1 || none_of(F, Waits))
    return false;
  unsigned Before = RegisterPressure(F, Model).peak();
  if (Model.GPU.residentWarps(Before) == Model.GPU.residentWarps(1))
    return false;

  DominatorTree DT(F);
  PostDominatorTree PDT(F);
  LoopInfo LI(DT);
  // Each instruction that moved, and the one that followed it.
  SmallVector<std::pair<Instruction *, Instruction *>> Moved;
  for (BasicBlock &BB : F) {
    if (!DT.isReachableFromEntry(&BB) || !Waits(BB))
      continue;
    Placer Places(BB, DT, PDT, LI);
    for (Instruction &I : make_early_inc_range(BB))
      if (BasicBlock *To = Places.blockFor(I); To != &BB) {
        Moved.emplace_back(&I, I.getNextNode());
        I.moveBefore(To->getTerminator()->getIterator());
      }
  }
  if (Moved.empty())
    return false;

  unsigned After = RegisterPressure(F, Model).peak();
  if (Model.GPU.residentWarps(After) > Model.GPU.residentWarps(Before) ||
      (After < Before && Before > registerLimit(F)))
    return true;
  for (auto [I, Next] : reverse(Moved))
    I->moveBefore(Next->getIterator());
  return false;
}
