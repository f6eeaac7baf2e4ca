//===- TransformInfo.cpp - TTI for code generation ------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "TransformInfo.h"
#include "Intrinsics/IntrinsicTable.h"
#include "Legalize/Legalize.h"
#include "Support/AddressSpaces.h"
#include "Support/WidenedLoads.h"
#include "TargetMachine.h"
#include "Vectorize/VectorizeAccesses.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/CodeGen/BasicTTIImpl.h"

using namespace llvm;
using namespace llvm::ptxfold;

namespace {
class TransformInfo final : public BasicTTIImplBase<TransformInfo> {
public:
  TransformInfo(const PTXTargetMachine &TM, const Function &F,
                TargetTransformInfo Stock)
      : BasicTTIImplBase(&TM, F.getDataLayout()), TM(TM),
        Stock(std::move(Stock)) {}

  const Subtarget *getST() const { return &TM.subtarget(); }
  const PTXTargetLowering *getTLI() const {
    return getST()->getTargetLowering();
  }

  bool hasBranchDivergence(const Function *) const override { return true; }
  InstructionUniformity
  getInstructionUniformity(const Value *V) const override {
    return Stock.getInstructionUniformity(V);
  }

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
    return hasOpaqueBase(*Load);
  }
  bool isLegalToVectorizeStore(StoreInst *Store) const override {
    return hasOpaqueBase(*Store);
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
  TargetTransformInfo Stock;
};
} // namespace

TargetTransformInfo ptxfold::createCodeGenTransformInfo(
    const PTXTargetMachine &TM, const Function &F, TargetTransformInfo Stock) {
  return TargetTransformInfo(
      std::make_unique<TransformInfo>(TM, F, std::move(Stock)));
}
