//===- LoopSummary.cpp - What a loop counts, loads and does ---------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/LoopSummary.h"
#include "Analysis/AssemblyText.h"
#include "Analysis/Origin.h"
#include "Support/MachineModel.h"
#include "Support/Signature.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace llvm::ptxfold;

bool ptxfold::mayCopy(const Instruction &I) {
  // Inline assembly may define a label, or be convergent without saying so.
  if (auto *Call = dyn_cast<CallBase>(&I);
      Call && (Call->isConvergent() || Call->cannotDuplicate() ||
               (Call->isInlineAsm() && !isArithmeticAssembly(*Call))))
    return false;
  return !I.getType()->isTokenTy() &&
         (!I.isTerminator() || isa<BranchInst, SwitchInst>(I));
}

bool ptxfold::mayCopy(const Loop &L) {
  BasicBlock *Before = L.getLoopPredecessor(), *Latch = L.getLoopLatch();
  return L.isInnermost() && Before &&
         isa<BranchInst>(Before->getTerminator()) &&
         L.getHeader()->hasNPredecessors(2) && Latch == L.getExitingBlock() &&
         isa<BranchInst>(Latch->getTerminator()) &&
         !hasDisableAllTransformsHint(&L) &&
         all_of(L.blocks(), [](const BasicBlock *BB) {
           return !BB->hasAddressTaken() &&
                  all_of(*BB, [](const Instruction &I) { return mayCopy(I); });
         });
}

/// Whether \p I becomes a PTX instruction of its own.
static bool takesInstruction(const Instruction &I) {
  bool Fused = I.getOpcode() == Instruction::FMul && I.hasOneUse() &&
               is_contained({Instruction::FAdd, Instruction::FSub},
                            I.user_back()->getOpcode());
  return !Fused && !isa<PHINode, SExtInst, ZExtInst>(I);
}

/// The bytes that \p I copies or sets. An unknown length counts as a long one.
static unsigned lengthOf(const MemIntrinsic &I) {
  constexpr unsigned Long = 4096;
  auto *Length = dyn_cast<ConstantInt>(I.getLength());
  return Length ? Length->getLimitedValue(Long) : Long;
}

static const Value *storedAddress(const Instruction &I) {
  if (auto *Write = dyn_cast<MemIntrinsic>(&I))
    return Write->getRawDest();
  return isa<StoreInst>(I) ? getLoadStorePointerOperand(&I) : nullptr;
}

/// The address that \p I loads, if it may be in global memory.
static const Value *globalLoadAddress(const Instruction &I) {
  const Value *Address = nullptr;
  if (auto *Copy = dyn_cast<MemTransferInst>(&I))
    Address = Copy->getRawSource();
  else if (auto *Load = dyn_cast<LoadInst>(&I))
    Address = Load->getPointerOperand();
  return Address && mayPointToGlobalMemory(*Address) ? Address : nullptr;
}

/// The registers that the global load \p I fills.
static unsigned loadedRegisters(const Instruction &I) {
  auto *Copy = dyn_cast<MemTransferInst>(&I);
  return divideCeil(
      Copy ? lengthOf(*Copy)
           : I.getDataLayout().getTypeStoreSize(I.getType()).getKnownMinValue(),
      4);
}

/// Whether the global load \p I will be ld.global.nc, which passes stores.
static bool isReadOnlyLoad(const Instruction &I) {
  if (I.hasMetadata(LLVMContext::MD_invariant_load))
    return true;
  auto *Parameter =
      dyn_cast<Argument>(getUnderlyingObjectAggressive(globalLoadAddress(I)));
  return Parameter && isKernel(*Parameter->getParent()) &&
         Parameter->hasNoAliasAttr() && Parameter->onlyReadsMemory();
}

/// Whether \p I keeps other loads of global memory from starting before it.
static bool holdsBackLoads(const Instruction &I) {
  const Value *Address = storedAddress(I);
  return Address ? mayPointToGlobalMemory(*Address)
                 : I.mayWriteToMemory() && !isAssumeLikeIntrinsic(&I);
}

static bool indexesLocalArray(const Instruction &I) {
  const Value *Pointer = getLoadStorePointerOperand(&I);
  return Pointer && spaceOfObject(*Pointer) == Space::Local &&
         isa<GetElementPtrInst>(Pointer->stripInBoundsConstantOffsets());
}

static unsigned instructionsFor(const Instruction &I) {
  auto *Write = dyn_cast<MemIntrinsic>(&I);
  if (!Write)
    return takesInstruction(I) && !isAssumeLikeIntrinsic(&I);
  unsigned Stores = divideCeil(
      lengthOf(*Write),
      std::min<uint64_t>(Write->getDestAlign().valueOrOne().value(), 16));
  return isa<MemTransferInst>(I) ? 2 * Stores : Stores;
}

static unsigned featuresOf(const Instruction &I) {
  using S = LoopSummary;
  auto *Call = dyn_cast<CallBase>(&I);
  auto *Update = dyn_cast<AtomicRMWInst>(&I);
  bool DividesFloats = I.getOpcode() == Instruction::FDiv;
  unsigned Features = 0;
  if (Call && Call->isInlineAsm())
    Features |= S::Assembly;
  if (Call &&
      !(mayCopy(I) && (Call->isInlineAsm() ||
                       (isa<IntrinsicInst>(Call) && Call->willReturn()))))
    Features |= S::Calls;
  if (I.isAtomic())
    Features |= S::Atomics;
  if (I.isVolatile() ||
      (Update ? Update->getOrdering() != AtomicOrdering::Monotonic
              : I.isAtomic()))
    Features |= S::Ordering;
  if (DividesFloats || I.isIntDivRem())
    Features |= S::Divisions;
  if (DividesFloats ||
      (I.isIntDivRem() && I.getType()->getScalarSizeInBits() > 32 &&
       !isa<Constant>(I.getOperand(1))))
    Features |= S::SlowDivisions;
  if (I.mayWriteToMemory())
    Features |= S::Writes;
  if (indexesLocalArray(I))
    Features |= S::LocalIndices;
  return Features;
}

LoopSummary::LoopSummary(const Loop &L)
    : L(L), Exit(matchExitTest(L)),
      IsRemainder(getBooleanLoopAttribute(&L, RemainderMark)) {
  unsigned Waiting = 0;
  bool AlwaysLoads = false, HoldsBack = false;
  for (const BasicBlock *BB : L.blocks()) {
    bool AlwaysRuns = BB == L.getHeader() || BB == L.getLoopLatch();
    for (const Instruction &I : *BB) {
      Features |= featuresOf(I);
      Size += instructionsFor(I);
      if (!isa<GetElementPtrInst>(I) &&
          !(I.isBinaryOp() && I.getType()->isIntegerTy()))
        Work += instructionsFor(I);
      if (globalLoadAddress(I)) {
        MostWaiting = std::max(MostWaiting, ++Waiting);
        Loaded += loadedRegisters(I);
        AccessesGlobalMemory = true;
        AlwaysLoads |= AlwaysRuns;
        LoadsOverlap |= AlwaysRuns && isReadOnlyLoad(I);
      }
      if (I.mayWriteToMemory())
        Waiting = 0;
      HoldsBack |= holdsBackLoads(I);
      AccessesGlobalMemory |= storedAddress(I) && holdsBackLoads(I);
    }
  }
  LoadsOverlap |= AlwaysLoads && !HoldsBack;
}

bool LoopSummary::isFinal() const {
  return hasUnrollTransformation(&L) & TM_Disable;
}

bool LoopSummary::suitsPtxas() const {
  return L.isInnermost() && L.getExitingBlock() && Exit && Exit->isPlain() &&
         !isFinal();
}

uint64_t LoopSummary::streamedBytes(ScalarEvolution &SE) const {
  if (hasAnyOf(Atomics | Ordering))
    return 0;
  uint64_t Bytes = 0;
  bool Stores = false, AllReadOnly = true;
  for (BasicBlock *BB : L.blocks())
    for (Instruction &I : *BB) {
      Stores |= holdsBackLoads(I);
      const Value *Pointer = globalLoadAddress(I);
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

/// ptxas often misses the count of such a loop, unless it is nested. Selection
/// inverts the comparison only if the exit comes next.
static bool repeatsOnFalse(const Loop &L) {
  BasicBlock *Latch = L.getLoopLatch();
  return !is_contained({L.getHeader(), Latch->getNextNode()},
                       Latch->getTerminator()->getSuccessor(0));
}

bool ptxfold::ptxasWillUnroll(const Loop &L, const MachineModel &Model,
                              function_ref<bool(const Instruction &)> Remains) {
  if (!L.isInnermost())
    return false;
  LoopSummary Summary(L);
  if (!Summary.suitsPtxas() || (L.isOutermost() && repeatsOnFalse(L)))
    return false;
  bool KnownCount = Summary.Exit->hasConstantEnds();
  unsigned Size = 0;
  for (const BasicBlock *BB : L.blocks())
    for (const Instruction &I : *BB)
      if (Remains(I) && takesInstruction(I))
        Size += globalLoadAddress(I) && !KnownCount ? Model.SlowLoadSize : 1;
  return Size <= (KnownCount ? Model.MaxUnrolledSizeWithKnownCount
                             : Model.MaxUnrolledSize);
}
