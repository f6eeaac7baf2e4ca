//===- StreamingLoops.cpp - How far LLVM unrolls a loop -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LLVM's unroller stops at a small size, since ptxas unrolls small loops again.
// A loop of middling size is then unrolled by neither, and waits for memory in
// every trip:
//
//   for (j = 0; j < n; ++j)         =>    four copies, with eight loads that
//     sum += force(x[j], y[j]);           start together
//
// The limit is raised for an innermost loop whose loads of global memory can
// all start early: their addresses do not depend on other loads, and no store
// is in their way. The copies load no more than a thread can wait for at full
// occupancy. On an H200 such loops gained from more copies, and those with
// dependent loads, or with more bytes in a trip, lost.
//
//===----------------------------------------------------------------------===//

#include "Analysis/LoopBody.h"
#include "Loops/Unrolling.h"
#include "Support/MachineModel.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace llvm::ptxfold;

static cl::opt<bool> Enabled(
    "ptxfold-unroll-streams", cl::init(true),
    cl::desc("Let LLVM unroll larger loops if their loads can overlap"));

/// The register bytes that a trip of \p L loads from global memory, or 0 if
/// some of those loads must wait for earlier work.
static uint64_t streamedBytes(const Loop &L, ScalarEvolution &SE) {
  uint64_t Bytes = 0;
  bool Stores = false, AllReadOnly = true;
  for (BasicBlock *BB : L.blocks())
    for (Instruction &I : *BB) {
      if (I.isVolatile() || I.isAtomic())
        return 0;
      Stores |= holdsBackLoads(I);
      const Value *Pointer = slowLoadAddress(I);
      if (!Pointer)
        continue;
      AllReadOnly &= isReadOnlyLoad(I);
      const SCEV *Address = SE.getSCEV(const_cast<Value *>(Pointer));
      if (SE.isLoopInvariant(Address, &L))
        continue;
      if (!SE.hasComputableLoopEvolution(Address, &L))
        return 0;
      Bytes += 4 * loadedRegisters(I);
    }
  // ptxas moves no load past both a store and a branch.
  return Stores && (!AllReadOnly || L.getNumBlocks() != 1) ? 0 : Bytes;
}

unsigned ptxfold::partialUnrollThreshold(
    const Loop &L, ScalarEvolution &SE, unsigned FullThreshold,
    const MachineModel &Model,
    function_ref<InstructionCost(const Instruction &)> SizeOf) {
  unsigned Usual = FullThreshold / Model.PartialUnrollDivisor;
  uint64_t Bytes = Enabled && L.isInnermost() ? streamedBytes(L, SE) : 0;
  if (!Bytes)
    return Usual;
  InstructionCost Size = 0;
  for (const BasicBlock *BB : L.blocks())
    for (const Instruction &I : *BB)
      Size += SizeOf(I);
  if (!Size.isValid())
    return Usual;
  uint64_t Copies = std::min<uint64_t>(bit_floor(Model.BytesInFlight / Bytes),
                                       Model.UnrollFactor);
  return std::clamp<uint64_t>(Copies * Size.getValue(), Usual, FullThreshold);
}
