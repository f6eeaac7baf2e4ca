//===- AlignArrays.cpp - Align local arrays for wide accesses -------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LLVM's vectorizer aligns a stack slot to at most 4 bytes, so an array that
// stays in local memory is accessed one element at a time:
//
//   %a = alloca [64 x double], align 8     =>    ..., align 16
//   %x = load double, ptr %row, align 8          ..., align 16
//
// A function chooses where its own variables lie, so more alignment is always
// allowed. An access is then given the alignment that its address is known to
// have.
//
//===----------------------------------------------------------------------===//

#include "Vectorize/Vectorize.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

/// The widest access of local memory.
static constexpr Align Widest = Align::Constant<16>();

static bool raiseAlignment(AllocaInst &Array) {
  std::optional<TypeSize> Size = Array.getAllocationSize(Array.getDataLayout());
  if (!Size || Size->getKnownMinValue() < Widest.value() ||
      Array.getAlign() >= Widest)
    return false;
  Array.setAlignment(Widest);
  return true;
}

bool ptxfold::alignLocalArrays(Function &F) {
  SmallPtrSet<const Value *, 8> Raised;
  for (Instruction &I : F.getEntryBlock())
    if (auto *Array = dyn_cast<AllocaInst>(&I); Array && raiseAlignment(*Array))
      Raised.insert(Array);
  if (Raised.empty())
    return false;

  auto Improved = [&](Value *Pointer, Align Stated) {
    return Raised.contains(getUnderlyingObject(Pointer))
               ? std::max(Stated, getKnownAlignment(Pointer, F.getDataLayout()))
               : Stated;
  };
  for (Instruction &I : instructions(F)) {
    if (Value *Pointer = getLoadStorePointerOperand(&I))
      setLoadStoreAlignment(&I, Improved(Pointer, getLoadStoreAlignment(&I)));
    if (auto *Write = dyn_cast<MemIntrinsic>(&I))
      Write->setDestAlignment(
          Improved(Write->getRawDest(), Write->getDestAlign().valueOrOne()));
    if (auto *Copy = dyn_cast<MemTransferInst>(&I))
      Copy->setSourceAlignment(
          Improved(Copy->getRawSource(), Copy->getSourceAlign().valueOrOne()));
  }
  return true;
}
