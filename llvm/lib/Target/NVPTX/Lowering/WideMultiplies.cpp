//===- WideMultiplies.cpp - Choosing mul.wide -----------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//   (shl (sext %i), 2)   =>   mul.wide.s32 %i, 4
//
// With the add that follows, ptxas makes one IMAD.WIDE of that, where an
// extension, a shift and an add are three instructions. mad.wide is never
// formed: ptxas makes two of it.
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

static SDValue asWideMultiply(SelectionDAG &DAG, SDNode &N) {
  SDLoc DL(&N);
  SDValue A = N.getOperand(0);
  SDValue B = N.getOperand(1);
  if (N.getOpcode() == ISD::SHL) {
    auto *Amount = dyn_cast<ConstantSDNode>(B);
    if (!Amount || Amount->getZExtValue() >= 32)
      return SDValue();
    B = DAG.getConstant(uint64_t(1) << Amount->getZExtValue(), DL, MVT::i64);
  }
  // Where both would do, keep the signedness that the IR chose.
  bool PrefersSigned = A.getOpcode() == ISD::SIGN_EXTEND;
  for (bool Signed : {PrefersSigned, !PrefersSigned})
    if (fitsInWord(DAG, B, Signed) && fitsInWord(DAG, A, Signed))
      return DAG.getNode(Signed ? PTXISD::MUL_WIDE_S : PTXISD::MUL_WIDE_U, DL,
                         MVT::i64, lowWord(DAG, A, DL), lowWord(DAG, B, DL));
  return SDValue();
}

void ptxfold::formWideMultiplies(SelectionDAG &DAG) {
  // Replace afterwards: known bits do not pass through the new nodes.
  // Replacing merges nodes that become equal; these (old, new) pairs follow
  // that.
  std::deque<HandleSDNode> Handles;
  for (SDNode &N : DAG.allnodes()) {
    if ((N.getOpcode() != ISD::MUL && N.getOpcode() != ISD::SHL) ||
        N.getValueType(0) != MVT::i64)
      continue;
    if (SDValue Wide = asWideMultiply(DAG, N)) {
      Handles.emplace_back(SDValue(&N, 0));
      Handles.emplace_back(Wide);
    }
  }
  for (; !Handles.empty(); Handles.pop_front(), Handles.pop_front())
    if (Handles[0].getValue() != Handles[1].getValue())
      DAG.ReplaceAllUsesWith(Handles[0].getValue(), Handles[1].getValue());
  DAG.RemoveDeadNodes();
}
