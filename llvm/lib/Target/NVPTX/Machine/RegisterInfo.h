//===- RegisterInfo.h - Registers that stay virtual -----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_MACHINE_REGISTERINFO_H
#define PTXFOLD_MACHINE_REGISTERINFO_H

#include "MCTargetDesc/RegisterName.h"
#include "llvm/ADT/IndexedMap.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"

#define GET_REGINFO_HEADER
#include "PTXGenRegisterInfo.inc"

namespace llvm::ptxfold {

/// The index in RegisterFiles of \p Class.
unsigned fileOf(const TargetRegisterClass &Class);

/// Names a function's registers, densely within each register file.
class RegisterNames {
public:
  void assign(const MachineFunction &MF);

  bool isNamed(Register Reg) const {
    return Reg.isVirtual() && Names.inBounds(Reg) && Names[Reg];
  }
  RegisterName operator[](Register Reg) const {
    return RegisterName(Names[Reg]);
  }
  unsigned countIn(unsigned File) const { return Counts[File]; }

private:
  IndexedMap<MCRegister, VirtReg2IndexFunctor> Names;
  std::array<unsigned, std::size(RegisterFiles)> Counts{};
};

class RegisterInfo final : public PTXGenRegisterInfo {
public:
  RegisterInfo();

  /// The names for the function being printed. They are kept here because DWARF
  /// emission asks for a register's number without naming the function.
  mutable RegisterNames Names;

  int64_t getDwarfRegNumForVirtReg(Register Reg, bool IsEH) const override;

  const MCPhysReg *getCalleeSavedRegs(const MachineFunction *) const override;
  BitVector getReservedRegs(const MachineFunction &) const override;
  Register getFrameRegister(const MachineFunction &) const override {
    return Register();
  }
  const TargetRegisterClass *getPointerRegClass(unsigned) const override;
  bool eliminateFrameIndex(MachineBasicBlock::iterator, int, unsigned,
                           RegScavenger *) const override {
    llvm_unreachable("FrameLayout replaces frame indices");
  }
};

} // namespace llvm::ptxfold

#endif // PTXFOLD_MACHINE_REGISTERINFO_H
