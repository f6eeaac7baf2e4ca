//===- PointerSources.cpp - Pointers with one source ----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/PointerSources.h"
#include "llvm/Analysis/CaptureTracking.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace llvm::ptxfold;

/// Whether \p Source is known not to be a copy of another of its function.
static bool isOriginal(const Value *Source) {
  return isa<Argument, AllocaInst, GlobalVariable>(Source);
}

PointerSources::List PointerSources::of(const Value *Pointer) {
  auto [Entry, IsNew] = Sources.try_emplace(Pointer);
  if (IsNew) {
    getUnderlyingObjects(Pointer, Entry->second, /*LI=*/nullptr,
                         /*MaxLookup=*/0);
    erase_if(Entry->second, IsaPred<UndefValue, ConstantPointerNull>);
  }
  return Entry->second;
}

bool PointerSources::escapes(const Value *Source) {
  if (isa<Constant>(Source))
    return true;
  auto [Entry, IsNew] = Escapes.try_emplace(Source);
  if (IsNew)
    Entry->second = capturesAnything(PointerMayBeCaptured(
        Source, /*ReturnCaptures=*/false, CaptureComponents::Provenance,
        capturesAnything, /*MaxUsesToExplore=*/UINT_MAX));
  return Entry->second;
}

/// A local variable may hold a copy of any other place.
bool PointerSources::readDifferentPlaces(const LoadInst &A, const LoadInst &B) {
  auto Split = [](const LoadInst &Load) {
    const DataLayout &DL = Load.getDataLayout();
    APInt Offset(DL.getIndexTypeSizeInBits(Load.getPointerOperandType()), 0);
    const Value *Base =
        Load.getPointerOperand()->stripAndAccumulateConstantOffsets(
            DL, Offset, /*AllowNonInbounds=*/true);
    return std::pair(Base, Offset.getSExtValue());
  };
  auto [BaseOfA, OffsetOfA] = Split(A);
  auto [BaseOfB, OffsetOfB] = Split(B);
  List OfA = of(BaseOfA), OfB = of(BaseOfB);
  auto All = concat<const Value *>(OfA, OfB);
  if (any_of(All, IsaPred<AllocaInst>))
    return false;
  if (BaseOfA == BaseOfB)
    return OffsetOfA != OffsetOfB;
  return all_of(All, isOriginal) && !mayShare(BaseOfA, BaseOfB);
}

/// Whether \p Copy may have the value of \p Source, which is another source.
bool PointerSources::mayBeCopy(const Value *Copy, const Value *Source) {
  if (isOriginal(Copy))
    return false;
  if (escapes(Source))
    return true;
  if (isOriginal(Source))
    return false;
  auto *A = dyn_cast<LoadInst>(Copy), *B = dyn_cast<LoadInst>(Source);
  return !A || !B || !readDifferentPlaces(*A, *B);
}

bool PointerSources::mayShare(const Value *A, const Value *B) {
  List OfA = of(A), OfB = of(B);
  for (const Value *X : OfA)
    for (const Value *Y : OfB)
      if (X == Y || mayBeCopy(X, Y) || mayBeCopy(Y, X))
        return true;
  return false;
}
