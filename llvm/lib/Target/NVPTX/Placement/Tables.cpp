//===- Tables.cpp - Tables of constants in global memory ------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each thread would fill its own copy of a local table, on every call:
//
//   int days[12]; days[0] = 31; ...; return days[m];   =>   ld.global.nc
//
// Every write must be of a constant, to a constant offset, in one block and
// before any read there, and the address must not escape. A read then sees the
// finished table or uninitialized memory.
//
//===----------------------------------------------------------------------===//

#include "Placement/Placement.h"
#include "Support/AddressSpaces.h"
#include "Support/RewriteRemark.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::ptxfold;

/// Each byte of a larger table would be written out in the PTX.
static constexpr uint64_t MaxLocalTableBytes = 1 << 14;

namespace {
struct LocalTable {
  bool findUses(Value &Pointer);
  bool apply(const Instruction &Write, MutableArrayRef<uint8_t> Bytes) const;
  bool move();

  AllocaInst &Array;
  SmallVector<Instruction *> Reads, Writes, Markers;
  bool IsIndexed = false;
};
} // namespace

bool LocalTable::findUses(Value &Pointer) {
  return all_of(Pointer.uses(), [&](Use &U) {
    auto *I = cast<Instruction>(U.getUser());
    auto *Copy = dyn_cast<MemTransferInst>(I);
    if (auto *GEP = dyn_cast<GetElementPtrInst>(I)) {
      IsIndexed |= !GEP->hasAllConstantIndices();
      return findUses(*GEP);
    }
    if (I->isLifetimeStartOrEnd())
      Markers.push_back(I);
    else if (isa<LoadInst>(I) || (Copy && &U == &Copy->getRawSourceUse()))
      Reads.push_back(I);
    else if (isa<StoreInst>(I) ? isa<Constant>(I->getOperand(0))
                               : isa<MemSetInst>(I))
      Writes.push_back(I);
    else
      return false;
    return !I->isVolatile() && !I->isAtomic();
  });
}

/// Returns false if \p Write does not put known bytes within the table.
bool LocalTable::apply(const Instruction &Write,
                       MutableArrayRef<uint8_t> Bytes) const {
  const DataLayout &DL = Array.getDataLayout();
  auto *Fill = dyn_cast<MemSetInst>(&Write);
  const Value *Pointer = Fill ? Fill->getRawDest() : Write.getOperand(1);
  auto *Written = dyn_cast<Constant>(Write.getOperand(Fill ? 1 : 0));
  std::optional<int64_t> Offset = Pointer->getPointerOffsetFrom(&Array, DL);
  if (!Written || !Offset || uint64_t(*Offset) > Bytes.size() ||
      !DL.typeSizeEqualsStoreSize(Written->getType()) ||
      (Fill && !Fill->getLengthInBytes()))
    return false;
  uint64_t Size = Fill ? Fill->getLengthInBytes()->getLimitedValue()
                       : DL.getTypeStoreSize(Written->getType());
  if (Size > Bytes.size() - *Offset)
    return false;
  for (auto [Index, Byte] : enumerate(Bytes.slice(*Offset, Size))) {
    auto *Known = dyn_cast_or_null<ConstantInt>(
        ConstantFoldLoadFromConst(Written, Type::getInt8Ty(Array.getContext()),
                                  APInt(64, Fill ? 0 : Index), DL));
    if (!Known)
      return false;
    Byte = Known->getZExtValue();
  }
  return true;
}

bool LocalTable::move() {
  uint64_t Size =
      Array.getAllocationSize(Array.getDataLayout())->getKnownMinValue();
  if (Size > MaxLocalTableBytes || !findUses(Array) || !IsIndexed ||
      Writes.empty() ||
      !all_equal(map_range(Writes, [](auto *I) { return I->getParent(); })))
    return false;
  sort(Writes, [](auto *A, auto *B) { return A->comesBefore(B); });
  SmallVector<uint8_t> Bytes(Size);
  if (any_of(Reads,
             [&](const Instruction *Read) {
               return Read->getParent() == Writes.back()->getParent() &&
                      Read->comesBefore(Writes.back());
             }) ||
      !all_of(Writes, [&](auto *Write) { return apply(*Write, Bytes); }))
    return false;

  remarkOnRewrite(*Writes.front(), "local-table",
                  "array of constants is moved to global memory");
  for (Instruction *I : concat<Instruction *>(Writes, Markers))
    I->eraseFromParent();
  Constant *Contents = ConstantDataArray::get(Array.getContext(), Bytes);
  auto *Table =
      new GlobalVariable(*Array.getModule(), Contents->getType(),
                         /*isConstant=*/true, GlobalValue::InternalLinkage,
                         Contents, Array.getFunction()->getName() + "_$_table",
                         nullptr, GlobalValue::NotThreadLocal, Space::Global);
  Table->setAlignment(Array.getAlign());
  Array.replaceAllUsesWith(
      ConstantExpr::getAddrSpaceCast(Table, Array.getType()));
  Array.eraseFromParent();
  return true;
}

bool ptxfold::moveLocalTables(Module &M) {
  bool Changed = false;
  for (Function &F : M) {
    if (F.isDeclaration() || F.hasOptNone())
      continue;
    SmallVector<AllocaInst *> Arrays;
    for (Instruction &I : F.getEntryBlock())
      if (auto *Array = dyn_cast<AllocaInst>(&I);
          Array && Array->isStaticAlloca() &&
          Array->getAddressSpace() == Space::Generic)
        Arrays.push_back(Array);
    for (AllocaInst *Array : Arrays)
      Changed |= LocalTable{*Array}.move();
  }
  return Changed;
}
