//===- PredicateInstructions.cpp - Comparisons and logic ------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A comparison has two results, for the outcome and for its opposite. Each is
// combined with one more predicate:
//
//   ISETP.LT.OR P0, P1, R2, R3, P4      P0 = R2 < R3 | P4;  P1 = R2 >= R3 | P4
//
//===----------------------------------------------------------------------===//

#include "Decoder.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace ptxfold::sass;

namespace {
/// A condition is the set of the orders that it accepts.
enum Order { Less = 1, Equal = 2, Greater = 4, Unordered = 8 };

struct Comparison {
  explicit Comparison(Decoder &D) {
    Accepted = D.takeOneOf({"F", "LT", "EQ", "LE", "GT", "NE", "GE", "NUM",
                            "NAN", "LTU", "EQU", "LEU", "GTU", "NEU", "GEU"})
                   .value_or(0);
    Logic = D.takeOneOf({"AND", "OR", "XOR"}).value_or(0);
    Outcome = D.result();
    // With .BF, the only result is 1.0f or zero.
    if (D.take("BF"))
      True = bit_cast<uint32_t>(1.0f);
    else
      Opposite = D.result();
  }

  void write(Thread &T, bool Holds, bool Other) const {
    auto Combine = [&](bool Own) {
      return Logic == 0   ? Own && Other
             : Logic == 1 ? Own || Other
                          : Own != Other;
    };
    Opposite.write(T, Combine(!Holds));
    Outcome.write(T, Combine(Holds) ? True : 0);
  }

  unsigned Accepted, Logic;
  uint32_t True = 1;
  Operand Outcome, Opposite{Discarded};
};
} // namespace

template <typename Number> static Order orderOf(Number A, Number B) {
  return A < B ? Less : A == B ? Equal : A > B ? Greater : Unordered;
}

static Action decodeIntegerComparison(Decoder &D) {
  Comparison C(D);
  unsigned Type = D.takeOneOf({"U32", "S32", "U64", "S64"}).value_or(1);
  bool IsPair = Type >= 2, Extends = D.take("EX");
  uint64_t Sign = uint64_t(Type % 2) << (IsPair ? 63 : 31);
  Operand A = D.source(IsPair), B = D.source(IsPair), Other = D.source(),
          LowOutcome = D.optionalSource();
  return [=](Thread &T) {
    Order Found = orderOf(A.read(T) ^ Sign, B.read(T) ^ Sign);
    // With .EX, the low words have been compared already, and decide a tie.
    C.write(T,
            Extends && Found == Equal ? LowOutcome.read(T) : Found & C.Accepted,
            Other.read(T));
  };
}

static Action decodeFloatComparison(Decoder &D) {
  Comparison C(D);
  Operand A = D.floatSource(), B = D.floatSource(), Other = D.source();
  return [=](Thread &T) {
    Order Found = orderOf(bit_cast<float>(uint32_t(A.read(T))),
                          bit_cast<float>(uint32_t(B.read(T))));
    C.write(T, Found & C.Accepted, Other.read(T));
  };
}

static uint32_t lookUp(unsigned Table, uint32_t A, uint32_t B, uint32_t C) {
  uint32_t Result = 0;
  for (unsigned Row = 0; Row < 8; ++Row)
    if (Table >> Row & 1)
      Result |= (Row & 4 ? A : ~A) & (Row & 2 ? B : ~B) & (Row & 1 ? C : ~C);
  return Result;
}

/// A predicate may say whether the result is nonzero. It is combined with the
/// last operand, which is how ptxas tests both words of a 64-bit value.
static Action decodeLogic(Decoder &D) {
  D.take("LUT");
  bool NeedsBoth = D.take("PAND");
  Operand IsNonzero = D.optionalPredicateResult(), To = D.result(),
          A = D.source(), B = D.source(), C = D.source(), Table = D.source(),
          Other = D.source();
  return [=](Thread &T) {
    uint32_t Word = lookUp(Table.Literal, A.read(T), B.read(T), C.read(T));
    To.write(T, Word);
    IsNonzero.write(T,
                    NeedsBoth ? Word && Other.read(T) : Word || Other.read(T));
  };
}

static Action decodePredicateLogic(Decoder &D) {
  D.take("LUT");
  Operand To = D.result();
  if (!D.next().ends_with("PT"))
    return D.refuse();
  Operand A = D.source(), B = D.source(), C = D.source(), Table = D.source();
  // The table of the second result.
  D.next();
  return [=](Thread &T) {
    To.write(T, lookUp(Table.Literal, A.read(T), B.read(T), C.read(T)) & 1);
  };
}

/// P2R R0, PR, R1, mask: the masked bits of R1 are replaced with predicates.
static Action decodeSavePredicates(Decoder &D) {
  unsigned Shift = 8 * D.takeOneOf({"B0", "B1", "B2", "B3"}).value_or(0);
  Operand To = D.result();
  unsigned First = D.next() == "PR" ? FirstPredicate : FirstUniformPredicate;
  Operand Base = D.source(), Mask = D.source();
  return [=](Thread &T) {
    uint32_t Bits = 0, Replaced = uint8_t(Mask.read(T));
    for (unsigned Index = 0; Index < 7; ++Index)
      Bits |= T.Registers[First + Index] << Index;
    To.write(T, (Base.read(T) & ~(Replaced << Shift)) | (Bits & Replaced)
                                                            << Shift);
  };
}

/// R2P PR, R0.B1, mask: the masked bits of a byte become predicates.
static Action decodeRestorePredicates(Decoder &D) {
  if (D.next() != "PR")
    return D.refuse();
  unsigned Shift = 8 * D.takeSuffix({".B0", ".B1", ".B2", ".B3"}).value_or(0);
  Operand From = D.source(), Mask = D.source();
  return [=](Thread &T) {
    for (unsigned Index = 0; Index < 7; ++Index)
      if (Mask.read(T) >> Index & 1)
        T.Registers[FirstPredicate + Index] =
            From.read(T) >> (Shift + Index) & 1;
  };
}

/// The thread is alone in its warp, so every vote goes its way.
static Action decodeVote(Decoder &D) {
  D.takeOneOf({"ANY", "ALL"});
  Operand Ballot = D.atPredicate() ? Operand{Discarded} : D.result(),
          Outcome = D.result(), Own = D.source();
  return [=](Thread &T) {
    Ballot.write(T, Own.read(T));
    Outcome.write(T, Own.read(T));
  };
}

DecodeFunction ptxfold::sass::findPredicateInstruction(StringRef Opcode) {
  return StringSwitch<DecodeFunction>(Opcode)
      .Cases({"FSET", "FSETP"}, decodeFloatComparison)
      .Case("ISETP", decodeIntegerComparison)
      .Case("LOP3", decodeLogic)
      .Cases({"P2R", "P2UR"}, decodeSavePredicates)
      .Case("PLOP3", decodePredicateLogic)
      .Case("R2P", decodeRestorePredicates)
      .Cases({"VOTE", "VOTEU"}, decodeVote)
      .Default(nullptr);
}
