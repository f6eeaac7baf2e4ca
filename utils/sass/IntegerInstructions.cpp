//===- IntegerInstructions.cpp - Integer arithmetic -----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Results stand first, and carries follow them. With .X, the last operands are
// incoming carries:
//
//   IADD3   R4, P0, R2, -R6, RZ
//   IADD3.X R5, R3, ~R7, RZ, P0, !PT
//
//===----------------------------------------------------------------------===//

#include "Decoder.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace ptxfold::sass;

static int64_t extend(uint64_t Value, unsigned Bits, bool IsSigned) {
  return IsSigned ? SignExtend64(Value, Bits)
                  : Value & maskTrailingOnes<uint64_t>(Bits);
}

static bool takeSigned(Decoder &D) { return D.take("S32") || !D.take("U32"); }

static SmallVector<Operand, 5> remainingSources(Decoder &D, bool ArePairs) {
  SmallVector<Operand, 5> Sources;
  while (D.operandsLeft())
    Sources.push_back(D.source(ArePairs && !D.atPredicate()));
  return Sources;
}

static uint32_t addHalves(uint32_t A, uint32_t B) {
  return uint16_t(A + B) | ((A >> 16) + (B >> 16)) << 16;
}

static Action decodeMove(Decoder &D) {
  if (D.take("128")) {
    Operand To = D.result(/*IsPair=*/true), From = D.source(/*IsPair=*/true);
    Operand NextTo = To, NextFrom = From;
    NextTo.Register += 2;
    NextFrom.Literal += 8;
    if (!From.InBank)
      return D.refuse();
    return [=](Thread &T) {
      uint64_t First = From.read(T), Second = NextFrom.read(T);
      To.write(T, First);
      NextTo.write(T, Second);
    };
  }
  bool IsPair = D.take("64") || (D.opcode() == "CS2R" && !D.take("32"));
  Operand To = D.result(IsPair), From = D.source(IsPair);
  return [=](Thread &T) { To.write(T, From.read(T)); };
}

static Action decodeAdd(Decoder &D) {
  if (D.take("16x2")) {
    Operand To = D.result(), A = D.source(), B = D.source();
    if (A.IsNegated || B.IsNegated)
      return D.refuse();
    return [=](Thread &T) { To.write(T, addHalves(A.read(T), B.read(T))); };
  }
  D.takeOneOf({"X", "U32", "S32"});
  bool IsPair = D.take("64");
  Operand To = D.result(IsPair), Carry = D.optionalPredicateResult(),
          SecondCarry = D.optionalPredicateResult();
  return [=, Terms = remainingSources(D, IsPair)](Thread &T) {
    Wide Sum = 0;
    for (const Operand &Term : Terms)
      Sum += Term.read(T);
    To.write(T, Sum);
    Sum >>= IsPair ? 64 : 32;
    Carry.write(T, Sum > 0);
    SecondCarry.write(T, Sum > 1);
  };
}

static Action decodeMultiplyAdd(Decoder &D) {
  // The first three only say what the operands make of the instruction.
  D.takeOneOf({"MOV", "SHL", "IADD", "X"});
  bool IsSigned = takeSigned(D), IsWide = D.take("WIDE"), IsHigh = D.take("HI");
  Operand To = D.result(IsWide), Carry = D.optionalPredicateResult(),
          A = D.source(), B = D.source(), Addend = D.source(IsWide || IsHigh),
          CarryIn = D.optionalSource();
  return [=](Thread &T) {
    uint64_t Product = uint64_t(extend(A.read(T), 32, IsSigned)) *
                       extend(B.read(T), 32, IsSigned);
    Wide Sum = (IsWide || IsHigh ? Product : Lo_32(Product)) + Addend.read(T) +
               CarryIn.read(T);
    To.write(T, IsHigh ? Sum >> 32 : Sum);
    Carry.write(T, Sum >> (IsWide || IsHigh ? 64 : 32) != 0);
  };
}

/// LEA adds one word of a shifted pair. A sign applies after the shift.
static Action decodeShiftAdd(Decoder &D) {
  D.take("X");
  bool IsHigh = D.take("HI"), Extends = D.take("SX32");
  Operand To = D.result(), Carry = D.optionalPredicateResult();
  bool Negates = D.takePrefix("-"), Flips = Negates || D.takePrefix("~");
  Operand Low = D.source(), Addend = D.source(),
          High = IsHigh && !Extends ? D.source() : Operand(),
          Amount = D.source(), CarryIn = D.optionalSource();
  return [=](Thread &T) {
    uint64_t Pair = extend(Low.read(T), 32, Extends) | High.read(T) << 32;
    Pair <<= Amount.read(T) % 32;
    uint32_t Word = IsHigh ? Hi_32(Pair) : Lo_32(Pair);
    Wide Sum =
        Addend.read(T) + (Flips ? ~Word : Word) + Negates + CarryIn.read(T);
    To.write(T, Sum);
    Carry.write(T, Sum >> 32 != 0);
  };
}

static Action decodeFunnelShift(Decoder &D) {
  bool IsLeft = D.takeOneOf({"L", "R"}) == 0U, Wraps = D.take("W"),
       IsHigh = D.take("HI");
  unsigned Type = D.takeOneOf({"U32", "S32", "U64", "S64"}).value_or(0);
  unsigned Limit = Type < 2 ? 32 : 64;
  Operand To = D.result(), Low = D.source(), By = D.source(), High = D.source();
  return [=](Thread &T) {
    uint32_t Amount = By.read(T);
    Amount = Wraps ? Amount % Limit : std::min(Amount, Limit);
    uint64_t Pair = Make_64(High.read(T), Low.read(T));
    Wide Whole = Type % 2 ? Wide(int64_t(Pair)) : Wide(Pair);
    Whole = IsLeft ? Whole << Amount : Whole >> Amount;
    To.write(T, IsHigh ? Whole >> 32 : Whole);
  };
}

static Action decodePermute(Decoder &D) {
  Operand To = D.result(), Low = D.source(), Selector = D.source(),
          High = D.source();
  return [=](Thread &T) {
    uint64_t Pair = Make_64(High.read(T), Low.read(T));
    uint32_t Choices = Selector.read(T), Word = 0;
    for (unsigned Shift = 0; Shift < 32; Shift += 8, Choices >>= 4) {
      uint8_t Byte = Pair >> 8 * (Choices & 7);
      Word |= uint32_t(Choices & 8 ? 0xff * (Byte >> 7) : Byte) << Shift;
    }
    To.write(T, Word);
  };
}

namespace {
/// The type of a minimum or maximum.
struct Lanes {
  explicit Lanes(Decoder &D) : Clamps(D.take("RELU")) {
    unsigned Type =
        D.takeOneOf({"U16x2", "S16x2", "U32", "S32", "U64", "S64"}).value_or(3);
    Bits = 16 << Type / 2;
    IsSigned = Type % 2;
  }

  __int128_t lane(uint64_t Value, unsigned Index) const {
    int64_t Lane = extend(Value >> Bits * Index, Bits, IsSigned);
    return IsSigned ? __int128_t(Lane) : __int128_t(uint64_t(Lane));
  }

  bool prefersFirst(uint64_t A, uint64_t B, bool Least, unsigned Index) const {
    return Least ? lane(A, Index) <= lane(B, Index)
                 : lane(A, Index) >= lane(B, Index);
  }

  uint64_t choose(uint64_t A, uint64_t B, bool Least) const {
    uint64_t Result = 0;
    for (unsigned Index = 0; Index < (Bits == 16 ? 2 : 1); ++Index) {
      __int128_t Best = lane(prefersFirst(A, B, Least, Index) ? A : B, Index);
      if (!Clamps || Best > 0)
        Result |= uint64_t(extend(Best, Bits, false)) << Bits * Index;
    }
    return Result;
  }

  bool Clamps, IsSigned;
  unsigned Bits;
};
} // namespace

/// Two predicates may say of each lane whether the first operand was chosen.
static Action decodeMinMax(Decoder &D) {
  Lanes Type(D);
  bool IsPair = Type.Bits == 64;
  // From sm_120 on, IMNMX has more predicates. Only these values are known.
  bool IsLong = D.peek().ends_with("PT");
  if (IsLong && (!D.next().ends_with("PT") || !D.next().ends_with("PT")))
    return D.refuse();
  Operand To = D.result(IsPair), First = D.optionalPredicateResult(),
          Second = D.optionalPredicateResult();
  Operand A = D.source(IsPair), B = D.source(IsPair), Least = D.source();
  if (IsLong && !D.next().starts_with("!"))
    return D.refuse();
  return [=](Thread &T) {
    uint64_t X = A.read(T), Y = B.read(T);
    bool IsMin = Least.read(T);
    To.write(T, Type.choose(X, Y, IsMin));
    Second.write(T, Type.prefersFirst(X, Y, IsMin, Type.Bits == 16));
    First.write(T, Type.prefersFirst(X, Y, IsMin, 0));
  };
}

/// VIMNMX3 is max(max(a, b), c), and VIADDMNMX is max(a + b, c).
static Action decodeFusedMinMax(Decoder &D) {
  Lanes Type(D);
  bool Adds = D.opcode() == "VIADDMNMX";
  Operand To = D.result(), A = D.source(), B = D.source(), C = D.source(),
          Least = D.source();
  if (Type.Bits == 16 && (A.IsNegated || B.IsNegated))
    return D.refuse();
  return [=](Thread &T) {
    uint32_t X = A.read(T), Y = B.read(T);
    bool IsMin = Least.read(T);
    uint32_t Inner = !Adds             ? Type.choose(X, Y, IsMin)
                     : Type.Bits == 16 ? addHalves(X, Y)
                                       : X + Y;
    To.write(T, Type.choose(Inner, C.read(T), IsMin));
  };
}

static Action decodeSelect(Decoder &D) {
  bool IsPair = D.take("64");
  Operand To = D.result(IsPair), A = D.source(IsPair), B = D.source(IsPair),
          Condition = D.source();
  return [=](Thread &T) { To.write(T, (Condition.read(T) ? A : B).read(T)); };
}

/// An instruction that computes one word from at most three.
template <typename Function> static Action onWords(Decoder &D, Function F) {
  Operand To = D.result(), A = D.source(), B = D.optionalSource(),
          C = D.optionalSource();
  return [=](Thread &T) {
    To.write(T,
             F(uint32_t(A.read(T)), uint32_t(B.read(T)), uint32_t(C.read(T))));
  };
}

static Action decodeAbs(Decoder &D) {
  return onWords(D, [](int32_t A, auto...) { return std::abs(int64_t(A)); });
}

static Action decodeReverse(Decoder &D) {
  return onWords(D, [](uint32_t A, auto...) { return reverseBits(A); });
}

static Action decodeCount(Decoder &D) {
  return onWords(D, [](uint32_t A, auto...) { return popcount(A); });
}

static Action decodeMask(Decoder &D) {
  return onWords(D, [](uint32_t First, uint32_t Bits, uint32_t) {
    return maskTrailingOnes<uint64_t>(std::min(Bits, 32U))
           << std::min(First, 32U);
  });
}

static Action decodeLeadingOne(Decoder &D) {
  bool IsSigned = takeSigned(D), GivesShift = D.take("SH");
  return onWords(D, [=](uint32_t A, auto...) {
    int Position = bit_width(IsSigned && A >> 31 ? ~A : A) - 1;
    return GivesShift && Position >= 0 ? 31 - Position : Position;
  });
}

static Action decodeExtend(Decoder &D) {
  bool IsSigned = takeSigned(D), Wraps = D.take("W");
  return onWords(D, [=](uint32_t A, uint32_t Bits, uint32_t) {
    return extend(A, Wraps ? Bits % 32 : std::min(Bits, 32U), IsSigned);
  });
}

static Action decodeDistance(Decoder &D) {
  bool IsSigned = takeSigned(D);
  return onWords(D, [=](uint32_t A, uint32_t B, uint32_t C) {
    return std::abs(extend(A, 32, IsSigned) - extend(B, 32, IsSigned)) + C;
  });
}

DecodeFunction ptxfold::sass::findIntegerInstruction(StringRef Opcode) {
  return StringSwitch<DecodeFunction>(Opcode)
      .Cases({"MOV", "R2UR", "S2R", "S2UR", "CS2R", "LDC", "LDCU"}, decodeMove)
      .Cases({"IADD", "IADD3", "VIADD"}, decodeAdd)
      .Cases({"IMNMX", "VIMNMX"}, decodeMinMax)
      .Cases({"VIMNMX3", "VIADDMNMX"}, decodeFusedMinMax)
      .Case("BMSK", decodeMask)
      .Case("BREV", decodeReverse)
      .Case("FLO", decodeLeadingOne)
      .Case("IABS", decodeAbs)
      .Case("IMAD", decodeMultiplyAdd)
      .Case("LEA", decodeShiftAdd)
      .Case("POPC", decodeCount)
      .Case("PRMT", decodePermute)
      .Case("SEL", decodeSelect)
      .Case("SGXT", decodeExtend)
      .Case("SHF", decodeFunnelShift)
      .Case("VABSDIFF", decodeDistance)
      .Default(nullptr);
}
