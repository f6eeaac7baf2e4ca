//===- InlineAsm.cpp - Register constraints -------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Lowering/TargetLowering.h"
#include "Machine/RegisterInfo.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace llvm::ptxfold;

static const TargetRegisterClass *classFor(StringRef Constraint) {
  return StringSwitch<const TargetRegisterClass *>(Constraint)
      .Case("b", &PTX::PredRegClass)
      .Cases({"c", "h"}, &PTX::B16RegClass)
      .Cases({"r", "f"}, &PTX::B32RegClass)
      .Cases({"l", "N", "d"}, &PTX::B64RegClass)
      .Case("q", &PTX::B128RegClass)
      .Default(nullptr);
}

TargetLowering::ConstraintType
PTXTargetLowering::getConstraintType(StringRef Constraint) const {
  return classFor(Constraint) ? C_RegisterClass
                              : TargetLowering::getConstraintType(Constraint);
}

/// Without a class, LLVM reports the constraint at the asm's location.
std::pair<unsigned, const TargetRegisterClass *>
PTXTargetLowering::getRegForInlineAsmConstraint(const TargetRegisterInfo *,
                                                StringRef Constraint,
                                                MVT VT) const {
  const TargetRegisterClass *Class = classFor(Constraint);
  if (Class == &PTX::B128RegClass &&
      (!Target.has(70, 83) || VT == MVT::Other || VT.getSizeInBits() != 128))
    return {0, nullptr};
  return {0, Class};
}

/// LLVM puts the value of an "m" operand on the stack, unless the IR has a
/// constant there. That goes to the constant pool, which PTX lacks. The value
/// itself is in the DAG by now, so only the type of the IR's operand matters.
void PTXTargetLowering::ComputeConstraintToUse(AsmOperandInfo &Operand,
                                               SDValue Value,
                                               SelectionDAG *DAG) const {
  TargetLowering::ComputeConstraintToUse(Operand, Value, DAG);
  if (Value && Operand.ConstraintType == C_Memory && !Operand.isIndirect &&
      isa<Constant>(Operand.CallOperandVal))
    Operand.CallOperandVal =
        PoisonValue::get(Operand.CallOperandVal->getType());
}

unsigned
PTXTargetLowering::getNumRegisters(LLVMContext &Context, EVT VT,
                                   std::optional<MVT> RegisterVT) const {
  return RegisterVT == MVT::i128
             ? 1
             : TargetLowering::getNumRegisters(Context, VT, RegisterVT);
}

// i128 is not a legal type, so a 128-bit register is untyped in the DAG. It is
// packed and unpacked next to the copies to and from it.

SDValue PTXTargetLowering::lowerWideCopyToReg(SDValue Op, SelectionDAG &DAG) {
  SDLoc DL(Op);
  SmallVector<SDValue> Operands(Op->ops());
  auto [Low, High] = DAG.SplitScalar(Operands[2], DL, MVT::i64, MVT::i64);
  Operands[1] = DAG.getRegister(cast<RegisterSDNode>(Operands[1])->getReg(),
                                MVT::Untyped);
  Operands[2] = SDValue(
      DAG.getMachineNode(PTX::PACK_I128, DL, MVT::Untyped, Low, High), 0);
  return DAG.getNode(ISD::CopyToReg, DL, Op->getVTList(), Operands);
}

void PTXTargetLowering::expandWideCopyFromReg(SDNode *N, Values &Results,
                                              SelectionDAG &DAG) {
  SDLoc DL(N);
  SmallVector<EVT> Types(N->values());
  Types[0] = MVT::Untyped;
  SmallVector<SDValue> Operands(N->ops());
  SDValue Copy = DAG.getNode(ISD::CopyFromReg, DL, Types, Operands);
  SDNode *Halves =
      DAG.getMachineNode(PTX::UNPACK_I128, DL, MVT::i64, MVT::i64, Copy);
  Results.push_back(DAG.getNode(ISD::BUILD_PAIR, DL, MVT::i128,
                                SDValue(Halves, 0), SDValue(Halves, 1)));
  for (unsigned I = 1; I != N->getNumValues(); ++I)
    Results.push_back(Copy.getValue(I));
}
