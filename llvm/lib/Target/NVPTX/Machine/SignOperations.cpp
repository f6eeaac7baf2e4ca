//===- SignOperations.cpp - fneg and fabs keep the bits of a NaN ----------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LLVM's fneg and fabs change only the sign bit, but PTX's `neg` and `abs` may
// return any NaN for a NaN. They are free as operands of arithmetic, which
// cannot tell the difference. Any other user gets an integer operation instead:
//
//   neg.f32 %n, %x;                  neg.f32 %n, %x;
//   add.f32 %s, %n, %y;        =>    xor.b32 %b, %x, 0x80000000;
//   st.f32  [%p], %n;                add.f32 %s, %n, %y;
//                                    st.f32  [%p], %b;
//
//===----------------------------------------------------------------------===//

#include "Intrinsics/IntrinsicTable.h"
#include "MCTargetDesc/MCTargetDesc.h"
#include "Machine/DataFlow.h"
#include "Machine/MachinePasses.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::ptxfold;
using PTX::FloatFormat;

namespace {
/// The integer instruction and mask that stand in for a sign operation.
struct BitwiseForm {
  unsigned Opcode;
  int64_t Mask;
};
} // namespace

static std::optional<BitwiseForm> bitwiseFormOf(const MachineInstr &MI) {
  switch (MI.getOpcode()) {
  case PTX::NEG_F16:
  case PTX::NEG_BF16:
    return {{PTX::XOR_I16, INT16_MIN}};
  case PTX::ABS_F16:
  case PTX::ABS_BF16:
    return {{PTX::AND_I16, INT16_MAX}};
  case PTX::NEG_F16x2:
  case PTX::NEG_BF16x2:
    return {{PTX::XOR_I32, ~0x7FFF7FFF}};
  case PTX::ABS_F16x2:
  case PTX::ABS_BF16x2:
    return {{PTX::AND_I32, 0x7FFF7FFF}};
  case PTX::NEG_F32:
    return {{PTX::XOR_I32, INT32_MIN}};
  case PTX::ABS_F32:
    return {{PTX::AND_I32, INT32_MAX}};
  case PTX::NEG_F64:
    return {{PTX::XOR_I64, INT64_MIN}};
  case PTX::ABS_F64:
    return {{PTX::AND_I64, INT64_MAX}};
  default:
    return std::nullopt;
  }
}

static FloatFormat formatOf(const Type *Ty) {
  Ty = Ty->getScalarType();
  return Ty->isHalfTy()     ? FloatFormat::F16
         : Ty->isBFloatTy() ? FloatFormat::BF16
         : Ty->isFloatTy()  ? FloatFormat::F32
         : Ty->isDoubleTy() ? FloatFormat::F64
                            : FloatFormat::None;
}

static FloatFormat formatOf(const MachineInstr &MI) {
  return FloatFormat(MI.getDesc().TSFlags >> PTX::FloatFormatShift);
}

/// Whether a NaN of \p Format in an operand of \p MI can only be a NaN in its
/// results. The halves of a wider NaN are not.
static bool passesNaNOn(const MachineInstr &MI, FloatFormat Format) {
  if (MI.getOpcode() == PTX::PACK_I16 || MI.getOpcode() == PTX::UNPACK_I16)
    return Format == FloatFormat::F16 || Format == FloatFormat::BF16;
  if (MI.getOpcode() == PTX::PACK_I32)
    return Format != FloatFormat::F64;
  return forwardsOperand(MI) || (bitwiseFormOf(MI) && formatOf(MI) == Format);
}

/// Whether the intrinsic \p MI computes with \p Format. It does not say which
/// overload it is, so the module must have no other of its width.
static bool computesWith(const MachineInstr &MI, FloatFormat Format,
                         Module &M) {
  Intrinsic::ID ID = MI.getOperand(MI.getNumExplicitDefs()).getImm();
  if (!isFloatArithmetic(ID))
    return false;
  LLVMContext &Context = M.getContext();
  if (!Intrinsic::isOverloaded(ID))
    return formatOf(Intrinsic::getType(Context, ID)->getParamType(0)) == Format;
  const MachineRegisterInfo &MRI = MI.getMF()->getRegInfo();
  TypeSize Width = MRI.getTargetRegisterInfo()->getRegSizeInBits(
      MI.getOperand(0).getReg(), MRI);
  for (Type *Lane : {Type::getHalfTy(Context), Type::getBFloatTy(Context),
                     Type::getFloatTy(Context), Type::getDoubleTy(Context)})
    for (Type *Ty : {Lane, cast<Type>(FixedVectorType::get(Lane, 2))})
      if (formatOf(Lane) != Format && Ty->getPrimitiveSizeInBits() == Width &&
          Intrinsic::getDeclarationIfExists(&M, ID, Ty))
        return false;
  return true;
}

/// Whether \p MI treats all NaNs of \p Format alike. To arithmetic in another
/// format, a NaN's bits are those of a number, and copysign reads its sign.
static bool isArithmetic(const MachineInstr &MI, FloatFormat Format,
                         Module &M) {
  if (MI.getOpcode() == PTX::INTRINSIC_PURE)
    return computesWith(MI, Format, M);
  return formatOf(MI) == Format && !passesNaNOn(MI, Format) &&
         MI.getOpcode() != PTX::COPYSIGN_F32 &&
         MI.getOpcode() != PTX::COPYSIGN_F64;
}

/// A product may be any NaN, so its only user may change it into another NaN.
/// Keeping the `neg` lets ptxas fold it into the multiplication.
static bool negatesOwnProduct(const MachineInstr &MI,
                              const MachineRegisterInfo &MRI) {
  Register Operand = MI.getOperand(1).getReg();
  return MI.getOpcode() == PTX::NEG_F32 && MRI.hasOneNonDBGUse(Operand) &&
         MRI.getVRegDef(Operand)->getOpcode() == PTX::MUL_F32;
}

bool ptxfold::preserveNaNBits(MachineFunction &MF) {
  MachineRegisterInfo &MRI = MF.getRegInfo();
  SmallVector<MachineInstr *> Signs;
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB)
      if (bitwiseFormOf(MI) && !MI.getFlag(MachineInstr::FmNoNans) &&
          !negatesOwnProduct(MI, MRI))
        Signs.push_back(&MI);
  if (Signs.empty())
    return false;

  Module &M = *MF.getFunction().getParent();
  SmallDenseMap<FloatFormat, RegisterSet> Observed;
  erase_if(Signs, [&](const MachineInstr *MI) {
    auto [Entry, IsNew] = Observed.try_emplace(formatOf(*MI));
    if (IsNew)
      Entry->second = findSources(
          MF,
          [&](const MachineOperand &Use) {
            return !isArithmetic(*Use.getParent(), formatOf(*MI), M);
          },
          [&](const MachineInstr &User) {
            return passesNaNOn(User, formatOf(*MI));
          });
    return !Entry->second.contains(MI->getOperand(0).getReg());
  });

  const TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
  for (MachineInstr *MI : Signs) {
    Register Exact = MI->getOperand(0).getReg();
    Register Operand = MI->getOperand(1).getReg();
    auto [Opcode, Mask] = *bitwiseFormOf(*MI);
    MRI.clearKillFlags(Operand);
    BuildMI(*MI->getParent(), MI, MI->getDebugLoc(), TII.get(Opcode), Exact)
        .addReg(Operand)
        .addImm(Mask);

    Register Modified = MRI.cloneVirtualRegister(Exact);
    MI->getOperand(0).setReg(Modified);
    for (MachineOperand &Use : make_early_inc_range(MRI.use_operands(Exact)))
      if (isArithmetic(*Use.getParent(), formatOf(*MI), M))
        Use.setReg(Modified);
    if (MRI.use_empty(Modified))
      MI->eraseFromParent();
  }
  return !Signs.empty();
}
