//===- Indices.cpp - Index expressions at their wrap edges ----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Sources of indices, recipes over them, and the steering towards an edge.
//
//===----------------------------------------------------------------------===//

#include "Indices.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::generate;

static unsigned widthOf(const Value *V) {
  return V->getType()->getIntegerBitWidth();
}

unsigned IndexBuilder::randomWidth() {
  if (R.chance(60))
    return 32;
  return R.pick({8, 8, 8, 16, 16, 64, 64, 64, 64, 24, 40});
}

APInt IndexBuilder::randomEdge(unsigned Width) {
  if (R.chance(Width > 32 ? 60 : 10))
    if (unsigned Bit = Width > 32 ? R.pick({31, 32}) : R.pick({7, 8, 15, 16});
        Bit < Width)
      return APInt::getOneBitSet(Width, Bit) * R.pick({1, 1, 1, -1});
  return R.chance(55) ? APInt::getSignedMinValue(Width) : APInt::getZero(Width);
}

APInt IndexBuilder::randomStride(unsigned Width) {
  if (R.chance(20))
    return APInt::getOneBitSet(Width, std::min(Width, 32U) - R.between(1, 3)) +
           R.below(3);
  return wrapped(Width, R.pick({1, 2, 3, 4, 5, 8, 17, 33, 1000, -1, -4, -7}));
}

Value *IndexBuilder::resize(Value *V, unsigned Width) {
  if (widthOf(V) == Width)
    return V;
  Value *Resized = B.CreateIntCast(V, B.getIntNTy(Width), R.chance(50));
  return B.withFlags(Resized, B.randomOdds());
}

Value *IndexBuilder::registerSource() {
  using namespace Intrinsic;
  unsigned Dimension = R.pick({0, 0, 0, 1, 2});
  auto Read = [&](ID X) { return B.specialRegister(X + Dimension); };
  if (R.chance(25)) {
    FlagOdds Odds = B.randomOdds();
    Value *Block = Read(nvvm_read_ptx_sreg_ctaid_x);
    Block =
        B.withFlags(B.CreateMul(Block, Read(nvvm_read_ptx_sreg_ntid_x)), Odds);
    return B.withFlags(B.CreateAdd(Block, Read(nvvm_read_ptx_sreg_tid_x)),
                       Odds);
  }
  if (R.chance(8))
    return B.specialRegister(nvvm_read_ptx_sreg_laneid);
  return Read(
      R.pick({nvvm_read_ptx_sreg_tid_x, nvvm_read_ptx_sreg_tid_x,
              nvvm_read_ptx_sreg_tid_x, nvvm_read_ptx_sreg_ntid_x,
              nvvm_read_ptx_sreg_ctaid_x, nvvm_read_ptx_sreg_nctaid_x}));
}

/// A value whose operation bounds it, and which lies at one of the bounds.
Value *IndexBuilder::boundedSource(unsigned Width) {
  bool Top = R.chance(70);
  unsigned Bits = R.chance(70) ? R.between(2, 6) : Width - R.between(1, 2);
  APInt Most = APInt::getLowBitsSet(Width, Bits);
  APInt Ones = Top ? APInt::getAllOnes(Width) : APInt::getZero(Width);
  switch (R.below(6)) {
  case 0:
    return B.CreateLShr(B.parameter(Ones), Width - Bits);
  case 1:
    return B.CreateURem(B.parameter(Top ? Most - 1 : Most), B.getInt(Most));
  case 2:
    return B.CreateBinaryIntrinsic(Intrinsic::umin, B.parameter(Ones),
                                   B.getInt(Most - 1));
  case 3:
    return B.CreateAShr(B.parameter(APInt::getSignedMinValue(Width) - Top),
                        Width - Bits);
  case 4: {
    Value *Ends = B.CreateXor(resize(B.threadIndex(), Width), B.getInt(Ones));
    return B.CreateAnd(Ends, Most);
  }
  default:
    return B.CreateAnd(B.parameter(Ones), Most);
  }
}

/// A minimum, maximum, select or phi of two sources.
Value *IndexBuilder::chosenSource(unsigned Width) {
  Value *First = source(Width);
  Value *Second =
      R.chance(50) ? source(Width) : B.getInt(wrapped(Width, R.between(-3, 9)));
  if (R.chance(40))
    return B.CreateBinaryIntrinsic(R.pick({Intrinsic::smin, Intrinsic::smax,
                                           Intrinsic::umin, Intrinsic::umax}),
                                   First, Second);
  Value *Test = tightComparison(R.chance(50) ? First : B.threadIndex(), false);
  return R.chance(60) ? B.CreateSelect(Test, First, Second)
                      : B.emitPhi(Test, First, Second);
}

Value *IndexBuilder::rangedParameter(unsigned Width) {
  APInt Actual = R.chance(50) ? randomEdge(Width) : APInt(Width, 20);
  Actual += wrapped(Width, R.between(-4, 3));
  ConstantRange Range = R.chance(65) ? ConstantRange(Actual - 9, Actual + 1)
                                     : ConstantRange(Actual, Actual + 9);
  return B.parameter(B.getIntNTy(Width), Actual,
                     Attribute::get(B.getContext(), Attribute::Range, Range));
}

Value *IndexBuilder::source(unsigned Width) {
  unsigned Choice = R.below(100);
  if (Choice < 30 && !Pool.empty())
    return resize(R.pickFrom(Pool), Width);
  Value *V;
  if (Choice < 45)
    V = resize(B.threadIndex(), Width);
  else if (Choice < 62)
    V = resize(registerSource(), Width);
  else if (Choice < 77)
    V = boundedSource(Width);
  else if (Choice < 81)
    V = chosenSource(Width);
  else if (Choice < 86 && isPowerOf2_32(Width))
    V = rangedParameter(Width);
  else
    V = B.parameter(wrapped(Width, R.between(-5, 12)));
  return Pool.emplace_back(V);
}

Lane &IndexBuilder::extremeLane(Value *V, bool Signed, bool Largest) {
  return **max_element(B.Lanes, [&](Lane *First, Lane *Second) {
    APInt L = B.valueIn(*First, V).Bits, R = B.valueIn(*Second, V).Bits;
    if (!Largest)
      std::swap(L, R);
    return Signed ? L.slt(R) : L.ult(R);
  });
}

Lane &IndexBuilder::pivotLane(Value *V) {
  return R.chance(15) ? *R.pickFrom(B.Lanes)
                      : extremeLane(V, /*Signed=*/true, R.chance(70));
}

Value *IndexBuilder::nearEdge(Value *V, int64_t Slack) {
  if (B.Lanes.empty())
    return V;
  APInt Target = randomEdge(widthOf(V));
  Target += wrapped(widthOf(V), R.between(-Slack, Slack / 4));
  Target -= B.valueIn(pivotLane(V), V).Bits;
  Value *Sum = B.CreateAdd(V, B.constantOrParameter(Target));
  return B.withFlags(Sum, B.randomOdds());
}

Value *IndexBuilder::wideDivision() {
  bool Signed = R.chance(60);
  auto Operand = [&](std::initializer_list<int64_t> Choices) {
    Value *V = B.parameter(wrapped(32, R.pick(Choices)));
    V = B.CreateIntCast(V, B.getInt64Ty(), Signed != R.chance(10));
    return R.chance(15) ? B.CreateAdd(V, B.getInt64(R.pick({1, -1}))) : V;
  };
  Value *Dividend = R.chance(25)
                        ? nearEdge(source(64), 1)
                        : Operand({INT32_MIN, INT32_MIN, INT32_MAX, -1, -77});
  if (!Signed && R.chance(50))
    Dividend =
        B.CreateLShr(B.parameter(R.bits(64) | 1ULL << 63), R.pick({31, 32}));
  Value *Divisor = Operand({-1, -1, 3, -3, 10, INT32_MIN});
  if (!B.allLanes(Divisor, [](const Datum &D) { return !D.Bits.isZero(); }) ||
      !B.allLanes(Dividend,
                  [](const Datum &D) { return !D.Bits.isMinSignedValue(); }))
    return B.settle(Dividend);
  auto Opcode =
      Signed != R.chance(15)
          ? R.pick({Instruction::SDiv, Instruction::SDiv, Instruction::SRem})
          : R.pick({Instruction::UDiv, Instruction::URem});
  return B.CreateBinOp(Opcode, B.settle(Dividend), B.settle(Divisor));
}

APInt IndexBuilder::randomDivisor(unsigned Width) {
  unsigned Bits =
      std::min(Width, R.pick({1U, 3U, 5U, 8U, 12U, 31U, 32U, 33U, 64U}));
  APInt Size = R.bits(Width).lshr(Width - Bits);
  Size.setBit(Bits - 1);
  return R.chance(15) ? -Size : Size;
}

void IndexBuilder::observeDivisionChain() {
  unsigned Width = R.pick({32, 64});
  unsigned Bits =
      std::min(Width, R.pick({19U, 20U, 23U, 31U, 32U, 32U, 33U, 64U}));
  // A reciprocal errs most on the last multiple that the dividend's range has.
  APInt Size = randomDivisor(Width),
        Largest = APInt::getLowBitsSet(Width, Bits);
  APInt Multiple = R.chance(75) ? Largest - Largest.urem(Size) : R.bits(Width);
  Value *Dividend = B.CreateAnd(B.parameter(Multiple), B.getInt(Largest));
  if (R.chance(25))
    Dividend = B.CreateXor(Dividend, resize(B.threadIndex(), Width));
  for (int Links = R.between(1, 3); Links; --Links) {
    if (!B.allLanes(Dividend,
                    [](const Datum &D) { return !D.Bits.isMinSignedValue(); }))
      return;
    Value *Divisor = B.parameter(std::exchange(Size, randomDivisor(Width)));
    bool Signed = R.chance(50);
    Value *Quotient = B.CreateBinOp(
        Signed ? Instruction::SDiv : Instruction::UDiv, Dividend, Divisor);
    Value *Rest =
        R.chance(50) ? B.CreateSub(Dividend, B.CreateMul(Quotient, Divisor))
                     : B.CreateBinOp(Signed != R.chance(10) ? Instruction::SRem
                                                            : Instruction::URem,
                                     Dividend, Divisor);
    B.observe(Quotient);
    B.observe(Rest);
    Dividend = R.pick({Quotient, Quotient, Rest, Dividend});
    if (R.chance(20))
      Dividend = B.CreateFreeze(Dividend);
  }
}

void IndexBuilder::addVaryingStep(IndexFamily &F, unsigned Width) {
  auto Constant = [&](int64_t V) { return B.getInt(wrapped(Width, V)); };
  unsigned Choice = R.below(100);
  if (Choice < 20) {
    F.Steps.push_back({Instruction::Add, B.parameter(randomStride(Width)),
                       R.pick({IndexStep::ByProduct, IndexStep::ByChain})});
    return;
  }
  if (Choice < 42) {
    // Clear bits make these adds, but not all of the constant's bits are clear.
    unsigned Opcode = R.pick({Instruction::Or, Instruction::Xor});
    if (R.chance(50))
      F.Steps.push_back({Instruction::Shl, Constant(R.between(1, 3))});
    else if (R.chance(70))
      F.Steps.push_back({Instruction::And, Constant(R.pick({7, 28, -4, -8}))});
    F.Steps.push_back({Opcode, Constant(R.pick({0, 0, 1, 4, 35, -128})),
                       IndexStep::ByConstant, R.pick({1, 1, 2, 4, 8, 16})});
    if (R.chance(35))
      F.Steps.push_back({Instruction::Xor, source(Width)});
    return;
  }
  if (Choice >= 95) {
    // The constant fills bits that every term leaves clear, or just exceeds
    // them.
    F.Steps.push_back({Instruction::Shl, Constant(2)});
    F.Steps.push_back(
        {Instruction::Add, Constant(R.below(2)), IndexStep::ByConstant, 1});
    F.Steps.push_back({Instruction::Add, B.CreateShl(B.parameter(R.bits(Width)),
                                                     R.between(1, 3))});
    return;
  }
  if (Choice < 52) {
    // A small term at its greatest, and constants that reach the window's end.
    int64_t Small = R.pick({5, 7, 9}), Unit = R.pick({1, 1, 8});
    F.Steps.push_back({Instruction::Shl, Constant(5)});
    F.Steps.push_back(
        {Instruction::Add,
         B.CreateAnd(B.parameter(wrapped(Width, R.pick({-1, -1, 4}))),
                     Constant(Small))});
    F.Steps.push_back({Instruction::Add,
                       Constant(32 - Small - R.between(1, 3) * Unit),
                       IndexStep::ByConstant, Unit});
    return;
  }
  int64_t First = R.pick({0, 0, 0, 1, -1, -2, 5});
  if (R.chance(8))
    First =
        (int64_t(1) << R.pick({21, 23, 29, 30, 31, 32})) * R.pick({1, -1}) - 2;
  F.Steps.push_back(
      {R.chance(88) ? Instruction::Add : Instruction::Sub, Constant(First),
       IndexStep::ByConstant,
       R.chance(4) ? int64_t(1) << (std::min(Width, 32U) - R.between(2, 3))
                   : R.pick({1, 1, 1, 1, 1, -1, -1, 2, 4, 32})});
  // Part of the constant can leave a quotient.
  if (R.chance(8))
    F.Steps.push_back({R.pick({Instruction::UDiv, Instruction::LShr}),
                       Constant(R.between(1, 4))});
}

void IndexBuilder::addFixedStep(IndexFamily &F, unsigned Width) {
  auto Constant = [&](std::initializer_list<int> Choices) {
    return B.getInt(wrapped(Width, R.pick(Choices)));
  };
  auto Add = [&](unsigned Opcode, Value *Operand) {
    F.Steps.push_back({Opcode, Operand});
  };
  // In a wide step, a narrow operand invites narrowing.
  auto Widened = [&](const APInt &Narrow) {
    return resize(B.parameter(Narrow), Width);
  };
  unsigned Choice = R.below(100), Narrow = std::min(Width, 32U);
  if (Choice < 32) {
    Value *Term = R.chance(50) ? source(Width) : resize(source(Narrow), Width);
    if (R.chance(25))
      Term = resize(nearEdge(source(Narrow), 4), Width);
    Add(R.chance(80) ? Instruction::Add : Instruction::Sub, Term);
  } else if (Choice < 48) {
    Add(Instruction::Shl, Constant({1, 2, 2, 3, 5}));
  } else if (Choice < 60) {
    Add(Instruction::Mul, Constant({3, 4, 12, 33, -1, -4, 65537}));
  } else if (Choice < 72) {
    Add(Instruction::Mul, Widened(randomStride(Narrow)));
  } else if (Choice < 78) {
    Add(Instruction::Xor, R.chance(50) ? source(Width) : Constant({-1, 5, 48}));
  } else if (Choice < 83) {
    Add(Instruction::And, Constant({15, 127, 255, 65535, -2, INT32_MAX}));
  } else if (Choice < 88) {
    unsigned Opcode = R.pick({Instruction::LShr, Instruction::AShr});
    Add(Opcode, Constant({1, 2, 5}));
  } else {
    unsigned Opcode =
        R.pick({Instruction::UDiv, Instruction::URem, Instruction::UDiv,
                Instruction::URem, Instruction::SDiv, Instruction::SRem});
    Value *Divisor = Constant({3, 7, 8, 10});
    if (R.chance(60))
      Divisor = Widened(wrapped(Narrow, R.pick({2, 3, 7, 100, -3})));
    Add(Opcode, B.settle(Divisor));
  }
}

void IndexBuilder::addCast(IndexFamily &F, unsigned From, unsigned To) {
  if (From == To)
    return;
  unsigned Opcode = To < From ? Instruction::Trunc
                              : R.pick({Instruction::SExt, Instruction::ZExt});
  F.Steps.push_back({Opcode, PoisonValue::get(B.getIntNTy(To))});
}

APInt IndexBuilder::operandIn(Lane &L, const IndexStep &Step, unsigned Number) {
  APInt Operand = B.valueIn(L, Step.Operand).Bits;
  if (Step.Varies == IndexStep::ByConstant)
    return Operand + wrapped(Operand.getBitWidth(), Step.Unit * Number);
  return Step.Varies == IndexStep::Same ? Operand : Operand * Number;
}

/// An input for which the step gives about \p Result. Where the result is 0, a
/// multiplication has a second answer, which wraps.
static APInt invert(unsigned Opcode, const APInt &Result, const APInt &Operand,
                    bool Wrap) {
  switch (Opcode) {
  case Instruction::Add:
  case Instruction::Or:
    return Result - Operand;
  case Instruction::Sub:
    return Result + Operand;
  case Instruction::Xor:
    return Result ^ Operand;
  case Instruction::Shl:
    return Wrap ? (Result - 1).lshr(Operand) + 1 : Result.ashr(Operand);
  case Instruction::Mul:
    if (Operand.isZero())
      return Result;
    return Wrap ? (Result - 1).udiv(Operand) + 1 : Result.sdiv(Operand);
  default:
    return Result;
  }
}

/// Picks a point of the recipe, a member and a lane, and works back to the seed
/// that puts the value at that point on an edge.
void IndexBuilder::steer(IndexFamily &F) {
  SmallVector<unsigned> Widths = {widthOf(F.Seed)}, Points;
  for (auto [I, Step] : enumerate(F.Steps)) {
    if (Step.Opcode == Instruction::SExt || Step.Opcode == Instruction::ZExt)
      Points.append(3, I);
    Widths.push_back(widthOf(Step.Operand));
    Points.push_back(I + 1);
  }
  unsigned Point = Points.empty() ? 0 : R.pickFrom(Points);
  unsigned Number = R.below(IndexFamily::Members + 1);
  Lane &Pivot = pivotLane(F.Seed);
  APInt Target = randomEdge(Widths[Point]);
  Target -= R.chance(25);
  while (Point-- > 0) {
    const IndexStep &Step = F.Steps[Point];
    Target = Instruction::isCast(Step.Opcode)
                 ? Target.sextOrTrunc(Widths[Point])
                 : invert(Step.Opcode, Target, operandIn(Pivot, Step, Number),
                          R.chance(60));
  }

  APInt Distance = Target - B.valueIn(Pivot, F.Seed).Bits;
  IndexStep *First = F.Steps.empty() ? nullptr : &F.Steps.front();
  if (First && First->Opcode == Instruction::Add &&
      First->Varies == IndexStep::ByConstant && R.chance(25))
    First->Operand = B.getInt(operandIn(Pivot, *First, 0) + Distance);
  else if (isa<Argument>(F.Seed) && R.chance(50))
    F.Seed = B.parameter(Target);
  else
    F.Seed = B.withFlags(B.CreateAdd(F.Seed, B.constantOrParameter(Distance)),
                         F.Odds);
}

IndexFamily IndexBuilder::family(Value *Seed, bool Varies) {
  IndexFamily F{Seed, {}, B.randomOdds()};
  SmallVector<unsigned, 3> Widths = {widthOf(Seed)};
  if (R.chance(widthOf(Seed) < 32 ? 55 : 12))
    Widths.push_back(randomWidth());
  // Otherwise the GEP does the last extension.
  if (R.chance(85))
    Widths.push_back(R.chance(85) ? B.Mem.layout().getPointerSizeInBits() : 64);

  unsigned VaryingLevel = R.chance(75) ? 0 : R.below(Widths.size());
  for (auto [Level, Width] : enumerate(Widths)) {
    if (Level > 0)
      addCast(F, Widths[Level - 1], Width);
    if (R.chance(15))
      addFixedStep(F, Width);
    if (Varies && (Level == VaryingLevel || R.chance(8)))
      addVaryingStep(F, Width);
    for (unsigned Left = 2; Left && R.chance(Level ? 22 : 30); --Left)
      addFixedStep(F, Width);
  }
  if (!B.Lanes.empty() && R.chance(70))
    steer(F);
  respell(F, 8);
  shareCommonSteps(F);
  return F;
}

IndexFamily IndexBuilder::neighbours(bool Signed, unsigned FirstWrapped) {
  unsigned Width = R.pick({8, 16, 32, 32});
  APInt First = wrapped(Width, R.pick({1, 1, 2, 5, 0, -2, -7}));
  APInt Term = wrapped(Width, R.chance(25) ? R.between(-5, 12) : 0);
  APInt Edge = Signed && R.chance(90) ? APInt::getSignedMinValue(Width)
                                      : APInt::getZero(Width);
  Value *Seed = B.parameter(Edge - First - Term - FirstWrapped);
  if (R.chance(15))
    Seed = B.CreateAdd(Seed, B.CreateShl(resize(B.threadIndex(), Width), 2));
  // Where every flag is requested, those that the members keep differ most.
  IndexFamily F{
      Seed, {}, {R.pick({0U, 0U, 100U}), R.pick({0U, 100U, 100U}), 90}};
  F.Steps.push_back(
      {Instruction::Add, B.getInt(First), IndexStep::ByConstant, 1});
  if (!Term.isZero())
    F.Steps.insert(F.Steps.begin() + R.below(2),
                   {Instruction::Add, B.parameter(Term)});
  if (unsigned Wide = B.Mem.layout().getPointerSizeInBits(); Wide > Width)
    F.Steps.push_back({Signed ? Instruction::SExt : Instruction::ZExt,
                       PoisonValue::get(B.getIntNTy(Wide))});
  respell(F, 50);
  shareCommonSteps(F);
  return F;
}

void IndexBuilder::respell(IndexFamily &F, unsigned Percent) {
  for (IndexStep &Step : F.Steps) {
    if (!R.chance(Percent))
      continue;
    if (Step.Opcode == Instruction::SExt || Step.Opcode == Instruction::ZExt)
      Step.Written =
          R.pick({IndexStep::AsShifts, IndexStep::AsShifts, IndexStep::AsMask});
    else if (is_contained(
                 {Instruction::Add, Instruction::Sub, Instruction::Mul},
                 Step.Opcode) &&
             R.chance(30))
      Step.Written = IndexStep::AsChecked;
  }
}

/// The members share every step before the first that varies.
void IndexBuilder::shareCommonSteps(IndexFamily &F) {
  while (!F.Steps.empty() && F.Steps.front().Varies == IndexStep::Same) {
    Pool.push_back(F.Seed);
    F.Seed = apply(F.Steps.front(), F.Seed, 0, F.Odds);
    F.Steps.erase(F.Steps.begin());
  }
  Pool.push_back(F.Seed);
}

Value *IndexBuilder::applyCast(const IndexStep &Step, Value *V,
                               const FlagOdds &Odds) {
  Type *Ty = Step.Operand->getType();
  if (Step.Written == IndexStep::Plain)
    return B.withFlags(B.CreateCast(Instruction::CastOps(Step.Opcode), V, Ty),
                       Odds);
  bool Signed = Step.Opcode == Instruction::SExt;
  unsigned From = widthOf(V), To = widthOf(Step.Operand);
  Value *Wide = B.CreateIntCast(V, Ty, !Signed);
  if (Step.Written == IndexStep::AsShifts) {
    Value *High = B.withFlags(B.CreateShl(Wide, To - From), Odds);
    return B.withFlags(Signed ? B.CreateAShr(High, To - From)
                              : B.CreateLShr(High, To - From),
                       Odds);
  }
  if (!Signed)
    return B.CreateAnd(Wide, APInt::getLowBitsSet(To, From));
  Value *Sign = B.getInt(APInt::getOneBitSet(To, From - 1));
  return B.withFlags(B.CreateSub(B.CreateXor(Wide, Sign), Sign), Odds);
}

static Intrinsic::ID overflowIntrinsic(unsigned Opcode, bool Signed) {
  using namespace Intrinsic;
  if (Opcode == Instruction::Add)
    return Signed ? sadd_with_overflow : uadd_with_overflow;
  if (Opcode == Instruction::Sub)
    return Signed ? ssub_with_overflow : usub_with_overflow;
  return Signed ? smul_with_overflow : umul_with_overflow;
}

Value *IndexBuilder::checkedOperation(Value *V) {
  unsigned Width = widthOf(V);
  unsigned Opcode = R.pick(
      {Instruction::Add, Instruction::Add, Instruction::Sub, Instruction::Mul});
  bool Signed = R.chance(50);
  APInt Operand(Width, R.between(2, 5));
  if (Opcode != Instruction::Mul && !B.Lanes.empty() && R.chance(60)) {
    APInt Edge = Signed ? APInt::getSignedMinValue(Width) : APInt(Width, 0);
    Operand = Edge - R.below(3) - B.valueIn(pivotLane(V), V).Bits;
    if (Opcode == Instruction::Sub)
      Operand.negate();
  }
  return B.CreateBinaryIntrinsic(overflowIntrinsic(Opcode, Signed), V,
                                 B.getInt(Operand));
}

Value *IndexBuilder::apply(const IndexStep &Step, Value *V, unsigned Number,
                           const FlagOdds &Odds) {
  Value *Operand = Step.Operand;
  if (Instruction::isCast(Step.Opcode))
    return applyCast(Step, V, Odds);
  if (Step.Varies == IndexStep::ByConstant) {
    APInt Amount = cast<ConstantInt>(Operand)->getValue() +
                   wrapped(widthOf(V), Step.Unit * Number);
    if (Amount.isZero())
      return V;
    Operand = B.getInt(Amount);
  } else if (Step.Varies != IndexStep::Same && Number != 1) {
    if (Number == 0)
      return V;
    Operand = B.withFlags(
        Number == 2 ? B.CreateShl(Operand, 1)
                    : B.CreateMul(Operand, B.getIntN(widthOf(V), Number)),
        Odds);
  }
  if (Instruction::isIntDivRem(Step.Opcode)) {
    B.settle(V);
    B.settle(Operand);
  }
  if (Instruction::isCommutative(Step.Opcode) &&
      R.chance(isa<Constant>(Operand) ? 5 : 50))
    std::swap(V, Operand);
  if (Step.Written == IndexStep::AsChecked)
    return B.CreateExtractValue(
        B.CreateBinaryIntrinsic(overflowIntrinsic(Step.Opcode, R.chance(50)), V,
                                Operand),
        0);
  return B.withFlags(
      B.CreateBinOp(Instruction::BinaryOps(Step.Opcode), V, Operand), Odds);
}

Value *IndexBuilder::member(IndexFamily &F, unsigned Number) {
  Value *V = F.Seed;
  ArrayRef<IndexStep> Steps = F.Steps;
  if (!Steps.empty() && Steps.front().Varies == IndexStep::ByChain) {
    if (F.Chain.empty())
      F.Chain.push_back(V);
    while (F.Chain.size() <= Number)
      F.Chain.push_back(apply(Steps.front(), F.Chain.back(), 1, F.Odds));
    V = F.Chain[Number];
    Steps = Steps.drop_front();
  }
  for (const IndexStep &Step : Steps) {
    V = apply(Step, V, Number, F.Odds);
    if (R.chance(10))
      Pool.push_back(V);
  }
  return V;
}

Value *IndexBuilder::tightComparison(Value *V, bool TrueInEveryLane) {
  if (B.Lanes.empty())
    return B.CreateIsNotNull(V);
  // Both bounds in one comparison.
  if (R.chance(12)) {
    APInt Lowest = B.valueIn(pivotLane(V), V).Bits - R.below(3);
    V = B.CreateAdd(V, B.getInt(-Lowest));
  }
  bool Signed = R.chance(50), Below = R.chance(65);
  Lane &Pivot = TrueInEveryLane || R.chance(40) ? extremeLane(V, Signed, Below)
                                                : *R.pickFrom(B.Lanes);
  APInt Bound = B.valueIn(Pivot, V).Bits;
  CmpInst::Predicate Test = Below ? CmpInst::ICMP_ULE : CmpInst::ICMP_UGE;
  if (Signed)
    Test = ICmpInst::getSignedPredicate(Test);

  APInt Beyond = Below ? Bound + 1 : Bound - 1;
  if (R.chance(70) && ICmpInst::compare(Bound, Beyond, Test)) {
    Test = CmpInst::getStrictPredicate(Test);
    Bound = Beyond;
  } else if (!TrueInEveryLane && R.chance(25)) {
    Test = R.pick({CmpInst::ICMP_EQ, CmpInst::ICMP_NE});
  }
  Value *Limit = R.chance(65) ? B.getInt(Bound) : B.parameter(Bound);
  Value *Result =
      R.chance(85) ? B.CreateICmp(Test, V, Limit)
                   : B.CreateICmp(CmpInst::getSwappedPredicate(Test), Limit, V);
  return B.withFlags(Result, B.randomOdds());
}
