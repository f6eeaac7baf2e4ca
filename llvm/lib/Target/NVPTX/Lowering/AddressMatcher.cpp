//===- AddressMatcher.cpp - Pointer to [base+imm] -------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Peels constants off a pointer until a register, a symbol or a frame index is
// left:
//
//   (add (add %p, 8), 4)        =>   [%p+12]
//   (or disjoint %p, 12)        =>   [%p+12]
//   (add @table, 8)             =>   [table+8]
//   (zext (add %r32, 12))       =>   [%r32+12]    in a narrow space only
//
// Invariant: base + offset equals the pointer in every bit that the access
// reads. An add is peeled at its own width, so it wraps as the address does.
//
//===----------------------------------------------------------------------===//

#include "Lowering/AddressMatcher.h"
#include "Machine/FunctionInfo.h"
#include "Support/MachineModel.h"
#include "Support/Offsets.h"
#include "llvm/CodeGen/SelectionDAG.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace llvm::ptxfold;

namespace {
enum class SymbolBase { Symbol, Register };
} // namespace

static cl::opt<SymbolBase> SymbolBaseOption(
    "ptxfold-symbol-base", cl::desc("How an address names a variable"),
    cl::init(SymbolBase::Symbol),
    cl::values(clEnumValN(SymbolBase::Symbol, "symbol", "[array+4]"),
               clEnumValN(SymbolBase::Register, "register",
                          "mov %r, array and then [%r+4]")));

/// The operand of \p V that has the same low 32 bits, if there is one.
static SDValue sameLowWord(SDValue V) {
  switch (V.getOpcode()) {
  case ISD::ZERO_EXTEND:
  case ISD::SIGN_EXTEND:
  case ISD::ANY_EXTEND:
    return V.getOperand(0).getValueType() == MVT::i32 ? V.getOperand(0)
                                                      : SDValue();
  case ISD::TRUNCATE:
    return isa<GlobalAddressSDNode>(V.getOperand(0)) ? V.getOperand(0)
                                                     : SDValue();
  case ISD::AND: {
    auto *Mask = dyn_cast<ConstantSDNode>(V.getOperand(1));
    return Mask && Mask->getAPIntValue().countr_one() >= 32 ? V.getOperand(0)
                                                            : SDValue();
  }
  default:
    return SDValue();
  }
}

/// Moves the constant that \p Base adds into \p Offset, if the sum is legal.
/// ptxas emits an add for each access whose offset it cannot encode, so the
/// existing add is kept if several such accesses share it.
static bool peelConstant(SelectionDAG &DAG, SDValue &Base, int64_t &Offset,
                         unsigned AS) {
  if (!DAG.isBaseWithConstantOffset(Base))
    return false;
  int64_t Sum = 0;
  if (AddOverflow(Offset, Base.getConstantOperandAPInt(1).getSExtValue(),
                  Sum) ||
      !isLegalOffset(Sum))
    return false;
  SDValue Rest = Base.getOperand(0);
  bool IsSymbol = isa<GlobalAddressSDNode>(
      Rest.getOpcode() == ISD::TRUNCATE ? Rest.getOperand(0) : Rest);
  if (!MachineModel::get(DAG.getTarget()).isFreeOffset(Sum, AS) &&
      !Base.hasOneUse() && !IsSymbol)
    return false;
  Offset = Sum;
  Base = Rest;
  return true;
}

/// Returns a target symbol or frame index for \p Base if possible, and
/// otherwise \p Base.
static SDValue nameDirectly(SelectionDAG &DAG, SDValue Base, unsigned AS) {
  EVT VT = Base.getValueType();
  SDValue Object = isa<AddrSpaceCastSDNode>(Base) ? Base.getOperand(0) : Base;
  if (auto *Frame = dyn_cast<FrameIndexSDNode>(Object);
      Frame && AS == Space::Local)
    return DAG.getTargetFrameIndex(Frame->getIndex(), VT);

  // ptxas rejects a symbol of another space, and a device function's parameters
  // can only be named.
  auto *Symbol = dyn_cast<GlobalAddressSDNode>(Base);
  if (Symbol && Symbol->getAddressSpace() == AS && AS != Space::Generic &&
      (SymbolBaseOption == SymbolBase::Symbol || AS == Space::Param))
    return DAG.getTargetGlobalAddress(Symbol->getGlobal(), SDLoc(Base), VT);
  return Base;
}

AddressOperands ptxfold::matchAddress(SelectionDAG &DAG, SDValue Pointer,
                                      unsigned AS) {
  SDValue Base = Pointer;
  int64_t Offset = 0;
  bool IsNarrow =
      DAG.getMachineFunction().getInfo<FunctionInfo>()->Narrow.contains(AS);
  while (true) {
    if (peelConstant(DAG, Base, Offset, AS))
      continue;
    SDValue Narrowed = IsNarrow ? sameLowWord(Base) : SDValue();
    if (!Narrowed)
      break;
    Base = Narrowed;
  }
  return {nameDirectly(DAG, Base, AS),
          DAG.getSignedTargetConstant(Offset, SDLoc(Pointer), MVT::i32)};
}
