//===- Tables.cpp - Tables of constants in global memory ------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Global memory serves a table best unless a warp reads one element of it.
//
// Each thread would fill its own copy of a local table, on every call:
//
//   int days[12]; days[0] = 31; ...; return days[m];   =>   ld.global.nc
//
// Every write must be of a constant, to a constant offset, in one block and
// before any read there, and the address must not escape. A read then sees the
// finished table or uninitialized memory.
//
// Constant memory serves the different addresses of a warp one at a time:
//
//   ld.const [table + 4 * tid.x]   =>   ld.global.nc [copy + 4 * tid.x]
//
// The table must be one that nothing can write, not even the host. Only loads
// move to the copy, so no address that a program sees is changed. If nothing
// else uses the table, the copy takes its name, by which the host may read it.
//
//===----------------------------------------------------------------------===//

#include "Analysis/AssemblyText.h"
#include "Placement/Placement.h"
#include "Support/AddressSpaces.h"
#include "Support/Annotations.h"
#include "Support/RewriteRemark.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::ptxfold;

/// Each byte of a larger table would be written out in the PTX.
static constexpr uint64_t MaxLocalTableBytes = 1 << 14;

static GlobalVariable *createTable(Module &M, Constant &Contents,
                                   Align Alignment, const Twine &Name) {
  auto *Table = new GlobalVariable(M, Contents.getType(), /*isConstant=*/true,
                                   GlobalValue::InternalLinkage, &Contents,
                                   Name + "_$_table", nullptr,
                                   GlobalValue::NotThreadLocal, Space::Global);
  Table->setAlignment(Alignment);
  return Table;
}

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
  GlobalVariable *Table = createTable(
      *Array.getModule(), *ConstantDataArray::get(Array.getContext(), Bytes),
      Array.getAlign(), Array.getFunction()->getName());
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

/// Whether \p Address is seen to depend on the thread's place in its warp. This
/// is a guess from a few operands, which affects cost alone.
static bool variesInWarp(const Value &Address) {
  constexpr size_t MaxValues = 64;
  SmallSetVector<const Value *, 16> Values;
  Values.insert(&Address);
  for (size_t N = 0; N != std::min(Values.size(), MaxValues); ++N) {
    if (auto *Call = dyn_cast<IntrinsicInst>(Values[N]);
        Call && is_contained({Intrinsic::nvvm_read_ptx_sreg_tid_x,
                              Intrinsic::nvvm_read_ptx_sreg_laneid},
                             Call->getIntrinsicID()))
      return true;
    if (auto *I = dyn_cast<Instruction>(Values[N]))
      Values.insert_range(
          make_filter_range(I->operand_values(), IsaPred<Instruction>));
  }
  return false;
}

/// Without inbounds, an offset could wrap in the narrower space.
static void findVaryingLoads(Value &Pointer,
                             SmallVectorImpl<LoadInst *> &Loads) {
  for (User *U : Pointer.users()) {
    auto *GEP = dyn_cast<GEPOperator>(U);
    if (isa<AddrSpaceCastOperator>(U) || (GEP && GEP->isInBounds()))
      findVaryingLoads(*U, Loads);
    else if (auto *Load = dyn_cast<LoadInst>(U);
             Load && Load->isSimple() && !Load->getFunction()->hasOptNone() &&
             variesInWarp(Pointer))
      Loads.push_back(Load);
  }
}

/// The address in \p Copy that corresponds to \p Pointer.
static Value *rebase(Value &Pointer, GlobalVariable &Copy,
                     IRBuilder<> &Builder) {
  if (isa<GlobalVariable>(Pointer))
    return &Copy;
  Value *Base = rebase(*cast<User>(Pointer).getOperand(0), Copy, Builder);
  auto *GEP = dyn_cast<GEPOperator>(&Pointer);
  return GEP ? Builder.CreateInBoundsGEP(GEP->getSourceElementType(), Base,
                                         SmallVector<Value *>(GEP->indices()))
             : Base;
}

/// Whether only the host can still use \p Table, through its name.
static bool isUnusedByDevice(Constant &Table) {
  return all_of(Table.users(), [](User *U) {
    if (auto *List = dyn_cast<GlobalVariable>(U))
      return List->getName() == "llvm.compiler.used";
    return isa<ConstantExpr, ConstantArray>(U) &&
           isUnusedByDevice(*cast<Constant>(U));
  });
}

static bool mayBeReplaced(GlobalVariable &Table) {
  Table.removeDeadConstantUsers();
  return Table.hasLocalLinkage() && isCUDAModule(*Table.getParent()) &&
         !Table.use_empty() && isUnusedByDevice(Table) &&
         !mentions(assemblyOf(*Table.getParent()), Table.getName());
}

static bool moveConstTable(GlobalVariable &Table) {
  SmallVector<LoadInst *> Loads;
  findVaryingLoads(Table, Loads);
  if (Loads.empty() && !mayBeReplaced(Table))
    return false;
  GlobalVariable *Copy = createTable(
      *Table.getParent(), *Table.getInitializer(),
      Table.getDataLayout().getPreferredAlign(&Table), Table.getName());
  for (LoadInst *Load : Loads) {
    remarkOnRewrite(*Load, "const-table",
                    "table is read from global memory, as its index varies");
    IRBuilder<> Builder(Load);
    Value *Old = Load->getPointerOperand();
    Load->setOperand(LoadInst::getPointerOperandIndex(),
                     rebase(*Old, *Copy, Builder));
    RecursivelyDeleteTriviallyDeadInstructions(Old);
  }
  if (mayBeReplaced(Table)) {
    Copy->takeName(&Table);
    Copy->copyMetadata(&Table, /*Offset=*/0);
    Table.clearMetadata();
    Table.replaceAllUsesWith(
        ConstantExpr::getAddrSpaceCast(Copy, Table.getType()));
  }
  if (Table.use_empty() && Table.hasLocalLinkage() && !Table.hasMetadata())
    Table.eraseFromParent();
  return true;
}

bool ptxfold::moveConstTables(Module &M) {
  bool Changed = false;
  // The host can look a visible table up by name, and write to it.
  for (GlobalVariable &Table : make_early_inc_range(M.globals()))
    if (Table.getAddressSpace() == Space::Const && Table.isConstant() &&
        Table.hasDefinitiveInitializer() && Table.isDiscardableIfUnused())
      Changed |= moveConstTable(Table);
  return Changed;
}
