//===- LoadLoops.cpp - More loads in flight -------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LLVM's unroller limits a loop by its size, but a loop that only sums global
// memory runs as fast as its loads overlap:
//
//                                    #pragma unroll 16
//   for (i < 2048) sum += p[i];  =>  for (i < 2048) sum += p[i];
//
// The loop must be one small block that writes nothing, with no pragma and with
// a constant count that the factor divides. No load's address may depend on
// another load.
//
//===----------------------------------------------------------------------===//

#include "Optimize/Optimize.h"
#include "Support/MachineModel.h"
#include "Support/Signature.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace llvm::ptxfold;

static bool streamsGlobalMemory(LoadInst &Load, const Loop &L,
                                ScalarEvolution &SE) {
  Value *Pointer = Load.getPointerOperand();
  auto *Base = dyn_cast<Argument>(getUnderlyingObject(Pointer));
  return Base && isKernel(*Base->getParent()) && !Base->hasByValAttr() &&
         SE.hasComputableLoopEvolution(SE.getSCEV(Pointer), &L);
}

/// The register bytes that a trip of \p L loads, or 0 if it does more than
/// stream.
static uint64_t bytesPerTrip(const Loop &L, ScalarEvolution &SE) {
  uint64_t Bytes = 0;
  for (Instruction &I : *L.getHeader()) {
    if (I.mayHaveSideEffects() || I.isIntDivRem() ||
        I.getOpcode() == Instruction::FDiv ||
        (isa<CallBase>(I) && !isa<IntrinsicInst>(I)))
      return 0;
    if (auto *Load = dyn_cast<LoadInst>(&I)) {
      if (!streamsGlobalMemory(*Load, L, SE))
        return 0;
      Bytes += alignTo(
          I.getDataLayout().getTypeStoreSize(I.getType()).getKnownMinValue(),
          4);
    }
  }
  return Bytes;
}

bool ptxfold::deepenLoadLoops(const LoopAnalyses &Analyses,
                              const MachineModel &Model) {
  bool Changed = false;
  for (Loop *L : Analyses.LI.getLoopsInPreorder()) {
    if (L->getNumBlocks() != 1 ||
        L->getHeader()->size() > Model.MaxWaitingSize ||
        L->getHeader()->getParent()->hasOptSize() ||
        hasUnrollTransformation(L) != TM_Unspecified)
      continue;
    uint64_t Bytes = bytesPerTrip(*L, Analyses.SE);
    unsigned Copies = Bytes ? bit_floor(Model.BytesInFlight / Bytes) : 0;
    if (Copies <= Model.UsualCopies)
      continue;
    unsigned Trips = Analyses.SE.getSmallConstantTripCount(L);
    if (Trips < Copies * Model.MinDeepTrips || Trips % Copies)
      continue;
    addStringMetadataToLoop(L, "llvm.loop.unroll.count", Copies);
    Changed = true;
  }
  return Changed;
}
