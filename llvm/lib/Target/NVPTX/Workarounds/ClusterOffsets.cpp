//===- ClusterOffsets.cpp - A cluster offset carries too far --------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Symptom: ptxas compiles a `shared::cluster` load, store or atomic as a
// generic one. It pairs the 32-bit base with the high word of the shared
// window, and adds the offset in 64 bits. If only the sum is inside the window,
// the offset carries into the high word. ptxas folds an `add` before the access
// in the same way.
//
// Seen in: ptxas 12.9 and 13.0, for sm_90 and later.
//
// Test: test/Workarounds/cluster-offsets.ll.
//
// The workaround adds the offset in 32 bits, and makes the sum opaque:
//
//   ld.shared::cluster.u32 %v, [%r+20000];
//
// becomes
//
//   add.u32  %s, %r, 20000;
//   prmt.b32 %o, %s, 0, 0x3210;
//   ld.shared::cluster.u32 %v, [%o];
//
// The result of `mapa` is inside the window, and keeps its offset.
//
//===----------------------------------------------------------------------===//

#include "MCTargetDesc/MCTargetDesc.h"
#include "Machine/RegisterInfo.h"
#include "Support/MemoryModel.h"
#include "Workarounds/OpaqueCopy.h"
#include "Workarounds/Workarounds.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;
using namespace llvm::ptxfold;

/// The base of \p MI's address, if that is in the cluster space. The offset and
/// the qualifiers follow it.
static MachineOperand *clusterBaseOf(MachineInstr &MI) {
  for (auto [Index, Info] : enumerate(MI.getDesc().operands()))
    if (Info.OperandType == PTX::OPERAND_ADDRESS) {
      unsigned AS =
          AccessQualifiers::unpack(MI.getOperand(Index + 2).getImm()).AS;
      return AS == Space::SharedCluster ? &MI.getOperand(Index) : nullptr;
    }
  return nullptr;
}

static bool isMappedAddress(Register Base, const MachineRegisterInfo &MRI) {
  const MachineInstr *Def = MRI.getVRegDef(Base);
  while (Def && (Def->isCopy() || Def->getOpcode() == PTX::TRUNC_I32_I64))
    Def = MRI.getVRegDef(Def->getOperand(1).getReg());
  return Def && Def->getOpcode() == PTX::INTRINSIC_PURE &&
         Def->getOperand(1).isImm() &&
         Def->getOperand(1).getImm() == Intrinsic::nvvm_mapa_shared_cluster;
}

static void finishAddress(MachineInstr &MI, MachineOperand &Base) {
  MachineRegisterInfo &MRI = MI.getMF()->getRegInfo();
  const TargetInstrInfo &TII = *MI.getMF()->getSubtarget().getInstrInfo();
  auto Apply = [&](unsigned Opcode) {
    Register Operand = Base.getReg();
    Base.setReg(MRI.createVirtualRegister(&PTX::B32RegClass));
    return BuildMI(*MI.getParent(), MI, MI.getDebugLoc(), TII.get(Opcode),
                   Base.getReg())
        .addReg(Operand);
  };
  if (MRI.getRegClass(Base.getReg()) == &PTX::B64RegClass)
    Apply(PTX::TRUNC_I32_I64);
  if (MachineOperand &Offset = MI.getOperand(Base.getOperandNo() + 1);
      Offset.getImm()) {
    Apply(PTX::ADD_I32).addImm(Offset.getImm());
    Offset.setImm(0);
  }
  makeUseOpaque(Base);
}

bool ptxfold::guardClusterOffsets(MachineFunction &MF) {
  bool Changed = false;
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB)
      if (MachineOperand *Base = clusterBaseOf(MI);
          Base && Base->isReg() &&
          !isMappedAddress(Base->getReg(), MF.getRegInfo())) {
        finishAddress(MI, *Base);
        Changed = true;
      }
  return Changed;
}
