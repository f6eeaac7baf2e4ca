//===- FloatInstructions.cpp - Floating-point arithmetic ------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The host computes f32 and f64 results that round to nearest, and APFloat
// computes the rest. An approximate instruction is computed in double precision
// and rounded.
//
//===----------------------------------------------------------------------===//

#include "Interpreter/Decoder.h"
#include "Interpreter/FloatFormats.h"
#include "llvm/ADT/StringSwitch.h"
#include <cfenv>
#include <cmath>

using namespace llvm;

namespace ptxfold {

using Inst = const Instruction &;
using Src = const Sources &;

const fltSemantics &semanticsOf(Type Ty) {
  switch (Ty.Kind) {
  case Type::BFloat:
    return APFloat::BFloat();
  case Type::TF32:
    return APFloat::FloatTF32();
  case Type::E4M3:
    return APFloat::Float8E4M3FN();
  case Type::E5M2:
    return APFloat::Float8E5M2();
  case Type::E2M3:
    return APFloat::Float6E2M3FN();
  case Type::E3M2:
    return APFloat::Float6E3M2FN();
  case Type::E2M1:
    return APFloat::Float4E2M1FN();
  default:
    return Ty.Bits == 16   ? APFloat::IEEEhalf()
           : Ty.Bits == 32 ? APFloat::IEEEsingle()
                           : APFloat::IEEEdouble();
  }
}

/// tf32 lies in the high bits of its register.
static unsigned paddingOf(Type Ty) { return Ty.Kind == Type::TF32 ? 13 : 0; }

static uint64_t canonicalNaN(Type Ty) { return Ty.mask() >> 1; }

APFloat toAPFloat(uint64_t Bits, Type Ty) {
  const fltSemantics &Semantics = semanticsOf(Ty);
  return APFloat(Semantics,
                 APInt(APFloat::getSizeInBits(Semantics), Bits >> paddingOf(Ty),
                       /*isSigned=*/false, /*implicitTrunc=*/true));
}

uint64_t toBits(const APFloat &Value, Type Ty) {
  // Only f64 keeps a NaN's payload.
  if (Value.isNaN() && Ty != F64)
    return canonicalNaN(Ty) >> paddingOf(Ty) << paddingOf(Ty);
  return Value.bitcastToAPInt().getZExtValue() << paddingOf(Ty);
}

double toDouble(uint64_t Bits, Type Ty) {
  if (Ty.lane() == F32)
    return bit_cast<float>(uint32_t(Bits));
  if (Ty == F64)
    return bit_cast<double>(Bits);
  return toAPFloat(Bits, Ty).convertToDouble();
}

static uint64_t bitsOf(double Value) { return bit_cast<uint64_t>(Value); }

static uint64_t bitsOf(float Value) {
  return std::isnan(Value) ? canonicalNaN(F32) : bit_cast<uint32_t>(Value);
}

uint64_t fromDouble(double Value, Type Ty, RoundingMode Mode) {
  if (Ty == F64)
    return bitsOf(Value);
  if (Ty.lane() == F32 && Mode == RoundingMode::NearestTiesToEven)
    return bitsOf(float(Value));
  APFloat Converted(Value);
  bool LosesInfo;
  Converted.convert(semanticsOf(Ty), Mode, &LosesInfo);
  return toBits(Converted, Ty);
}

uint64_t flushSubnormal(uint64_t Bits, Type Ty) {
  unsigned Fraction = APFloat::semanticsPrecision(semanticsOf(Ty)) - 1;
  bool HasExponent = (Bits & (Ty.mask() >> 1)) >> Fraction;
  return HasExponent ? Bits : Bits & Ty.signBit();
}

uint64_t finishResult(Inst I, uint64_t Bits) {
  if (I.FlushToZero)
    Bits = flushSubnormal(Bits, I.Ty);
  if (!I.Saturate && !I.Relu)
    return Bits;
  double Value = toDouble(Bits, I.Ty);
  if (I.Saturate && Value > 1)
    return fromDouble(1, I.Ty);
  return Value > 0 || (std::isnan(Value) && !I.Saturate) ? Bits : 0;
}

uint64_t pickFloat(uint64_t A, uint64_t B, Type Ty, bool Greater) {
  double X = toDouble(A, Ty), Y = toDouble(B, Ty);
  if (std::isnan(X))
    return std::isnan(Y) ? fromDouble(Y, Ty) : B;
  if (std::isnan(Y))
    return A;
  bool IsLess = X < Y || (X == Y && std::signbit(X));
  return IsLess == Greater ? B : A;
}

static uint64_t input(Inst I, uint64_t Bits) {
  return I.FlushToZero ? flushSubnormal(Bits, I.Ty) : Bits;
}

enum Operation {
  Add,
  Subtract,
  Multiply,
  Divide,
  FusedMultiplyAdd,
  MultiplyThenAdd,
  Reciprocal
};

template <typename T> static T applyOnHost(unsigned Op, T A, T B, T C) {
  switch (Op) {
  case Add:
    return A + B;
  case Subtract:
    return A - B;
  case Multiply:
    return A * B;
  case Divide:
    return A / B;
  case FusedMultiplyAdd:
    return std::fma(A, B, C);
  case MultiplyThenAdd:
    return A * B + C;
  default:
    return 1 / A;
  }
}

static uint64_t singleOnHost(Inst I, Src S) {
  auto Value = [](uint32_t Bits) { return bit_cast<float>(Bits); };
  return bitsOf(applyOnHost(I.Mode, Value(S.A), Value(S.B), Value(S.C)));
}

static uint64_t doubleOnHost(Inst I, Src S) {
  auto Value = [](uint64_t Bits) { return bit_cast<double>(Bits); };
  return bitsOf(applyOnHost(I.Mode, Value(S.A), Value(S.B), Value(S.C)));
}

static uint64_t emulate(Inst I, Src S) {
  APFloat A = toAPFloat(S.A, I.Ty), B = toAPFloat(S.B, I.Ty);
  switch (I.Mode) {
  case Add:
    A.add(B, I.Rounding);
    break;
  case Subtract:
    A.subtract(B, I.Rounding);
    break;
  case Multiply:
    A.multiply(B, I.Rounding);
    break;
  case FusedMultiplyAdd:
    A.fusedMultiplyAdd(B, toAPFloat(S.C, I.Ty), I.Rounding);
    break;
  case MultiplyThenAdd:
    A.multiply(B, I.Rounding);
    A.add(toAPFloat(S.C, I.Ty), I.Rounding);
    break;
  case Reciprocal:
    B = std::exchange(A, APFloat::getOne(A.getSemantics()));
    [[fallthrough]];
  default:
    A.divide(B, I.Rounding);
  }
  return toBits(A, I.Ty);
}

static Computation plainArithmetic(Inst I) {
  if (I.Rounding != RoundingMode::NearestTiesToEven || I.Ty.Bits < 32)
    return emulate;
  return I.Ty == F64 ? doubleOnHost : singleOnHost;
}

static uint64_t modifiedArithmetic(Inst I, Src S) {
  Sources Flushed{input(I, S.A), input(I, S.B), input(I, S.C), 0};
  return finishResult(I, plainArithmetic(I)(I, Flushed));
}

/// `div.approx` multiplies by a reciprocal, which is zero for a huge divisor.
static uint64_t divideApproximately(Inst I, Src S) {
  double Divisor = toDouble(S.B, F32);
  if (std::fabs(Divisor) <= 0x1p126 || std::isnan(Divisor))
    return modifiedArithmetic(I, S);
  return fromDouble(toDouble(S.A, F32) * std::copysign(0.0, Divisor), F32);
}

/// In mixed-precision forms such as `add.f32.f16`, all sources but the last are
/// narrow.
static uint64_t mixedArithmetic(Inst I, Src S) {
  auto Widen = [&](uint64_t Bits) {
    return fromDouble(toDouble(Bits, I.SourceTy), I.Ty);
  };
  uint64_t B = I.Mode == FusedMultiplyAdd ? Widen(S.B) : S.B;
  return modifiedArithmetic(I, {Widen(S.A), B, S.C, 0});
}

static void takeFloatType(Decoder &D) {
  D.I.Ty = D.takeType();
  D.I.FlushToZero = D.take("ftz");
  if (D.I.Ty.Kind != Type::Float && D.I.Ty.Kind != Type::BFloat) {
    D.reject("there is no arithmetic on this type");
    D.I.Ty = F32;
  }
}

template <Operation Op, unsigned NumSources>
static void decodeArithmetic(Decoder &D) {
  Instruction &I = D.I;
  takeFloatType(D);
  D.takeRounding();
  I.Mode = Op;
  I.Saturate = D.take("sat");
  I.Relu = D.take("relu");
  if (I.Ty == F32 && D.hasFloatType()) {
    I.SourceTy = D.takeType(16);
    SmallVector<Type, 3> Types(NumSources, I.SourceTy);
    Types.back() = F32;
    return D.compute(mixedArithmetic, F32, Types);
  }
  if (Op == FusedMultiplyAdd && D.SplitsFMA &&
      I.Rounding == RoundingMode::NearestTiesToEven)
    I.Mode = MultiplyThenAdd;
  if (Op == Divide && I.Ty == F32 && D.take("approx"))
    return D.compute(divideApproximately, 2);
  if (Op == Divide || Op == Reciprocal)
    D.ignore({"approx", "full"});
  bool IsModified = I.FlushToZero || I.Saturate || I.Relu;
  D.compute(IsModified ? modifiedArithmetic : plainArithmetic(I), NumSources);
}

/// APFloat has no square root, so the host rounds this one.
static uint64_t squareRoot(Inst I, Src S) {
  // In the order of RoundingMode.
  static constexpr int HostModes[] = {FE_TOWARDZERO, FE_TONEAREST, FE_UPWARD,
                                      FE_DOWNWARD, FE_TONEAREST};
  // Volatile keeps the root between the two changes of mode.
  volatile double Value = toDouble(input(I, S.A), I.Ty);
  std::fesetround(HostModes[unsigned(I.Rounding)]);
  Value = std::sqrt(Value);
  std::fesetround(FE_TONEAREST);
  return fromDouble(Value, I.Ty, I.Rounding);
}

static void decodeSquareRoot(Decoder &D) {
  takeFloatType(D);
  if (!D.takeRounding())
    D.takeOne({"approx"});
  D.compute(squareRoot, 1);
}

static double reciprocalRoot(double X) { return 1 / std::sqrt(X); }

template <double (*Fn)(double)> static uint64_t approximate(Inst I, Src S) {
  return finishResult(I, fromDouble(Fn(toDouble(input(I, S.A), I.Ty)), I.Ty));
}

template <double (*Fn)(double)> static void decodeApproximate(Decoder &D) {
  takeFloatType(D);
  D.takeOne({"approx"});
  D.compute(approximate<Fn>, 1);
}

/// PTX leaves the result of `neg` and `abs` unspecified for a NaN. A canonical
/// NaN shows up code that counts on its sign or payload.
static uint64_t unlessNaN(Inst I, uint64_t Bits) {
  return std::isnan(toDouble(Bits, I.Ty)) ? canonicalNaN(I.Ty) : Bits;
}

static uint64_t negate(Inst I, Src S) {
  return unlessNaN(I, input(I, S.A) ^ I.Ty.signBit());
}

static uint64_t absolute(Inst I, Src S) {
  return unlessNaN(I, input(I, S.A) & ~I.Ty.signBit());
}

static uint64_t copySign(Inst I, Src S) {
  return (S.A & I.Ty.signBit()) | (S.B & ~I.Ty.signBit());
}

template <Computation Compute, unsigned NumSources>
static void decodeSignOperation(Decoder &D) {
  takeFloatType(D);
  D.compute(Compute, NumSources);
}

enum ExtremeFlag { PropagatesNaN = 1, Magnitudes = 2, XorSign = 4 };

static uint64_t pickExtreme(Inst I, Src S) {
  uint64_t Keep = I.Variant & Magnitudes ? ~I.Ty.signBit() : UINT64_MAX;
  auto IsNaN = [&](uint64_t Bits) { return std::isnan(toDouble(Bits, I.Ty)); };
  if ((I.Variant & PropagatesNaN) && (IsNaN(S.A) || IsNaN(S.B) || IsNaN(S.C)))
    return canonicalNaN(I.Ty);
  uint64_t Picked =
      pickFloat(input(I, S.A) & Keep, input(I, S.B) & Keep, I.Ty, I.Mode);
  if (I.Ops.size() == 4)
    Picked = pickFloat(Picked, input(I, S.C) & Keep, I.Ty, I.Mode);
  if ((I.Variant & XorSign) && !IsNaN(Picked))
    Picked |= (S.A ^ S.B) & I.Ty.signBit();
  return Picked;
}

static void decodeMinMax(Decoder &D) {
  takeFloatType(D);
  D.I.Mode = D.opcode() == "max";
  D.I.Variant = (D.take("NaN") ? PropagatesNaN : 0) |
                (D.take("abs") ? Magnitudes : 0) |
                (D.take("xorsign") ? XorSign : 0);
  D.compute(pickExtreme, D.operandsLeft() == 4 ? 3 : 2);
}

static uint64_t testClass(Inst I, Src S) {
  // PTX counts zero as normal.
  static const FPClassTest Classes[] = {
      fcFinite, fcInf, ~fcNan, fcNan, fcNormal | fcZero, fcSubnormal};
  return (toAPFloat(S.A, I.Ty).classify() & Classes[I.Mode]) != fcNone;
}

static void decodeTestClass(Decoder &D) {
  takeFloatType(D);
  D.I.Mode = D.takeOne(
      {"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
  D.compute(testClass, Pred, {D.I.Ty});
}

DecodeFunction findFloatDecoder(StringRef Opcode) {
  return StringSwitch<DecodeFunction>(Opcode)
      .Case("add", decodeArithmetic<Add, 2>)
      .Case("sub", decodeArithmetic<Subtract, 2>)
      .Case("mul", decodeArithmetic<Multiply, 2>)
      .Case("div", decodeArithmetic<Divide, 2>)
      .Cases({"fma", "mad"}, decodeArithmetic<FusedMultiplyAdd, 3>)
      .Case("rcp", decodeArithmetic<Reciprocal, 1>)
      .Case("sqrt", decodeSquareRoot)
      .Case("rsqrt", decodeApproximate<reciprocalRoot>)
      .Case("sin", decodeApproximate<::sin>)
      .Case("cos", decodeApproximate<::cos>)
      .Case("lg2", decodeApproximate<::log2>)
      .Case("ex2", decodeApproximate<::exp2>)
      .Case("tanh", decodeApproximate<::tanh>)
      .Case("neg", decodeSignOperation<negate, 1>)
      .Case("abs", decodeSignOperation<absolute, 1>)
      .Case("copysign", decodeSignOperation<copySign, 2>)
      .Cases({"min", "max"}, decodeMinMax)
      .Case("testp", decodeTestClass)
      .Default(nullptr);
}

} // namespace ptxfold
