//===- TransformInfo.cpp - The target's answers to LLVM's passes ----------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "TransformInfo.h"
#include "Analysis/AssemblyText.h"
#include "Intrinsics/IntrinsicTable.h"
#include "Legalize/Legalize.h"
#include "Passes/PassTable.h"
#include "Support/AddressSpaces.h"
#include "Support/MachineModel.h"
#include "Support/WidenedLoads.h"
#include "TargetMachine.h"
#include "Vectorize/Vectorize.h"
#include "Workarounds/Workarounds.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/CodeGen/BasicTTIImpl.h"
#include "llvm/IR/InlineAsm.h"

using namespace llvm;
using namespace llvm::ptxfold;

namespace {
class TransformInfo final : public BasicTTIImplBase<TransformInfo> {
  using TTI = TargetTransformInfo;

public:
  TransformInfo(const PTXTargetMachine &TM, const Function &F,
                TargetTransformInfo Stock, MayVectorize Which)
      : BasicTTIImplBase(&TM, F.getDataLayout()), TM(TM), F(F),
        Model{GPULimits::of(TM.description().SM)}, Stock(std::move(Stock)),
        Which(Which) {}

  const Subtarget *getST() const { return &TM.subtarget(); }
  const PTXTargetLowering *getTLI() const {
    return getST()->getTargetLowering();
  }

  // Facts about NVVM's intrinsics and attributes.
  bool hasBranchDivergence(const Function *) const override { return true; }
  InstructionUniformity
  getInstructionUniformity(const Value *V) const override {
    return Stock.getInstructionUniformity(V);
  }
  std::optional<Instruction *>
  instCombineIntrinsic(InstCombiner &Combiner,
                       IntrinsicInst &Call) const override {
    return Stock.instCombineIntrinsic(Combiner, Call);
  }
  void collectKernelLaunchBounds(
      const Function &F,
      SmallVectorImpl<std::pair<StringRef, int64_t>> &Bounds) const override {
    Stock.collectKernelLaunchBounds(F, Bounds);
  }

  // Inlining and unrolling.
  unsigned getInliningThresholdMultiplier() const override {
    return Model.InliningMultiplier;
  }
  void getUnrollingPreferences(Loop *L, ScalarEvolution &SE,
                               TTI::UnrollingPreferences &Preferences,
                               OptimizationRemarkEmitter *) const override {
    Preferences.Partial = Preferences.Runtime = true;
    Preferences.PartialThreshold = partialUnrollThreshold(
        *L, SE, Preferences.Threshold, Model, loopOptions(),
        [&](const Instruction &I) {
          SmallVector<const Value *> Operands(I.operand_values());
          return getInstructionCost(&I, Operands, TTI::TCK_CodeSize);
        });
  }

  // A vector is one register of 16-bit or 8-bit lanes. Claiming a single such
  // register keeps the loop vectorizer away, and leaves the SLP vectorizer.
  unsigned getNumberOfRegisters(unsigned) const override { return 1; }
  TypeSize getRegisterBitWidth(TTI::RegisterKind Kind) const override {
    return Kind == TTI::RGK_ScalableVector ? TypeSize::getScalable(0)
                                           : TypeSize::getFixed(32);
  }
  unsigned getMinVectorRegisterBitWidth() const override { return 32; }
  /// One PRMT joins two registers.
  InstructionCost
  getScalarizationOverhead(VectorType *Ty, const APInt &Lanes, bool Insert,
                           bool Extract, TTI::TargetCostKind Kind,
                           bool FromPoison = true,
                           ArrayRef<Value *> Values = {}) const override {
    if (!Insert || Ty->getPrimitiveSizeInBits() != TypeSize::getFixed(32) ||
        !isTypeLegal(Ty) || !Lanes.isAllOnes())
      return BasicTTIImplBase::getScalarizationOverhead(
          Ty, Lanes, Insert, Extract, Kind, FromPoison, Values);
    bool IsConstant = !Values.empty() && all_of(Values, IsaPred<Constant>);
    return BasicTTIImplBase::getScalarizationOverhead(
               Ty, Lanes, /*Insert=*/false, Extract, Kind) +
           (IsConstant ? 0 : Lanes.getBitWidth() - 1);
  }

  // Costs.
  InstructionCost getInstructionCost(const User *U,
                                     ArrayRef<const Value *> Operands,
                                     TTI::TargetCostKind Kind) const override {
    if (auto *Call = dyn_cast<CallBase>(U); Call && Call->isInlineAsm())
      return countInstructions(*cast<InlineAsm>(Call->getCalledOperand()));
    return BasicTTIImplBase::getInstructionCost(U, Operands, Kind);
  }
  /// PTX has 64-bit integers, but the hardware works on their halves. This also
  /// keeps LLVM from widening loop counters. Most shifts join an add for free.
  InstructionCost
  getArithmeticInstrCost(unsigned Opcode, Type *Ty, TTI::TargetCostKind Kind,
                         TTI::OperandValueInfo Left = {},
                         TTI::OperandValueInfo Right = {},
                         ArrayRef<const Value *> Operands = {},
                         const Instruction *At = nullptr) const override {
    bool InHalves =
        Ty->getScalarSizeInBits() > 32 &&
        (Instruction::isBitwiseLogicOp(Opcode) ||
         is_contained({Instruction::Add, Instruction::Sub, Instruction::Mul},
                      Opcode));
    return BasicTTIImplBase::getArithmeticInstrCost(Opcode, Ty, Kind, Left,
                                                    Right, Operands, At) *
           (InHalves ? 2 : 1);
  }
  /// LLVM then replaces the loops that count set bits.
  TTI::PopcntSupportKind getPopcntSupport(unsigned) const override {
    return mayMiscountBits(F) ? TTI::PSK_Software : TTI::PSK_FastHardware;
  }

  /// These are IABS and SHF, for which TargetLowering has a custom lowering.
  InstructionCost
  getIntrinsicInstrCost(const IntrinsicCostAttributes &Call,
                        TTI::TargetCostKind Kind) const override {
    if (Call.getReturnType()->isIntegerTy(32) &&
        is_contained({Intrinsic::abs, Intrinsic::fshl, Intrinsic::fshr},
                     Call.getID()))
      return TTI::TCC_Basic;
    return BasicTTIImplBase::getIntrinsicInstrCost(Call, Kind);
  }
  /// A vector that is not aligned is accessed one lane at a time. It would also
  /// keep its lanes from joining those of an aligned access.
  InstructionCost
  getMemoryOpCost(unsigned Opcode, Type *Ty, Align Alignment, unsigned AS,
                  TTI::TargetCostKind Kind, TTI::OperandValueInfo Stored = {},
                  const Instruction *I = nullptr) const override {
    auto *Vector = dyn_cast<FixedVectorType>(Ty);
    // VectorCombine would shorten a load to lanes that end inside a byte, and
    // selection then takes the rest of that byte for zeros.
    if (Vector && !getDataLayout().typeSizeEqualsStoreSize(Ty))
      return 1 << 20;
    if (!Vector ||
        Alignment.value() * 8 >=
            std::min<uint64_t>(32, getDataLayout().getTypeSizeInBits(Ty)))
      return BasicTTIImplBase::getMemoryOpCost(Opcode, Ty, Alignment, AS, Kind,
                                               Stored, I);
    return 2 * Vector->getNumElements();
  }
  /// An initializer in PTX cannot hold the difference of two addresses.
  bool shouldBuildRelLookupTables() const override { return false; }

  // State spaces.
  unsigned getFlatAddressSpace() const override { return Space::Generic; }
  bool isValidAddrSpaceCast(unsigned From, unsigned To) const override {
    return addrspacesMayAlias(From, To) &&
           (To == Space::SharedCluster || !isWindow(To));
  }
  bool addrspacesMayAlias(unsigned A, unsigned B) const override {
    return spacesMayOverlap(A, B);
  }
  /// In the spaces where PTX has no `.volatile`, no other thread can observe
  /// the access.
  bool hasVolatileVariant(Instruction *, unsigned) const override {
    return true;
  }
  bool
  canHaveNonUndefGlobalInitializerInAddressSpace(unsigned AS) const override {
    return Stock.canHaveNonUndefGlobalInitializerInAddressSpace(AS);
  }
  bool collectFlatAddressOperands(SmallVectorImpl<int> &Arguments,
                                  Intrinsic::ID ID) const override {
    return collectGenericPointerArguments(ID, Arguments);
  }
  Value *rewriteIntrinsicWithAddressSpace(IntrinsicInst *Call, Value *Generic,
                                          Value *Specific) const override {
    return rewriteWithSpecificPointer(*Call, Generic, Specific);
  }

  // Wide accesses.
  unsigned getLoadStoreVecRegBitWidth(unsigned AS) const override {
    return maxAccessSize(TM.description(), AS) * 8;
  }
  bool isLegalToVectorizeLoad(LoadInst *Load) const override {
    return Which == MayVectorize::Any || hasOpaqueBase(*Load);
  }
  bool isLegalToVectorizeStore(StoreInst *Store) const override {
    return Which == MayVectorize::Any || hasOpaqueBase(*Store);
  }
  bool isLegalToVectorizeLoadChain(unsigned Size, Align Alignment,
                                   unsigned) const override {
    return Alignment >= Size;
  }
  bool isLegalToVectorizeStoreChain(unsigned Size, Align Alignment,
                                    unsigned) const override {
    return Alignment >= Size;
  }
  bool isLegalMaskedLoad(Type *Ty, Align Alignment, unsigned AS,
                         TargetTransformInfo::MaskKind Mask) const override {
    return Mask == TargetTransformInfo::MaskKind::ConstantMask &&
           AS == Space::Global && TM.description().PTX >= 83 &&
           Alignment >= WidenedLoadSize && Ty->getScalarSizeInBits() == 32 &&
           getDataLayout().getTypeStoreSize(Ty) == WidenedLoadSize;
  }
  Type *getMemcpyLoopLoweringType(LLVMContext &Context, Value *, unsigned,
                                  unsigned, Align Source, Align Destination,
                                  std::optional<uint32_t>) const override {
    return copyUnitType(Context, std::min(Source, Destination).value());
  }

private:
  const PTXTargetMachine &TM;
  const Function &F;
  const MachineModel Model;
  TargetTransformInfo Stock;
  MayVectorize Which;
};
} // namespace

TargetTransformInfo ptxfold::createTransformInfo(const PTXTargetMachine &TM,
                                                 const TargetMachine &Stock,
                                                 const Function &F,
                                                 MayVectorize Which) {
  return TargetTransformInfo(std::make_unique<TransformInfo>(
      TM, F, Stock.getTargetTransformInfo(F), Which));
}
