//===- Workarounds.cpp - Steps round faults in LLVM's generic code --------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each function here keeps a target-independent part of LLVM 22 from an input
// that it gets wrong. test/Generated/regressions.test runs an example of each.
//
//===----------------------------------------------------------------------===//

#include "Support/AddressSpaces.h"
#include "Transforms/Transforms.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/ValueHandle.h"
#include "llvm/Pass.h"

using namespace llvm;
using namespace llvm::ptxfold;

//===----------------------------------------------------------------------===//
// Beyond 64 bits, a saturating conversion, or a funnel shift at an odd width,
// becomes a call to a runtime library. Plain conversions and remainders are
// expanded in the IR, so use those.
//===----------------------------------------------------------------------===//

static Value *saturate(IRBuilder<> &Builder, Value *X, Type *Ty, bool Signed) {
  unsigned Width = Ty->getScalarSizeInBits();
  // Infinity, in a format too small for the power of two.
  APFloat Limit =
      scalbn(APFloat::getOne(X->getType()->getScalarType()->getFltSemantics()),
             Width - Signed, APFloat::rmNearestTiesToEven);
  Value *Result =
      Signed ? Builder.CreateFPToSI(X, Ty) : Builder.CreateFPToUI(X, Ty);
  auto Clamp = [&](CmpInst::Predicate Test, const APFloat &Bound,
                   const APInt &To) {
    Value *Beyond =
        Builder.CreateFCmp(Test, X, ConstantFP::get(X->getType(), Bound));
    Result = Builder.CreateSelect(Beyond, ConstantInt::get(Ty, To), Result);
  };
  Clamp(CmpInst::FCMP_OGE, Limit,
        Signed ? APInt::getSignedMaxValue(Width) : APInt::getMaxValue(Width));
  if (Signed)
    Clamp(CmpInst::FCMP_OLE, -Limit, APInt::getSignedMinValue(Width));
  Clamp(Signed ? CmpInst::FCMP_UNO : CmpInst::FCMP_ULE,
        APFloat::getZero(Limit.getSemantics()), APInt::getZero(Width));
  return Result;
}

static Value *funnelShift(IRBuilder<> &Builder, IntrinsicInst &Call,
                          bool Left) {
  Type *Ty = Call.getType();
  unsigned Width = Ty->getScalarSizeInBits();
  Value *High = Call.getArgOperand(0), *Low = Call.getArgOperand(1);
  Value *Amount = Builder.CreateURem(
      Builder.CreateFreeze(Call.getArgOperand(2)), ConstantInt::get(Ty, Width));
  // The other operand moves in two steps, as one could be the whole width.
  Value *Rest = Builder.CreateSub(ConstantInt::get(Ty, Width - 1), Amount);
  High = Left ? Builder.CreateShl(High, Amount)
              : Builder.CreateShl(Builder.CreateShl(High, 1), Rest);
  Low = Left ? Builder.CreateLShr(Builder.CreateLShr(Low, 1), Rest)
             : Builder.CreateLShr(Low, Amount);
  return Builder.CreateOr(High, Low);
}

void ptxfold::expandWideIntrinsics(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Call = dyn_cast<IntrinsicInst>(&I);
    unsigned Width = I.getType()->getScalarSizeInBits();
    // A division by a power of two becomes shifts only if it is not exact.
    if (Width > 64 && I.getOpcode() == Instruction::SDiv)
      I.setIsExact(false);
    if (!Call || Width <= 64)
      continue;
    IRBuilder<> Builder(&I);
    Intrinsic::ID ID = Call->getIntrinsicID();
    if (ID == Intrinsic::fptosi_sat || ID == Intrinsic::fptoui_sat)
      I.replaceAllUsesWith(saturate(Builder, Call->getArgOperand(0),
                                    I.getType(), ID == Intrinsic::fptosi_sat));
    else if ((ID == Intrinsic::fshl || ID == Intrinsic::fshr) &&
             !isPowerOf2_32(Width) && !isa<Constant>(Call->getArgOperand(2)))
      I.replaceAllUsesWith(funnelShift(Builder, *Call, ID == Intrinsic::fshl));
    else
      continue;
    I.eraseFromParent();
  }
}

//===----------------------------------------------------------------------===//
// infer-address-spaces turns cast(p) + n into cast(p + n) even where the result
// stays generic. If p + n is outside its object it may be outside the space's
// window too, and then the cast loses its high bits.
//===----------------------------------------------------------------------===//

/// The pointers that the source itself casts. They are inside the window, and
/// the arithmetic before them wraps at their own width.
using CastPointers = SmallPtrSet<Value *, 16>;

static bool mayBeOutsideObject(Value *Pointer, const CastPointers &Inside,
                               SmallPtrSetImpl<Value *> &Seen) {
  if (Inside.contains(Pointer) || !Seen.insert(Pointer).second)
    return false;
  if (auto *GEP = dyn_cast<GEPOperator>(Pointer))
    return !GEP->isInBounds();
  return isa<PHINode, SelectInst>(Pointer) &&
         any_of(cast<User>(Pointer)->operand_values(), [&](Value *Operand) {
           return mayBeOutsideObject(Operand, Inside, Seen);
         });
}

/// Computes \p Pointer again as a generic pointer, casting only what is inside
/// its object.
static Value *asGeneric(Value *Pointer, Instruction &Anywhere,
                        const CastPointers &Inside,
                        DenseMap<Value *, Value *> &Done) {
  if (Value *Earlier = Done.lookup(Pointer))
    return Earlier;
  Type *Generic = PointerType::get(Pointer->getContext(), Space::Generic);
  SmallPtrSet<Value *, 8> Seen;
  bool Outside = mayBeOutsideObject(Pointer, Inside, Seen);
  if (auto *C = dyn_cast<Constant>(Pointer)) {
    if (!Outside)
      return ConstantExpr::getAddrSpaceCast(C, Generic);
    SmallVector<Value *> Indices(cast<GEPOperator>(C)->indices());
    return ConstantExpr::getGetElementPtr(
        cast<GEPOperator>(C)->getSourceElementType(),
        cast<Constant>(asGeneric(C->getOperand(0), Anywhere, Inside, Done)),
        Indices);
  }

  auto *I = dyn_cast<Instruction>(Pointer);
  if (!Outside)
    return Done[Pointer] = new AddrSpaceCastInst(
               Pointer, Generic, "",
               I ? *I->getInsertionPointAfterDef()
                 : Anywhere.getFunction()->getEntryBlock().begin());
  Instruction *Copy = I->clone();
  Copy->mutateType(Generic);
  Copy->insertAfter(I);
  Done[Pointer] = Copy;
  for (Use &Operand : Copy->operands())
    if (Operand->getType()->isPointerTy())
      Operand.set(asGeneric(Operand, Anywhere, Inside, Done));
  return Copy;
}

void ptxfold::keepCastsInsideWindows(Function &F, function_ref<void()> Infer) {
  SmallVector<WeakVH> Written;
  for (Instruction &I : instructions(F))
    if (isa<AddrSpaceCastInst>(I))
      Written.emplace_back(I.getOperand(0));
  Infer();
  CastPointers Inside(llvm::from_range, Written);

  SmallVector<Use *> Unsafe;
  for (Instruction &I : instructions(F))
    for (Use &U : I.operands()) {
      auto *Cast = dyn_cast<AddrSpaceCastOperator>(U.get());
      SmallPtrSet<Value *, 8> Seen;
      if (Cast && Cast->getType()->isPointerTy() &&
          Cast->getDestAddressSpace() == Space::Generic &&
          hasNarrowAddresses(Cast->getSrcAddressSpace()) &&
          mayBeOutsideObject(Cast->getPointerOperand(), Inside, Seen))
        Unsafe.push_back(&U);
    }
  DenseMap<Value *, Value *> Done;
  for (Use *U : Unsafe)
    U->set(asGeneric(cast<User>(U->get())->getOperand(0),
                     *cast<Instruction>(U->getUser()), Inside, Done));
}

//===----------------------------------------------------------------------===//
// The DAG combiner takes p + sext(x + 2) and p + sext(x + 5) to be three bytes
// apart even if the adds wrap, and forwards, merges and reorders accesses on
// that belief. A move, which ptxas deletes, hides such a sum from it.
//===----------------------------------------------------------------------===//

/// Whether the DAG of \p Block can see arithmetic in \p V that may wrap.
static bool showsWrapping(Value *V, const BasicBlock *Block,
                          unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 6;
  auto *I = dyn_cast<Instruction>(V);
  if (!I || I->getParent() != Block ||
      !isa<BinaryOperator, CastInst, SelectInst, FreezeInst>(I))
    return false;
  bool Exact = isa<SExtInst, ZExtInst>(I) ||
               (isa<OverflowingBinaryOperator>(I) && I->hasNoSignedWrap());
  return !Exact || Depth == MaxDepth ||
         any_of(I->operand_values(), [&](Value *Operand) {
           return showsWrapping(Operand, Block, Depth + 1);
         });
}

/// \p Offset is added, unscaled, to an integer or a pointer of \p Width bits.
static bool hideIfWrapping(Use &Offset, unsigned Width) {
  auto *Sum = cast<Instruction>(Offset.getUser());
  Value *Narrow = Offset;
  if (auto *Extension = dyn_cast<SExtInst>(Narrow);
      Extension && Extension->getParent() == Sum->getParent())
    Narrow = Extension->getOperand(0);
  unsigned NarrowWidth = Narrow->getType()->getScalarSizeInBits();
  if (NarrowWidth >= Width || !showsWrapping(Narrow, Sum->getParent()))
    return false;

  IRBuilder<> Builder(Sum);
  bool Fits = NarrowWidth <= 32;
  Value *Hidden = Builder.CreateIntrinsic(
      Fits ? Intrinsic::nvvm_move_i32 : Intrinsic::nvvm_move_i64,
      Builder.CreateSExt(Narrow, Builder.getIntNTy(Fits ? 32 : 64)));
  Offset.set(Builder.CreateSExt(Hidden, Builder.getIntNTy(Width)));
  return true;
}

namespace {
struct HideWrappingOffsets final : FunctionPass {
  static inline char ID = 0;
  HideWrappingOffsets() : FunctionPass(ID) {}

  StringRef getPassName() const override { return "PTXFold wrapping offsets"; }
  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.setPreservesCFG();
  }

  bool runOnFunction(Function &F) override {
    const DataLayout &DL = F.getDataLayout();
    bool Changed = false;
    for (Instruction &I : instructions(F)) {
      Type *Ty = I.getType();
      if (isa<GetElementPtrInst>(I) && Ty->isPointerTy()) {
        gep_type_iterator Level = gep_type_begin(I);
        for (Use &Index : drop_begin(I.operands())) {
          if (Level.isSequential() && Level.getSequentialElementStride(DL) == 1)
            Changed |= hideIfWrapping(Index, DL.getIndexTypeSizeInBits(Ty));
          ++Level;
        }
      } else if (I.getOpcode() == Instruction::Add &&
                 (Ty->isIntegerTy(32) || Ty->isIntegerTy(64))) {
        for (Use &Term : I.operands())
          Changed |= hideIfWrapping(Term, Ty->getIntegerBitWidth());
      }
    }
    return Changed;
  }
};
} // namespace

FunctionPass *ptxfold::createHideWrappingOffsetsPass() {
  return new HideWrappingOffsets();
}

//===----------------------------------------------------------------------===//
// Given p[ext(x + a)] and p[ext(x + b)], the load and store vectoriser scales
// b - a at the width of x, so for an i8 it takes ints 64 apart to be one and
// the same. Nor does it check that both index elements of one type. It tries
// all that only on a bare extension, so add zero to those at risk.
//===----------------------------------------------------------------------===//

/// Whether \p Index has a constant term that, in bytes, is a quarter of its
/// type's range or more. Two smaller ones differ by less than half of it.
static bool hasLargeConstant(const SCEV *Index, uint64_t Stride) {
  if (auto *Recurrence = dyn_cast<SCEVAddRecExpr>(Index))
    return hasLargeConstant(Recurrence->getStart(), Stride);
  // In a sum, the constant may have joined the start of a recurrence.
  if (isa<SCEVAddExpr>(Index))
    return any_of(Index->operands(), [&](const SCEV *Operand) {
      return hasLargeConstant(Operand, Stride);
    });
  auto *Term = dyn_cast<SCEVConstant>(Index);
  if (!Term)
    return false;
  unsigned Width = Term->getAPInt().getBitWidth();
  return (Term->getAPInt().sext(Width + 64).abs() * Stride).getActiveBits() +
             2 >
         Width;
}

namespace {
struct HideDistantIndices final : FunctionPass {
  static inline char ID = 0;
  HideDistantIndices() : FunctionPass(ID) {}

  StringRef getPassName() const override { return "PTXFold distant indices"; }
  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.addRequired<ScalarEvolutionWrapperPass>();
    Usage.setPreservesAll();
  }

  bool runOnFunction(Function &F) override {
    ScalarEvolution &SE = getAnalysis<ScalarEvolutionWrapperPass>().getSE();
    SmallVector<GetElementPtrInst *> Extended;
    // By base; null where the base is indexed as several types.
    DenseMap<Value *, Type *> IndexedAs;
    for (Instruction &I : instructions(F)) {
      auto *GEP = dyn_cast<GetElementPtrInst>(&I);
      if (!GEP || !GEP->getType()->isPointerTy() ||
          !isa<SExtInst, ZExtInst>(GEP->getOperand(GEP->getNumIndices())))
        continue;
      Extended.push_back(GEP);
      Type *&Known = IndexedAs
                         .try_emplace(GEP->getPointerOperand(),
                                      GEP->getSourceElementType())
                         .first->second;
      if (Known != GEP->getSourceElementType())
        Known = nullptr;
    }

    bool Changed = false;
    for (GetElementPtrInst *GEP : Extended) {
      Use &Last = GEP->getOperandUse(GEP->getNumIndices());
      if (IndexedAs[GEP->getPointerOperand()] &&
          !hasLargeConstant(
              SE.getSCEV(cast<CastInst>(Last)->getOperand(0)),
              F.getDataLayout().getTypeAllocSize(GEP->getResultElementType())))
        continue;
      Last.set(BinaryOperator::CreateAdd(
          Last, Constant::getNullValue(Last->getType()), "",
          GEP->getIterator()));
      Changed = true;
    }
    return Changed;
  }
};
} // namespace

FunctionPass *ptxfold::createHideDistantIndicesPass() {
  return new HideDistantIndices();
}
