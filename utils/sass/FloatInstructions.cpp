//===- FloatInstructions.cpp - Single precision ---------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The floating point that integer code needs: conversions, the steps of a
// division, and the instructions with which ptxas moves and selects bits.
//
//===----------------------------------------------------------------------===//

#include "Decoder.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/APSInt.h"
#include "llvm/ADT/StringSwitch.h"
#include <cmath>

using namespace llvm;
using namespace ptxfold::sass;

static float readFloat(const Operand &Op, Thread &T) {
  return bit_cast<float>(uint32_t(Op.read(T)));
}

static uint32_t bitsOf(float Value) {
  return std::isnan(Value) ? INT32_MAX : bit_cast<uint32_t>(Value);
}

/// \p Names are the modifiers that round down, up and towards zero.
static RoundingMode takeRounding(Decoder &D, ArrayRef<StringRef> Names) {
  constexpr RoundingMode Modes[] = {
      RoundingMode::TowardNegative, RoundingMode::TowardPositive,
      RoundingMode::TowardZero, RoundingMode::NearestTiesToEven};
  return Modes[D.takeOneOf(Names).value_or(3)];
}

/// A zero of the integer type that the modifiers name.
static APSInt takeIntegerType(Decoder &D) {
  unsigned Type =
      D.takeOneOf({"U8", "S8", "U16", "S16", "U32", "S32", "U64", "S64"})
          .value_or(5);
  return APSInt(8 << Type / 2, /*isUnsigned=*/Type % 2 == 0);
}

static Action decodeFromInteger(Decoder &D) {
  D.take("F32");
  RoundingMode Mode = takeRounding(D, {"RM", "RP", "RZ"});
  APSInt Type = takeIntegerType(D);
  unsigned Bits = Type.getBitWidth();
  Operand To = D.result();
  unsigned Shift = 8 * D.takeSuffix({".B0", ".B1", ".B2", ".B3"}).value_or(0) +
                   16 * D.takeSuffix({".H0", ".H1"}).value_or(0);
  Operand From = D.source(Bits == 64);
  // A literal is the high word of 64 bits.
  if (Bits == 64 && !From.InBank)
    From.Literal <<= 32;
  return [=](Thread &T) {
    APFloat Value(APFloat::IEEEsingle());
    Value.convertFromAPInt(APInt(64, From.read(T) >> Shift).trunc(Bits),
                           Type.isSigned(), Mode);
    To.write(T, bitsOf(Value.convertToFloat()));
  };
}

static Action decodeToInteger(Decoder &D) {
  RoundingMode Mode = takeRounding(D, {"FLOOR", "CEIL", "TRUNC"});
  APSInt Type = takeIntegerType(D);
  bool Flushes = D.take("FTZ"), NaNIsZero = D.take("NTZ");
  Operand To = D.result(Type.getBitWidth() == 64), From = D.floatSource();
  return [=](Thread &T) {
    float Value = readFloat(From, T);
    APSInt Result = Type;
    bool IsExact;
    if (std::isnan(Value) && !NaNIsZero)
      Result.setSignBit();
    else if (!Flushes || std::fpclassify(Value) != FP_SUBNORMAL)
      APFloat(Value).convertToInteger(Result, Mode, &IsExact);
    To.write(T, Result.extend(128).trunc(64).getZExtValue());
  };
}

static Action decodeRounding(Decoder &D) {
  RoundingMode Mode = takeRounding(D, {"FLOOR", "CEIL", "TRUNC"});
  Operand To = D.result(), From = D.floatSource();
  return [=](Thread &T) {
    APFloat Value(readFloat(From, T));
    Value.roundToIntegral(Mode);
    To.write(T, bitsOf(Value.convertToFloat()));
  };
}

/// A GPU's reciprocal may differ in the last bit, which a division corrects.
static Action decodeReciprocal(Decoder &D) {
  if (!D.take("RCP"))
    return D.refuse();
  Operand To = D.result(), From = D.floatSource();
  return [=](Thread &T) { To.write(T, bitsOf(1 / readFloat(From, T))); };
}

static Action decodeArithmetic(Decoder &D) {
  RoundingMode Mode = takeRounding(D, {"RM", "RP", "RZ"});
  bool Multiplies = D.opcode() != "FADD", Adds = D.opcode() != "FMUL";
  Operand To = D.result(), A = D.floatSource(),
          B = Multiplies ? D.floatSource() : Operand{Zero, bitsOf(1)},
          C = Adds ? D.floatSource() : Operand();
  return [=](Thread &T) {
    APFloat Value(readFloat(A, T)), Factor(readFloat(B, T));
    if (Adds)
      Value.fusedMultiplyAdd(Factor, APFloat(readFloat(C, T)), Mode);
    else
      Value.multiply(Factor, Mode);
    To.write(T, bitsOf(Value.convertToFloat()));
  };
}

static Action decodeMinMax(Decoder &D) {
  Operand To = D.result(), A = D.floatSource(), B = D.floatSource(),
          Least = D.source();
  return [=](Thread &T) {
    APFloat X(readFloat(A, T)), Y(readFloat(B, T));
    APFloat Chosen = Least.read(T) ? minimumnum(X, Y) : maximumnum(X, Y);
    To.write(T, bitsOf(Chosen.convertToFloat()));
  };
}

static Action decodeSelect(Decoder &D) {
  Operand To = D.result(), A = D.floatSource(), B = D.floatSource(),
          Condition = D.source();
  return [=](Thread &T) { To.write(T, (Condition.read(T) ? A : B).read(T)); };
}

/// ptxas moves a constant as -0 * 0 + halves when the integer units are busy.
static Action decodeHalfConstant(Decoder &D) {
  D.take("MMA");
  Operand To = D.result();
  if (D.next() != "-RZ" || D.next() != "RZ")
    return D.refuse();
  uint32_t Bits = D.encodedLiteral();
  for (unsigned Shift : {16, 0}) {
    StringRef Half = D.next();
    if (Half.contains('R') || Half.contains('['))
      return D.refuse();
    // Arithmetic gives only one NaN.
    if (Half.contains("NAN"))
      Bits = (Bits & ~(0xffffU << Shift)) | 0x7fffU << Shift;
  }
  return [=](Thread &T) { To.write(T, Bits); };
}

DecodeFunction ptxfold::sass::findFloatInstruction(StringRef Opcode) {
  return StringSwitch<DecodeFunction>(Opcode)
      .Cases({"FADD", "FMUL", "FFMA"}, decodeArithmetic)
      .Cases({"I2F", "I2FP"}, decodeFromInteger)
      .Case("F2I", decodeToInteger)
      .Case("FMNMX", decodeMinMax)
      .Case("FRND", decodeRounding)
      .Case("FSEL", decodeSelect)
      .Case("HFMA2", decodeHalfConstant)
      .Case("MUFU", decodeReciprocal)
      .Default(nullptr);
}
