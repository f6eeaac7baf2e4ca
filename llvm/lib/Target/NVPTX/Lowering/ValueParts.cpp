//===- ValueParts.cpp - Values to the registers of a call -----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A parameter has the layout that its value has in memory. LLVM's default way
// of splitting a vector into registers widens and promotes lanes, which loses
// that layout. A vector is therefore split by its bytes in memory:
//
//   <3 x float>  =>  3 x f32        <6 x half>  =>  3 x i32
//   <3 x i8>     =>  3 bytes        <16 x i1>   =>  1 x i16
//
//===----------------------------------------------------------------------===//

#include "Lowering/TargetLowering.h"

using namespace llvm;
using namespace llvm::ptxfold;

PTXTargetLowering::ValueParts PTXTargetLowering::partsOf(LLVMContext &Context,
                                                         EVT VT) const {
  unsigned Size = VT.getStoreSize();
  if (!VT.isVector() || isTypeLegal(VT))
    return {getRegisterType(Context, VT),
            TargetLowering::getNumRegisters(Context, VT),
            std::min(8U, bit_ceil(Size))};

  EVT Lane = VT.getVectorElementType();
  if (isTypeLegal(Lane) && Lane.getSizeInBits() >= 32)
    return {Lane.getSimpleVT(), VT.getVectorNumElements(),
            static_cast<unsigned>(Lane.getStoreSize())};
  unsigned Stride = MinAlign(Size, 4);
  return {Stride == 4 ? MVT::i32 : MVT::i16, Size / Stride, Stride};
}

MVT PTXTargetLowering::getRegisterTypeForCallingConv(LLVMContext &Context,
                                                     CallingConv::ID,
                                                     EVT VT) const {
  return partsOf(Context, VT).Register;
}

unsigned PTXTargetLowering::getNumRegistersForCallingConv(LLVMContext &Context,
                                                          CallingConv::ID,
                                                          EVT VT) const {
  return partsOf(Context, VT).Count;
}

/// The vector whose lanes are the parts.
static EVT imageType(LLVMContext &Context,
                     PTXTargetLowering::ValueParts Parts) {
  return EVT::getVectorVT(Context, Parts.Stride == 1 ? MVT::i8 : Parts.Register,
                          Parts.Count);
}

/// A bitcast that adds or drops the padding bits of the last byte.
static SDValue reinterpret(SelectionDAG &DAG, const SDLoc &DL, SDValue Value,
                           EVT VT) {
  auto Integer = [&](EVT Of) {
    return EVT::getIntegerVT(*DAG.getContext(), Of.getSizeInBits());
  };
  if (!VT.bitsEq(Value.getValueType()))
    Value = DAG.getZExtOrTrunc(
        DAG.getBitcast(Integer(Value.getValueType()), Value), DL, Integer(VT));
  return DAG.getBitcast(VT, Value);
}

bool PTXTargetLowering::splitValueIntoRegisterParts(
    SelectionDAG &DAG, const SDLoc &DL, SDValue Value, SDValue *Parts,
    unsigned NumParts, MVT PartVT, std::optional<CallingConv::ID> CC) const {
  EVT VT = Value.getValueType();
  if (!CC) {
    // An inline asm operand in a 128-bit register.
    if (PartVT == MVT::i128 && VT.getSizeInBits() == 128)
      Parts[0] = DAG.getBitcast(PartVT, Value);
    return PartVT == MVT::i128 && VT.getSizeInBits() == 128;
  }
  if (!VT.isVector() || isTypeLegal(VT))
    return false;

  LLVMContext &Context = *DAG.getContext();
  SDValue Image =
      reinterpret(DAG, DL, Value, imageType(Context, partsOf(Context, VT)));
  for (unsigned I = 0; I != NumParts; ++I) {
    Parts[I] = DAG.getExtractVectorElt(
        DL, Image.getValueType().getVectorElementType(), Image, I);
    if (PartVT.isInteger())
      Parts[I] = DAG.getAnyExtOrTrunc(Parts[I], DL, PartVT);
  }
  return true;
}

SDValue PTXTargetLowering::joinRegisterPartsIntoValue(
    SelectionDAG &DAG, const SDLoc &DL, const SDValue *Parts, unsigned NumParts,
    MVT PartVT, EVT ValueVT, std::optional<CallingConv::ID> CC) const {
  if (!CC && PartVT == MVT::i128 && ValueVT.getSizeInBits() == 128)
    return DAG.getBitcast(ValueVT, Parts[0]);
  if (!CC || !ValueVT.isVector() || isTypeLegal(ValueVT))
    return SDValue();

  LLVMContext &Context = *DAG.getContext();
  EVT ImageVT = imageType(Context, partsOf(Context, ValueVT));
  SmallVector<SDValue> Lanes(Parts, Parts + NumParts);
  if (PartVT.isInteger())
    for (SDValue &Lane : Lanes)
      Lane = DAG.getAnyExtOrTrunc(Lane, DL, ImageVT.getVectorElementType());
  return reinterpret(DAG, DL, DAG.getBuildVector(ImageVT, DL, Lanes), ValueVT);
}
