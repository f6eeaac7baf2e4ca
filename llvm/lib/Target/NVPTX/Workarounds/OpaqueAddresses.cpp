//===- OpaqueAddresses.cpp - The DAG misjudges distances ------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Symptom: the DAG combiner takes p + sext(x + 2) and p + sext(x + 5) to be
// three bytes apart even if the adds wrap. It then forwards, merges and
// reorders accesses on that belief.
//
// Seen in: LLVM 22.1.
//
// Test: test/Workarounds/opaque-addresses.ll.
//
// The combiner can create that pattern from many others, so it is not matched
// here. Instead, all address arithmetic is hidden from the combiner, apart from
// the constant offsets that the address planner has proved:
//
//   %a = ptradd %base, 8             %o = llvm.nvvm.move.ptr(%base)
//   load %a                    =>    %a = ptradd %o, 8
//                                    load %a
//
// The selector drops these calls after the last combine, so they cost nothing.
//
//===----------------------------------------------------------------------===//

#include "Support/MachineModel.h"
#include "Workarounds/Workarounds.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;
using namespace llvm::ptxfold;

/// Whether \p U is an address from which the DAG makes loads or stores.
static bool isAccessed(const Use &U) {
  auto *I = cast<Instruction>(U.getUser());
  if (!U->getType()->isPointerTy())
    return false;
  if (auto *Call = dyn_cast<CallBase>(I))
    return Call->isArgOperand(&U) &&
           (isa<MemIntrinsic>(Call) || Call->isByValArgument(U.getOperandNo()));
  return isa<LoadInst, VAArgInst>(I) ||
         (isa<StoreInst>(I) &&
          U.getOperandNo() == StoreInst::getPointerOperandIndex());
}

/// Whether the DAG of \p Block has more than a register or a symbol for \p V.
static bool isComputedIn(const Value *V, const BasicBlock &Block) {
  auto *I = dyn_cast<Instruction>(V);
  return I && I->getParent() == &Block && !isa<PHINode>(I) &&
         !isa<AllocaInst, Constant>(I->stripPointerCasts());
}

static void hideBase(Use &Address, DenseMap<Value *, Value *> &Hidden,
                     const MachineModel &Model) {
  auto *Access = cast<Instruction>(Address.getUser());
  const DataLayout &DL = Access->getDataLayout();
  unsigned AS = Address->getType()->getPointerAddressSpace();
  Value *Base = Address;
  APInt Offset(DL.getIndexSizeInBits(AS), 0);
  // An offset that the machine instruction cannot hold is part of the base.
  while (auto *GEP = dyn_cast<GetElementPtrInst>(Base)) {
    APInt Sum = Offset;
    if (GEP->getParent() != Access->getParent() ||
        !GEP->accumulateConstantOffset(DL, Sum) ||
        !Model.isFreeOffset(Sum.getSExtValue(), AS))
      break;
    Offset = Sum;
    Base = GEP->getPointerOperand();
  }
  if (!isComputedIn(Base, *Access->getParent()))
    return;

  IRBuilder<> Builder(Access);
  Value *&Opaque = Hidden[Base];
  if (!Opaque)
    Opaque = Builder.CreateIntrinsic(Base->getType(), Intrinsic::nvvm_move_ptr,
                                     Base);
  Address.set(Offset.isZero()
                  ? Opaque
                  : Builder.CreatePtrAdd(Opaque, Builder.getInt(Offset)));
}

bool ptxfold::hideAddressArithmetic(Function &F, const MachineModel &Model) {
  bool Changed = false;
  for (BasicBlock &Block : F) {
    DenseMap<Value *, Value *> Hidden;
    for (Instruction &I : Block)
      for (Use &Operand : I.operands())
        if (isAccessed(Operand))
          hideBase(Operand, Hidden, Model);
    Changed |= !Hidden.empty();
  }
  return Changed;
}
