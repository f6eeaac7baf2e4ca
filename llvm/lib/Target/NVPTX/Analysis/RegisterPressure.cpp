//===- RegisterPressure.cpp - The registers that code needs ---------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each value is followed from its uses back to its definition, which gives the
// registers that are live at the end of each block. A walk backwards through
// the block then finds its peak. No set of live values is kept, so the memory
// used is linear.
//
//===----------------------------------------------------------------------===//

#include "Analysis/RegisterPressure.h"
#include "Support/AddressSpaces.h"
#include "Support/Annotations.h"
#include "Support/MachineModel.h"
#include "Support/Signature.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace llvm::ptxfold;

/// Whether \p V shares the registers of its first operand. An access holds a
/// constant offset itself.
static bool isAlias(const Value &V) {
  if (auto *GEP = dyn_cast<GetElementPtrInst>(&V))
    return GEP->hasAllConstantIndices();
  return isa<AddrSpaceCastInst, FreezeInst>(V);
}

unsigned ptxfold::registersFor(const Value &V) {
  Type *Ty = V.getType();
  auto *Arg = dyn_cast<Argument>(&V);
  auto *I = dyn_cast<Instruction>(&V);
  if (!Ty->isSized() || Ty->isScalableTy() || Ty->isIntOrIntVectorTy(1) ||
      (Arg ? isKernel(*Arg->getParent())
           : !I || isa<AllocaInst>(I) || isAlias(*I)))
    return 0;
  const Function &F = Arg ? *Arg->getParent() : *I->getFunction();
  // An address in any other space fits in 32 bits.
  if (Ty->isPointerTy() && Ty->getPointerAddressSpace() > Space::Global)
    return 1;
  return divideCeil(F.getDataLayout().getTypeStoreSize(Ty).getFixedValue(), 4);
}

unsigned ptxfold::registerLimit(const Function &F) {
  uint64_t Threads = std::max(launchBound(F, "nvvm.maxntid").value_or(1),
                              launchBound(F, "nvvm.reqntid").value_or(1));
  return std::min<uint64_t>(
      {GPULimits::RegistersPerThread,
       launchBound(F, "nvvm.maxnreg").value_or(GPULimits::RegistersPerThread),
       GPULimits::Registers / Threads /
           launchBound(F, "nvvm.minctasm").value_or(1)});
}

namespace {
/// Follows one value at a time.
class LiveRanges {
public:
  void add(const Value &V, const BasicBlock &Home);
  unsigned peakOf(const BasicBlock &BB) const;

private:
  struct BlockState {
    unsigned LiveOut = 0;
    /// The last values that were found to be live into and out of the block.
    const Value *LastIn = nullptr, *LastOut = nullptr;
  };

  DenseMap<const BasicBlock *, BlockState> Blocks;
  /// The registers that are free after an instruction.
  DenseMap<const Instruction *, unsigned> Freed;
};
} // namespace

void LiveRanges::add(const Value &V, const BasicBlock &Home) {
  unsigned Registers = registersFor(V);
  if (!Registers)
    return;

  SmallVector<const BasicBlock *> LiveOutOf;
  auto NoteLiveIn = [&](const BasicBlock *BB) {
    if (BB != &Home && std::exchange(Blocks[BB].LastIn, &V) != &V)
      append_range(LiveOutOf, predecessors(BB));
  };
  SmallDenseMap<const BasicBlock *, const Instruction *> LastUse;
  if (auto *Definition = dyn_cast<Instruction>(&V))
    LastUse[&Home] = Definition;
  for (SmallVector<const Value *> Names = {&V}; !Names.empty();)
    for (const Use &U : Names.pop_back_val()->uses()) {
      auto *I = cast<Instruction>(U.getUser());
      if (isAlias(*I)) {
        Names.push_back(I);
      } else if (auto *Phi = dyn_cast<PHINode>(I)) {
        LiveOutOf.push_back(Phi->getIncomingBlock(U));
      } else {
        NoteLiveIn(I->getParent());
        const Instruction *&Last = LastUse[I->getParent()];
        if (!Last || Last->comesBefore(I))
          Last = I;
      }
    }

  while (!LiveOutOf.empty()) {
    const BasicBlock *BB = LiveOutOf.pop_back_val();
    if (std::exchange(Blocks[BB].LastOut, &V) == &V)
      continue;
    Blocks[BB].LiveOut += Registers;
    NoteLiveIn(BB);
  }
  for (auto [BB, Last] : LastUse)
    if (Blocks.lookup(BB).LastOut != &V)
      Freed[Last] += Registers;
}

unsigned LiveRanges::peakOf(const BasicBlock &BB) const {
  unsigned Live = Blocks.lookup(&BB).LiveOut, Peak = Live;
  for (const Instruction &I : reverse(BB)) {
    Live += Freed.lookup(&I);
    Live -= registersFor(I);
    Peak = std::max(Peak, Live);
  }
  return Peak;
}

RegisterPressure::RegisterPressure(const Function &F,
                                   const MachineModel &Model) {
  LiveRanges Ranges;
  for (const Argument &Arg : F.args())
    Ranges.add(Arg, F.getEntryBlock());
  for (const Instruction &I : instructions(F))
    Ranges.add(I, *I.getParent());
  for (const BasicBlock &BB : F) {
    unsigned Here = Ranges.peakOf(BB) + Model.SpareRegisters;
    PeakOfBlock[&BB] = Here;
    Peak = std::max(Peak, Here);
  }
}

unsigned RegisterPressure::peakIn(ArrayRef<BasicBlock *> Blocks) const {
  unsigned Most = 0;
  for (const BasicBlock *BB : Blocks)
    Most = std::max(Most, PeakOfBlock.lookup(BB));
  return Most;
}

const RegisterPressure &RegisterBudget::pressureOf(const Function &Of) {
  return Pressures.try_emplace(&Of, Of, Model).first->second;
}

/// An unknown function may need every register.
unsigned RegisterBudget::neededIn(BasicBlock *BB) {
  unsigned ForCalls = 0;
  for (const Instruction &I : *BB) {
    auto *Call = dyn_cast<CallBase>(&I);
    if (!Call || Call->getIntrinsicID() || Call->isInlineAsm() ||
        Call->doesNotReturn())
      continue;
    const Function *Callee = Call->getCalledFunction();
    if (!Callee || Callee->isDeclaration())
      return GPULimits::RegistersPerThread;
    ForCalls =
        std::max(ForCalls, pressureOf(*Callee).peak() - Model.SpareRegisters);
  }
  return pressureOf(F).peakIn(BB) + ForCalls;
}

bool RegisterBudget::reserve(uint64_t Registers,
                             ArrayRef<BasicBlock *> Blocks) {
  uint64_t Limit = registerLimit(F), Total = Reserved + Registers;
  uint64_t Kept = Total - Total * Model.MaxSpilledPercent / 100;
  if (Total > Limit * Model.ArrayRegisterPercent / 100 ||
      any_of(Blocks,
             [&](BasicBlock *BB) { return neededIn(BB) + Kept > Limit; }))
    return false;
  Reserved = Total;
  return true;
}

void ptxfold::printRegisterPressure(Function &F, const MachineModel &Model,
                                    raw_ostream &OS) {
  RegisterPressure Pressure(F, Model);
  OS << F.getName() << ": " << Pressure.peak() << " registers of "
     << registerLimit(F) << ", " << Model.GPU.residentWarps(Pressure.peak())
     << " warps\n";
  for (BasicBlock &BB : F)
    if (BB.hasName())
      OS << "  " << BB.getName() << ": " << Pressure.peakIn(&BB) << '\n';
}
