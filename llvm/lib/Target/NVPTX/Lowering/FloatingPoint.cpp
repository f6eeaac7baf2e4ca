//===- FloatingPoint.cpp - Rounding, bf16 and fusing ----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Lowering/TargetLowering.h"
#include "Support/FloatModes.h"
#include "Support/StockOptions.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace llvm::ptxfold;

static cl::opt<bool> FuseSharedProducts(
    "ptxfold-fuse-shared-products",
    cl::desc("Fuse a product that has other uses, as stock LLVM does"));

/// Code that corrects the error of a product, as libdevice's powf does, needs
/// all uses to see one value. ptxas fuses a product that only sums use.
bool PTXTargetLowering::enableAggressiveFMAFusion(EVT) const {
  return FuseSharedProducts;
}

bool PTXTargetLowering::isFMAFasterThanFMulAndFAdd(const MachineFunction &,
                                                   EVT VT) const {
  return !forbidsContraction() &&
         isOperationLegal(ISD::FMA, VT.getScalarType());
}

SDValue PTXTargetLowering::lowerRounding(SDValue Op, SelectionDAG &DAG) {
  SDLoc DL(Op);
  SDValue X = Op.getOperand(0);
  EVT VT = X.getValueType();
  if (Op.getOpcode() != ISD::FROUND) {
    bool ToEven = Op.getOpcode() == ISD::LRINT || Op.getOpcode() == ISD::LLRINT;
    return DAG.getNode(
        ISD::FP_TO_SINT, DL, Op.getValueType(),
        DAG.getNode(ToEven ? ISD::FRINT : ISD::FROUND, DL, VT, X));
  }
  // Adding exactly 0.5 would round 0.49999997 up to 1.
  APFloat AlmostHalf(VT.getFltSemantics(), "0.5");
  AlmostHalf.next(/*nextDown=*/true);
  SDValue Nudge = DAG.getNode(ISD::FCOPYSIGN, DL, VT,
                              DAG.getConstantFP(AlmostHalf, DL, VT), X);
  return DAG.getNode(ISD::FTRUNC, DL, VT,
                     DAG.getNode(PTXISD::FADD_EXACT, DL, VT, X, Nudge));
}

/// Rounding to nearest twice can break a tie the wrong way, so the f32 result
/// is whichever of its two neighbors is odd.
SDValue PTXTargetLowering::lowerBFloatFMA(SDValue Op, SelectionDAG &DAG) {
  SDLoc DL(Op);
  auto Rounded = [&](Intrinsic::ID ID) {
    SmallVector<SDValue, 4> Operands = {
        DAG.getTargetConstant(ID, DL, MVT::i32)};
    for (SDValue Operand : Op->op_values())
      Operands.push_back(DAG.getNode(ISD::FP_EXTEND, DL, MVT::f32, Operand));
    return DAG.getNode(ISD::INTRINSIC_WO_CHAIN, DL, MVT::f32, Operands);
  };
  SDValue Down = Rounded(Intrinsic::nvvm_fma_rm_f);
  SDValue IsOdd =
      DAG.getNode(ISD::TRUNCATE, DL, MVT::i1, DAG.getBitcast(MVT::i32, Down));
  return DAG.getFPExtendOrRound(
      DAG.getSelect(DL, MVT::f32, IsOdd, Down,
                    Rounded(Intrinsic::nvvm_fma_rp_f)),
      DL, MVT::bf16);
}

/// Builds 1 / sqrt.approx(y), which may be inexact because the root already is.
static SDValue invertApproximateRoot(SDValue Root, const SDLoc &DL,
                                     SelectionDAG &DAG) {
  if (Root.getOpcode() != ISD::INTRINSIC_WO_CHAIN)
    return SDValue();
  uint64_t ID = Root.getConstantOperandVal(0);
  if (ID != Intrinsic::nvvm_sqrt_approx_f &&
      ID != Intrinsic::nvvm_sqrt_approx_ftz_f)
    return SDValue();
  ID = ID == Intrinsic::nvvm_sqrt_approx_f ? Intrinsic::nvvm_rsqrt_approx_f
                                           : Intrinsic::nvvm_rsqrt_approx_ftz_f;
  return DAG.getNode(
      ISD::INTRINSIC_WO_CHAIN, DL, MVT::f32,
      DAG.getTargetConstant(ID, DL, Root.getOperand(0).getValueType()),
      Root.getOperand(1));
}

/// x / sqrt(y), where the root may be approximate.
SDValue PTXTargetLowering::combineDivision(SDNode *N, SelectionDAG &DAG) {
  if (N->getValueType(0) != MVT::f32 ||
      !stockFlag("nvptx-rsqrt-approx-opt", true))
    return SDValue();
  SDLoc DL(N);
  SDValue Root = N->getOperand(1);
  auto *Numerator = dyn_cast<ConstantFPSDNode>(N->getOperand(0));
  bool Inverts = Numerator && Numerator->isExactlyValue(1.0);
  if (Root.getOpcode() != ISD::FSQRT)
    return Inverts ? invertApproximateRoot(Root, DL, DAG) : SDValue();
  if (!approximatesSquareRoot(Root->getFlags().hasApproximateFuncs()) ||
      !(Inverts || N->getFlags().hasAllowReciprocal()))
    return SDValue();
  SDValue Inverse =
      DAG.getNode(PTXISD::RSQRT, DL, MVT::f32, Root.getOperand(0));
  return DAG.getNode(ISD::FMUL, DL, MVT::f32, N->getOperand(0), Inverse,
                     N->getFlags());
}

static SDValue word(uint32_t Value, const SDLoc &DL, SelectionDAG &DAG) {
  return DAG.getConstant(Value, DL, MVT::i32);
}

/// A bf16 is the upper half of an f32.
static SDValue widenBFloat(SDValue X, const SDLoc &DL, SelectionDAG &DAG) {
  // The second of a pair is there already. The first may be poison.
  bool IsSecond = X.getOpcode() == ISD::EXTRACT_VECTOR_ELT
                      ? isOneConstant(X.getOperand(1))
                      : X.getOpcode() == PTXISD::UNPACK && X.getResNo() == 1;
  if (IsSecond && X.getOperand(0).getValueType() == MVT::v2bf16) {
    SDValue Pair = DAG.getBitcast(MVT::i32, DAG.getFreeze(X.getOperand(0)));
    return DAG.getBitcast(MVT::f32, DAG.getNode(ISD::AND, DL, MVT::i32, Pair,
                                                word(0xffff0000, DL, DAG)));
  }
  SDValue Bits =
      DAG.getAnyExtOrTrunc(DAG.getBitcast(MVT::i16, X), DL, MVT::i32);
  return DAG.getBitcast(
      MVT::f32, DAG.getNode(ISD::SHL, DL, MVT::i32, Bits, word(16, DL, DAG)));
}

/// Rounds an f32 to the nearest even bf16, in integer arithmetic.
static SDValue narrowToBFloat(SDValue X, const SDLoc &DL, SelectionDAG &DAG) {
  auto Apply = [&](unsigned Opcode, SDValue A, uint32_t B) {
    return DAG.getNode(Opcode, DL, MVT::i32, A, word(B, DL, DAG));
  };
  SDValue Bits = DAG.getBitcast(MVT::i32, X);
  SDValue IsOdd = Apply(ISD::AND, Apply(ISD::SRL, Bits, 16), 1);
  SDValue Rounded =
      DAG.getNode(ISD::ADD, DL, MVT::i32, Apply(ISD::ADD, Bits, 0x7fff), IsOdd);
  SDValue QuietNaN = Apply(ISD::OR, Bits, 0x400000);
  SDValue Result =
      DAG.getSelect(DL, MVT::i32, DAG.getSetCC(DL, MVT::i1, X, X, ISD::SETUO),
                    QuietNaN, Rounded);
  return DAG.getBitcast(
      MVT::bf16, DAG.getZExtOrTrunc(Apply(ISD::SRL, Result, 16), DL, MVT::i16));
}

/// An integer as an f32 whose last bit is set if the conversion was inexact,
/// so that rounding it again gives the right bf16.
static SDValue integerToOddFloat(SDValue X, bool Signed, const SDLoc &DL,
                                 SelectionDAG &DAG) {
  SDValue Truncated = DAG.getNode(
      Signed ? PTXISD::SINT_TO_FP_RZ : PTXISD::UINT_TO_FP_RZ, DL, MVT::f32, X);
  if (X.getValueType() == MVT::i16)
    return Truncated;
  SDValue Back = DAG.getNode(Signed ? ISD::FP_TO_SINT : ISD::FP_TO_UINT, DL,
                             X.getValueType(), Truncated);
  SDValue Inexact = DAG.getZExtOrTrunc(
      DAG.getSetCC(DL, MVT::i1, Back, X, ISD::SETNE), DL, MVT::i32);
  return DAG.getBitcast(
      MVT::f32, DAG.getNode(ISD::OR, DL, MVT::i32,
                            DAG.getBitcast(MVT::i32, Truncated), Inexact));
}

/// Before sm_90, the only bf16 conversion is sm_80's from f32.
SDValue PTXTargetLowering::lowerBFloatConversion(SDValue Op,
                                                 SelectionDAG &DAG) const {
  SDLoc DL(Op);
  SDValue X = Op.getOperand(0);
  EVT From = X.getValueType();
  if (From == MVT::bf16)
    return DAG.getNode(Op.getOpcode(), DL, Op.getValueType(),
                       widenBFloat(X, DL, DAG));
  if (Op.getValueType() != MVT::bf16)
    return Op;

  if (From.isInteger())
    X = integerToOddFloat(X, Op.getOpcode() == ISD::SINT_TO_FP, DL, DAG);
  else if (From == MVT::f64)
    X = expandRoundInexactToOdd(MVT::f32, X, DL, DAG);
  if (!Target.has(80, 70))
    return narrowToBFloat(X, DL, DAG);
  return From == MVT::f32 ? Op : DAG.getFPExtendOrRound(X, DL, MVT::bf16);
}
