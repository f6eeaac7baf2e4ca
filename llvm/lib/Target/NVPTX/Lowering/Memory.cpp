//===- Memory.cpp - Loads, stores, space casts and the stack --------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A vector that does not fit in a register is split into the widest accesses
// that its alignment allows:
//
//   load <6 x float>, align 16   =>   ld.v4.f32; ld.v2.f32
//   load <8 x half>, align 16    =>   ld.v4.u32
//
//===----------------------------------------------------------------------===//

#include "Lowering/TargetLowering.h"
#include "Support/AddressSpaces.h"
#include "Support/Offsets.h"
#include "Support/WidenedLoads.h"

using namespace llvm;
using namespace llvm::ptxfold;

unsigned ptxfold::maxAccessSize(const SubtargetDesc &Target, unsigned AS) {
  return AS == Space::Global && Target.has(100, 88) ? 32 : 16;
}

namespace {
/// How one wide access is split.
struct Pieces {
  /// The value, as the lanes that ld.v and st.v move.
  EVT Image;
  /// The number of lanes in each piece.
  SmallVector<unsigned, 4> Lengths;
};
} // namespace

static std::optional<Pieces> cutIntoPieces(const MemSDNode &Access,
                                           const SubtargetDesc &Target,
                                           LLVMContext &Context) {
  EVT VT = Access.getMemoryVT();
  unsigned Size = VT.getStoreSize();
  unsigned LaneBits = VT.getScalarSizeInBits();
  EVT Lane = LaneBits > 64    ? MVT::i64
             : LaneBits >= 32 ? VT.getScalarType()
             : Size == 2      ? MVT::i16
                              : MVT::i32;
  unsigned LaneSize = Lane.getStoreSize();
  if (LaneBits < 8 || Size % LaneSize || Access.getAlign() < LaneSize ||
      (VT.isVector() && VT.getVectorNumElements() == 1))
    return std::nullopt;

  Pieces Result{EVT::getVectorVT(Context, Lane, Size / LaneSize), {}};
  uint64_t Widest =
      std::min<uint64_t>(Access.getAlign().value(),
                         maxAccessSize(Target, Access.getAddressSpace()));
  for (uint64_t Left = Size; Left;) {
    uint64_t PieceSize = std::min(Widest, bit_floor(Left));
    Result.Lengths.push_back(PieceSize / LaneSize);
    Left -= PieceSize;
  }
  return Result;
}

namespace {
/// Steps through the memory of a wide access.
class PieceCursor {
public:
  PieceCursor(SelectionDAG &DAG, MemSDNode &Whole, EVT Lane)
      : DAG(DAG), Whole(Whole), Lane(Lane) {}

  struct Piece {
    SDValue Address;
    MachineMemOperand *Memory;
    EVT VT;
  };

  Piece next(unsigned Length) {
    EVT VT = EVT::getVectorVT(*DAG.getContext(), Lane, Length);
    Piece Result{
        DAG.getObjectPtrOffset(SDLoc(&Whole), Whole.getBasePtr(),
                               TypeSize::getFixed(Offset)),
        DAG.getMachineFunction().getMachineMemOperand(
            Whole.getMemOperand(), Offset, VT.getStoreSize().getFixedValue()),
        VT};
    Offset += VT.getStoreSize();
    return Result;
  }

private:
  SelectionDAG &DAG;
  MemSDNode &Whole;
  EVT Lane;
  uint64_t Offset = 0;
};
} // namespace

SDValue PTXTargetLowering::lowerLoad(LoadSDNode *Load,
                                     SelectionDAG &DAG) const {
  SDLoc DL(Load);
  EVT VT = Load->getValueType(0);
  if (VT == MVT::i1) {
    SDValue Byte =
        DAG.getExtLoad(ISD::ZEXTLOAD, DL, MVT::i16, Load->getChain(),
                       Load->getBasePtr(), MVT::i8, Load->getMemOperand());
    return DAG.getMergeValues(
        {DAG.getNode(ISD::TRUNCATE, DL, VT, Byte), Byte.getValue(1)}, DL);
  }

  std::optional<Pieces> Cut = cutIntoPieces(*Load, Target, *DAG.getContext());
  if (!ISD::isNormalLoad(Load) || !Cut)
    return SDValue();

  EVT Lane = Cut->Image.getVectorElementType();
  PieceCursor Cursor(DAG, *Load, Lane);
  SmallVector<SDValue> Lanes, Chains;
  for (unsigned Length : Cut->Lengths) {
    auto [Address, Memory, PieceVT] = Cursor.next(Length);
    SmallVector<EVT> Types(Length, Lane);
    Types.push_back(MVT::Other);
    SDValue Piece =
        Length == 1 ? DAG.getLoad(Lane, DL, Load->getChain(), Address, Memory)
                    : DAG.getMemIntrinsicNode(Length == 2   ? PTXISD::LOAD_V2
                                              : Length == 4 ? PTXISD::LOAD_V4
                                                            : PTXISD::LOAD_V8,
                                              DL, DAG.getVTList(Types),
                                              {Load->getChain(), Address},
                                              PieceVT, Memory);
    for (unsigned I = 0; I != Length; ++I)
      Lanes.push_back(Piece.getValue(I));
    Chains.push_back(Piece.getValue(Length));
  }
  SDValue Image =
      Lanes.size() == 1 ? Lanes[0] : DAG.getBuildVector(Cut->Image, DL, Lanes);
  return DAG.getMergeValues(
      {DAG.getBitcast(VT, Image), DAG.getTokenFactor(DL, Chains)}, DL);
}

SDValue PTXTargetLowering::lowerStore(StoreSDNode *Store,
                                      SelectionDAG &DAG) const {
  SDLoc DL(Store);
  SDValue Value = Store->getValue();
  if (Value.getValueType() == MVT::i1)
    return DAG.getTruncStore(
        Store->getChain(), DL, DAG.getZExtOrTrunc(Value, DL, MVT::i16),
        Store->getBasePtr(), MVT::i8, Store->getMemOperand());

  std::optional<Pieces> Cut = cutIntoPieces(*Store, Target, *DAG.getContext());
  if (!ISD::isNormalStore(Store) || !Cut)
    return SDValue();

  EVT Lane = Cut->Image.getVectorElementType();
  SmallVector<SDValue> AllLanes, Chains;
  if (Cut->Image.getVectorNumElements() == 1)
    AllLanes.push_back(DAG.getBitcast(Lane, Value));
  else
    DAG.ExtractVectorElements(DAG.getBitcast(Cut->Image, Value), AllLanes);

  PieceCursor Cursor(DAG, *Store, Lane);
  ArrayRef<SDValue> Lanes = AllLanes;
  for (unsigned Length : Cut->Lengths) {
    auto [Address, Memory, PieceVT] = Cursor.next(Length);
    SmallVector<SDValue> Operands = {Store->getChain()};
    append_range(Operands, Lanes.take_front(Length));
    Operands.push_back(Address);
    Chains.push_back(
        Length == 1
            ? DAG.getStore(Store->getChain(), DL, Lanes[0], Address, Memory)
            : DAG.getMemIntrinsicNode(Length == 2   ? PTXISD::STORE_V2
                                      : Length == 4 ? PTXISD::STORE_V4
                                                    : PTXISD::STORE_V8,
                                      DL, DAG.getVTList(MVT::Other), Operands,
                                      PieceVT, Memory));
    Lanes = Lanes.drop_front(Length);
  }
  return DAG.getTokenFactor(DL, Chains);
}

/// Emits cvta, unless \p AS is not a state space and so has generic addresses.
static SDValue convertAddress(unsigned Opcode, SDValue Pointer, unsigned AS,
                              const SDLoc &DL, SelectionDAG &DAG) {
  if (spaceQualifier(AS).empty())
    return Pointer;
  if (Opcode == PTXISD::FROM_GENERIC &&
      Pointer.getOpcode() == PTXISD::TO_GENERIC &&
      Pointer.getConstantOperandVal(1) == AS)
    return Pointer.getOperand(0);
  return DAG.getNode(Opcode, DL, Pointer.getValueType(), Pointer,
                     DAG.getTargetConstant(AS, DL, MVT::i32));
}

SDValue PTXTargetLowering::lowerSpaceCast(SDValue Op, SelectionDAG &DAG) {
  auto *Cast = cast<AddrSpaceCastSDNode>(Op);
  SDValue Pointer = Op.getOperand(0);
  // A frame index is a generic pointer, so this matches its local address.
  if (isa<FrameIndexSDNode>(Pointer) &&
      Cast->getDestAddressSpace() == Space::Local)
    return Op;

  SDLoc DL(Op);
  MVT Generic = DAG.getTargetLoweringInfo().getPointerTy(DAG.getDataLayout());
  Pointer = DAG.getZExtOrTrunc(Pointer, DL, Generic);
  Pointer = convertAddress(PTXISD::TO_GENERIC, Pointer,
                           Cast->getSrcAddressSpace(), DL, DAG);
  Pointer = convertAddress(PTXISD::FROM_GENERIC, Pointer,
                           Cast->getDestAddressSpace(), DL, DAG);
  return DAG.getZExtOrTrunc(Pointer, DL, Op.getValueType());
}

SDValue PTXTargetLowering::lowerStackOperation(SDValue Op, SelectionDAG &DAG) {
  SDLoc DL(Op);
  SDValue Chain = Op.getOperand(0);
  MVT Generic = DAG.getTargetLoweringInfo().getPointerTy(DAG.getDataLayout());
  if (Op.getOpcode() == ISD::STACKRESTORE)
    return DAG.getNode(
        PTXISD::STACK_RESTORE, DL, MVT::Other, Chain,
        convertAddress(PTXISD::FROM_GENERIC,
                       DAG.getZExtOrTrunc(Op.getOperand(1), DL, Generic),
                       Space::Local, DL, DAG));

  SDVTList Types = DAG.getVTList(Generic, MVT::Other);
  SDValue Local;
  if (Op.getOpcode() == ISD::STACKSAVE) {
    Local = DAG.getNode(PTXISD::STACK_SAVE, DL, Types, Chain);
  } else {
    // Zero stands for the stack's own alignment.
    uint64_t Alignment = std::max<uint64_t>(Op.getConstantOperandVal(2), 8);
    Local =
        DAG.getNode(PTXISD::STACK_ALLOCATE, DL, Types, Chain, Op.getOperand(1),
                    DAG.getTargetConstant(Alignment, DL, MVT::i32));
  }
  SDValue Pointer =
      convertAddress(PTXISD::TO_GENERIC, Local, Space::Local, DL, DAG);
  return DAG.getMergeValues(
      {DAG.getZExtOrTrunc(Pointer, DL, Op.getValueType()), Local.getValue(1)},
      DL);
}

bool PTXTargetLowering::isLegalAddressingMode(const DataLayout &,
                                              const AddrMode &Mode, Type *,
                                              unsigned AS,
                                              Instruction *) const {
  if (Mode.ScalableOffset || !isLegalOffset(Mode.BaseOffs) ||
      (Mode.Scale != 0 && Mode.Scale != 1))
    return false;
  // One base: a symbol or a register.
  return (Mode.BaseGV != nullptr) + Mode.HasBaseReg + Mode.Scale <= 1;
}

MachineMemOperand::Flags
PTXTargetLowering::getTargetMMOFlags(const Instruction &I) const {
  auto *Load = dyn_cast<LoadInst>(&I);
  if (Load && Load->getPointerAddressSpace() == Space::Param &&
      isa<Constant>(Load->getPointerOperand()))
    return KeepsItsAddress;

  MachineMemOperand::Flags Flags = MachineMemOperand::MONone;
  if (const MDNode *Unused = I.getMetadata(UnusedLanesMetadata))
    for (auto [Lane, Flag] : enumerate(UnusedLaneFlags))
      if (mdconst::extract<ConstantInt>(Unused->getOperand(0))
              ->getValue()[Lane])
        Flags |= Flag;
  return Flags;
}

/// A constant added after the shift can become an offset. An `or` there would
/// only keep ptxas from fusing the shift with the following add.
bool PTXTargetLowering::isDesirableToCommuteWithShift(
    const SDNode *Shift, CombineLevel Level) const {
  SDValue Shifted = Shift->getOperand(0);
  return Shifted.getOpcode() == ISD::ADD && Shifted.hasOneUse();
}

/// A device function's parameters end up in registers, so loading part of one
/// is no cheaper than loading all of it.
bool PTXTargetLowering::shouldReduceLoadWidth(SDNode *Load, ISD::LoadExtType,
                                              EVT,
                                              std::optional<unsigned>) const {
  return cast<MemSDNode>(Load)->getAddressSpace() != Space::Param &&
         SDValue(Load, 0).hasOneUse();
}

/// Stores wider than a word are left to the vectorizer, which does better.
bool PTXTargetLowering::canMergeStoresTo(unsigned AS, EVT VT,
                                         const MachineFunction &) const {
  return AS != Space::Param && VT.getSizeInBits() <= 32;
}
