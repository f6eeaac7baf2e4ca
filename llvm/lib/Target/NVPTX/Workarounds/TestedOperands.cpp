//===- TestedOperands.cpp - ptxas misuses a known equality ----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Symptom: where a branch has shown that x equals a constant, ptxas also puts
// that constant in place of ~x, and of the high half of x. So
// `if (x == 1) r = y ^ ~x` computes y ^ 1, and popc.b64 counts two bits in x.
//
// Seen in: ptxas 12.9, 13.0 and 13.2, for every subtarget tried.
//
// Test: test/Workarounds/tested-operands.ll.
//
// A value that may be the tested one is complemented or split through an opaque
// copy, if the result is used where the equality holds. An `xor` counts as a
// complement if its other operand may become -1.
//
//   setp.eq.s32 %p, %x, 1;           setp.eq.s32 %p, %x, 1;
//                              =>    prmt.b32    %o, %x, 0, 0x3210;
//   not.b32     %n, %x;              not.b32     %n, %o;
//
//===----------------------------------------------------------------------===//

#include "MCTargetDesc/MCTargetDesc.h"
#include "Machine/RegisterInfo.h"
#include "Workarounds/LateConstants.h"
#include "Workarounds/OpaqueCopy.h"
#include "Workarounds/Workarounds.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/CodeGen/MachineDominators.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;
using namespace llvm::ptxfold;

static bool isComplement(const MachineInstr &MI) {
  return is_contained({PTX::NOT_I16, PTX::NOT_I32, PTX::NOT_I64},
                      MI.getOpcode()) ||
         (MI.isInlineAsm() && mentions(MI, "not.b"));
}

static bool isXor(const MachineInstr &MI) {
  return is_contained({PTX::XOR_I16, PTX::XOR_I32, PTX::XOR_I64},
                      MI.getOpcode());
}

/// Whether ptxas reads the operands of \p MI in halves, at least if they have
/// 64 bits.
static bool maySplit(const MachineInstr &MI) {
  return readsHalves(MI) || computesWithFloats(MI) || MI.isInlineAsm() ||
         is_contained({PTX::UNPACK_I32, PTX::POPC_I64, PTX::CLZ_I64,
                       PTX::BREV_I64, PTX::INTRINSIC_PURE},
                      MI.getOpcode());
}

static bool mayBeModified(const MachineOperand &Use,
                          const RegisterSet &Constants) {
  const MachineInstr &MI = *Use.getParent();
  if (!canBeOpaque(Use))
    return false;
  if (!isXor(MI))
    return isComplement(MI) || readsHalves(MI) ||
           MI.getMF()->getRegInfo().getRegClass(Use.getReg()) ==
               &PTX::B64RegClass;
  const MachineOperand &Mask = MI.getOperand(3 - Use.getOperandNo());
  if (Mask.isReg())
    return Constants.contains(Mask.getReg());
  // Each word of 64 bits is a value of its own to ptxas.
  return Lo_32(Mask.getImm()) == UINT32_MAX ||
         (MI.getOpcode() == PTX::XOR_I64 && Hi_32(Mask.getImm()) == UINT32_MAX);
}

/// Whether the branch that ends \p From may show an equality on the way to
/// \p To.
static bool mayShowEquality(const MachineBasicBlock &From,
                            const MachineBasicBlock &To) {
  auto Branch = From.getFirstTerminator();
  if (Branch == From.end() || !Branch->isConditionalBranch())
    return false;
  const MachineInstr *Test =
      From.getParent()->getRegInfo().getVRegDef(Branch->getOperand(0).getReg());
  if (!Test || !Test->isCompare())
    return Test;
  bool Holds = (Branch->getOperand(1).getMBB() == &To) ==
               (Branch->getOpcode() == PTX::BRA_IF);
  return is_contained(Holds ? EqualTests : UnequalTests, Test->getOpcode());
}

/// The registers that are used where an equality holds, or by instructions that
/// ptxas could move there.
static RegisterSet findUsedUnderEquality(MachineFunction &MF) {
  MachineDominatorTree Dominators(MF);
  SmallPtrSet<const MachineBasicBlock *, 16> Blocks;
  for (const MachineDomTreeNode *Node : depth_first(Dominators.getRootNode())) {
    const MachineBasicBlock *MBB = Node->getBlock();
    if ((Node->getIDom() && Blocks.contains(Node->getIDom()->getBlock())) ||
        (MBB->pred_size() == 1 && mayShowEquality(**MBB->pred_begin(), *MBB)))
      Blocks.insert(MBB);
  }

  SmallPtrSet<const MachineInstr *, 16> Movable;
  auto IsInside = [&](const MachineOperand &Use) {
    const MachineInstr &MI = *Use.getParent();
    if (!MI.isPHI())
      return Blocks.contains(MI.getParent()) || Movable.contains(&MI);
    const MachineBasicBlock *From =
        MI.getOperand(Use.getOperandNo() + 1).getMBB();
    return Blocks.contains(From) || mayShowEquality(*From, *MI.getParent());
  };
  RegisterSet Used;
  for (const MachineBasicBlock *MBB : post_order(&MF))
    for (const MachineInstr &MI : reverse(*MBB)) {
      if (isTransparent(MI) && all_of(MI.all_defs(), [&](const auto &Def) {
            return all_of(MF.getRegInfo().use_nodbg_operands(Def.getReg()),
                          IsInside);
          }))
        Movable.insert(&MI);
      for (const MachineOperand &Use : MI.all_uses())
        if (!MI.isDebugInstr() && Use.getReg().isVirtual() && IsInside(Use))
          Used.insert(Use.getReg());
    }
  return Used;
}

/// Adds the registers of which \p Registers may become copies.
static void addOriginals(MachineFunction &MF, RegisterSet &Registers,
                         const RegisterSet &Constants) {
  auto MayCopy = [&](const MachineInstr &MI) {
    return mayBecomeCopy(MI, Constants);
  };
  addSources(MF, Registers, MayCopy);
  SmallVector<MachineInstr *> Accesses = instructionsWhere(MF, mayAccessStack);
  if (none_of(Accesses, [&](auto *MI) { return definesAnyOf(*MI, Registers); }))
    return;
  for (const MachineInstr *MI : Accesses)
    for (const MachineOperand *Input : inputsOf(*MI))
      if (MI->mayStore() && Input->isReg())
        Registers.insert(Input->getReg());
  addSources(MF, Registers, MayCopy);
}

bool ptxfold::guardTestedOperands(MachineFunction &MF) {
  SmallVector<MachineInstr *> Candidates =
      instructionsWhere(MF, [](const MachineInstr &MI) {
        return isComplement(MI) || isXor(MI) || maySplit(MI);
      });
  RegisterSet Tested =
      Candidates.empty() ? RegisterSet() : findTestedForEquality(MF);
  if (Tested.empty())
    return false;

  RegisterSet Constants = findLateConstants(MF);
  RegisterSet Used = findUsedUnderEquality(MF);
  addOriginals(MF, Used, Constants);
  addOriginals(MF, Tested, Constants);
  RegisterSet Copies =
      findLateCopies(MF, Constants, [&](const MachineInstr &MI) {
        return definesAnyOf(MI, Tested);
      });

  SmallVector<MachineOperand *> Uses;
  for (MachineInstr *MI : Candidates)
    for (MachineOperand &Use : MI->all_uses())
      if (definesAnyOf(*MI, Used) && Copies.contains(Use.getReg()) &&
          mayBeModified(Use, Constants))
        Uses.push_back(&Use);
  for (MachineOperand *Use : Uses)
    makeUseOpaque(*Use);
  return !Uses.empty();
}
