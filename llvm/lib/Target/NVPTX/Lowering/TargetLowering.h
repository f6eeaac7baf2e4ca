//===- TargetLowering.h - IR operations to PTX operations -----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The members are defined by topic, in the file that each group names.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_LOWERING_TARGETLOWERING_H
#define PTXFOLD_LOWERING_TARGETLOWERING_H

#include "Support/SubtargetDesc.h"
#include "llvm/CodeGen/SelectionDAGTargetInfo.h"
#include "llvm/CodeGen/TargetLowering.h"

#define GET_SDNODE_ENUM
#include "PTXGenSDNodeInfo.inc"

namespace llvm::ptxfold {

struct NodeInfo final : SelectionDAGGenTargetInfo {
  NodeInfo();
};

/// The widest single access to \p AS, in bytes.
unsigned maxAccessSize(const SubtargetDesc &Target, unsigned AS);

/// The combiner turns a select of two loads into a load from a selected
/// address, but a parameter has no address in a register. Loads that name a
/// parameter carry this flag until after the last combine.
constexpr auto KeepsItsAddress = MachineMemOperand::MOVolatile;

/// The low and high words of an i64.
std::pair<SDValue, SDValue> splitWords(SDValue Value, const SDLoc &DL,
                                       SelectionDAG &DAG);

class PTXTargetLowering final : public TargetLowering {
public:
  // Actions.cpp
  PTXTargetLowering(const TargetMachine &TM, const TargetSubtargetInfo &STI,
                    const SubtargetDesc &Target);

  // TargetLowering.cpp
  SDValue LowerOperation(SDValue Op, SelectionDAG &DAG) const override;
  void ReplaceNodeResults(SDNode *N, SmallVectorImpl<SDValue> &Results,
                          SelectionDAG &DAG) const override;
  SDValue PerformDAGCombine(SDNode *N, DAGCombinerInfo &DCI) const override;
  bool getTgtMemIntrinsic(IntrinsicInfo &Info, const CallBase &Call,
                          MachineFunction &, unsigned) const override;
  EVT getSetCCResultType(const DataLayout &, LLVMContext &Context,
                         EVT VT) const override;
  LegalizeTypeAction getPreferredVectorAction(MVT VT) const override;
  unsigned getJumpTableEncoding() const override;

  MVT getScalarShiftAmountTy(const DataLayout &, EVT) const override {
    return MVT::i32;
  }
  unsigned getVectorIdxWidth(const DataLayout &) const override { return 32; }
  bool isCheapToSpeculateCtlz(Type *) const override { return true; }
  bool isCheapToSpeculateCttz(Type *) const override { return true; }
  bool isFPImmLegal(const APFloat &, EVT, bool) const override { return true; }
  /// A lane of a vector that was just packed is still in its own register.
  bool aggressivelyPreferBuildVectorSources(EVT) const override { return true; }
  bool shouldNormalizeToSelectSequence(LLVMContext &, EVT) const override {
    return false;
  }
  /// A 64-bit value is a pair of machine registers.
  bool isTruncateFree(Type *From, Type *To) const override {
    return From->isIntegerTy(64) && To->isIntegerTy(32);
  }

  // Calls.cpp
  SDValue LowerFormalArguments(SDValue Chain, CallingConv::ID, bool,
                               const SmallVectorImpl<ISD::InputArg> &Ins,
                               const SDLoc &DL, SelectionDAG &DAG,
                               SmallVectorImpl<SDValue> &InVals) const override;
  SDValue LowerCall(CallLoweringInfo &CLI,
                    SmallVectorImpl<SDValue> &InVals) const override;
  SDValue LowerReturn(SDValue Chain, CallingConv::ID, bool,
                      const SmallVectorImpl<ISD::OutputArg> &Outs,
                      const SmallVectorImpl<SDValue> &OutVals, const SDLoc &DL,
                      SelectionDAG &DAG) const override;

  // ValueParts.cpp
  /// A value crosses a call as Count registers, which lie Stride bytes apart
  /// in its parameter.
  struct ValueParts {
    MVT Register;
    unsigned Count;
    unsigned Stride;
  };
  ValueParts partsOf(LLVMContext &Context, EVT VT) const;
  MVT getRegisterTypeForCallingConv(LLVMContext &Context, CallingConv::ID,
                                    EVT VT) const override;
  unsigned getNumRegistersForCallingConv(LLVMContext &Context, CallingConv::ID,
                                         EVT VT) const override;
  bool
  splitValueIntoRegisterParts(SelectionDAG &DAG, const SDLoc &DL, SDValue Value,
                              SDValue *Parts, unsigned NumParts, MVT PartVT,
                              std::optional<CallingConv::ID> CC) const override;
  SDValue
  joinRegisterPartsIntoValue(SelectionDAG &DAG, const SDLoc &DL,
                             const SDValue *Parts, unsigned NumParts,
                             MVT PartVT, EVT ValueVT,
                             std::optional<CallingConv::ID> CC) const override;

  // Memory.cpp
  bool isLegalAddressingMode(const DataLayout &, const AddrMode &Mode, Type *,
                             unsigned AS, Instruction *) const override;
  bool isDesirableToCommuteWithShift(const SDNode *Shift,
                                     CombineLevel) const override;
  bool shouldReduceLoadWidth(SDNode *Load, ISD::LoadExtType, EVT,
                             std::optional<unsigned>) const override;
  MachineMemOperand::Flags
  getTargetMMOFlags(const Instruction &I) const override;
  bool canMergeStoresTo(unsigned AS, EVT VT,
                        const MachineFunction &) const override;
  /// The address matcher takes offsets only from adds.
  bool isOffsetFoldingLegal(const GlobalAddressSDNode *) const override {
    return false;
  }

  // Atomics.cpp
  AtomicExpansionKind
  shouldExpandAtomicRMWInIR(AtomicRMWInst *RMW) const override;
  AtomicExpansionKind shouldExpandAtomicLoadInIR(LoadInst *Load) const override;
  AtomicExpansionKind
  shouldExpandAtomicStoreInIR(StoreInst *Store) const override;
  AtomicExpansionKind shouldCastAtomicLoadInIR(LoadInst *Load) const override;
  AtomicExpansionKind
  shouldCastAtomicStoreInIR(StoreInst *Store) const override;

  // FloatingPoint.cpp
  bool isFMAFasterThanFMulAndFAdd(const MachineFunction &,
                                  EVT VT) const override;
  bool enableAggressiveFMAFusion(EVT) const override;
  unsigned combineRepeatedFPDivisors() const override { return 2; }

  // InlineAsm.cpp
  ConstraintType getConstraintType(StringRef Constraint) const override;
  std::pair<unsigned, const TargetRegisterClass *>
  getRegForInlineAsmConstraint(const TargetRegisterInfo *, StringRef Constraint,
                               MVT VT) const override;
  void ComputeConstraintToUse(AsmOperandInfo &Operand, SDValue Value,
                              SelectionDAG *DAG) const override;
  unsigned getNumRegisters(LLVMContext &Context, EVT VT,
                           std::optional<MVT> RegisterVT) const override;

private:
  using Values = SmallVectorImpl<SDValue>;

  // Actions.cpp
  void setIntegerActions();
  void setFloatActions();
  void setHalfActions();
  void setVectorActions();
  void setMemoryActions();

  // Each of the remaining hooks returns its node if that is already legal, or
  // an empty SDValue to request the generic expansion.

  // Memory.cpp
  SDValue lowerLoad(LoadSDNode *Load, SelectionDAG &DAG) const;
  SDValue lowerStore(StoreSDNode *Store, SelectionDAG &DAG) const;
  static SDValue lowerSpaceCast(SDValue Op, SelectionDAG &DAG);
  static SDValue lowerStackOperation(SDValue Op, SelectionDAG &DAG);

  // Atomics.cpp
  static void expandWideAtomic(SDNode *N, Values &Results, SelectionDAG &DAG);
  static SDValue lowerAtomicSub(SDValue Op, SelectionDAG &DAG);

  // Integers.cpp
  static SDValue lowerPredicateOperation(SDValue Op, SelectionDAG &DAG);
  static SDValue lowerBitOperation(SDValue Op, SelectionDAG &DAG);
  static SDValue lowerWideFunnelShift(SDValue Op, SelectionDAG &DAG);
  static SDValue expandWideAddOrSub(SDNode *N, SelectionDAG &DAG);
  static SDValue combineRemainder(SDNode *N, SelectionDAG &DAG);

  // FloatingPoint.cpp
  SDValue lowerBFloatConversion(SDValue Op, SelectionDAG &DAG) const;
  static SDValue lowerBFloatFMA(SDValue Op, SelectionDAG &DAG);
  static SDValue lowerRounding(SDValue Op, SelectionDAG &DAG);
  static SDValue combineDivision(SDNode *N, SelectionDAG &DAG);

  // Vectors.cpp
  static SDValue lowerBuildVector(SDValue Op, SelectionDAG &DAG);
  static SDValue lowerExtractElement(SDValue Op, SelectionDAG &DAG);
  static SDValue lowerInsertElement(SDValue Op, SelectionDAG &DAG);
  static SDValue lowerShuffle(SDValue Op, SelectionDAG &DAG);

  // InlineAsm.cpp
  static SDValue lowerWideCopyToReg(SDValue Op, SelectionDAG &DAG);
  static void expandWideCopyFromReg(SDNode *N, Values &Results,
                                    SelectionDAG &DAG);

  const SubtargetDesc Target;
};

} // namespace llvm::ptxfold

#endif // PTXFOLD_LOWERING_TARGETLOWERING_H
