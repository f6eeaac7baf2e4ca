//===- Decoder.cpp - From statements to instructions ----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What the decoders of all instruction families share.
//
//===----------------------------------------------------------------------===//

#include "Interpreter/Decoder.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace ptxfold {

std::optional<Type> Type::fromName(StringRef Name) {
  uint8_t Lanes = Name.consume_back("x2") ? 2 : 1;
  using Result = std::optional<Type>;
  Result Ty = StringSwitch<Result>(Name)
                  .Case("pred", Pred)
                  .Case("f16", F16)
                  .Case("f32", F32)
                  .Case("f64", F64)
                  .Case("bf16", Type{BFloat, 16})
                  .Case("tf32", Type{TF32, 32})
                  .Case("e4m3", Type{E4M3, 8})
                  .Case("e5m2", Type{E5M2, 8})
                  .Case("e2m3", Type{E2M3, 8})
                  .Case("e3m2", Type{E3M2, 8})
                  .Case("e2m1", Type{E2M1, 4})
                  .Case("b128", Type{Untyped, 128})
                  .Default(std::nullopt);
  if (!Ty) {
    // In the order of KindType.
    size_t Kind = StringRef("bus").find(Name.empty() ? ' ' : Name[0]);
    uint8_t Bits = StringSwitch<uint8_t>(Name.substr(1))
                       .Case("8", 8)
                       .Case("16", 16)
                       .Case("32", 32)
                       .Case("64", 64)
                       .Default(0);
    if (Kind == StringRef::npos || !Bits || (Lanes == 2 && Bits != 16))
      return std::nullopt;
    Ty = Type{KindType(Kind), Bits};
  }
  if (Lanes == 2 && (Ty->Bits > 32 || Ty == Pred))
    return std::nullopt;
  Ty->Lanes = Lanes;
  return Ty;
}

void doNothing(Thread &, const Instruction &) {}

static void stopAtRejected(Thread &T, const Instruction &I) {
  T.fault(T.function().Rejections[I.Count], RunError::Unsupported);
}

static DecodeFunction findDecoder(StringRef Opcode, bool HasFloatType) {
  // `add` and others exist for both kinds of number.
  if (HasFloatType)
    if (DecodeFunction Found = findFloatDecoder(Opcode))
      return Found;
  for (auto Find :
       {findIntegerDecoder, findMemoryDecoder, findConversionDecoder,
        findControlDecoder, findWarpDecoder, findMatrixDecoder})
    if (DecodeFunction Found = Find(Opcode))
      return Found;
  return nullptr;
}

void Decoder::decode(Statement &S, Function &F, unsigned AddressBits,
                     bool SplitsFMA) {
  Decoder D(S, F, AddressBits);
  D.SplitsFMA = SplitsFMA;
  Instruction &I = D.I;
  I.Line = S.Line;
  I.Mnemonic = S.Mnemonic;
  if (S.Guard)
    I.Guard = D.asSource(*S.Guard, Pred);
  if (DecodeFunction Decode = findDecoder(S.Opcode, D.hasFloatType()))
    Decode(D);
  else
    D.reject("the interpreter does not know this instruction");
  if (!S.Modifiers.empty())
    D.reject("the interpreter does not know '." + S.Modifiers[0] + "' here");
  if (D.operandsLeft())
    D.reject("too many operands");

  if (!D.Rejection.empty()) {
    I.Execute = stopAtRejected;
    I.Count = F.Rejections.size();
    F.Rejections.push_back(std::move(D.Rejection));
  }
  F.Body.push_back(std::move(I));
}

void Decoder::reject(const Twine &Reason) {
  if (Rejection.empty())
    Rejection = Reason.str();
}

bool Decoder::take(StringRef Modifier) {
  auto *Found = find(S.Modifiers, Modifier);
  if (Found == S.Modifiers.end())
    return false;
  S.Modifiers.erase(Found);
  return true;
}

std::optional<unsigned> Decoder::takeAny(ArrayRef<StringRef> Choices) {
  for (auto *Modifier = S.Modifiers.begin(); Modifier != S.Modifiers.end();
       ++Modifier) {
    if (const auto *Found = find(Choices, *Modifier); Found != Choices.end()) {
      S.Modifiers.erase(Modifier);
      return Found - Choices.begin();
    }
  }
  return std::nullopt;
}

unsigned Decoder::takeOne(ArrayRef<StringRef> Choices) {
  if (std::optional<unsigned> Index = takeAny(Choices))
    return *Index;
  reject("the interpreter knows this instruction only with a modifier such as "
         "'." +
         Choices[0] + "'");
  return 0;
}

std::optional<StringRef> Decoder::takePrefixed(StringRef Prefix) {
  for (StringRef Modifier : S.Modifiers) {
    if (Modifier.starts_with(Prefix)) {
      take(Modifier);
      return Modifier;
    }
  }
  return std::nullopt;
}

void Decoder::ignore(ArrayRef<StringRef> Modifiers) {
  erase_if(S.Modifiers,
           [&](StringRef M) { return is_contained(Modifiers, M); });
}

void Decoder::ignoreOrdering() {
  ignore({"weak", "relaxed", "acquire", "release", "acq_rel", "mmio", "cta",
          "cluster", "gpu", "sys"});
}

bool Decoder::hasType() const {
  return any_of(S.Modifiers,
                [](StringRef M) { return Type::fromName(M).has_value(); });
}

bool Decoder::hasFloatType() const {
  return any_of(S.Modifiers, [](StringRef M) {
    std::optional<Type> Ty = Type::fromName(M);
    return Ty && Ty->isFloat();
  });
}

Type Decoder::takeType(unsigned MaxWidth) {
  for (StringRef Modifier : S.Modifiers) {
    std::optional<Type> Ty = Type::fromName(Modifier);
    if (Ty && Ty->width() <= MaxWidth) {
      take(Modifier);
      return *Ty;
    }
  }
  reject(
      "a type is missing, or is one that the interpreter does not know here");
  return U32;
}

Space Decoder::takeSpace() {
  static constexpr Space Spaces[] = {
      Space::Global, Space::Shared, Space::Shared, Space::Shared, Space::Const,
      Space::Local,  Space::Param,  Space::Param,  Space::Param};
  std::optional<unsigned> Index =
      takeAny({"global", "shared", "shared::cta", "shared::cluster", "const",
               "local", "param", "param::entry", "param::func"});
  return Index ? Spaces[*Index] : Space::Generic;
}

bool Decoder::takeRounding() {
  // In the order of RoundingMode.
  std::optional<unsigned> Index = takeAny({"rz", "rn", "rp", "rm", "rna"});
  if (Index)
    I.Rounding = RoundingMode(*Index);
  return Index.has_value();
}

const WrittenOperand *Decoder::peek() const {
  return operandsLeft() ? &S.Operands[Position] : nullptr;
}

bool Decoder::nextIs(WrittenOperand::ShapeType Shape) const {
  return peek() && peek()->Shape == Shape;
}

const WrittenOperand *Decoder::takeOperand(WrittenOperand::ShapeType Shape) {
  if (nextIs(Shape))
    return &S.Operands[Position++];
  if (peek())
    reject("the interpreter does not know this form of operand " +
           Twine(Position + 1));
  else
    reject("too few operands");
  return nullptr;
}

void Decoder::checkWidth(const Term &T, Type Ty, Fit How) {
  // There are no registers narrower than a byte.
  unsigned Width = Ty == Pred ? 1 : Ty.bytes() * 8;
  if (T.Bits != Width && (How == Fit::Exact || T.Bits < Width))
    reject("'" + T.Name + "' has " + Twine(unsigned(T.Bits)) + " bits where " +
           Twine(Width) + " are needed");
}

/// The type that reads all of \p Ty's lanes, or half of a 128-bit value.
static Type wholeOf(Type Ty) {
  if (Ty.Lanes == 1 && Ty.Bits <= 64)
    return Ty;
  return U64.withBits(std::min(Ty.width(), 64U));
}

Operand Decoder::asSource(const Term &T, Type Ty, Fit How) {
  Operand Op{T.Slot, wholeOf(Ty), T.Value + T.Offset + T.Negated};
  if (T.Negated && Ty != Pred)
    reject("only a predicate can be negated");
  if (T.Kind == Term::Register)
    checkWidth(T, Ty, How);
  else if (T.Kind == Term::Literal)
    Op.Addend = Constant{T.LiteralKind, T.Value}.bitsAs(Ty);
  else if (T.Kind == Term::Unmodelled)
    reject("the interpreter does not model " + T.Name);
  else if (T.Kind != Term::Special && T.Kind != Term::Variable &&
           T.Kind != Term::Callee)
    reject("'" + T.Name + "' is not a value");
  return Op;
}

Operand Decoder::asResult(const Term &T, Type Ty, Fit How) {
  if (T.Kind == Term::Register && !T.Negated && !T.Offset) {
    checkWidth(T, Ty, How);
    return {T.Slot, wholeOf(Ty)};
  }
  if (T.Kind != Term::Sink)
    reject("a result must go to a register");
  return {SinkSlot, wholeOf(Ty)};
}

void Decoder::elements(Type Ty, unsigned Count, Fit How, bool AreResults) {
  bool IsBare = Count == 1 && !nextIs(WrittenOperand::Vector);
  const WrittenOperand *Written =
      takeOperand(IsBare ? WrittenOperand::Single : WrittenOperand::Vector);
  if (!Written)
    return;
  if (Written->Terms.size() != Count)
    return reject("operand " + Twine(Position) + " must have " + Twine(Count) +
                  " elements");
  for (const Term &T : Written->Terms) {
    Operand Op = AreResults ? asResult(T, Ty, How) : asSource(T, Ty, How);
    I.Ops.push_back(Op);
    if (Ty.width() > 64) {
      if (T.Kind == Term::Register)
        ++Op.Slot;
      else if (!AreResults)
        Op = Operand::constant(0);
      I.Ops.push_back(Op);
    }
  }
}

void Decoder::results(Type Ty, unsigned Count, Fit How) {
  elements(Ty, Count, How, /*AreResults=*/true);
}

void Decoder::sources(Type Ty, unsigned Count, Fit How) {
  elements(Ty, Count, How, /*AreResults=*/false);
}

void Decoder::resultAndPredicate(Type Ty) {
  if (!nextIs(WrittenOperand::Pair)) {
    result(Ty);
    return sink();
  }
  const WrittenOperand *Pair = takeOperand(WrittenOperand::Pair);
  I.Ops.push_back(asResult(Pair->Terms[0], Ty));
  I.Ops.push_back(asResult(Pair->Terms[1], Pred));
}

void Decoder::sourceOr(Type Ty, uint64_t Default) {
  if (operandsLeft())
    source(Ty);
  else
    constant(Default);
}

void Decoder::address(Space In, unsigned Size) {
  const WrittenOperand *Written = takeOperand(WrittenOperand::Address);
  if (!Written)
    return;
  const Term &T = Written->Terms[0];
  // ptxas keeps 32 bits of an address in the small spaces, whatever the width
  // of the register, and lets the sum with the offset wrap.
  Type Ty = In >= Space::Global ? addressType() : U32;
  Operand Op = asSource(T, Ty, Fit::OrWider);
  if (T.Kind == Term::Variable) {
    if (In == Space::Generic)
      Op.Addend += AddressMap(AddressBits).window(T.Home);
    else if (In != T.Home)
      reject("'" + T.Name + "' is in the " + nameOf(T.Home) + " space");
    if (T.Home == Space::Param && T.Size &&
        (T.Offset > T.Size || Size > T.Size - T.Offset))
      reject("the access is out of bounds: offset " + Twine(int64_t(T.Offset)) +
             " of '" + T.Name + "', which has " + Twine(T.Size) + " bytes");
  }
  I.Ops.push_back(Op);
}

template <unsigned N>
static Sources readSources(const Thread &T, const Instruction &I) {
  const Operand *Ops = I.Ops.data();
  return {T.read(Ops[1]), N > 1 ? T.read(Ops[2]) : 0,
          N > 2 ? T.read(Ops[3]) : 0, N > 3 ? T.read(Ops[4]) : 0};
}

template <unsigned N>
static void computeWhole(Thread &T, const Instruction &I) {
  T.write(I.Ops.front(), I.Compute(I, readSources<N>(T, I)));
}

template <unsigned N>
static void computeLanes(Thread &T, const Instruction &I) {
  Sources Packed = readSources<N>(T, I);
  uint64_t Result = 0;
  for (unsigned Shift : {0U, unsigned(I.Ty.Bits)}) {
    auto Lane = [&](uint64_t Value) { return I.Ty.extend(Value >> Shift); };
    Sources S{Lane(Packed.A), Lane(Packed.B), Lane(Packed.C), Lane(Packed.D)};
    Result |= (I.Compute(I, S) & I.Ty.mask()) << Shift;
  }
  T.write(I.Ops.front(), Result);
}

Handler computeHandler(unsigned NumSources) {
  static constexpr Handler Handlers[] = {computeWhole<1>, computeWhole<2>,
                                         computeWhole<3>, computeWhole<4>};
  return Handlers[NumSources - 1];
}

void Decoder::compute(Computation Compute, Type Result,
                      ArrayRef<Type> SourceTypes) {
  static constexpr Handler LaneHandlers[] = {computeLanes<1>, computeLanes<2>,
                                             computeLanes<3>, computeLanes<4>};
  result(Result);
  for (Type Ty : SourceTypes)
    source(Ty);
  I.Compute = Compute;
  I.Execute = I.Ty.Lanes == 1 ? computeHandler(SourceTypes.size())
                              : LaneHandlers[SourceTypes.size() - 1];
}

void Decoder::compute(Computation Compute, unsigned NumSources) {
  compute(Compute, I.Ty, SmallVector<Type, 4>(NumSources, I.Ty));
}

void Decoder::gather(Collective Gathered) {
  I.Execute = waitForMembers;
  I.Gathered = Gathered;
}

} // namespace ptxfold
