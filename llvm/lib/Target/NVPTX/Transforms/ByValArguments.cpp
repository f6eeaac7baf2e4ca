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
//   2. reached through a generic pointer to it, where the chip has those and
//      nothing writes it (or it is grid_constant);
//   3. copied to the stack.
//
// A device function's parameter is in registers until its address is taken, so
// it is read in place only at constant offsets. Otherwise ptxas moves it to
// local memory.
//
//===----------------------------------------------------------------------===//

#include "Support/AddressSpaces.h"
#include "Support/Signature.h"
#include "Transforms/Transforms.h"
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
  /// Only plain loads and short copies, at constant offsets.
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

/// Whether \p U gives a function a pointer that it only reads, and forgets.
static bool isLentForReading(const Use &U) {
  auto *Call = dyn_cast<CallBase>(U.getUser());
  if (!Call || !Call->isArgOperand(&U))
    return false;
  unsigned Number = U.getOperandNo();
  return Call->isByValArgument(Number) ||
         (!isa<IntrinsicInst>(Call) && Call->onlyReadsMemory(Number) &&
          Call->doesNotCapture(Number));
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
  NeedsGenericPointer |= Mingles;
  ShowsIdentity = Mingles && !Comparisons.empty();
}

/// A temporary that is filled from \p Arg and then only read is \p Arg itself.
static bool forwardCopy(MemTransferInst &Copy, Argument &Arg, Align ArgAlign) {
  const DataLayout &DL = Copy.getDataLayout();
  auto *Temporary = dyn_cast<AllocaInst>(Copy.getRawDest());
  APInt Offset(DL.getIndexTypeSizeInBits(Arg.getType()), 0);
  if (!Temporary || !Temporary->isStaticAlloca() || Copy.isVolatile() ||
      Temporary->getType() != Arg.getType() ||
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
  for (MemTransferInst *Copy : Uses.CopiesOut)
    Copy->setCalledFunction(Intrinsic::getOrInsertDeclaration(
        Copy->getModule(), Copy->getIntrinsicID(),
        {Copy->getRawDest()->getType(), Parameter->getType(),
         Copy->getLength()->getType()}));

  // As constants, field addresses reach selection whole in every block.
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
                                const Chip &Target) {
  // Each call by value that was inlined has left a copy of a copy.
  for (bool Forwarded = true; Forwarded;) {
    Forwarded = false;
    if (PointerUses Before(Arg); Before.OnlyReads)
      for (MemTransferInst *Copy : Before.CopiesOut)
        Forwarded |= forwardCopy(*Copy, Arg, Slot.Alignment);
  }

  PointerUses Uses(Arg);
  bool IsGridConstant = Arg.getParent()->getAttributes().hasParamAttr(
      Arg.getArgNo(), "nvvm.grid_constant");
  if (Uses.OnlyReads && !Uses.NeedsGenericPointer)
    readInPlace(Arg, Uses);
  else if ((Uses.OnlyReads || IsGridConstant) &&
           Target.hasGenericParameterAddresses())
    Arg.replaceAllUsesWith(ConstantExpr::getPointerBitCastOrAddrSpaceCast(
        createParameterVariable(Arg), Arg.getType()));
  else
    copyToStack(Arg);
}

void ptxfold::lowerByValArguments(Function &F, const Chip &Target) {
  Signature Slots(F);
  for (auto [Arg, Slot] : zip(F.args(), Slots.Params)) {
    if (!Arg.hasByValAttr() || Arg.use_empty() || !Slot.Size)
      continue;
    if (isKernel(F))
      lowerKernelArgument(Arg, Slot, Target);
    else if (PointerUses Uses(Arg); Uses.OnlyNamesFields)
      readInPlace(Arg, Uses);
  }
}
