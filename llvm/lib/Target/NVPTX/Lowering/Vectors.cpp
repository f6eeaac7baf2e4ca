//===- Vectors.cpp - The lanes of a packed register -----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Two lanes are packed and unpacked by mov. Bytes, and shuffles of anything in
// 32 bits, go through prmt.
//
//===----------------------------------------------------------------------===//

#include "Lowering/TargetLowering.h"

using namespace llvm;
using namespace llvm::ptxfold;

/// Each nibble of \p Selector picks a byte: 0 to 3 from \p A, 4 to 7 from \p B.
static SDValue permute(SDValue A, SDValue B, unsigned Selector, const SDLoc &DL,
                       SelectionDAG &DAG) {
  auto Word = [&](SDValue V) {
    return V.getValueType().isVector() ? DAG.getBitcast(MVT::i32, V)
                                       : DAG.getAnyExtOrTrunc(V, DL, MVT::i32);
  };
  return DAG.getNode(PTXISD::PRMT, DL, MVT::i32, Word(A), Word(B),
                     DAG.getConstant(Selector, DL, MVT::i32));
}

static std::optional<APInt> constantBits(ArrayRef<SDValue> Lanes, EVT VT) {
  unsigned LaneBits = VT.getScalarSizeInBits();
  APInt Bits(VT.getSizeInBits(), 0);
  for (auto [Index, Lane] : enumerate(Lanes)) {
    if (auto *Integer = dyn_cast<ConstantSDNode>(Lane))
      Bits.insertBits(Integer->getAPIntValue().trunc(LaneBits),
                      Index * LaneBits);
    else if (auto *Float = dyn_cast<ConstantFPSDNode>(Lane))
      Bits.insertBits(Float->getValueAPF().bitcastToAPInt(), Index * LaneBits);
    else if (!Lane.isUndef())
      return std::nullopt;
  }
  return Bits;
}

/// The word whose bytes are \p Lanes, in order, if there is one.
static SDValue wordOfBytes(ArrayRef<SDValue> Lanes) {
  SDValue Word;
  for (auto [Index, Lane] : enumerate(Lanes)) {
    SDValue Source = Lane;
    uint64_t Shift = 0;
    while (Source.getOpcode() == ISD::TRUNCATE)
      Source = Source.getOperand(0);
    if (Index && Source.getOpcode() == ISD::SRL &&
        isa<ConstantSDNode>(Source.getOperand(1))) {
      Shift = Source.getConstantOperandVal(1);
      Source = Source.getOperand(0);
    }
    if (Shift != 8 * Index || Source.getValueType() != MVT::i32 ||
        (Word && Word != Source))
      return SDValue();
    Word = Source;
  }
  return Word;
}

SDValue PTXTargetLowering::lowerBuildVector(SDValue Op, SelectionDAG &DAG) {
  SDLoc DL(Op);
  EVT VT = Op.getValueType();
  SmallVector<SDValue, 4> Lanes(Op->ops());
  Lanes.resize(VT.getVectorNumElements(),
               DAG.getUNDEF(Lanes[0].getValueType()));
  if (std::optional<APInt> Bits = constantBits(Lanes, VT))
    return DAG.getBitcast(
        VT, DAG.getConstant(*Bits, DL, MVT::getIntegerVT(Bits->getBitWidth())));

  if (SDValue Word = VT == MVT::v4i8 ? wordOfBytes(Lanes) : SDValue())
    return DAG.getBitcast(VT, Word);
  if (VT == MVT::v4i8)
    return DAG.getBitcast(VT,
                          permute(permute(Lanes[0], Lanes[1], 0x40, DL, DAG),
                                  permute(Lanes[2], Lanes[3], 0x40, DL, DAG),
                                  0x5410, DL, DAG));
  // The operands for integer lanes may be wider than the lanes.
  if (VT.isInteger())
    for (SDValue &Lane : Lanes)
      Lane = DAG.getAnyExtOrTrunc(Lane, DL, MVT::i16);
  return DAG.getBuildVector(VT, DL, Lanes);
}

static SDValue isLane(SDValue Index, unsigned Lane, const SDLoc &DL,
                      SelectionDAG &DAG) {
  return DAG.getSetCC(DL, MVT::i1, Index,
                      DAG.getConstant(Lane, DL, Index.getValueType()),
                      ISD::SETEQ);
}

SDValue PTXTargetLowering::lowerExtractElement(SDValue Op, SelectionDAG &DAG) {
  SDLoc DL(Op);
  SDValue Vector = Op.getOperand(0);
  SDValue Index = DAG.getZExtOrTrunc(Op.getOperand(1), DL, MVT::i32);
  EVT VT = Op.getValueType();
  if (Vector.getValueType() == MVT::v4i8) {
    SDValue Shift = DAG.getNode(ISD::SHL, DL, MVT::i32, Index,
                                DAG.getConstant(3, DL, MVT::i32));
    return DAG.getAnyExtOrTrunc(DAG.getNode(ISD::SRL, DL, MVT::i32,
                                            DAG.getBitcast(MVT::i32, Vector),
                                            Shift),
                                DL, VT);
  }

  EVT Lane = Vector.getValueType().getVectorElementType();
  SDValue Both =
      DAG.getNode(PTXISD::UNPACK, DL, DAG.getVTList(Lane, Lane), Vector);
  SDValue Chosen = DAG.getSelect(DL, Lane, isLane(Index, 0, DL, DAG),
                                 Both.getValue(0), Both.getValue(1));
  return VT.isInteger() ? DAG.getAnyExtOrTrunc(Chosen, DL, VT) : Chosen;
}

SDValue PTXTargetLowering::lowerInsertElement(SDValue Op, SelectionDAG &DAG) {
  SDLoc DL(Op);
  EVT VT = Op.getValueType();
  SDValue Value = Op.getOperand(1);
  SDValue Index = Op.getOperand(2);
  if (VT == MVT::v4i8 && isa<ConstantSDNode>(Index)) {
    unsigned Nibble = 4 * (Index->getAsZExtVal() % 4);
    unsigned Selector = (0x3210 & ~(0xf << Nibble)) | 4 << Nibble;
    return DAG.getBitcast(VT,
                          permute(Op.getOperand(0), Value, Selector, DL, DAG));
  }

  SmallVector<SDValue, 4> Lanes;
  DAG.ExtractVectorElements(Op.getOperand(0), Lanes, 0, 0,
                            Value.getValueType());
  for (auto [Number, Lane] : enumerate(Lanes))
    Lane = DAG.getSelect(DL, Value.getValueType(),
                         isLane(Index, Number, DL, DAG), Value, Lane);
  return DAG.getBuildVector(VT, DL, Lanes);
}

SDValue PTXTargetLowering::lowerShuffle(SDValue Op, SelectionDAG &DAG) {
  EVT VT = Op.getValueType();
  if (VT.getSizeInBits() != 32)
    return SDValue();
  ArrayRef<int> Mask = cast<ShuffleVectorSDNode>(Op)->getMask();
  unsigned LaneSize = VT.getScalarStoreSize();
  unsigned Selector = 0;
  for (unsigned Byte = 0; Byte != 4; ++Byte) {
    unsigned Lane = std::max(Mask[Byte / LaneSize], 0);
    Selector |= (Lane * LaneSize + Byte % LaneSize) << 4 * Byte;
  }
  return DAG.getBitcast(VT, permute(Op.getOperand(0), Op.getOperand(1),
                                    Selector, SDLoc(Op), DAG));
}
