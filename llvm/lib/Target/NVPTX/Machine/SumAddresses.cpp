//===- SumAddresses.cpp - mad.wide for the loads of a sum -----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// ptxas makes one instruction of mul.wide and an add, and two of mad.wide. But
// when it unrolls a loop that only loads, it starts the loads of its copies
// together only with the second form:
//
//   mul.wide.s32 t, i, 2;                  mad.wide.s32 p, i, 2, base;
//   add.u64 p, base, t;              =>
//   @m ld.global.v4.b32 {...}, [p];        @m ld.global.v4.b32 {...}, [p];
//
// This is for Triton's loads, which are assembly. The loop planner unrolls
// other sums itself. mad.wide is defined as that product and sum, so they are
// equal.
//
//===----------------------------------------------------------------------===//

#include "MCTargetDesc/MCTargetDesc.h"
#include "Machine/DataFlow.h"
#include "Machine/MachinePasses.h"
#include "Support/MachineModel.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;
using namespace llvm::ptxfold;

static bool isLoadInAssembly(const MachineInstr &MI) {
  return MI.isInlineAsm() && mentions(MI, "ld.global");
}

/// Whether \p MBB is a loop that ptxas unrolls, and whose loads may pass all
/// else in it.
static bool isSmallSum(const MachineBasicBlock &MBB,
                       const MachineModel &Model) {
  auto HoldsBackLoads = [](const MachineInstr &MI) {
    return !isLoadInAssembly(MI) &&
           (MI.mayStore() || MI.hasUnmodeledSideEffects());
  };
  auto IsWork = [](const MachineInstr &MI) { return !MI.isTransient(); };
  return MBB.isSuccessor(&MBB) && any_of(MBB, isLoadInAssembly) &&
         none_of(MBB, HoldsBackLoads) &&
         count_if(MBB, IsWork) <= Model.MaxUnrolledSize;
}

/// Joins \p Product to its user, if that is an add in the same block.
static bool joinToAdd(MachineInstr &Product, MachineRegisterInfo &MRI) {
  MachineOperand *Use = MRI.getOneNonDBGUse(Product.getOperand(0).getReg());
  MachineInstr *Add = Use ? Use->getParent() : nullptr;
  if (!Add || Add->getOpcode() != PTX::ADD_I64 ||
      Add->getParent() != Product.getParent())
    return false;
  const TargetInstrInfo &TII = *Add->getMF()->getSubtarget().getInstrInfo();
  bool IsSigned = Product.getOpcode() == PTX::MUL_WIDE_S;
  BuildMI(*Add->getParent(), Add, Add->getDebugLoc(),
          TII.get(IsSigned ? PTX::MAD_WIDE_S : PTX::MAD_WIDE_U),
          Add->getOperand(0).getReg())
      .add(Product.getOperand(1))
      .add(Product.getOperand(2))
      .add(Add->getOperand(3 - Use->getOperandNo()));
  for (const MachineOperand &Factor : Product.all_uses())
    MRI.clearKillFlags(Factor.getReg());
  MRI.markUsesInDebugValueAsUndef(Use->getReg());
  Add->eraseFromParent();
  Product.eraseFromParent();
  return true;
}

bool ptxfold::joinSumAddresses(MachineFunction &MF) {
  MachineModel Model = MachineModel::get(MF.getTarget());
  SmallVector<MachineInstr *> Products;
  for (MachineBasicBlock &MBB : MF)
    if (isSmallSum(MBB, Model))
      for (MachineInstr &MI : MBB)
        if (is_contained({PTX::MUL_WIDE_S, PTX::MUL_WIDE_U}, MI.getOpcode()) &&
            MI.getOperand(2).isImm())
          Products.push_back(&MI);
  bool Changed = false;
  for (MachineInstr *Product : Products)
    Changed |= joinToAdd(*Product, MF.getRegInfo());
  return Changed;
}
