//===- Comparisons.cpp - Cheaper comparisons of 64 bits -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The DAG combiner joins two comparisons with one bound through a maximum. For
// f64, ptxas makes a comparison and four more instructions of that maximum, so
// this takes it apart again:
//
//   maxnum(a, b) > c   =>   a > c || b > c
//
// maxnum ignores a NaN, and so does an ordered comparison under `or`, or an
// unordered one under `and`. No other form is split.
//
// ptxas compares both words of an i64, even if it knows that the high ones are
// zero. Operands that are both extended in one way are compared as i32.
//
//===----------------------------------------------------------------------===//

#include "Lowering/Comparisons.h"
#include "llvm/CodeGen/Analysis.h"
#include "llvm/CodeGen/SelectionDAG.h"
#include "llvm/Support/CommandLine.h"
#include <deque>

using namespace llvm;

static cl::opt<bool> NarrowComparisons(
    "ptxfold-narrow-comparisons", cl::init(true),
    cl::desc("Compare 64-bit integers that fit in 32 bits by their low words"));

static cl::opt<bool> SplitMinMax(
    "ptxfold-split-min-max", cl::init(true),
    cl::desc("Compare both operands of an f64 minimum or maximum instead"));

/// The operation that joins the two comparisons, if there is one.
static std::optional<unsigned> joinFor(unsigned Extreme, ISD::CondCode Code) {
  if (Extreme == ISD::FMINNUM)
    Code = ISD::getSetCCSwappedOperands(Code);
  else if (Extreme != ISD::FMAXNUM)
    return std::nullopt;
  if (Code == ISD::SETOGT || Code == ISD::SETOGE)
    return ISD::OR;
  if (Code == ISD::SETULT || Code == ISD::SETULE)
    return ISD::AND;
  return std::nullopt;
}

static SDValue splitComparison(SelectionDAG &DAG, SDNode &N) {
  if (N.getOpcode() != ISD::SETCC || !SplitMinMax ||
      N.getOperand(0).getValueType() != MVT::f64 ||
      !N.getOperand(0).hasOneUse())
    return SDValue();
  SDValue Extreme = N.getOperand(0);
  ISD::CondCode Code = cast<CondCodeSDNode>(N.getOperand(2))->get();
  std::optional<unsigned> Join = joinFor(Extreme.getOpcode(), Code);
  if (!Join)
    return SDValue();
  SDLoc DL(&N);
  auto Compare = [&](unsigned Operand) {
    return DAG.getSetCC(DL, MVT::i1, Extreme.getOperand(Operand),
                        N.getOperand(1), Code);
  };
  return DAG.getNode(*Join, DL, MVT::i1, Compare(0), Compare(1));
}

static SDValue narrowComparison(SelectionDAG &DAG, SDNode &N) {
  if (N.getOpcode() != ISD::SETCC || !NarrowComparisons ||
      N.getOperand(0).getValueType() != MVT::i64)
    return SDValue();
  SDValue A = N.getOperand(0), B = N.getOperand(1);
  ISD::CondCode Code = cast<CondCodeSDNode>(N.getOperand(2))->get();
  APInt High = APInt::getHighBitsSet(64, 32);
  if (DAG.MaskedValueIsZero(B, High) && DAG.MaskedValueIsZero(A, High)) {
    if (ISD::isSignedIntSetCC(Code))
      Code = getICmpCondCode(
          ICmpInst::getUnsignedPredicate(getICmpCondCode(Code)));
  } else if (DAG.ComputeNumSignBits(B) <= 32 ||
             DAG.ComputeNumSignBits(A) <= 32) {
    return SDValue();
  }
  SDLoc DL(&N);
  return DAG.getSetCC(DL, MVT::i1, DAG.getNode(ISD::TRUNCATE, DL, MVT::i32, A),
                      DAG.getNode(ISD::TRUNCATE, DL, MVT::i32, B), Code);
}

void ptxfold::simplifyComparisons(SelectionDAG &DAG) {
  // A replacement merges nodes that become equal, so handles track them.
  std::deque<HandleSDNode> Handles;
  for (SDNode &N : DAG.allnodes())
    if (N.getOpcode() == ISD::SETCC &&
        N.getOperand(0).getValueSizeInBits() == 64)
      Handles.emplace_back(SDValue(&N, 0));
  for (; !Handles.empty(); Handles.pop_front())
    for (auto Rewrite : {splitComparison, narrowComparison})
      if (SDValue New = Rewrite(DAG, *Handles.front().getValue().getNode()))
        DAG.ReplaceAllUsesWith(Handles.front().getValue(), New);
}
