//===- WidenLoads.cpp - Masked loads to plain ones ------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The vectorizer fills a gap in a chain with a masked lane, where TransformInfo
// says that it may: four aligned words of global memory, under a constant mask.
// See Support/WidenedLoads.h.
//
//===----------------------------------------------------------------------===//

#include "Support/WidenedLoads.h"
#include "Vectorize/Vectorize.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace llvm::ptxfold;

static Value *widen(IntrinsicInst &Masked) {
  auto *Mask = cast<Constant>(Masked.getArgOperand(1));
  Value *Otherwise = Masked.getArgOperand(2);
  unsigned Unused = 0;
  for (unsigned Lane = 0; Lane != std::size(UnusedLaneFlags); ++Lane)
    Unused |= !Mask->getAggregateElement(Lane)->isOneValue() << Lane;
  // With no lane to read, the pointer may be anything.
  if (Unused == maskTrailingOnes<unsigned>(std::size(UnusedLaneFlags)))
    return Otherwise;

  IRBuilder<> Builder(&Masked);
  LoadInst *Load = Builder.CreateAlignedLoad(
      Masked.getType(), Masked.getArgOperand(0), Masked.getParamAlign(0));
  Load->copyMetadata(Masked, {LLVMContext::MD_invariant_load});
  Load->setMetadata(
      UnusedLanesMetadata,
      MDNode::get(Masked.getContext(),
                  ConstantAsMetadata::get(Builder.getInt32(Unused))));
  return isa<UndefValue>(Otherwise)
             ? Load
             : Builder.CreateSelect(Mask, Load, Otherwise);
}

bool ptxfold::widenLoads(Function &F) {
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Call = dyn_cast<IntrinsicInst>(&I);
    if (!Call || Call->getIntrinsicID() != Intrinsic::masked_load)
      continue;
    Call->replaceAllUsesWith(widen(*Call));
    Call->eraseFromParent();
    Changed = true;
  }
  return Changed;
}
