//===- ControlInstructions.cpp - Branches and calls -----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Control flow, the stack, and the functions that the CUDA driver provides.
//
//===----------------------------------------------------------------------===//

#include "Interpreter/Decoder.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"
#include <cstring>

using namespace llvm;

namespace ptxfold {

using Inst = const Instruction &;

static void branch(Thread &T, Inst I) {
  T.Next = &I + int64_t(I.Ops[0].Addend);
}

static void branchByIndex(Thread &T, Inst I) {
  uint64_t Index = T.read(I.Ops[0]);
  if (Index >= I.Ops.size() - 1)
    return T.fault("index " + Twine(Index) + " is beyond the " +
                   Twine(I.Ops.size() - 1) + " targets");
  T.Next = &I + int64_t(I.Ops[Index + 1].Addend);
}

/// Appends the distance to each label.
static void takeLabels(Decoder &D, WrittenOperand::ShapeType Shape) {
  const WrittenOperand *Labels = D.takeOperand(Shape);
  if (!Labels)
    return;
  for (const Term &Label : Labels->Terms) {
    if (Label.Kind != Term::Label)
      D.reject("a branch must go to a label");
    D.constant(Label.Value - D.F.Body.size());
  }
}

static void decodeBranch(Decoder &D) {
  D.take("uni");
  takeLabels(D, WrittenOperand::Single);
  D.I.Execute = branch;
}

static void decodeBranchByIndex(Decoder &D) {
  D.ignore({"idx", "uni"});
  D.source(U32);
  takeLabels(D, WrittenOperand::List);
  D.I.Execute = branchByIndex;
}

using Bytes = SmallVector<uint8_t, 64>;

/// The parser has placed each parameter within the frame.
static uint8_t *storageOf(Thread &T, const Parameter &P) {
  return T.Local.data() + (T.read(P.Where) - AddressMap::LocalBase);
}

static void collect(Thread &T, ArrayRef<Parameter> Parameters, Bytes &Into) {
  for (const Parameter &P : Parameters) {
    uint64_t Value = T.read(P.Where);
    const uint8_t *From = P.InMemory && P.Size
                              ? storageOf(T, P)
                              : reinterpret_cast<const uint8_t *>(&Value);
    Into.append(From, From + P.Size);
  }
}

static void deliver(Thread &T, ArrayRef<Parameter> Parameters,
                    ArrayRef<uint8_t> From) {
  for (const Parameter &P : Parameters) {
    if (P.Size == 0)
      continue;
    uint64_t Value = 0;
    std::memcpy(P.InMemory ? static_cast<void *>(storageOf(T, P)) : &Value,
                From.data(), P.Size);
    if (!P.InMemory)
      T.write(P.Where, Value);
    From = From.drop_front(P.Size);
  }
}

static std::optional<std::string> readString(Thread &T, uint64_t Address,
                                             size_t MaxLength = SIZE_MAX) {
  std::string Text;
  while (Text.size() < MaxLength) {
    const uint8_t *Character =
        T.access(Space::Generic, Address++, 1, 1, Access::Read);
    if (!Character)
      return std::nullopt;
    if (!*Character)
      break;
    Text += *Character;
  }
  return Text;
}

namespace {

/// Implements `vprintf` by passing each conversion to the host's printf.
class Printer {
public:
  Printer(Thread &T, uint64_t Arguments) : T(T), NextArgument(Arguments) {}

  /// Returns the number of arguments used.
  uint64_t print(StringRef Format);

private:
  static constexpr int MaxWidth = 1 << 16;

  uint64_t takeArgument(unsigned Size);
  std::optional<int> takeNumber(StringRef &Format);
  void printConversion(StringRef &Format);

  Thread &T;
  uint64_t NextArgument, NumArguments = 0;
  SmallString<128> Text;
  raw_svector_ostream Out{Text};
};

} // namespace

uint64_t Printer::takeArgument(unsigned Size) {
  NextArgument = alignTo(NextArgument, Size);
  uint64_t Value = 0;
  if (auto *From =
          T.access(Space::Generic, NextArgument, Size, 1, Access::Read))
    std::memcpy(&Value, From, Size);
  NextArgument += Size;
  ++NumArguments;
  return Value;
}

std::optional<int> Printer::takeNumber(StringRef &Format) {
  int Number;
  if (Format.consume_front("*"))
    Number = takeArgument(4);
  else if (Format.consumeInteger(10, Number))
    return std::nullopt;
  return std::clamp(Number, -MaxWidth, MaxWidth);
}

/// \p Format starts after a percent sign.
void Printer::printConversion(StringRef &Format) {
  StringRef Start = Format;
  StringRef Flags = Format.substr(0, Format.find_first_not_of("-+ #0"));
  Format = Format.substr(Flags.size());
  int Width = takeNumber(Format).value_or(0);
  int Precision =
      Format.consume_front(".") ? takeNumber(Format).value_or(0) : -1;
  StringRef Length = Format.substr(0, Format.find_first_not_of("hlzjt"));
  char Kind = Length.size() < Format.size() ? Format[Length.size()] : '\0';
  Format = Format.substr(Length.size() + 1);

  unsigned PointerBits = T.Owner->M.AddressBits;
  unsigned Bits = StringSwitch<unsigned>(Length)
                      .Case("", Kind == 'p' ? PointerBits : 32)
                      .Case("hh", 8)
                      .Case("h", 16)
                      .Cases({"ll", "j"}, 64)
                      .Default(PointerBits);
  auto Print = [&](const Twine &Conversion, auto Value) {
    std::string Specification = ("%" + Flags + "*.*" + Conversion).str();
    Out << format(Specification.c_str(), Width, Precision, Value);
  };
  if (StringRef("diouxXp").contains(Kind)) {
    Type Ty = (Kind == 'd' || Kind == 'i' ? S32 : U32).withBits(Bits);
    Out << (Kind == 'p' ? "0x" : "");
    Print("ll" + Twine(Kind == 'p' ? 'x' : Kind),
          static_cast<unsigned long long>(
              Ty.extend(takeArgument(std::max(Bits / 8, 4U)))));
  } else if (StringRef("eEfFgGaA").contains(Kind)) {
    Print(Twine(Kind), bit_cast<double>(takeArgument(8)));
  } else if (Kind == 'c') {
    Precision = -1;
    Print("c", int(takeArgument(4)));
  } else if (Kind == 's') {
    uint64_t Address = takeArgument(PointerBits / 8);
    std::string String =
        Address ? readString(T, Address, Precision).value_or("") : "(null)";
    Print("s", String.c_str());
  } else {
    Out << '%' << (Kind == '%' ? "" : Start.drop_back(Format.size()));
  }
}

uint64_t Printer::print(StringRef Format) {
  while (!Format.empty() && !T.Owner->failed()) {
    StringRef Plain = Format.substr(0, Format.find('%'));
    Out << Plain;
    Format = Format.substr(Plain.size());
    if (Format.consume_front("%"))
      printConversion(Format);
  }
  if (T.Owner->L.Output && !T.Owner->failed())
    *T.Owner->L.Output << Text;
  return NumArguments;
}

static uint64_t callProvided(Thread &T, StringRef Name,
                             ArrayRef<uint64_t> Args) {
  Machine &Owner = *T.Owner;
  if (Name == "vprintf" && Args.size() == 2)
    return Printer(T, Args[1]).print(readString(T, Args[0]).value_or(""));
  if (Name == "malloc" && Args.size() == 1)
    return Owner.allocateHeap(Args[0]);
  if (Name == "free" && Args.size() == 1) {
    if (Args[0] && !(Owner.Map.heap().contains(Args[0]) &&
                     Owner.Objects.remove(Space::Global, Args[0])))
      T.fault("0x" + utohexstr(Args[0], /*LowerCase=*/true) +
              " is not a block from malloc");
  } else if (Name == "__assertfail" && Args.size() == 5) {
    T.fault("assertion '" + readString(T, Args[0]).value_or("") +
            "' failed at " + readString(T, Args[1]).value_or("") + ":" +
            Twine(Args[2]));
  } else {
    T.fault("the module does not define '" + Name + "'", RunError::Unsupported);
  }
  return 0;
}

static void callExternal(Thread &T, const CallSite &Site, StringRef Name) {
  SmallVector<uint64_t, 5> Args;
  for (const Parameter &P : Site.Arguments) {
    Bytes Value;
    collect(T, P, Value);
    Value.resize(sizeof(uint64_t));
    std::memcpy(&Args.emplace_back(), Value.data(), Value.size());
  }
  uint64_t Result = callProvided(T, Name, Args);
  if (Site.Results.size() == 1 && Site.Results[0].Size <= sizeof(Result))
    deliver(T, Site.Results, Argument::scalar(Result).Bytes);
}

/// Faults unless caller and callee agree on how many values of what size pass.
static bool agree(Thread &T, const Function &Callee, StringRef What,
                  ArrayRef<Parameter> Actual, ArrayRef<Parameter> Formal) {
  if (Actual.size() != Formal.size()) {
    T.fault("'" + Callee.Name + "' has " + Twine(Formal.size()) + " " + What +
            "s, but the call has " + Twine(Actual.size()));
    return false;
  }
  for (size_t N = 0; N < Actual.size(); ++N) {
    if (Actual[N].Size != Formal[N].Size) {
      T.fault(What + " " + Twine(N + 1) + " of '" + Callee.Name + "' has " +
              Twine(Formal[N].Size) + " bytes, but the call's has " +
              Twine(Actual[N].Size));
      return false;
    }
  }
  return true;
}

static const Function *findCallee(Thread &T, uint64_t Address) {
  const Module &M = T.Owner->M;
  uint64_t Index =
      (Address - T.Owner->Map.functionAddress(0)) / AddressMap::FunctionSpacing;
  if (Index < M.Functions.size() && M.Functions[Index].Address == Address) {
    const Function *Callee = &M.Functions[Index];
    if (Callee->Aliasee)
      Callee = Callee->Aliasee;
    if (!Callee->IsKernel)
      return Callee;
  }
  T.fault("0x" + utohexstr(Address, /*LowerCase=*/true) +
          " is not the address of a device function");
  return nullptr;
}

static void call(Thread &T, Inst I) {
  const CallSite &Site = T.function().CallSites[I.Count];
  const Function *Callee = findCallee(T, T.read(I.Ops[0]));
  if (!Callee)
    return;
  if (Callee->Body.empty())
    return callExternal(T, Site, Callee->Name);

  SmallVector<Parameter, 8> Actual(Site.Arguments.begin(),
                                   Site.Arguments.end());
  ArrayRef<Parameter> Formal = Callee->Parameters;
  // A constant is as wide as its parameter.
  for (auto [Given, Wanted] : zip(Actual, Formal))
    if (Given.Where.Slot == ZeroSlot && Wanted.Size <= sizeof(uint64_t))
      Given.Size = Wanted.Size;
  Bytes Values, Variadic;
  bool IsVariadic = !Formal.empty() && Formal.back().Size == 0;
  if (IsVariadic) {
    if (Actual.size() == Formal.size())
      collect(T, Actual.pop_back_val(), Variadic);
    Formal = Formal.drop_back();
  }
  if (!agree(T, *Callee, "parameter", Actual, Formal) ||
      (!Site.Results.empty() &&
       !agree(T, *Callee, "result", Site.Results, Callee->Results)))
    return;
  collect(T, Actual, Values);

  size_t CallerLocalSize = T.Local.size();
  std::optional<uint64_t> Address = 0;
  if (IsVariadic)
    Address = T.allocateLocal(Variadic.size(), 16);
  if (!Address || !T.enter(*Callee, &I))
    return;
  T.Frames.back().CallerLocalSize = CallerLocalSize;
  deliver(T, Formal, Values);
  if (IsVariadic) {
    Parameter Rest = Callee->Parameters.back();
    T.write(Rest.Where, *Address);
    Rest.Size = Variadic.size();
    deliver(T, Rest, Variadic);
  }
}

static void takePassed(Decoder &D, SmallVectorImpl<Parameter> &Into,
                       bool AreResults) {
  if (!D.nextIs(WrittenOperand::List))
    return;
  for (const Term &T : D.takeOperand(WrittenOperand::List)->Terms) {
    if (T.Kind == Term::Variable && T.Home == Space::Param &&
        T.Slot == FrameSlot) {
      Into.push_back({{FrameSlot, U64, T.Value}, uint32_t(T.Size), true});
      continue;
    }
    Type Ty = U64;
    if (T.Kind == Term::Register && T.Bits < 64)
      Ty = T.Bits == 1 ? Pred : U64.withBits(T.Bits);
    else if (T.LiteralKind == Constant::Single)
      Ty = F32;
    Into.push_back({AreResults ? D.asResult(T, Ty) : D.asSource(T, Ty),
                    Ty.bytes(), false});
  }
}

static void decodeCall(Decoder &D) {
  CallSite Site;
  D.take("uni");
  takePassed(D, Site.Results, /*AreResults=*/true);
  D.source(D.addressType());
  takePassed(D, Site.Arguments, /*AreResults=*/false);
  // The prototype, or the list of possible callees.
  if (D.operandsLeft())
    D.takeOperand(WrittenOperand::Single);
  D.I.Count = D.F.CallSites.size();
  D.F.CallSites.push_back(std::move(Site));
  D.I.Execute = call;
}

static void returnToCaller(Thread &T, Inst) {
  const Instruction *Call = T.Frames.back().Call;
  if (!Call)
    return T.exit();
  Bytes Values;
  collect(T, T.function().Results, Values);
  T.leave();
  deliver(T, T.function().CallSites[Call->Count].Results, Values);
}

static void exitThread(Thread &T, Inst) { T.exit(); }
static void trap(Thread &T, Inst) { T.fault("the kernel aborted"); }
static void yield(Thread &T, Inst) { T.State = Thread::Yielded; }

template <Handler Execute> static void decodeBare(Decoder &D) {
  D.take("uni");
  D.I.Execute = Execute;
}

static void decodeSleep(Decoder &D) {
  D.source(D.takeType());
  D.I.Execute = yield;
}

static void allocate(Thread &T, Inst I) {
  uint64_t Alignment = T.read(I.Ops[2]);
  if (!isPowerOf2_64(Alignment))
    return T.fault("the alignment must be a power of two");
  if (auto Address = T.allocateLocal(T.read(I.Ops[1]), Alignment))
    T.write(I.Ops[0], *Address);
}

static void saveStack(Thread &T, Inst I) {
  T.write(I.Ops[0], AddressMap::LocalBase + T.Local.size());
}

static void restoreStack(Thread &T, Inst I) {
  uint64_t Size = uint32_t(T.read(I.Ops[0])) - AddressMap::LocalBase;
  if (Size < T.Frames.back().LocalSize || Size > T.Local.size())
    return T.fault("this is not a stack pointer that the function saved");
  T.Local.resize(Size);
}

static void decodeStackOperation(Decoder &D) {
  Type Ty = D.takeType();
  if (D.opcode() == "stackrestore") {
    D.source(Ty);
    D.I.Execute = restoreStack;
    return;
  }
  D.result(Ty);
  D.I.Execute = saveStack;
  if (D.opcode() == "alloca") {
    D.source(Ty);
    D.sourceOr(U32, 8);
    D.I.Execute = allocate;
  }
}

DecodeFunction findControlDecoder(StringRef Opcode) {
  return StringSwitch<DecodeFunction>(Opcode)
      .Case("bra", decodeBranch)
      .Case("brx", decodeBranchByIndex)
      .Case("call", decodeCall)
      .Case("ret", decodeBare<returnToCaller>)
      .Case("exit", decodeBare<exitThread>)
      .Cases({"trap", "brkpt"}, decodeBare<trap>)
      .Case("nanosleep", decodeSleep)
      .Cases({"alloca", "stacksave", "stackrestore"}, decodeStackOperation)
      .Default(nullptr);
}

} // namespace ptxfold
