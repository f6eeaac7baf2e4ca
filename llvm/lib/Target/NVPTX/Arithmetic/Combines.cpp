//===- Combines.cpp - Local rewrites that ptxas misses --------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each rewrite saves machine instructions, and gives the same bits.
//
//   mulhi(a, b), a * b            =>   the two halves of one wide product
//   saturate(fma(a, b, c))        =>   fma.sat(a, b, c)
//   1 + ex2((0 - x) * c)          =>   1 + ex2.ftz(-x * c)
//   fpext(high bfloat of word)    =>   word & 0xffff0000
//   asm of bfloat to float        =>   a shift, which LLVM joins with others
//   y + (c ? x : -x)              =>   fma(c ? 1 : -1, x, y)
//   c ? y - a * b : -(a * b)      =>   (c ? y : -0) - a * b
//   counter | disjoint bits       =>   counter + bits
//
//===----------------------------------------------------------------------===//

#include "Analysis/AssemblyText.h"
#include "Arithmetic/Arithmetic.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::ptxfold;

static constexpr unsigned MaxUsersSearched = 16;
static constexpr unsigned MaxShuffles = 8;
static constexpr unsigned MinUsesOfSign = 3;

/// IMAD.WIDE gives both halves for the price of IMAD.HI.
static Value *joinProducts(IntrinsicInst &High, bool Signed) {
  Value *A = High.getArgOperand(0), *B = High.getArgOperand(1);
  if (isa<Constant>(A))
    std::swap(A, B);
  if (isa<Constant>(A) || A->hasNUsesOrMore(MaxUsersSearched))
    return nullptr;
  auto Found = find_if(A->users(), [&](User *U) {
    return match(U, m_c_Mul(m_Specific(A), m_Specific(B))) && !U->use_empty() &&
           cast<Instruction>(U)->getParent() == High.getParent();
  });
  if (Found == A->user_end())
    return nullptr;
  auto *Low = cast<Instruction>(*Found);
  IRBuilder<> Builder(Low->comesBefore(&High) ? Low : &High);
  Value *Product = Builder.CreateIntCast(A, Builder.getInt64Ty(), Signed);
  Product = Builder.CreateMul(
      Product, Builder.CreateIntCast(B, Builder.getInt64Ty(), Signed));
  // LLVM would turn a truncated product back into a narrow one.
  Product = Builder.CreateIntrinsic(Intrinsic::nvvm_move_i64, Product);
  Low->replaceAllUsesWith(Builder.CreateTrunc(Product, A->getType()));
  return Builder.CreateTrunc(Builder.CreateLShr(Product, 32), A->getType());
}

/// ptxas does this by itself unless the instructions flush denormals.
static Value *saturateInFMA(IntrinsicInst &Saturate) {
  auto *FMA = dyn_cast<IntrinsicInst>(Saturate.getArgOperand(0));
  if (!FMA || FMA->getIntrinsicID() != Intrinsic::nvvm_fma_rn_ftz_f ||
      !FMA->hasOneUse())
    return nullptr;
  return IRBuilder<>(FMA).CreateIntrinsic(Intrinsic::nvvm_fma_rn_ftz_sat_f,
                                          to_vector_of<Value *>(FMA->args()));
}

/// A denormal is less than half the distance from such a constant to either of
/// its neighbors.
static bool absorbsDenormals(const User *U) {
  const APFloat *C;
  return match(U, m_c_FAdd(m_Value(), m_APFloat(C))) &&
         std::abs(C->convertToFloat()) >= 0x1p-100F;
}

/// The hardware flushes denormals, and keeping them takes three instructions.
/// Triton negates by subtracting from zero, but 2^0 and 2^-0 are equal.
static Value *simplifyPowerOfTwo(IntrinsicInst &Power) {
  if (!Power.getType()->isFloatTy())
    return nullptr;
  Value *Exponent = Power.getArgOperand(0), *X;
  const APFloat *C;
  bool Negates =
      match(Exponent,
            m_OneUse(m_FMul(m_FSub(m_PosZeroFP(), m_Value(X)), m_APFloat(C))));
  bool Flushes = all_of(Power.users(), absorbsDenormals);
  if (!Negates && !Flushes)
    return nullptr;
  IRBuilder<> Builder(&Power);
  if (Negates)
    Exponent = Builder.CreateFMulFMF(X, ConstantFP::get(X->getType(), -*C),
                                     cast<Instruction>(Exponent));
  return Builder.CreateUnaryIntrinsic(Flushes ? Intrinsic::nvvm_ex2_approx_ftz
                                              : Intrinsic::nvvm_ex2_approx,
                                      Exponent);
}

/// The i32 whose high half is \p Lane of \p V, if there is one.
static Value *wordWithHighHalf(Value *V, uint64_t Lane) {
  for (unsigned Step = 0; Step != MaxShuffles; ++Step) {
    Value *Left, *Right;
    uint64_t Index;
    ArrayRef<int> Mask;
    if (match(V, m_BitCast(m_Value(Left))))
      return Lane == 1 && Left->getType()->isIntegerTy(32) ? Left : nullptr;
    if (match(V, m_ExtractElt(m_Value(Left), m_ConstantInt(Index)))) {
      std::tie(V, Lane) = std::pair(Left, Index);
    } else if (match(V, m_InsertElt(m_Value(Left), m_Value(Right),
                                    m_ConstantInt(Index)))) {
      std::tie(V, Lane) =
          Index == Lane ? std::pair(Right, uint64_t(0)) : std::pair(Left, Lane);
    } else if (match(V,
                     m_Shuffle(m_Value(Left), m_Value(Right), m_Mask(Mask))) &&
               Lane < Mask.size() && Mask[Lane] != PoisonMaskElem) {
      unsigned Count = cast<FixedVectorType>(Left->getType())->getNumElements();
      V = unsigned(Mask[Lane]) < Count ? Left : Right;
      Lane = Mask[Lane] % Count;
    } else {
      break;
    }
  }
  return nullptr;
}

/// A bfloat is the high half of a float. ptxas would move it down and up again.
static Value *extendHighHalves(FPExtInst &Extension) {
  Value *Narrow = Extension.getOperand(0);
  if (!Narrow->getType()->getScalarType()->isBFloatTy() ||
      !Extension.getType()->getScalarType()->isFloatTy())
    return nullptr;
  auto *Vector = dyn_cast<FixedVectorType>(Extension.getType());
  IRBuilder<> Builder(&Extension);
  Value *Result = &Extension;
  for (unsigned Lane : seq(Vector ? Vector->getNumElements() : 1)) {
    Value *Word = wordWithHighHalf(Narrow, Lane);
    if (!Word)
      continue;
    Value *Float = Builder.CreateBitCast(Builder.CreateAnd(Word, 0xffff0000),
                                         Builder.getFloatTy());
    if (!Vector)
      return Float;
    if (Result == &Extension)
      Result = Builder.CreateFPExt(Narrow, Vector);
    Result = Builder.CreateInsertElement(Result, Float, Lane);
  }
  return Result == &Extension ? nullptr : Result;
}

/// The word that has the i16 \p Half above 16 zeros.
static Value *asHighHalf(Value *Half, IRBuilder<> &Builder) {
  Value *Vector;
  uint64_t Lane;
  unsigned Lanes = 0;
  if (match(Half, m_ExtractElt(m_Value(Vector), m_ConstantInt(Lane))))
    Lanes = cast<FixedVectorType>(Vector->getType())->getNumElements();
  if (!Lanes || Lanes % 2 || Lane % 2 == 0)
    return Builder.CreateShl(Builder.CreateZExt(Half, Builder.getInt32Ty()),
                             16);
  // The other half of the word may be poison.
  Value *Words = Builder.CreateBitCast(
      Builder.CreateFreeze(Vector),
      FixedVectorType::get(Builder.getInt32Ty(), Lanes / 2));
  return Builder.CreateAnd(Builder.CreateExtractElement(Words, Lane / 2),
                           0xffff0000);
}

/// cuda_bf16.h converts in assembly, which hides that a high half needs only a
/// mask.
static Value *shiftBFloat(CallInst &Call) {
  auto &Assembly = *cast<InlineAsm>(Call.getCalledOperand());
  auto Statements = statementsOf(Assembly);
  auto Is = [&](StringRef Opcode, StringRef Operands) {
    return Statements[0].Opcode == Opcode &&
           Statements[0].hasOperands(Operands);
  };
  if (Assembly.hasSideEffects() || Assembly.getConstraintString() != "=f,h" ||
      !Call.getType()->isFloatTy() ||
      !Call.getArgOperand(0)->getType()->isIntegerTy(16) ||
      Statements.size() != 1 || !Statements[0].Guard.empty() ||
      !(Is("cvt.f32.bf16", "$0,$1") || Is("mov.b32", "$0,{0,$1}")))
    return nullptr;
  IRBuilder<> Builder(&Call);
  return Builder.CreateBitCast(asHighHalf(Call.getArgOperand(0), Builder),
                               Call.getType());
}

static bool choosesSign(Value *V, Value *&Condition, Value *&X) {
  Value *Y;
  return match(V, m_OneUse(
                      m_Select(m_Value(Condition), m_Value(X), m_Value(Y)))) &&
         (match(Y, m_FNeg(m_Specific(X))) || match(X, m_FNeg(m_Specific(Y))));
}

/// InstCombine turns a product with a sign into a select. The product is exact,
/// and one sign serves every sum under the same condition.
static Value *multiplyBySign(Instruction &Sum) {
  Value *Condition, *X;
  if (!Sum.getType()->isFloatTy() && !Sum.getType()->isDoubleTy())
    return nullptr;
  for (unsigned Side : {0, 1}) {
    // A product on the other side is fused instead.
    auto Product = m_FMul(m_Value(), m_Value());
    if (match(Sum.getOperand(1 - Side),
              m_CombineOr(Product, m_FNeg(Product))) ||
        !choosesSign(Sum.getOperand(Side), Condition, X) ||
        !Condition->hasNUsesOrMore(MinUsesOfSign))
      continue;
    IRBuilder<> Builder(&Sum);
    double First = match(X, m_FNeg(m_Value(X))) ? -1 : 1;
    Value *Sign =
        Builder.CreateSelect(Condition, ConstantFP::get(Sum.getType(), First),
                             ConstantFP::get(Sum.getType(), -First));
    return Builder.CreateFMA(Sign, X, Sum.getOperand(1 - Side));
  }
  return nullptr;
}

/// InstCombine moves a difference into the arms of a select. The product then
/// has two uses, and cannot be fused.
static Value *subtractAfterSelect(SelectInst &Select) {
  for (unsigned Arm : {1, 2}) {
    Value *Y, *Product;
    auto *Difference = dyn_cast<Instruction>(Select.getOperand(Arm));
    if (!Difference ||
        !match(Difference, m_OneUse(m_FSub(m_Value(Y), m_Value(Product)))) ||
        !match(Select.getOperand(3 - Arm),
               m_OneUse(m_FNeg(m_Specific(Product)))) ||
        !match(Product, m_FMul(m_Value(), m_Value())) ||
        !Product->hasNUses(2) || Difference->getParent() != Select.getParent())
      continue;
    IRBuilder<> Builder(&Select);
    Value *Zero = ConstantFP::getNegativeZero(Select.getType());
    Value *Left = Builder.CreateSelect(
        Select.getCondition(), Arm == 1 ? Y : Zero, Arm == 1 ? Zero : Y);
    FastMathFlags Flags;
    Flags.setAllowContract(Difference->hasAllowContract());
    return Builder.CreateFSubFMF(Left, Product, Flags);
  }
  return nullptr;
}

/// When ptxas unrolls the loop, it folds each copy's step into an add.
static Value *addToCounter(Instruction &Or, const LoopInfo &LI) {
  const Loop *L = LI.getLoopFor(Or.getParent());
  if (!L || !Or.getType()->isIntegerTy(32) ||
      none_of(Or.operand_values(), [&](const Value *V) {
        auto *Phi = dyn_cast<PHINode>(V);
        return Phi && Phi->getParent() == L->getHeader();
      }))
    return nullptr;
  return IRBuilder<>(&Or).CreateAdd(Or.getOperand(0), Or.getOperand(1));
}

static Value *combine(Instruction &I, const LoopInfo &LI) {
  if (auto *Extension = dyn_cast<FPExtInst>(&I))
    return extendHighHalves(*Extension);
  if (match(&I, m_DisjointOr(m_Value(), m_Value())))
    return addToCounter(I, LI);
  if (I.getOpcode() == Instruction::FAdd)
    return multiplyBySign(I);
  if (auto *Select = dyn_cast<SelectInst>(&I))
    return subtractAfterSelect(*Select);
  if (auto *Call = dyn_cast<CallInst>(&I); Call && Call->isInlineAsm())
    return shiftBFloat(*Call);
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  switch (Call ? Call->getIntrinsicID() : Intrinsic::not_intrinsic) {
  case Intrinsic::nvvm_mulhi_i:
    return joinProducts(*Call, /*Signed=*/true);
  case Intrinsic::nvvm_mulhi_ui:
    return joinProducts(*Call, /*Signed=*/false);
  case Intrinsic::nvvm_saturate_ftz_f:
    return saturateInFMA(*Call);
  case Intrinsic::nvvm_ex2_approx:
    return simplifyPowerOfTwo(*Call);
  default:
    return nullptr;
  }
}

bool ptxfold::combineArithmetic(Function &F, const LoopInfo &LI) {
  SmallVector<WeakTrackingVH> Replaced;
  for (Instruction &I : instructions(F))
    if (Value *Result = I.use_empty() ? nullptr : combine(I, LI)) {
      I.replaceAllUsesWith(Result);
      Replaced.push_back(&I);
    }
  bool Changed = !Replaced.empty();
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Replaced);
  return Changed;
}
