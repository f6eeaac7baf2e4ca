//===- ByValArguments.cpp - Reading byval arguments in place --------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A kernel's parameters are read-only memory of their own space. In order of
// preference, a byval argument is:
//
//   1. read where it is, with ld.param;
//   2. reached through a generic pointer to it, if the subtarget has those and
//      nothing writes it or depends on its space (or it is grid_constant);
//   3. copied to the stack.
//
// A device function's parameter is in registers until its address is taken, so
// it is read in place only at constant offsets within its bounds. Otherwise
// ptxas moves it to local memory.
//
//   %p = getelementptr i8, ptr %arg, i64 4
//   %v = load i32, ptr %p                    =>   ld.param.u32 %v, [arg+4];
//
//===----------------------------------------------------------------------===//

#include "Legalize/Legalize.h"
#include "Placement/Placement.h"
#include "Support/AddressSpaces.h"
#include "Support/Annotations.h"
#include "Support/Signature.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::ptxfold;

namespace {
/// The pointers that derive from an object, and what is done through them.
struct PointerUses {
  /// \p Ignored is a user that does not count.
  explicit PointerUses(Value &Object, const User *Ignored = nullptr);

  SetVector<Value *> Pointers;
  SmallVector<MemTransferInst *> CopiesOut;
  SmallVector<Instruction *> LifetimeMarkers;
  bool OnlyReads = true;
  /// The only uses are plain loads and short copies, at constant offsets.
  bool OnlyNamesFields = true;
  /// A phi, select, comparison or call needs the pointer in the generic space.
  bool NeedsGenericPointer = false;
  /// An address may be compared with one outside the object.
  bool ShowsIdentity = false;

private:
  void visit(Use &U);

  SmallVector<Instruction *> Comparisons;
};
} // namespace

/// Whether the call argument \p U is only read, and in a way that works in any
/// state space. A callee may instead test the space or cast to it, because in
/// the source the pointer is to a local variable.
static bool isOnlyReadByCallee(const Use &U) {
  SmallSetVector<const Value *, 8> Pointers;
  auto Follow = [&](const Use &Next) {
    const User *I = Next.getUser();
    if (isa<GetElementPtrInst, PHINode, SelectInst>(I)) {
      Pointers.insert(I);
      return true;
    }
    if (auto *Copy = dyn_cast<MemTransferInst>(I))
      return &Next == &Copy->getRawSourceUse();
    auto *Call = dyn_cast<CallBase>(I);
    if (!Call || !Call->isArgOperand(&Next))
      return isa<LoadInst, ICmpInst>(I);
    unsigned Number = Next.getOperandNo();
    if (Call->isByValArgument(Number))
      return true;
    const Function *Callee = Call->getCalledFunction();
    if (!Callee || Callee->isDeclaration() || Callee->isInterposable() ||
        Number >= Callee->arg_size())
      return false;
    Pointers.insert(Callee->getArg(Number));
    return true;
  };
  if (!Follow(U))
    return false;
  for (size_t I = 0; I != Pointers.size(); ++I)
    if (!all_of(Pointers[I]->uses(), Follow))
      return false;
  return true;
}

/// Whether \p U passes a pointer to a function that only reads through it and
/// does not capture it.
static bool isLentForReading(const Use &U) {
  auto *Call = dyn_cast<CallBase>(U.getUser());
  if (!Call || !Call->isArgOperand(&U))
    return false;
  unsigned Number = U.getOperandNo();
  return Call->isByValArgument(Number) ||
         (Call->onlyReadsMemory(Number) && Call->doesNotCapture(Number) &&
          isOnlyReadByCallee(U));
}

void PointerUses::visit(Use &U) {
  auto *I = cast<Instruction>(U.getUser());
  if (auto *Load = dyn_cast<LoadInst>(I)) {
    OnlyNamesFields &= Load->isSimple();
  } else if (auto *GEP = dyn_cast<GetElementPtrInst>(I);
             GEP && GEP->getType()->isPointerTy()) {
    OnlyNamesFields &= GEP->hasAllConstantIndices();
    Pointers.insert(I);
  } else if (isa<PHINode, SelectInst>(I)) {
    OnlyNamesFields = false;
    Pointers.insert(I);
  } else if (auto *Copy = dyn_cast<MemTransferInst>(I);
             Copy && &U == &Copy->getRawSourceUse()) {
    std::optional<APInt> Length = Copy->getLengthInBytes();
    OnlyNamesFields &=
        Length && Length->ule(MaxUnrolledBytes) && !Copy->isVolatile();
    CopiesOut.push_back(Copy);
  } else if (I->isLifetimeStartOrEnd()) {
    LifetimeMarkers.push_back(I);
  } else if (isa<ICmpInst>(I)) {
    OnlyNamesFields = false;
    Comparisons.push_back(I);
  } else if (isLentForReading(U)) {
    OnlyNamesFields = false;
    NeedsGenericPointer = true;
  } else {
    OnlyReads = OnlyNamesFields = false;
  }
}

PointerUses::PointerUses(Value &Object, const User *Ignored) {
  Pointers.insert(&Object);
  for (size_t I = 0; I != Pointers.size(); ++I)
    for (Use &U : Pointers[I]->uses())
      if (U.getUser() != Ignored)
        visit(U);

  auto MeetsAnother = [&](Value *V) {
    return isa<PHINode, SelectInst, ICmpInst>(V) &&
           any_of(cast<User>(V)->operand_values(), [&](Value *Input) {
             return Input->getType()->isPointerTy() &&
                    !Pointers.contains(Input);
           });
  };
  bool Mingles =
      any_of(Pointers, MeetsAnother) || any_of(Comparisons, MeetsAnother);
  // Outside the parameter's bounds, addresses in the parameter space do not
  // compare as generic ones do.
  auto MayLeave = [](Value *V) {
    return isa<GEPOperator>(V) && !cast<GEPOperator>(V)->isInBounds();
  };
  NeedsGenericPointer |=
      Mingles || (!Comparisons.empty() && any_of(Pointers, MayLeave));
  ShowsIdentity = Mingles && !Comparisons.empty();
}

/// Replaces a temporary with \p Arg if it is copied from \p Arg and then only
/// read.
static bool forwardCopy(MemTransferInst &Copy, Argument &Arg, Align ArgAlign) {
  const DataLayout &DL = Copy.getDataLayout();
  auto *Temporary = dyn_cast<AllocaInst>(Copy.getRawDest());
  APInt Offset(DL.getIndexTypeSizeInBits(Arg.getType()), 0);
  if (!Temporary || !Temporary->isStaticAlloca() || Copy.isVolatile() ||
      Temporary->getType() != Arg.getType() ||
      isShownByDebugger(*Temporary, *Copy.getFunction()) ||
      Copy.getRawSource()->stripAndAccumulateConstantOffsets(DL, Offset,
                                                             true) != &Arg ||
      Temporary->getAlign() >
          commonAlignment(ArgAlign, Offset.getZExtValue()) ||
      Copy.getLengthInBytes() !=
          APInt(Copy.getLength()->getType()->getIntegerBitWidth(),
                *Temporary->getAllocationSize(DL)))
    return false;
  PointerUses Uses(*Temporary, &Copy);
  if (!Uses.OnlyReads || Uses.ShowsIdentity)
    return false;

  for (Instruction *Marker : Uses.LifetimeMarkers)
    Marker->eraseFromParent();
  Copy.eraseFromParent();
  IRBuilder<> Builder(Temporary);
  Temporary->replaceAllUsesWith(
      Builder.CreateInBoundsPtrAdd(&Arg, Builder.getInt(Offset)));
  Temporary->eraseFromParent();
  return true;
}

static void readInPlace(Argument &Arg, const PointerUses &Uses) {
  GlobalVariable *Parameter = createParameterVariable(Arg);
  for (Use &U : make_early_inc_range(Arg.uses()))
    U.set(Parameter);
  for (Value *Pointer : drop_begin(Uses.Pointers))
    Pointer->mutateType(Parameter->getType());
  // Nothing writes a parameter, so a memmove from one cannot overlap. Its test
  // for overlap would need a generic address, which old subtargets lack.
  for (MemTransferInst *Copy : Uses.CopiesOut)
    Copy->setCalledFunction(Intrinsic::getOrInsertDeclaration(
        Copy->getModule(),
        isa<MemMoveInst>(Copy) ? Intrinsic::memcpy : Copy->getIntrinsicID(),
        {Copy->getRawDest()->getType(), Parameter->getType(),
         Copy->getLength()->getType()}));

  // Field addresses become constants, so that selection sees them in every
  // block.
  for (Value *Pointer : drop_begin(Uses.Pointers))
    if (auto *GEP = dyn_cast<GetElementPtrInst>(Pointer);
        GEP && all_of(GEP->operands(), IsaPred<Constant>)) {
      GEP->replaceAllUsesWith(ConstantExpr::getGetElementPtr(
          GEP->getSourceElementType(), cast<Constant>(GEP->getPointerOperand()),
          SmallVector<Value *>(GEP->indices()), GEP->getNoWrapFlags()));
      GEP->eraseFromParent();
    }
}

static void copyToStack(Argument &Arg) {
  GlobalVariable *Parameter = createParameterVariable(Arg);
  IRBuilder<> Builder(&Arg.getParent()->getEntryBlock().front());
  AllocaInst *Copy = Builder.CreateAlloca(Parameter->getValueType());
  Copy->setAlignment(*Parameter->getAlign());
  Builder.SetInsertPointPastAllocas(Arg.getParent());
  Arg.replaceAllUsesWith(Builder.CreateAddrSpaceCast(Copy, Arg.getType()));
  Builder.CreateMemCpy(Copy, Copy->getAlign(), Parameter, Copy->getAlign(),
                       *Copy->getAllocationSize(Copy->getDataLayout()));
}

static void lowerKernelArgument(Argument &Arg, ParamSlot Slot,
                                const SubtargetDesc &Target) {
  // Each call by value that was inlined has left a copy of a copy.
  for (bool Forwarded = true; Forwarded;) {
    Forwarded = false;
    if (PointerUses Before(Arg); Before.OnlyReads)
      for (MemTransferInst *Copy : Before.CopiesOut)
        Forwarded |= forwardCopy(*Copy, Arg, Slot.Alignment);
  }

  PointerUses Uses(Arg);
  if (Uses.OnlyReads && !Uses.NeedsGenericPointer)
    readInPlace(Arg, Uses);
  else if ((Uses.OnlyReads || isGridConstant(Arg)) &&
           Target.hasGenericParameterAddresses())
    Arg.replaceAllUsesWith(ConstantExpr::getPointerBitCastOrAddrSpaceCast(
        createParameterVariable(Arg), Arg.getType()));
  else
    copyToStack(Arg);
}

/// Whether every read of \p Arg, each at a constant offset, is within \p Slot.
/// ptxas 12.9 crashes on a device function's ld.param outside its parameter,
/// even in code that never runs. See test/Placement/byval-out-of-bounds.ll.
static bool readsWithinBounds(const Argument &Arg, const PointerUses &Uses,
                              ParamSlot Slot) {
  const DataLayout &DL = Arg.getParent()->getDataLayout();
  for (const Value *Pointer : Uses.Pointers) {
    APInt Offset(DL.getIndexTypeSizeInBits(Arg.getType()), 0);
    if (Pointer->stripAndAccumulateConstantOffsets(DL, Offset, true) != &Arg)
      return false;
    for (const User *Read : Pointer->users()) {
      uint64_t Size = 0;
      if (isa<LoadInst>(Read))
        Size = DL.getTypeStoreSize(Read->getType());
      else if (auto *Copy = dyn_cast<MemTransferInst>(Read))
        Size = Copy->getLengthInBytes()->getZExtValue();
      if (Size && (Size > Slot.Size || Offset.ugt(Slot.Size - Size)))
        return false;
    }
  }
  return true;
}

static void lowerDeviceArgument(Argument &Arg, ParamSlot Slot) {
  PointerUses Uses(Arg);
  if (Uses.OnlyNamesFields && readsWithinBounds(Arg, Uses, Slot))
    readInPlace(Arg, Uses);
}

void ptxfold::lowerByValArguments(Function &F, const SubtargetDesc &Target) {
  copyArgumentsForDebugger(F);
  Signature Slots(F);
  for (auto [Arg, Slot] : zip(F.args(), Slots.Params)) {
    if (!Arg.hasByValAttr() || Arg.use_empty() || !Slot.Size)
      continue;
    if (isKernel(F))
      lowerKernelArgument(Arg, Slot, Target);
    else
      lowerDeviceArgument(Arg, Slot);
  }
}
