//===- Integers.cpp - Integer operations that PTX lacks -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Lowering/TargetLowering.h"

using namespace llvm;
using namespace llvm::ptxfold;

static SDValue comparePredicates(SDValue A, SDValue B, ISD::CondCode Condition,
                                 const SDLoc &DL, SelectionDAG &DAG) {
  // As an unsigned value true is greater than false, and as a signed one less.
  bool AsksLess = Condition == ISD::SETLT || Condition == ISD::SETLE ||
                  Condition == ISD::SETULT || Condition == ISD::SETULE;
  if (AsksLess != ISD::isSignedIntSetCC(Condition))
    std::swap(A, B);
  return DAG.getNode(ISD::isTrueWhenEqual(Condition) ? ISD::OR : ISD::AND, DL,
                     MVT::i1, A, DAG.getNOT(DL, B, MVT::i1));
}

/// Predicates have and, or, xor and not, and nothing else.
SDValue PTXTargetLowering::lowerPredicateOperation(SDValue Op,
                                                   SelectionDAG &DAG) {
  SDLoc DL(Op);
  SDValue A = Op.getOperand(0);
  auto Logic = [&](unsigned Opcode, SDValue X, SDValue Y) {
    return DAG.getNode(Opcode, DL, MVT::i1, X, Y);
  };
  switch (Op.getOpcode()) {
  case ISD::SELECT:
    // The arm that is not chosen may be poison.
    return Logic(ISD::OR, Logic(ISD::AND, A, DAG.getFreeze(Op.getOperand(1))),
                 Logic(ISD::AND, DAG.getNOT(DL, A, MVT::i1),
                       DAG.getFreeze(Op.getOperand(2))));
  case ISD::SETCC: {
    // Equality is selected directly. If it became an xor, the combiner would
    // turn a branch on it back into a comparison, and never finish.
    ISD::CondCode Condition = cast<CondCodeSDNode>(Op.getOperand(2))->get();
    return ISD::isIntEqualitySetCC(Condition)
               ? Op
               : comparePredicates(A, Op.getOperand(1), Condition, DL, DAG);
  }
  case ISD::ADD:
  case ISD::SUB:
    return Logic(ISD::XOR, A, Op.getOperand(1));
  case ISD::MUL:
    return Logic(ISD::AND, A, Op.getOperand(1));
  case ISD::CTLZ:
  case ISD::CTTZ:
    return DAG.getNOT(DL, A, MVT::i1);
  case ISD::MULHU:
  case ISD::SREM:
  case ISD::UREM:
    return DAG.getConstant(0, DL, MVT::i1);
  default:
    // ctpop is the identity. So are a division and a shift, which are defined
    // only by one and by zero.
    return A;
  }
}

std::pair<SDValue, SDValue> ptxfold::splitWords(SDValue Value, const SDLoc &DL,
                                                SelectionDAG &DAG) {
  SDNode *Words =
      DAG.getNode(PTXISD::UNPACK, DL, DAG.getVTList(MVT::i32, MVT::i32), Value)
          .getNode();
  return {SDValue(Words, 0), SDValue(Words, 1)};
}

SDValue PTXTargetLowering::lowerBitOperation(SDValue Op, SelectionDAG &DAG) {
  SDLoc DL(Op);
  EVT VT = Op.getValueType();
  if (Op.getOpcode() == ISD::CTTZ)
    return DAG.getNode(ISD::CTLZ, DL, VT,
                       DAG.getNode(ISD::BITREVERSE, DL, VT, Op.getOperand(0)));

  assert(Op.getOpcode() == ISD::BSWAP && "no custom lowering");
  auto [Low, High] = splitWords(Op.getOperand(0), DL, DAG);
  return DAG.getNode(PTXISD::PACK, DL, VT,
                     DAG.getNode(ISD::BSWAP, DL, MVT::i32, High),
                     DAG.getNode(ISD::BSWAP, DL, MVT::i32, Low));
}

/// By a constant, a 64-bit funnel shift is two 32-bit ones.
SDValue PTXTargetLowering::lowerWideFunnelShift(SDValue Op, SelectionDAG &DAG) {
  auto *Amount = dyn_cast<ConstantSDNode>(Op->ops().back());
  if (!Amount)
    return SDValue();
  bool Rotates = Op.getNumOperands() == 2;
  bool Left = Op.getOpcode() == ISD::FSHL || Op.getOpcode() == ISD::ROTL;
  unsigned Shift = Amount->getZExtValue() % 64;
  SDValue Upper = Op.getOperand(0);
  SDValue Lower = Op.getOperand(Rotates ? 0 : 1);
  if (Shift == 0)
    return Left ? Upper : Lower;

  SDLoc DL(Op);
  SDValue Words[4];
  std::tie(Words[0], Words[1]) = splitWords(Lower, DL, DAG);
  std::tie(Words[2], Words[3]) = splitWords(Upper, DL, DAG);
  unsigned FirstBit = Left ? 64 - Shift : Shift;
  auto WordAt = [&](unsigned Bit) {
    return DAG.getNode(ISD::FSHR, DL, MVT::i32, Words[Bit / 32 + 1],
                       Words[Bit / 32],
                       DAG.getConstant(Bit % 32, DL, MVT::i32));
  };
  return DAG.getNode(PTXISD::PACK, DL, MVT::i64, WordAt(FirstBit),
                     WordAt(FirstBit + 32));
}

SDValue PTXTargetLowering::expandWideAddOrSub(SDNode *N, SelectionDAG &DAG) {
  SDLoc DL(N);
  auto [ALow, AHigh] =
      DAG.SplitScalar(N->getOperand(0), DL, MVT::i64, MVT::i64);
  auto [BLow, BHigh] =
      DAG.SplitScalar(N->getOperand(1), DL, MVT::i64, MVT::i64);
  SDValue Pair = DAG.getNode(
      N->getOpcode() == ISD::ADD ? PTXISD::ADD_PAIR : PTXISD::SUB_PAIR, DL,
      DAG.getVTList(MVT::i64, MVT::i64), ALow, AHigh, BLow, BHigh);
  return DAG.getNode(ISD::BUILD_PAIR, DL, MVT::i128, Pair, Pair.getValue(1));
}

/// A division takes dozens of machine instructions. If the quotient is computed
/// anyway, the remainder becomes a - quotient * b.
SDValue PTXTargetLowering::combineRemainder(SDNode *N, SelectionDAG &DAG) {
  SDValue A = N->getOperand(0);
  SDValue B = N->getOperand(1);
  unsigned Division = N->getOpcode() == ISD::SREM ? ISD::SDIV : ISD::UDIV;
  if (!DAG.doesNodeExist(Division, N->getVTList(), {A, B}))
    return SDValue();
  SDLoc DL(N);
  EVT VT = N->getValueType(0);
  // Requesting the node again drops its exact flag, which the remainder lacks.
  SDValue Quotient = DAG.getNode(Division, DL, VT, A, B, SDNodeFlags());
  return DAG.getNode(ISD::SUB, DL, VT, A,
                     DAG.getNode(ISD::MUL, DL, VT, Quotient, B));
}
