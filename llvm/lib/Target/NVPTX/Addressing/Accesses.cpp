//===- Accesses.cpp - The address operands of an instruction --------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Inline assembly may do anything with an operand, so it keeps every bit; the
// brackets only suggest that ptxas will fold a trailing constant.
//
//===----------------------------------------------------------------------===//

#include "Addressing/Accesses.h"
#include "Analysis/AssemblyText.h"
#include "Intrinsics/IntrinsicTable.h"
#include "Support/AddressSpaces.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace llvm::ptxfold;

static void addAssemblyAccesses(CallBase &Call,
                                SmallVectorImpl<Access> &Accesses) {
  auto *Assembly = cast<InlineAsm>(Call.getCalledOperand());
  InlineAsm::ConstraintInfoVector Constraints = Assembly->ParseConstraints();
  SmallBitVector Bracketed = bracketedOperands(*Assembly, Constraints.size());
  unsigned Argument = 0;
  for (auto [Number, Constraint] : enumerate(Constraints)) {
    if (!Constraint.hasArg())
      continue;
    Use &Operand = Call.getArgOperandUse(Argument++);
    Type *Ty = Operand->getType();
    if (!Bracketed[Number] || Constraint.isIndirect || isa<Constant>(Operand) ||
        !Ty->isIntOrPtrTy())
      continue;
    unsigned Width = Call.getDataLayout().getTypeSizeInBits(Ty);
    if (Width == 32 || Width == 64)
      Accesses.push_back({&Operand, Space::Generic, Width, false});
  }
}

SmallVector<Access, 2> ptxfold::accessesOf(Instruction &I,
                                           const NarrowSpaces &Narrow) {
  SmallVector<Access, 2> Accesses;
  auto Add = [&](unsigned Number, bool ProvesFlags) {
    Use &Operand = I.getOperandUse(Number);
    if (!Operand->getType()->isPointerTy())
      return;
    unsigned AS = Operand->getType()->getPointerAddressSpace();
    unsigned Width =
        Narrow.contains(AS) ? 32 : I.getDataLayout().getIndexSizeInBits(AS);
    Accesses.push_back({&Operand, AS, Width, ProvesFlags});
  };
  if (isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(I)) {
    Add(0, true);
  } else if (isa<StoreInst>(I)) {
    Add(StoreInst::getPointerOperandIndex(), true);
  } else if (isa<SelectInst>(I) && I.getType()->isPointerTy()) {
    for (Use &Arm : drop_begin(I.operands()))
      if (isa<GetElementPtrInst>(Arm))
        Accesses.push_back(
            {&Arm, Space::Generic,
             I.getDataLayout().getIndexTypeSizeInBits(I.getType()), false});
  } else if (auto *Call = dyn_cast<CallInst>(&I)) {
    if (Call->isInlineAsm())
      addAssemblyAccesses(*Call, Accesses);
    for (unsigned Number : addressArguments(*Call))
      Add(Number, Call->isPassingUndefUB(Number));
  }
  return Accesses;
}
