//===- ConversionInstructions.cpp - Move, convert, compare ----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The instructions that take integers and floating-point values alike.
//
//===----------------------------------------------------------------------===//

#include "Interpreter/Decoder.h"
#include "Interpreter/FloatFormats.h"
#include "llvm/ADT/StringSwitch.h"
#include <algorithm>
#include <cmath>

using namespace llvm;

namespace ptxfold {

using Inst = const Instruction &;
using Src = const Sources &;
using Wide = unsigned __int128;

static void move(Thread &T, Inst I) { T.write(I.Ops[0], T.read(I.Ops[1])); }

/// Joins the sources, and splits them among the first Count operands.
static void repack(Thread &T, Inst I) {
  Wide Bits = 0;
  for (const Operand &Op : llvm::reverse(ArrayRef(I.Ops).drop_front(I.Count)))
    Bits = Bits << Op.Ty.Bits | T.read(Op);
  for (const Operand &Op : ArrayRef(I.Ops).take_front(I.Count)) {
    T.write(Op, Bits);
    Bits >>= Op.Ty.Bits;
  }
}

/// Time is the number of instructions executed. Reading it ends the time slice,
/// so that the next reading is later.
static void readClock(Thread &T, Inst I) {
  T.write(I.Ops[0], T.Owner->Steps);
  T.State = Thread::Yielded;
}

static void decodeMove(Decoder &D) {
  Type Ty = D.takeType(128);
  auto Elements = [&] {
    size_t Count =
        D.nextIs(WrittenOperand::Vector) ? D.peek()->Terms.size() : 1;
    if (Count == 1 || ((Count == 2 || Count == 4) && Ty.width() >= 8 * Count))
      return Count;
    D.reject("the type cannot be split into that many elements");
    return size_t(1);
  };
  auto PartOf = [&](size_t Count) {
    return Count == 1 && Ty.Bits <= 64 ? Ty : U64.withBits(Ty.width() / Count);
  };

  size_t NumResults = Elements();
  D.results(PartOf(NumResults), NumResults);
  D.I.Count = D.I.Ops.size();
  if (D.nextIs(WrittenOperand::Single) && D.I.Count == 1 &&
      D.peek()->Terms[0].Kind == Term::Clock) {
    D.takeOperand(WrittenOperand::Single);
    D.I.Execute = readClock;
    return;
  }
  size_t NumSources = Elements();
  D.sources(PartOf(NumSources), NumSources);
  D.I.Execute = D.I.Ops.size() == 2 ? move : repack;
}

static uint64_t clampInteger(uint64_t Value, bool IsSigned, Type To) {
  uint64_t Max = To.mask() >> To.isSigned();
  if (IsSigned && int64_t(Value) < 0)
    return To.isSigned() ? std::max<int64_t>(Value, ~Max) : 0;
  return std::min(Value, Max);
}

static uint64_t integerToInteger(Inst I, Src S) {
  return I.Saturate ? clampInteger(S.A, I.SourceTy.isSigned(), I.Ty)
                    : I.Ty.extend(S.A);
}

static uint64_t integerToFloat(Inst I, Src S) {
  bool IsSigned = I.SourceTy.isSigned();
  if (I.SourceTy.Bits <= 32)
    return finishResult(I, fromDouble(int64_t(S.A), I.Ty, I.Rounding));
  APFloat Value(semanticsOf(I.Ty));
  Value.convertFromAPInt(APInt(64, S.A), IsSigned, I.Rounding);
  return finishResult(I, toBits(Value, I.Ty));
}

enum ConversionFlag { FlushesSource = 1, ToIntegral = 2, StaysFinite = 4 };

static double roundToIntegral(double Value, RoundingMode Mode) {
  switch (Mode) {
  case RoundingMode::TowardZero:
    return std::trunc(Value);
  case RoundingMode::TowardPositive:
    return std::ceil(Value);
  case RoundingMode::TowardNegative:
    return std::floor(Value);
  default:
    return std::nearbyint(Value);
  }
}

static double floatSource(Inst I, uint64_t Bits) {
  if (I.Variant & FlushesSource)
    Bits = flushSubnormal(Bits, I.SourceTy);
  double Value = toDouble(Bits, I.SourceTy);
  return I.Variant & ToIntegral ? roundToIntegral(Value, I.Rounding) : Value;
}

static uint64_t floatToInteger(Inst I, Src S) {
  double Value = floatSource(I, S.A);
  if (std::isnan(Value))
    return I.SourceTy == F64 || I.Ty.Bits == 64 ? I.Ty.extend(I.Ty.signBit())
                                                : 0;
  uint64_t Max = I.Ty.mask() >> I.Ty.isSigned();
  double Limit = std::ldexp(1.0, I.Ty.Bits - I.Ty.isSigned());
  if (Value >= Limit)
    return Max;
  if (Value >= 0)
    return uint64_t(Value);
  return I.Ty.isSigned() ? int64_t(std::max(Value, -Limit)) : 0;
}

static uint64_t convertFloatLane(Inst I, uint64_t Bits) {
  double Value = floatSource(I, Bits);
  if (I.Variant & StaysFinite) {
    const fltSemantics &Semantics = semanticsOf(I.Ty);
    double Largest = APFloat::getLargest(Semantics).convertToDouble();
    if (!std::isnan(Value))
      Value = std::clamp(Value, -Largest, Largest);
    else if (!APFloat::semanticsHasNaN(Semantics))
      Value = Largest;
  }
  return finishResult(I, fromDouble(Value, I.Ty, I.Rounding));
}

static uint64_t floatToFloat(Inst I, Src S) {
  if (I.Ty.Lanes == 1)
    return convertFloatLane(I, S.A);
  // Of two sources, the first goes to the high lane.
  bool IsPacked = I.SourceTy.Lanes == 2;
  uint64_t High = IsPacked ? S.A >> I.SourceTy.Bits : S.A;
  return convertFloatLane(I, High) << I.Ty.Bits |
         convertFloatLane(I, IsPacked ? S.A : S.B);
}

static uint64_t packClamped(Inst I, Src S) {
  auto Field = [&](uint64_t Value) {
    return clampInteger(Value, /*IsSigned=*/true, I.Ty) & I.Ty.mask();
  };
  return (S.C << I.Ty.Bits | Field(S.A)) << I.Ty.Bits | Field(S.B);
}

static void decodePack(Decoder &D) {
  D.takeOne({"sat"});
  unsigned Index =
      D.takeOne({"u2", "s2", "u4", "s4", "u8", "s8", "u16", "s16"});
  D.I.Ty = (Index % 2 ? S32 : U32).withBits(2 << Index / 2);
  D.ignore({"s32", "b32"});
  D.compute(packClamped, U32,
            SmallVector<Type>(D.I.Ty.Bits == 16 ? 2 : 3, S32));
}

static void takeFloatConversionModifiers(Decoder &D) {
  Instruction &I = D.I;
  if (std::optional<unsigned> Index = D.takeAny({"rzi", "rni", "rpi", "rmi"})) {
    I.Rounding = RoundingMode(*Index);
    I.Variant |= ToIntegral;
  } else if (!I.Ty.isFloat()) {
    D.reject("a conversion to an integer needs a rounding such as '.rzi'");
  } else {
    D.takeRounding();
  }
  // `.ftz` applies only to f32.
  if (D.take("ftz")) {
    I.FlushToZero = I.Ty == F32;
    I.Variant |= I.SourceTy == F32 ? FlushesSource : 0;
  }
  I.Relu = D.take("relu");
  if (I.Ty.isFloat() && I.SourceTy.isFloat() && D.take("satfinite"))
    I.Variant |= StaysFinite;
  else if (I.Ty.Kind >= Type::E4M3)
    D.reject("a conversion to this type needs '.satfinite'");
}

static void decodeConvert(Decoder &D) {
  if (D.take("pack"))
    return decodePack(D);
  Instruction &I = D.I;
  I.Ty = D.takeType();
  I.SourceTy = D.takeType();
  I.Saturate = D.take("sat");
  if (I.Ty.isFloat() || I.SourceTy.isFloat())
    takeFloatConversionModifiers(D);
  if (I.SourceTy.isFloat())
    I.Compute = I.Ty.isFloat() ? floatToFloat : floatToInteger;
  else
    I.Compute = I.Ty.isFloat() ? integerToFloat : integerToInteger;

  unsigned NumSources = I.Ty.Lanes > I.SourceTy.Lanes ? 2 : 1;
  D.result(I.Ty, Fit::OrWider);
  for (unsigned N = 0; N < NumSources; ++N)
    D.source(I.SourceTy, Fit::OrWider);
  I.Execute = computeHandler(NumSources);
}

enum Relation : uint8_t { Less = 1, Equal = 2, Greater = 4, Unordered = 8 };
enum Combination { And, Or, Xor };

/// Mode is the set of relations that count as true; Variant combines the
/// outcome with a predicate.
static void takeComparison(Decoder &D) {
  // Each one's index, plus one, is its set of relations.
  static constexpr StringRef Names[] = {"lt",  "eq",  "le",  "gt",  "ne",
                                        "ge",  "num", "nan", "ltu", "equ",
                                        "leu", "gtu", "neu", "geu"};
  static constexpr uint8_t UnsignedSets[] = {Less, Less | Equal, Greater,
                                             Greater | Equal};
  if (std::optional<unsigned> Index = D.takeAny({"lo", "ls", "hi", "hs"}))
    D.I.Mode = UnsignedSets[*Index];
  else
    D.I.Mode = D.takeOne(Names) + 1;
  D.I.Variant = D.takeAny({"and", "or", "xor"}).value_or(And);
  D.I.SourceTy = D.takeType();
  D.I.FlushToZero = D.I.SourceTy.isFloat() && D.take("ftz");
}

static void takeComparedOperands(Decoder &D) {
  D.source(D.I.SourceTy);
  D.source(D.I.SourceTy);
  D.sourceOr(Pred, 1);
}

template <typename T> static Relation relate(T A, T B) {
  return A < B ? Less : A == B ? Equal : A > B ? Greater : Unordered;
}

static bool compare(Inst I, uint64_t A, uint64_t B) {
  Type Ty = I.SourceTy;
  if (!Ty.isFloat())
    return I.Mode & (Ty.isSigned() ? relate<int64_t>(A, B) : relate(A, B));
  if (I.FlushToZero) {
    A = flushSubnormal(A, Ty);
    B = flushSubnormal(B, Ty);
  }
  return I.Mode & relate(toDouble(A, Ty), toDouble(B, Ty));
}

static bool compareHighLanes(Inst I, uint64_t A, uint64_t B) {
  return compare(I, A >> I.SourceTy.Bits, B >> I.SourceTy.Bits);
}

static bool combine(Inst I, bool A, bool B) {
  return I.Variant == And ? A && B : I.Variant == Or ? A || B : A != B;
}

static void setPredicates(Thread &T, Inst I) {
  uint64_t A = T.read(I.Ops[2]), B = T.read(I.Ops[3]), C = T.read(I.Ops[4]);
  bool First = compare(I, A, B);
  bool Second = I.SourceTy.Lanes == 2 ? compareHighLanes(I, A, B) : !First;
  T.write(I.Ops[0], combine(I, First, C));
  T.write(I.Ops[1], combine(I, Second, C));
}

static void decodeSetPredicates(Decoder &D) {
  takeComparison(D);
  D.resultAndPredicate(Pred);
  takeComparedOperands(D);
  D.I.Execute = setPredicates;
}

static uint64_t setValue(Inst I, Src S) {
  Type Lane = I.Ty.withBits(I.Ty.width() / I.SourceTy.Lanes);
  uint64_t True = I.Ty.isFloat() ? fromDouble(1, I.Ty) : Lane.mask();
  uint64_t Result = combine(I, compare(I, S.A, S.B), S.C) ? True : 0;
  if (I.SourceTy.Lanes == 2 && combine(I, compareHighLanes(I, S.A, S.B), S.C))
    Result |= True << Lane.Bits;
  return Result;
}

static void decodeSetValue(Decoder &D) {
  D.I.Ty = D.takeType(32);
  if (D.I.Ty.Bits < 16)
    D.reject("the result must have 16 or 32 bits");
  takeComparison(D);
  D.result(D.I.Ty);
  takeComparedOperands(D);
  D.I.Compute = setValue;
  D.I.Execute = computeHandler(3);
}

static uint64_t selectByPredicate(Inst, Src S) { return S.C ? S.A : S.B; }

static uint64_t selectBySign(Inst I, Src S) {
  return compare(I, S.C, 0) ? S.A : S.B;
}

static void decodeSelect(Decoder &D) {
  Type Ty = D.takeType();
  if (D.opcode() == "selp")
    return D.compute(selectByPredicate, Ty, {Ty, Ty, Pred});
  D.I.SourceTy = D.takeType();
  D.I.FlushToZero = D.take("ftz");
  D.I.Mode = Greater | Equal;
  D.compute(selectBySign, Ty, {Ty, Ty, D.I.SourceTy});
}

DecodeFunction findConversionDecoder(StringRef Opcode) {
  return StringSwitch<DecodeFunction>(Opcode)
      .Case("mov", decodeMove)
      .Case("cvt", decodeConvert)
      .Case("setp", decodeSetPredicates)
      .Case("set", decodeSetValue)
      .Cases({"selp", "slct"}, decodeSelect)
      .Default(nullptr);
}

} // namespace ptxfold
