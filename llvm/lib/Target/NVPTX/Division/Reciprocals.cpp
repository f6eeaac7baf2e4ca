//===- Reciprocals.cpp - Division by a shared reciprocal ------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Indices are split by run-time sizes. The machine has no divider, so ptxas
// multiplies by a reciprocal, corrects the quotient twice and tests for a zero
// divisor. Here the reciprocal is computed once for each divisor, outside
// loops, and the quotient is corrected once:
//
//   y = i / w;    =>    z = about 2^32 / w;
//                       y = mulhi(i, z);
//                       y += i - y * w >= w;
//
// The operands must have 32 bits, and the divisor must not be a constant.
// Division by zero is undefined behavior, so nothing tests for it.
//
// For a divisor d, let Z = 2^32 / d and z = Z - E. If 0 <= n * E < 2^32, the
// high word of n * z is the quotient or one less, and the remainder tells
// which.
//
// The estimate. The conversion, rcp.approx (one ulp) and the product err by at
// most 2^-22 together, and the scale is 2^-21 short. So 0 < E < Z * 2^-20 + 1,
// which is enough for n <= 2^19.
//
// The refinement. With e = -d * z = d * E, z grows by (z + 1) * e / 2^32,
// rounded down. That leaves 0 <= E' < 1 + X, where X = E * (E - 1) / Z. E' has
// the fraction f of Z, a multiple of 1 / d. If E < 2, then X <= f; otherwise
// d < 2^12, and X < 1 / d. Either way E' <= 1, which is enough for every n.
//
// Where d is so large that z stays zero, no quotient exceeds one.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Hoisting.h"
#include "Analysis/RangeFacts.h"
#include "Division/Division.h"
#include "Support/RewriteRemark.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;
using namespace llvm::ptxfold;

static constexpr uint64_t MaxForEstimate = 1U << 19;
/// 2^32 * (1 - 2^-21).
static constexpr float ShortScale = 0x1.fffffp31F;

namespace {

struct Division {
  BinaryOperator *Op;
  /// Whether each operand may be negative.
  bool SignedDividend, SignedDivisor;
  /// Whether the dividend may be too large for the estimate.
  bool IsLarge;
};

struct Reciprocal {
  Value *Divisor, *Magnitude, *Negated, *Multiplier;
};

/// A divisor, and whether it is read as a signed number.
using DivisorKey = std::pair<Value *, unsigned>;

} // namespace

static bool isQuotient(const Instruction &I) {
  return I.getOpcode() == Instruction::SDiv ||
         I.getOpcode() == Instruction::UDiv;
}

static bool isSigned(const Instruction &I) {
  return I.getOpcode() == Instruction::SDiv ||
         I.getOpcode() == Instruction::SRem;
}

static Division describe(BinaryOperator &Op, RangeFacts &Ranges) {
  ConstantRange Dividend = Ranges.rangeOf(Op.getOperand(0));
  bool SignedDividend = isSigned(Op) && !Dividend.isAllNonNegative();
  return {&Op, SignedDividend,
          isSigned(Op) && !Ranges.rangeOf(Op.getOperand(1)).isAllNonNegative(),
          (SignedDividend ? Dividend.abs() : Dividend)
              .getUnsignedMax()
              .ugt(MaxForEstimate)};
}

/// The same number at each use.
static Value *definite(IRBuilder<> &Builder, Value *V) {
  return isGuaranteedNotToBeUndef(V) ? V : Builder.CreateFreeze(V);
}

static Value *magnitude(IRBuilder<> &Builder, Value *V, bool Signed) {
  return Signed ? Builder.CreateBinaryIntrinsic(Intrinsic::abs, V,
                                                Builder.getFalse())
                : V;
}

/// The high word of \p Z * \p E + (\p Z : \p E), which is one instruction.
static Value *refine(IRBuilder<> &Builder, Value *Z, Value *E) {
  Type *Wide = Builder.getInt64Ty();
  Value *Pair = Builder.CreateInsertElement(
      FixedVectorType::get(Z->getType(), 2), E, uint64_t(0));
  Pair = Builder.CreateBitCast(Builder.CreateInsertElement(Pair, Z, 1), Wide);
  Value *Product = Builder.CreateZExt(Z, Wide);
  Product = Builder.CreateMul(Product, Builder.CreateZExt(E, Wide));
  return Builder.CreateTrunc(
      Builder.CreateLShr(Builder.CreateAdd(Product, Pair), 32), Z->getType());
}

static Reciprocal emitReciprocal(IRBuilder<> &Builder, Value *Divisor,
                                 bool Signed, bool Refined) {
  Type *Float = Builder.getFloatTy();
  Value *Magnitude = magnitude(Builder, Divisor, Signed);
  Value *Negated = Builder.CreateNeg(Magnitude);
  Value *Inverse = Builder.CreateIntrinsic(
      Intrinsic::nvvm_rcp_approx_ftz_f,
      Signed ? Builder.CreateUnaryIntrinsic(
                   Intrinsic::fabs, Builder.CreateSIToFP(Divisor, Float))
             : Builder.CreateUIToFP(Divisor, Float));
  Value *Z = Builder.CreateFPToUI(
      Builder.CreateFMul(Inverse, ConstantFP::get(Float, ShortScale)),
      Divisor->getType());
  if (Refined)
    Z = refine(Builder, Z, Builder.CreateMul(Z, Negated));
  return {Divisor, Magnitude, Negated, Z};
}

/// ptxas makes one predicated add of this.
static Value *correct(IRBuilder<> &Builder, Value *Quotient, Value *IsShort) {
  return Builder.CreateSelect(
      IsShort, Builder.CreateAdd(Quotient, Builder.getInt32(1)), Quotient);
}

static Value *emitDivision(const Division &D, const Reciprocal &By) {
  IRBuilder<> Builder(D.Op);
  Value *Dividend = definite(Builder, D.Op->getOperand(0));
  Value *Magnitude = magnitude(Builder, Dividend, D.SignedDividend);
  Value *Quotient = Builder.CreateIntrinsic(Intrinsic::nvvm_mulhi_ui,
                                            {Magnitude, By.Multiplier});
  Value *Rest =
      Builder.CreateAdd(Builder.CreateMul(Quotient, By.Negated), Magnitude);
  // If the remainder is right, taking the divisor from it wraps to more.
  Value *Result =
      isQuotient(*D.Op)
          ? correct(Builder, Quotient,
                    Builder.CreateICmpUGE(Rest, By.Magnitude))
          : Builder.CreateBinaryIntrinsic(Intrinsic::umin, Rest,
                                          Builder.CreateAdd(Rest, By.Negated));

  Value *Sign = D.SignedDividend ? Dividend : nullptr;
  if (isQuotient(*D.Op) && D.SignedDivisor)
    Sign = Sign ? Builder.CreateXor(Sign, By.Divisor) : By.Divisor;
  if (!Sign)
    return Result;
  Value *IsNegative = Builder.CreateIsNeg(Sign);
  return Builder.CreateSelect(IsNegative, Builder.CreateNeg(Result), Result);
}

/// Before all of \p Users, and outside the loops in which \p Divisor is
/// invariant.
static Instruction *placeFor(Value *Divisor, ArrayRef<Division> Users,
                             const LoopAnalyses &Analyses) {
  Instruction *Place = Users.front().Op;
  for (const Division &D : Users.drop_front())
    Place = Analyses.DT.findNearestCommonDominator(Place, D.Op);
  return hoistOutOfLoops(Place, Analyses.DT, Analyses.LI, [&](const Loop &L) {
    return L.isLoopInvariant(Divisor);
  });
}

bool ptxfold::divideByReciprocals(Function &F, const LoopAnalyses &Analyses) {
  auto IsWanted = [](const Instruction &I) {
    return I.isIntDivRem() && I.getType()->isIntegerTy(32) &&
           !isa<Constant>(I.getOperand(1));
  };
  if (none_of(instructions(F), IsWanted))
    return false;

  MapVector<DivisorKey, SmallVector<Division, 2>> ByDivisor;
  RangeFacts Ranges(Analyses.LI, Analyses.SE);
  for (const DomTreeNode *Block : depth_first(Analyses.DT.getRootNode())) {
    Ranges.enter(*Block);
    for (Instruction &I : *Block->getBlock()) {
      if (IsWanted(I))
        ByDivisor[{I.getOperand(1), isSigned(I)}].push_back(
            describe(cast<BinaryOperator>(I), Ranges));
      Ranges.pass(I);
    }
  }

  // Places come first, as each insertion makes the block's order stale.
  SmallVector<Instruction *> Places;
  for (const auto &[Key, Users] : ByDivisor)
    Places.push_back(placeFor(Key.first, Users, Analyses));

  // A divisor may be a division itself, so the old ones go last.
  SmallVector<std::pair<Instruction *, Value *>> Results;
  for (auto [Entry, Place] : zip_equal(ByDivisor, Places)) {
    const auto &[Key, Users] = Entry;
    IRBuilder<> Builder(Place);
    Reciprocal By =
        emitReciprocal(Builder, definite(Builder, Key.first),
                       any_of(Users, std::mem_fn(&Division::SignedDivisor)),
                       any_of(Users, std::mem_fn(&Division::IsLarge)));
    for (const Division &D : Users)
      Results.emplace_back(D.Op, emitDivision(D, By));
  }
  for (auto [Old, New] : Results) {
    remarkOnRewrite(*Old, "reciprocal",
                    "division multiplies by a shared reciprocal");
    Old->replaceAllUsesWith(New);
    Old->eraseFromParent();
  }
  return true;
}
