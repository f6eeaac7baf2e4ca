//===- Selector.cpp - DAG to machine instructions -------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The patterns in Instructions/ select nearly every node. This file has their
// matchers and predicates, and the few nodes that no pattern can express.
//
//===----------------------------------------------------------------------===//

#include "Lowering/Selector.h"
#include "Lowering/AddressMatcher.h"
#include "Lowering/IntrinsicSelector.h"
#include "Lowering/Qualifiers.h"
#include "Lowering/TargetLowering.h"
#include "Lowering/WideMultiplies.h"
#include "MCTargetDesc/MCTargetDesc.h"
#include "Machine/FunctionInfo.h"
#include "Support/FloatModes.h"
#include "llvm/CodeGen/SelectionDAGISel.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace llvm::ptxfold;

static uint64_t accessedBits(const SDNode *N) {
  return cast<MemSDNode>(N)->getMemoryVT().getSizeInBits();
}

static bool isSignExtendingLoad(const SDNode *N) {
  auto *Load = dyn_cast<LoadSDNode>(N);
  return (Load ? Load->getExtensionType()
               : cast<AtomicSDNode>(N)->getExtensionType()) == ISD::SEXTLOAD;
}

/// Drops the calls that Workarounds/OpaqueAddresses.cpp has added.
static void revealAddresses(SelectionDAG &DAG) {
  // Replacing one call can merge another into a call that was visited before.
  for (bool Changed = true; std::exchange(Changed, false);) {
    for (SDNode &N : DAG.allnodes())
      if (N.getOpcode() == ISD::INTRINSIC_WO_CHAIN && !N.use_empty() &&
          N.getConstantOperandVal(0) == Intrinsic::nvvm_move_ptr) {
        DAG.ReplaceAllUsesWith(
            SDValue(&N, 0),
            DAG.getZExtOrTrunc(N.getOperand(1), SDLoc(&N), N.getValueType(0)));
        Changed = true;
      }
    if (Changed)
      DAG.RemoveDeadNodes();
  }
}

namespace {
class Selector final : public SelectionDAGISel {
public:
  Selector(TargetMachine &TM, const SubtargetDesc &Target)
      : SelectionDAGISel(TM, TM.getOptLevel()), Desc(Target) {}

  void PreprocessISelDAG() override {
    revealAddresses(*CurDAG);
    formWideMultiplies(*CurDAG);
  }
  void Select(SDNode *N) override;
  void PostprocessISelDAG() override;
  bool SelectInlineAsmMemoryOperand(const SDValue &Pointer,
                                    InlineAsm::ConstraintCode,
                                    std::vector<SDValue> &Operands) override {
    auto [Base, Offset] = matchAddress(*CurDAG, Pointer, Space::Generic);
    Operands = {Base, Offset};
    return false;
  }

private:
  bool selectAddress(SDNode *Parent, SDValue Pointer, SDValue &Base,
                     SDValue &Offset, SDValue &Qualifiers);
  MachineSDNode *selectWithoutPattern(SDNode *N);
  MachineSDNode *addressOf(SDValue Object, EVT VT, const SDLoc &DL);

  const SubtargetDesc Desc;

#include "PTXGenDAGISel.inc"
};

struct SelectorPass final : SelectionDAGISelLegacy {
  SelectorPass(TargetMachine &TM, const SubtargetDesc &Target)
      : SelectionDAGISelLegacy(SelectorPassID,
                               std::make_unique<::Selector>(TM, Target)) {}
  StringRef getPassName() const override {
    return "PTXFold: Select instructions";
  }
};
} // namespace

bool Selector::selectAddress(SDNode *Parent, SDValue Pointer, SDValue &Base,
                             SDValue &Offset, SDValue &Qualifiers) {
  const auto &Access = *cast<MemSDNode>(Parent);
  unsigned AS = Access.getAddressSpace();

  AddressOperands Address = matchAddress(*CurDAG, Pointer, AS);
  // Temporaries that the DAG creates are addressed by generic pointers.
  if (AS == Space::Generic && Address.Base.getOpcode() == ISD::FrameIndex &&
      !Access.isAtomic()) {
    AS = Space::Local;
    Address = matchAddress(*CurDAG, Pointer, AS);
  }
  Base = Address.Base;
  Offset = Address.Offset;
  Qualifiers = CurDAG->getTargetConstant(
      qualifiersFor(Access, AS, Desc, *CurDAG->getContext()).pack(),
      SDLoc(Parent), MVT::i32);
  return true;
}

/// The address of a global or a frame object, in its own space.
MachineSDNode *Selector::addressOf(SDValue Object, EVT VT, const SDLoc &DL) {
  auto *Global = dyn_cast<GlobalAddressSDNode>(Object);
  SDValue Base =
      Global ? CurDAG->getTargetGlobalAddress(Global->getGlobal(), DL, VT)
             : CurDAG->getTargetFrameIndex(
                   cast<FrameIndexSDNode>(Object)->getIndex(), VT);
  return CurDAG->getMachineNode(
      VT == MVT::i64 ? PTX::ADDRESS_OF_I64 : PTX::ADDRESS_OF_I32, DL, VT, Base,
      CurDAG->getTargetConstant(0, DL, MVT::i32));
}

MachineSDNode *Selector::selectWithoutPattern(SDNode *N) {
  SDLoc DL(N);
  EVT VT = N->getValueType(0);
  switch (N->getOpcode()) {
  case ISD::INTRINSIC_WO_CHAIN:
  case ISD::INTRINSIC_W_CHAIN:
  case ISD::INTRINSIC_VOID:
    return selectIntrinsic(*CurDAG, N, Desc);
  case ISD::ATOMIC_FENCE:
    return selectFence(*CurDAG, N, Desc);
  case ISD::GlobalAddress:
    return addressOf(SDValue(N, 0), VT, DL);
  case ISD::ADDRSPACECAST: // Only a frame index's is left.
    return addressOf(N->getOperand(0), VT, DL);
  case ISD::FrameIndex:
    return CurDAG->getMachineNode(
        VT == MVT::i64 ? PTX::TO_GENERIC_I64 : PTX::TO_GENERIC_I32, DL, VT,
        SDValue(addressOf(SDValue(N, 0), VT, DL), 0),
        CurDAG->getTargetConstant(Space::Local, DL, MVT::i32));
  case ISD::TRUNCATE: {
    auto *Global = dyn_cast<GlobalAddressSDNode>(N->getOperand(0));
    bool IsNarrow = Global && isWindow(Global->getAddressSpace());
    return IsNarrow && VT == MVT::i32 ? addressOf(N->getOperand(0), VT, DL)
                                      : nullptr;
  }
  case PTXISD::UNPACK:
    return CurDAG->getMachineNode(VT.getSizeInBits() == 16 ? PTX::UNPACK_I16
                                                           : PTX::UNPACK_I32,
                                  DL, N->getVTList(), N->getOperand(0));
  default:
    return nullptr;
  }
}

void Selector::Select(SDNode *N) {
  if (N->isMachineOpcode())
    N->setNodeId(-1);
  else if (MachineSDNode *Selected = selectWithoutPattern(N))
    ReplaceNode(N, Selected);
  else
    SelectCode(N);
}

/// Clears KeepsItsAddress, so that machine passes may move those loads.
void Selector::PostprocessISelDAG() {
  for (SDNode &N : CurDAG->allnodes()) {
    auto *Access = dyn_cast<MachineSDNode>(&N);
    if (!Access || Access->memoperands().size() != 1)
      continue;
    MachineMemOperand *Memory = Access->memoperands().front();
    if (Memory->getAddrSpace() == Space::Param)
      CurDAG->setNodeMemRefs(
          Access, MF->getMachineMemOperand(Memory, Memory->getFlags() &
                                                       ~KeepsItsAddress));
  }
}

char ptxfold::SelectorPassID;

FunctionPass *ptxfold::createSelectorPass(TargetMachine &TM,
                                          const SubtargetDesc &Target) {
  return new SelectorPass(TM, Target);
}
