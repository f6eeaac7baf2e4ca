//===- WideMultiplies.cpp - Choosing mul.wide -----------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A 64-bit product or shift of values that fit in 32 bits becomes mul.wide:
//
//   (shl (sext %i), 2)   =>   mul.wide.s32 %i, 4
//
// ptxas fuses that and a following add into one IMAD.WIDE, whereas an
// extension, a shift and an add take three instructions. mad.wide is not
// formed here, because ptxas splits it in two. Sums with a negative factor or a
// 64-bit factor are also rewritten to use a mul.wide.
//
//===----------------------------------------------------------------------===//

#include "Lowering/WideMultiplies.h"
#include "Lowering/TargetLowering.h"
#include "llvm/Support/KnownBits.h"
#include <deque>

using namespace llvm;

static bool fitsInWord(SelectionDAG &DAG, SDValue V, bool Signed) {
  return (Signed ? DAG.ComputeMaxSignificantBits(V)
                 : DAG.computeKnownBits(V).countMaxActiveBits()) <= 32;
}

static SDValue lowWord(SelectionDAG &DAG, SDValue V, const SDLoc &DL) {
  bool OnlyExtends =
      (V.getOpcode() == ISD::SIGN_EXTEND_INREG &&
       cast<VTSDNode>(V.getOperand(1))->getVT() == MVT::i32) ||
      (V.getOpcode() == ISD::AND && isa<ConstantSDNode>(V.getOperand(1)) &&
       V.getConstantOperandAPInt(1).isMask(32));
  return DAG.getZExtOrTrunc(OnlyExtends ? V.getOperand(0) : V, DL, MVT::i32);
}

/// Whether the mul.wide for \p A times \p B is signed, or std::nullopt if no
/// mul.wide computes the product.
static std::optional<bool> wideSignedness(SelectionDAG &DAG, SDValue A,
                                          SDValue B) {
  // Where both would do, keep the signedness that the IR chose.
  bool PrefersSigned = A.getOpcode() == ISD::SIGN_EXTEND;
  for (bool Signed : {PrefersSigned, !PrefersSigned})
    if (fitsInWord(DAG, B, Signed) && fitsInWord(DAG, A, Signed))
      return Signed;
  return std::nullopt;
}

/// What \p N, a shift or a product, multiplies its first operand by.
static std::optional<APInt> constantFactor(const SDNode &N) {
  auto *C = dyn_cast<ConstantSDNode>(N.getOperand(1));
  if (!C)
    return std::nullopt;
  return N.getOpcode() == ISD::SHL ? APInt(64, 1) << C->getLimitedValue(64)
                                   : C->getAPIntValue();
}

static SDValue asWideMultiply(SelectionDAG &DAG, SDNode &N) {
  SDLoc DL(&N);
  SDValue A = N.getOperand(0);
  SDValue B = N.getOperand(1);
  if (N.getOpcode() == ISD::SHL) {
    std::optional<APInt> Factor = constantFactor(N);
    if (!Factor)
      return SDValue();
    B = DAG.getConstant(*Factor, DL, MVT::i64);
  }
  std::optional<bool> Signed = wideSignedness(DAG, A, B);
  if (!Signed)
    return SDValue();
  return DAG.getNode(*Signed ? PTXISD::MUL_WIDE_S : PTXISD::MUL_WIDE_U, DL,
                     MVT::i64, lowWord(DAG, A, DL), lowWord(DAG, B, DL));
}

/// The combiner writes `p + i * -4` as `p - (i << 2)`, which ptxas cannot fuse.
static SDValue asWideMultiplyAdd(SelectionDAG &DAG, SDNode &Difference) {
  SDValue Product = Difference.getOperand(1);
  if (Product.getOpcode() != ISD::SHL && Product.getOpcode() != ISD::MUL)
    return SDValue();
  std::optional<APInt> Factor = constantFactor(*Product.getNode());
  if (!Factor || !(-*Factor).isSignedIntN(32) ||
      !fitsInWord(DAG, Product.getOperand(0), /*Signed=*/true))
    return SDValue();
  SDLoc DL(&Difference);
  SDValue Negated = DAG.getNode(
      PTXISD::MUL_WIDE_S, DL, MVT::i64, lowWord(DAG, Product.getOperand(0), DL),
      DAG.getConstant((-*Factor).trunc(32), DL, MVT::i32));
  return DAG.getNode(ISD::ADD, DL, MVT::i64, Difference.getOperand(0), Negated);
}

/// The two words of \p V. The high one is null if it is zero.
static std::pair<SDValue, SDValue> wordsOf(SelectionDAG &DAG, SDValue V,
                                           const SDLoc &DL) {
  if (fitsInWord(DAG, V, /*Signed=*/false))
    return {lowWord(DAG, V, DL), SDValue()};
  if (auto *C = dyn_cast<ConstantSDNode>(V))
    return {lowWord(DAG, V, DL),
            DAG.getConstant(Hi_32(C->getZExtValue()), DL, MVT::i32)};
  return ptxfold::splitWords(V, DL, DAG);
}

/// ptxas sums the cross products separately, and needs an add to join them.
static SDValue asLongMultiplyAdd(SelectionDAG &DAG, SDNode &Sum) {
  SDValue Product = Sum.getOperand(0), Addend = Sum.getOperand(1);
  auto IsLong = [&](SDValue V) {
    return V.getOpcode() == ISD::MUL && V.hasOneUse() &&
           !wideSignedness(DAG, V.getOperand(0), V.getOperand(1));
  };
  if (!IsLong(Product))
    std::swap(Product, Addend);
  if (!IsLong(Product))
    return SDValue();
  SDLoc DL(&Sum);
  auto [ALow, AHigh] = wordsOf(DAG, Product.getOperand(0), DL);
  auto [BLow, BHigh] = wordsOf(DAG, Product.getOperand(1), DL);
  SDValue Partial =
      DAG.getNode(ISD::ADD, DL, MVT::i64, Addend,
                  DAG.getNode(PTXISD::MUL_WIDE_U, DL, MVT::i64, ALow, BLow));
  auto [Low, High] = ptxfold::splitWords(Partial, DL, DAG);
  for (auto [Upper, Lower] : {std::pair(AHigh, BLow), {BHigh, ALow}})
    if (Upper)
      High =
          DAG.getNode(ISD::ADD, DL, MVT::i32,
                      DAG.getNode(ISD::MUL, DL, MVT::i32, Lower, Upper), High);
  return DAG.getNode(PTXISD::PACK, DL, MVT::i64, Low, High);
}

static SDValue cheaperForm(SelectionDAG &DAG, SDNode &N) {
  if (N.getNumValues() != 1 || N.getValueType(0) != MVT::i64)
    return SDValue();
  switch (N.getOpcode()) {
  case ISD::MUL:
  case ISD::SHL:
    return asWideMultiply(DAG, N);
  case ISD::SUB:
    return asWideMultiplyAdd(DAG, N);
  case ISD::ADD:
    return asLongMultiplyAdd(DAG, N);
  default:
    return SDValue();
  }
}

void ptxfold::formWideMultiplies(SelectionDAG &DAG) {
  // Nodes are replaced afterwards, because known bits do not pass through the
  // new ones. Replacement merges nodes that become equal, so handles track each
  // (old, new) pair.
  std::deque<HandleSDNode> Handles;
  for (SDNode &N : DAG.allnodes()) {
    if (SDValue Wide = cheaperForm(DAG, N)) {
      Handles.emplace_back(SDValue(&N, 0));
      Handles.emplace_back(Wide);
    }
  }
  for (; !Handles.empty(); Handles.pop_front(), Handles.pop_front())
    if (Handles[0].getValue() != Handles[1].getValue())
      DAG.ReplaceAllUsesWith(Handles[0].getValue(), Handles[1].getValue());
  DAG.RemoveDeadNodes();
}
