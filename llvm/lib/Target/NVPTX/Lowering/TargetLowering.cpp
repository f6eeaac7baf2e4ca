//===- TargetLowering.cpp - Dispatch custom lowering ----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Lowering/TargetLowering.h"
#include "Lowering/IntrinsicSelector.h"
#include "llvm/CodeGen/MachineJumpTableInfo.h"

#define GET_SDNODE_DESC
#include "PTXGenSDNodeInfo.inc"

using namespace llvm;
using namespace llvm::ptxfold;

NodeInfo::NodeInfo() : SelectionDAGGenTargetInfo(PTXGenSDNodeInfo) {}

static SDValue lowerJumpTable(SDValue Op, SelectionDAG &DAG) {
  SDLoc DL(Op);
  int Table = cast<JumpTableSDNode>(Op.getOperand(1))->getIndex();
  return DAG.getNode(PTXISD::BRANCH_INDEXED, DL, MVT::Other, Op.getOperand(0),
                     DAG.getZExtOrTrunc(Op.getOperand(2), DL, MVT::i32),
                     DAG.getTargetJumpTable(Table, MVT::i32));
}

/// PTX converts no predicates. Promotion would convert from 16 bits, which the
/// machine does at a fraction of the rate of a select.
static SDValue lowerPredicateToFloat(SDValue Op, SelectionDAG &DAG) {
  SDLoc DL(Op);
  EVT VT = Op.getValueType();
  double True = Op.getOpcode() == ISD::SINT_TO_FP ? -1 : 1;
  return DAG.getSelect(DL, VT, Op.getOperand(0),
                       DAG.getConstantFP(True, DL, VT),
                       DAG.getConstantFP(0, DL, VT));
}

SDValue PTXTargetLowering::LowerOperation(SDValue Op, SelectionDAG &DAG) const {
  switch (Op.getOpcode()) {
  case ISD::LOAD:
    return lowerLoad(cast<LoadSDNode>(Op), DAG);
  case ISD::STORE:
    return lowerStore(cast<StoreSDNode>(Op), DAG);
  case ISD::ADDRSPACECAST:
    return lowerSpaceCast(Op, DAG);
  case ISD::DYNAMIC_STACKALLOC:
  case ISD::STACKSAVE:
  case ISD::STACKRESTORE:
    return lowerStackOperation(Op, DAG);
  case ISD::ATOMIC_LOAD_SUB:
    return lowerAtomicSub(Op, DAG);
  case ISD::PCMARKER:
    return Op.getOperand(0);
  case ISD::BR_JT:
    return lowerJumpTable(Op, DAG);
  case ISD::CopyToReg:
    return lowerWideCopyToReg(Op, DAG);
  case ISD::BUILD_VECTOR:
  case ISD::SCALAR_TO_VECTOR:
    return lowerBuildVector(Op, DAG);
  case ISD::EXTRACT_VECTOR_ELT:
    return lowerExtractElement(Op, DAG);
  case ISD::INSERT_VECTOR_ELT:
    return lowerInsertElement(Op, DAG);
  case ISD::VECTOR_SHUFFLE:
    return lowerShuffle(Op, DAG);
  case ISD::SINT_TO_FP:
  case ISD::UINT_TO_FP:
    if (Op.getOperand(0).getValueType() == MVT::i1)
      return lowerPredicateToFloat(Op, DAG);
    [[fallthrough]];
  case ISD::FP_EXTEND:
  case ISD::FP_ROUND:
  case ISD::FP_TO_SINT:
  case ISD::FP_TO_UINT:
    return lowerBFloatConversion(Op, DAG);
  case ISD::FMA:
    return lowerBFloatFMA(Op, DAG);
  case ISD::FROUND:
  case ISD::LROUND:
  case ISD::LLROUND:
  case ISD::LRINT:
  case ISD::LLRINT:
    return lowerRounding(Op, DAG);
  case ISD::FCOPYSIGN:
    return Op.getValueType() == Op.getOperand(1).getValueType() ? Op
                                                                : SDValue();
  case ISD::FSHL:
  case ISD::FSHR:
  case ISD::ROTL:
  case ISD::ROTR:
    return lowerWideFunnelShift(Op, DAG);
  default:
    return Op.getValueType() == MVT::i1 ? lowerPredicateOperation(Op, DAG)
                                        : lowerBitOperation(Op, DAG);
  }
}

void PTXTargetLowering::ReplaceNodeResults(SDNode *N, Values &Results,
                                           SelectionDAG &DAG) const {
  switch (N->getOpcode()) {
  case ISD::LOAD:
    if (SDValue Lowered = lowerLoad(cast<LoadSDNode>(N), DAG))
      Results.append({Lowered.getOperand(0), Lowered.getOperand(1)});
    return;
  case ISD::ADD:
  case ISD::SUB:
    Results.push_back(expandWideAddOrSub(N, DAG));
    return;
  case ISD::ATOMIC_LOAD:
  case ISD::ATOMIC_SWAP:
  case ISD::ATOMIC_CMP_SWAP:
    return expandWideAtomic(N, Results, DAG);
  case ISD::CopyFromReg:
    return expandWideCopyFromReg(N, Results, DAG);
  default:
    return;
  }
}

SDValue PTXTargetLowering::PerformDAGCombine(SDNode *N,
                                             DAGCombinerInfo &DCI) const {
  switch (N->getOpcode()) {
  case ISD::SREM:
  case ISD::UREM:
    return combineRemainder(N, DCI.DAG);
  case ISD::FDIV:
    return combineDivision(N, DCI.DAG);
  case ISD::FFREXP:
    // The type legalizer confuses the two results when only one is split.
    return N->getValueType(0).isVector() ? DCI.DAG.UnrollVectorOp(N)
                                         : SDValue();
  case ISD::INTRINSIC_WO_CHAIN:
  case ISD::INTRINSIC_W_CHAIN:
  case ISD::INTRINSIC_VOID:
    return combineIntrinsic(N, DCI.DAG);
  default:
    return SDValue();
  }
}

bool PTXTargetLowering::getTgtMemIntrinsic(IntrinsicInfo &Info,
                                           const CallBase &Call,
                                           MachineFunction &, unsigned) const {
  return describeIntrinsicAccess(Info, Call);
}

EVT PTXTargetLowering::getSetCCResultType(const DataLayout &,
                                          LLVMContext &Context, EVT VT) const {
  if (!VT.isVector())
    return MVT::i1;
  return EVT::getVectorVT(Context, MVT::i1, VT.getVectorElementCount());
}

TargetLoweringBase::LegalizeTypeAction
PTXTargetLowering::getPreferredVectorAction(MVT VT) const {
  // Each thread is scalar, so widening the elements would save no instruction.
  LegalizeTypeAction Default = TargetLowering::getPreferredVectorAction(VT);
  return Default == TypePromoteInteger ? TypeSplitVector : Default;
}

unsigned PTXTargetLowering::getJumpTableEncoding() const {
  return MachineJumpTableInfo::EK_Inline;
}
