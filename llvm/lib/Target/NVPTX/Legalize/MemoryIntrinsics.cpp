//===- MemoryIntrinsics.cpp - memcpy, memmove and memset ------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// There is no runtime library to call. A short copy or fill becomes loads and
// stores, and a long one becomes a loop. The accesses are as wide as the
// alignment allows:
//
//   memcpy(align 4 %d, align 4 %s, 4)   =>   store (load i32 %s), %d
//
// Expanding them in the IR lets later passes infer their address spaces and
// fold their addresses.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Legalize.h"
#include "Support/AddressSpaces.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LowerMemIntrinsics.h"

using namespace llvm;

/// A copy longer than MaxUnrolledBytes is still unrolled if it takes at most
/// this many accesses.
static constexpr uint64_t MaxUnrolledAccesses = 32;

Type *ptxfold::copyUnitType(LLVMContext &Context, uint64_t Size) {
  if (Size <= 4)
    return Type::getIntNTy(Context, Size * 8);
  return FixedVectorType::get(Type::getInt32Ty(Context),
                              std::min<uint64_t>(Size, 16) / 4);
}

static Align unitAlignment(const MemIntrinsic &Call) {
  Align Alignment = std::min(Call.getDestAlign().valueOrOne(), Align(16));
  if (auto *Copy = dyn_cast<MemTransferInst>(&Call))
    return std::min(Alignment, Copy->getSourceAlign().valueOrOne());
  return Alignment;
}

/// \p Byte in every byte of a \p Ty.
static Value *repeatByte(IRBuilder<> &Builder, Value *Byte, Type *Ty) {
  Type *Word = Ty->getScalarType();
  Value *Repeated = Builder.CreateMul(
      Builder.CreateZExt(Byte, Word),
      Builder.getInt(APInt::getSplat(Word->getIntegerBitWidth(), APInt(8, 1))));
  auto *Vector = dyn_cast<FixedVectorType>(Ty);
  return Vector ? Builder.CreateVectorSplat(Vector->getNumElements(), Repeated)
                : Repeated;
}

static void unroll(MemIntrinsic &Call, uint64_t Length) {
  IRBuilder<> Builder(&Call);
  auto At = [&](Value *Pointer, uint64_t Offset) {
    return Builder.CreateConstInBoundsGEP1_64(Builder.getInt8Ty(), Pointer,
                                              Offset);
  };
  // All loads come first, which is correct for memmove too.
  SmallVector<std::pair<Value *, uint64_t>> Stores;
  auto *Copy = dyn_cast<MemTransferInst>(&Call);
  for (uint64_t Offset = 0; Offset != Length;) {
    Align Size(
        std::min(unitAlignment(Call).value(), bit_floor(Length - Offset)));
    Type *Ty = ptxfold::copyUnitType(Call.getContext(), Size.value());
    Stores.emplace_back(
        Copy ? Builder.CreateAlignedLoad(
                   Ty, At(Copy->getRawSource(), Offset),
                   commonAlignment(Copy->getSourceAlign().valueOrOne(), Offset),
                   Call.isVolatile())
             : repeatByte(Builder, cast<MemSetInst>(Call).getValue(), Ty),
        Offset);
    Offset += Size.value();
  }
  for (auto [Value, Offset] : Stores)
    Builder.CreateAlignedStore(
        Value, At(Call.getRawDest(), Offset),
        commonAlignment(Call.getDestAlign().valueOrOne(), Offset),
        Call.isVolatile());
}

/// Fills elements \p First to \p End of an array of \p Ty.
static void fillInLoop(MemSetInst &Fill, Type *Ty, Value *First, Value *End) {
  IRBuilder<> Builder(&Fill);
  Value *Count = Builder.CreateSub(End, First);
  Value *Any = Builder.CreateIsNotNull(Count);
  if (isa<Constant>(Any) && cast<Constant>(Any)->isNullValue())
    return;
  Value *Pattern = repeatByte(Builder, Fill.getValue(), Ty);
  Instruction *Guarded = isa<ConstantInt>(Any)
                             ? &Fill
                             : SplitBlockAndInsertIfThen(Any, &Fill, false);
  auto [Body, Index] =
      SplitBlockAndInsertSimpleForLoop(Count, Guarded->getIterator());
  Builder.SetInsertPoint(Body);
  Builder.SetCurrentDebugLocation(Fill.getDebugLoc());
  Value *Element = Builder.CreateZExtOrTrunc(
      Builder.CreateAdd(First, Index),
      Fill.getDataLayout().getIndexType(Fill.getRawDest()->getType()));
  Builder.CreateAlignedStore(
      Pattern, Builder.CreateInBoundsGEP(Ty, Fill.getRawDest(), Element),
      Align(Fill.getDataLayout().getTypeStoreSize(Ty)), Fill.isVolatile());
}

/// A length is unsigned, but the loops count and index with it as a signed
/// number. \p Call is left with the wrong signature, so it must be erased.
static void widenLength(MemIntrinsic &Call) {
  const DataLayout &DL = Call.getDataLayout();
  Value *Length = Call.getLength();
  // No object is larger than half of its address space.
  unsigned Width = DL.getIndexTypeSizeInBits(Call.getRawDest()->getType());
  if (Length->getType()->getIntegerBitWidth() <= 32 &&
      (ptxfold::isWindow(Call.getDestAddressSpace()) ||
       computeKnownBits(Length, DL).countMaxActiveBits() < 32))
    Width = 32;
  IRBuilder<> Builder(&Call);
  Call.getLengthUse().set(
      Builder.CreateZExtOrTrunc(Length, Builder.getIntNTy(Width)));
}

static void expandAsLoop(MemIntrinsic &Call, const TargetTransformInfo &TTI) {
  widenLength(Call);
  if (auto *Copy = dyn_cast<MemCpyInst>(&Call))
    return expandMemCpyAsLoop(Copy, TTI);
  if (auto *Move = dyn_cast<MemMoveInst>(&Call)) {
    [[maybe_unused]] bool Expanded = expandMemMoveAsLoop(Move, TTI);
    assert(Expanded && "any two spaces are disjoint, or one converts");
    return;
  }
  // LLVM's own memset loop stores bytes.
  auto &Fill = cast<MemSetInst>(Call);
  Align Unit = unitAlignment(Fill);
  IRBuilder<> Builder(&Fill);
  Value *Units = Builder.CreateLShr(Fill.getLength(), Log2(Unit));
  Value *Tail = Builder.CreateShl(Units, Log2(Unit));
  fillInLoop(Fill, ptxfold::copyUnitType(Fill.getContext(), Unit.value()),
             Constant::getNullValue(Units->getType()), Units);
  if (Unit > 1)
    fillInLoop(Fill, Builder.getInt8Ty(), Tail, Fill.getLength());
}

void ptxfold::expandMemoryIntrinsics(Function &F,
                                     const TargetTransformInfo &TTI) {
  SmallVector<MemIntrinsic *> Calls;
  SmallVector<MemSetPatternInst *> Patterns;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<MemIntrinsic>(&I))
      Calls.push_back(Call);
    else if (auto *Fill = dyn_cast<MemSetPatternInst>(&I))
      Patterns.push_back(Fill);

  for (MemSetPatternInst *Fill : Patterns) {
    widenLength(*Fill);
    expandMemSetPatternAsLoop(Fill);
    Fill->eraseFromParent();
  }
  for (MemIntrinsic *Call : Calls) {
    std::optional<APInt> Length = Call->getLengthInBytes();
    uint64_t Limit =
        std::max(ptxfold::MaxUnrolledBytes,
                 MaxUnrolledAccesses * unitAlignment(*Call).value());
    if (Length && Length->ule(Limit))
      unroll(*Call, Length->getZExtValue());
    else
      expandAsLoop(*Call, TTI);
    Call->eraseFromParent();
  }
}
