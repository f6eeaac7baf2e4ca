//===- IntegerInstructions.cpp - Integers and bits ------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Integer arithmetic, logic and bit fields. Sources arrive extended to 64 bits
// as their type says, and a result's excess bits are ignored.
//
//===----------------------------------------------------------------------===//

#include "Interpreter/Decoder.h"
#include "llvm/ADT/StringSwitch.h"
#include <algorithm>

using namespace llvm;

namespace ptxfold {

using Inst = const Instruction &;
using Src = const Sources &;
using Wide = unsigned __int128;

static uint64_t lowBits(unsigned Count) {
  return maskTrailingOnes<uint64_t>(Count);
}

static uint64_t clampToS32(uint64_t Value) {
  return std::clamp<int64_t>(Value, INT32_MIN, INT32_MAX);
}

static bool isLess(Inst I, uint64_t A, uint64_t B) {
  return I.Ty.isSigned() ? int64_t(A) < int64_t(B) : A < B;
}

static uint64_t add(Inst, Src S) { return S.A + S.B; }
static uint64_t subtract(Inst, Src S) { return S.A - S.B; }
static uint64_t addClamped(Inst, Src S) { return clampToS32(S.A + S.B); }
static uint64_t subtractClamped(Inst, Src S) { return clampToS32(S.A - S.B); }

// With two sources, C is zero: these serve `mul` as well as `mad`.
static uint64_t multiplyLow(Inst, Src S) { return S.A * S.B + S.C; }

static uint64_t multiplyHigh(Inst I, Src S) {
  Wide Product = I.Ty.isSigned() ? Wide(__int128(int64_t(S.A)) * int64_t(S.B))
                                 : Wide(S.A) * S.B;
  uint64_t Sum = uint64_t(Product >> I.Ty.Bits) + S.C;
  return I.Saturate ? clampToS32(Sum) : Sum;
}

enum ProductPart { Low, High, Whole };

static uint64_t multiply24(Inst I, Src S) {
  Type Factor = I.Ty.withBits(24);
  int64_t Product = Factor.extend(S.A) * Factor.extend(S.B);
  uint64_t Sum = (I.Mode == High ? Product >> 16 : Product) + S.C;
  return I.Saturate ? clampToS32(Sum) : Sum;
}

enum CarryUse { CarryIn = 1, CarryOut = 2, Borrows = 4 };

/// Adds the last source to the first, or to the product that Compute gives.
static void addWithCarry(Thread &T, Inst I) {
  uint64_t A = T.read(I.Ops[1]), B = T.read(I.Ops.back()) & I.Ty.mask();
  if (I.Compute)
    A = I.Compute(I, {A, T.read(I.Ops[2]), 0, 0});
  // A subtraction adds the complement, so its flag is set if it does not
  // borrow. nvcc's 128-bit division reads that flag with addc.
  bool Subtracts = I.Variant & Borrows;
  Wide Sum = Wide(A & I.Ty.mask()) + (Subtracts ? ~B & I.Ty.mask() : B) +
             (I.Variant & CarryIn ? T.Carry : Subtracts);
  if (I.Variant & CarryOut)
    T.Carry = Sum >> I.Ty.Bits & 1;
  T.write(I.Ops[0], Sum);
}

static bool takeCarry(Decoder &D) {
  D.I.Variant =
      (D.opcode().ends_with("c") ? CarryIn : 0) | (D.take("cc") ? CarryOut : 0);
  return D.I.Variant;
}

static void decodeAddSubtract(Decoder &D) {
  bool Subtracts = D.opcode().starts_with("sub");
  D.I.Ty = D.takeType();
  if (takeCarry(D)) {
    D.compute(nullptr, 2);
    D.I.Variant |= Subtracts ? Borrows : 0;
    D.I.Execute = addWithCarry;
  } else if (D.I.Ty == S32 && D.take("sat")) {
    D.compute(Subtracts ? subtractClamped : addClamped, 2);
  } else {
    D.compute(Subtracts ? subtract : add, 2);
  }
}

static void decodeMultiply(Decoder &D) {
  Instruction &I = D.I;
  I.Mode = D.takeOne({"lo", "hi", "wide"});
  I.Ty = D.takeType(I.Mode == Whole ? 32 : 64);
  I.Saturate = I.Ty == S32 && I.Mode == High && D.take("sat");
  Type Result = I.Mode == Whole ? I.Ty.withBits(2 * I.Ty.Bits) : I.Ty;
  Computation Compute = D.opcode().ends_with("24") ? multiply24
                        : I.Mode == High           ? multiplyHigh
                                                   : multiplyLow;
  if (D.opcode().starts_with("mul"))
    return D.compute(Compute, Result, {I.Ty, I.Ty});
  D.compute(Compute, Result, {I.Ty, I.Ty, Result});
  if (takeCarry(D))
    I.Execute = addWithCarry;
}

// PTX leaves the result of a division by zero to the machine.
static uint64_t divide(Inst I, Src S) {
  if (S.B == 0)
    return UINT64_MAX;
  if (!I.Ty.isSigned())
    return S.A / S.B;
  return int64_t(S.B) == -1 ? -S.A : int64_t(S.A) / int64_t(S.B);
}

static uint64_t remainder(Inst I, Src S) {
  return S.B == 0 ? UINT64_MAX : S.A - divide(I, S) * S.B;
}

static uint64_t negate(Inst, Src S) { return -S.A; }
static uint64_t absolute(Inst, Src S) { return int64_t(S.A) < 0 ? -S.A : S.A; }

static uint64_t addDifference(Inst I, Src S) {
  return S.C + (isLess(I, S.A, S.B) ? S.B - S.A : S.A - S.B);
}

static uint64_t pickExtreme(Inst I, Src S) {
  uint64_t Picked = isLess(I, S.A, S.B) == bool(I.Mode) ? S.B : S.A;
  return I.Relu && int64_t(Picked) < 0 ? 0 : Picked;
}

static void decodeMinMax(Decoder &D) {
  D.I.Mode = D.opcode() == "max";
  D.I.Relu = D.take("relu");
  D.I.Ty = D.takeType();
  D.compute(pickExtreme, 2);
}

/// `dp4a` and `dp2a`: Count elements of A, times bytes of B from Mode on.
static uint64_t dotProduct(Inst I, Src S) {
  Type Left = I.Ty.withBits(32 / I.Count), Right = I.SourceTy.withBits(8);
  uint64_t Sum = S.C;
  for (unsigned N = 0; N < I.Count; ++N)
    Sum += Left.extend(S.A >> N * Left.Bits) *
           Right.extend(S.B >> (I.Mode + N) * 8);
  return Sum;
}

static void decodeDotProduct(Decoder &D) {
  D.I.Count = D.opcode() == "dp4a" ? 4 : 2;
  if (D.I.Count == 2)
    D.I.Mode = 2 * D.takeOne({"lo", "hi"});
  D.I.Ty = D.takeType();
  D.I.SourceTy = D.takeType();
  D.compute(dotProduct, U32, {U32, U32, U32});
}

namespace {
enum class LaneOperation : uint8_t {
  Add,
  Subtract,
  Average,
  Distance,
  Min,
  Max
};
} // namespace

static int64_t computeLane(LaneOperation Operation, int64_t A, int64_t B) {
  switch (Operation) {
  case LaneOperation::Add:
    return A + B;
  case LaneOperation::Subtract:
    return A - B;
  case LaneOperation::Average:
    // This rounds away from zero.
    return (A + B + (A + B >= 0)) >> 1;
  case LaneOperation::Distance:
    return std::abs(A - B);
  case LaneOperation::Min:
    return std::min(A, B);
  case LaneOperation::Max:
    return std::max(A, B);
  }
  llvm_unreachable("unknown operation");
}

/// `vadd4` and its kin, on Count elements, without saturation or selectors.
/// With `.add`, which sets Variant, the results are added to the third source.
static uint64_t computeLanes(Inst I, Src S) {
  unsigned Bits = 32 / I.Count;
  uint64_t Result = I.Variant ? S.C : 0;
  for (unsigned At = 0; At < 32; At += Bits) {
    uint64_t Lane = computeLane(LaneOperation(I.Mode),
                                I.Ty.withBits(Bits).extend(S.A >> At),
                                I.SourceTy.withBits(Bits).extend(S.B >> At));
    Result += I.Variant ? Lane : (Lane & lowBits(Bits)) << At;
  }
  return Result;
}

template <LaneOperation Operation> static void decodeVideo(Decoder &D) {
  D.I.Mode = uint8_t(Operation);
  D.I.Count = D.opcode().ends_with("4") ? 4 : 2;
  D.I.Variant = D.take("add");
  D.takeType();
  D.I.Ty = D.takeType();
  D.I.SourceTy = D.takeType();
  D.compute(computeLanes, U32, {U32, U32, U32});
}

static uint64_t bitAnd(Inst, Src S) { return S.A & S.B; }
static uint64_t bitOr(Inst, Src S) { return S.A | S.B; }
static uint64_t bitXor(Inst, Src S) { return S.A ^ S.B; }
static uint64_t bitNot(Inst, Src S) { return ~S.A; }
static uint64_t logicalNot(Inst, Src S) { return !S.A; }
static uint64_t countOnes(Inst, Src S) { return popcount(S.A); }

static uint64_t countLeadingZeros(Inst I, Src S) {
  return I.Ty.Bits - bit_width(S.A);
}

static uint64_t reverse(Inst I, Src S) {
  return reverseBits(S.A) >> (64 - I.Ty.Bits);
}

template <Computation Compute> static void decodeBitCount(Decoder &D) {
  D.I.Ty = U64.withBits(D.takeType().width());
  D.compute(Compute, U32, {D.I.Ty});
}

static uint64_t findTopBit(Inst I, Src S) {
  uint64_t Bits = I.Ty.isSigned() && int64_t(S.A) < 0 ? ~S.A : S.A;
  if (!Bits)
    return UINT32_MAX;
  return I.Mode ? I.Ty.Bits - bit_width(Bits) : bit_width(Bits) - 1;
}

static void decodeFindTopBit(Decoder &D) {
  D.I.Mode = D.take("shiftamt");
  D.I.Ty = D.takeType();
  D.compute(findTopBit, U32, {D.I.Ty});
}

static uint64_t findNthOne(Inst, Src S) {
  int64_t Offset = int32_t(S.C);
  if (Offset == 0)
    return S.B < 32 && (S.A >> S.B & 1) ? S.B : UINT32_MAX;
  int64_t Step = Offset > 0 ? 1 : -1;
  for (uint64_t Position = S.B; Position < 32; Position += Step) {
    Offset -= S.A >> Position & 1 ? Step : 0;
    if (Offset == 0)
      return Position;
  }
  return UINT32_MAX;
}

static uint64_t lookUpTruthTable(Inst, Src S) {
  uint64_t Result = 0;
  for (unsigned Row = 0; Row < 8; ++Row)
    if (S.D >> Row & 1)
      Result |= (Row & 4 ? S.A : ~S.A) & (Row & 2 ? S.B : ~S.B) &
                (Row & 1 ? S.C : ~S.C);
  return Result;
}

static uint64_t shiftLeft(Inst, Src S) { return S.B < 64 ? S.A << S.B : 0; }

static uint64_t shiftRight(Inst I, Src S) {
  if (I.Ty.isSigned())
    return int64_t(S.A) >> std::min<uint64_t>(S.B, 63);
  return S.B < 64 ? S.A >> S.B : 0;
}

template <Computation Compute> static void decodeShift(Decoder &D) {
  D.I.Ty = D.takeType();
  D.compute(Compute, D.I.Ty, {D.I.Ty, U32});
}

/// A bit count from 0 to 32, by `.clamp` (Saturate) or `.wrap`.
static unsigned limitCount(Inst I, uint64_t Count) {
  return I.Saturate ? std::min<uint64_t>(Count, 32) : Count % 32;
}

static uint64_t funnelShift(Inst I, Src S) {
  uint64_t Both = S.B << 32 | S.A;
  unsigned Count = limitCount(I, S.C);
  return I.Mode ? Both >> Count : Both << Count >> 32;
}

static uint64_t extendField(Inst I, Src S) {
  unsigned Count = limitCount(I, S.B);
  return Count ? I.Ty.withBits(Count).extend(S.A) : 0;
}

static uint64_t makeMask(Inst I, Src S) {
  return lowBits(limitCount(I, S.B)) << limitCount(I, S.A);
}

template <Computation Compute, unsigned NumSources>
static void decodeLimited(Decoder &D) {
  if (D.opcode() == "shf")
    D.I.Mode = D.takeOne({"l", "r"});
  D.I.Saturate = D.takeOne({"wrap", "clamp"});
  D.I.Ty = D.takeType();
  D.compute(Compute, U32, SmallVector<Type, 3>(NumSources, U32));
}

static uint64_t extractField(Inst I, Src S) {
  unsigned Position = S.B & 0xff, Length = std::min<unsigned>(S.C & 0xff, 64);
  if (Length == 0)
    return 0;
  return I.Ty.withBits(Length).extend(shiftRight(I, {S.A, Position, 0, 0}));
}

static void decodeExtractField(Decoder &D) {
  D.I.Ty = D.takeType();
  D.compute(extractField, D.I.Ty, {D.I.Ty, U32, U32});
}

static uint64_t insertField(Inst, Src S) {
  unsigned Position = S.C & 0xff, Length = std::min<unsigned>(S.D & 0xff, 64);
  if (Position >= 64)
    return S.B;
  uint64_t Field = lowBits(Length) << Position;
  return (S.B & ~Field) | (S.A << Position & Field);
}

static void decodeInsertField(Decoder &D) {
  D.I.Ty = D.takeType();
  D.compute(insertField, D.I.Ty, {D.I.Ty, D.I.Ty, U32, U32});
}

static uint64_t permuteBytes(Inst I, Src S) {
  // What each named mode's four selectors are in the general form.
  static constexpr uint16_t Named[][4] = {
      {0x3210, 0x4321, 0x5432, 0x6543}, {0x5670, 0x6701, 0x7012, 0x0123},
      {0x0000, 0x1111, 0x2222, 0x3333}, {0x3210, 0x3211, 0x3222, 0x3333},
      {0x0000, 0x1110, 0x2210, 0x3210}, {0x1010, 0x3232, 0x1010, 0x3232}};
  uint64_t Selectors = I.Mode ? Named[I.Mode - 1][S.C & 3] : S.C;
  uint64_t Both = S.B << 32 | S.A, Result = 0;
  for (unsigned N = 0; N < 4; ++N, Selectors >>= 4) {
    uint64_t Byte = Both >> (Selectors & 7) * 8 & 0xff;
    if (Selectors & 8)
      Byte = Byte & 0x80 ? 0xff : 0;
    Result |= Byte << N * 8;
  }
  return Result;
}

static void decodePermute(Decoder &D) {
  if (auto Mode = D.takeAny({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"}))
    D.I.Mode = *Mode + 1;
  D.I.Ty = D.takeType();
  D.compute(permuteBytes, 3);
}

template <Computation Compute, unsigned NumSources>
static void decodeUniform(Decoder &D) {
  D.I.Ty = D.takeType();
  D.compute(Compute, NumSources);
}

static void watchDivisor(Thread &T, Inst I) {
  Sources S{T.read(I.Ops[1]), T.read(I.Ops[2])};
  T.Owner->DividesByZero |= S.B == 0;
  T.write(I.Ops[0], I.Compute(I, S));
}

template <Computation Compute> static void decodeDivision(Decoder &D) {
  decodeUniform<Compute, 2>(D);
  if (D.I.Ty.Lanes == 1)
    D.I.Execute = watchDivisor;
}

DecodeFunction findIntegerDecoder(StringRef Opcode) {
  return StringSwitch<DecodeFunction>(Opcode)
      .Cases({"add", "addc", "sub", "subc"}, decodeAddSubtract)
      .Cases({"mul", "mad", "madc", "mul24", "mad24"}, decodeMultiply)
      .Cases({"min", "max"}, decodeMinMax)
      .Cases({"dp4a", "dp2a"}, decodeDotProduct)
      .Cases({"vadd2", "vadd4"}, decodeVideo<LaneOperation::Add>)
      .Cases({"vsub2", "vsub4"}, decodeVideo<LaneOperation::Subtract>)
      .Cases({"vavrg2", "vavrg4"}, decodeVideo<LaneOperation::Average>)
      .Cases({"vabsdiff2", "vabsdiff4"}, decodeVideo<LaneOperation::Distance>)
      .Cases({"vmin2", "vmin4"}, decodeVideo<LaneOperation::Min>)
      .Cases({"vmax2", "vmax4"}, decodeVideo<LaneOperation::Max>)
      .Case("div", decodeDivision<divide>)
      .Case("rem", decodeDivision<remainder>)
      .Case("neg", decodeUniform<negate, 1>)
      .Case("abs", decodeUniform<absolute, 1>)
      .Case("sad", decodeUniform<addDifference, 3>)
      .Case("and", decodeUniform<bitAnd, 2>)
      .Case("or", decodeUniform<bitOr, 2>)
      .Case("xor", decodeUniform<bitXor, 2>)
      .Case("not", decodeUniform<bitNot, 1>)
      .Case("cnot", decodeUniform<logicalNot, 1>)
      .Case("lop3", decodeUniform<lookUpTruthTable, 4>)
      .Case("brev", decodeUniform<reverse, 1>)
      .Case("fns", decodeUniform<findNthOne, 3>)
      .Case("popc", decodeBitCount<countOnes>)
      .Case("clz", decodeBitCount<countLeadingZeros>)
      .Case("bfind", decodeFindTopBit)
      .Case("shl", decodeShift<shiftLeft>)
      .Case("shr", decodeShift<shiftRight>)
      .Case("shf", decodeLimited<funnelShift, 3>)
      .Case("szext", decodeLimited<extendField, 2>)
      .Case("bmsk", decodeLimited<makeMask, 2>)
      .Case("bfe", decodeExtractField)
      .Case("bfi", decodeInsertField)
      .Case("prmt", decodePermute)
      .Default(nullptr);
}

} // namespace ptxfold
