//===- Atomics.cpp - Which atomics PTX has --------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// AtomicExpand builds the rest from compare-and-swap.
//
//===----------------------------------------------------------------------===//

#include "Lowering/TargetLowering.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace llvm::ptxfold;

using Expansion = TargetLowering::AtomicExpansionKind;

static uint64_t bitsOf(Type *Ty, const Instruction &I) {
  return I.getDataLayout().getTypeSizeInBits(Ty);
}

static bool hasInstruction(const AtomicRMWInst &RMW,
                           const SubtargetDesc &Target) {
  Type *Ty = RMW.getType();
  uint64_t Bits = bitsOf(Ty, RMW);
  switch (RMW.getOperation()) {
  case AtomicRMWInst::Xchg:
    return Bits >= 32;
  case AtomicRMWInst::Add:
  case AtomicRMWInst::Sub:
    return Bits == 32 || Bits == 64;
  case AtomicRMWInst::And:
  case AtomicRMWInst::Or:
  case AtomicRMWInst::Xor:
  case AtomicRMWInst::Min:
  case AtomicRMWInst::Max:
  case AtomicRMWInst::UMin:
  case AtomicRMWInst::UMax:
    return Bits == 32 || (Bits == 64 && Target.has(32, 31));
  case AtomicRMWInst::UIncWrap:
  case AtomicRMWInst::UDecWrap:
    return Bits == 32;
  case AtomicRMWInst::FAdd:
    return Ty->isFloatTy() || (Ty->isDoubleTy() && Target.has(60, 50)) ||
           (Ty->isHalfTy() && Target.has(70, 63)) ||
           (Ty->isBFloatTy() && Target.has(90, 78));
  default:
    return false;
  }
}

Expansion
PTXTargetLowering::shouldExpandAtomicRMWInIR(AtomicRMWInst *RMW) const {
  return hasInstruction(*RMW, Target) ? Expansion::None : Expansion::CmpXChg;
}

Expansion PTXTargetLowering::shouldExpandAtomicLoadInIR(LoadInst *Load) const {
  // A compare-and-swap writes to memory, so it is the last resort for a load.
  // PTX 8.3 has no 128-bit load at system scope.
  return bitsOf(Load->getType(), *Load) > 64 && !Target.has(90, 84)
             ? Expansion::CmpXChg
             : Expansion::None;
}

Expansion
PTXTargetLowering::shouldExpandAtomicStoreInIR(StoreInst *Store) const {
  return bitsOf(Store->getAccessType(), *Store) > 64 ? Expansion::Expand
                                                     : Expansion::None;
}

Expansion PTXTargetLowering::shouldCastAtomicLoadInIR(LoadInst *Load) const {
  return Load->getType()->isIntOrPtrTy() ? Expansion::None
                                         : Expansion::CastToInteger;
}

Expansion PTXTargetLowering::shouldCastAtomicStoreInIR(StoreInst *Store) const {
  return Store->getAccessType()->isIntOrPtrTy() ? Expansion::None
                                                : Expansion::CastToInteger;
}

SDValue PTXTargetLowering::lowerAtomicSub(SDValue Op, SelectionDAG &DAG) {
  auto *Atomic = cast<AtomicSDNode>(Op);
  SDLoc DL(Op);
  return DAG.getAtomic(ISD::ATOMIC_LOAD_ADD, DL, Atomic->getMemoryVT(),
                       Atomic->getChain(), Atomic->getBasePtr(),
                       DAG.getNegative(Atomic->getVal(), DL, Op.getValueType()),
                       Atomic->getMemOperand());
}

void PTXTargetLowering::expandWideAtomic(SDNode *N, Values &Results,
                                         SelectionDAG &DAG) {
  auto *Atomic = cast<AtomicSDNode>(N);
  SDLoc DL(N);
  SmallVector<SDValue> Operands = {Atomic->getChain(), Atomic->getBasePtr()};
  for (SDValue Value : N->ops().drop_front(2)) {
    auto [Low, High] = DAG.SplitScalar(Value, DL, MVT::i64, MVT::i64);
    Operands.append({Low, High});
  }
  SDValue Old = DAG.getMemIntrinsicNode(
      N->getOpcode() == ISD::ATOMIC_LOAD   ? PTXISD::LOAD_PAIR
      : N->getOpcode() == ISD::ATOMIC_SWAP ? PTXISD::SWAP_PAIR
                                           : PTXISD::CMP_SWAP_PAIR,
      DL, DAG.getVTList(MVT::i64, MVT::i64, MVT::Other), Operands, MVT::i128,
      Atomic->getMemOperand());
  Results.append(
      {DAG.getNode(ISD::BUILD_PAIR, DL, MVT::i128, Old, Old.getValue(1)),
       Old.getValue(2)});
}
