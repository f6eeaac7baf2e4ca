//===- SASS.cpp - What machine instructions read and write ----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// NVIDIA publishes the opcodes of SASS but not their operands. The rules here
// come from listings for sm_80, sm_90 and sm_120: results stand first, and a
// value wider than 32 bits is named by its first register.
//
//   @!P0 IADD3 R4, P1, R2, UR4, RZ     writes R4 and the carry P1
//   LDG.E.64 R6, desc[UR8][R4.64+0x8]  writes R6 and R7; reads R4 and R5
//
//===----------------------------------------------------------------------===//

#include "SASS.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace ptxfold::compare {
using sass::Syntax;

static constexpr StringRef RegisterFiles[] = {"R", "UR", "P", "UP"};
static constexpr unsigned RegisterFileSize = 512;

static bool isPredicate(StringRef Operand) {
  return Operand.starts_with("P") || Operand.starts_with("UP");
}

/// Appends the registers that an operand names, taking each for the start of
/// a value of Width registers. RZ and PT are constants, not registers.
static void appendRegisters(StringRef Operand, unsigned Width,
                            SmallVectorImpl<Register> &Registers) {
  SmallVector<StringRef> Words;
  SplitString(Operand, Words, " []+-~!|");
  for (StringRef Word : Words) {
    StringRef Prefix = Word.take_while(isAlpha);
    const StringRef *File = find(RegisterFiles, Prefix);
    StringRef Suffix = Word.drop_front(Prefix.size());
    unsigned Number;
    if (File == std::end(RegisterFiles) || Suffix.consumeInteger(10, Number))
      continue;
    Register First = (File - RegisterFiles) * RegisterFileSize + Number;
    unsigned Count = isPredicate(Word) ? 1 : Suffix.contains(".64") ? 2 : Width;
    for (unsigned I = 0; I < Count; ++I)
      Registers.push_back(First + I);
  }
}

static bool isIntegerOperation(const Syntax &S) {
  // ptxas also sets a register to a constant as -0 * 0 + constant.
  if (S.is({"HFMA2"}))
    return S.Operands.size() > 2 && S.Operands[1] == "-RZ" &&
           S.Operands[2] == "RZ";
  StringRef Operation = S.Opcode;
  Operation.consume_front("U");
  return is_contained({"BMSK", "IABS", "IADD", "IADD3", "IMAD", "IMNMX", "LEA",
                       "LOP3", "MOV", "PRMT", "R2UR", "SEL", "SGXT", "SHF",
                       "VIADD", "VIADDMNMX", "VIMNMX"},
                      Operation);
}

static bool isConstantLoad(const Syntax &S) {
  return S.is({"LDC", "LDCU", "ULDC"});
}

static bool isMemoryOperation(const Syntax &S) {
  return isConstantLoad(S) ||
         S.is({"LD", "LDG", "LDL", "LDS", "LDSM", "LDGSTS", "ST", "STG", "STL",
               "STS", "STSM", "ATOM", "ATOMG", "ATOMS", "RED", "REDG"});
}

/// How many of the leading operands are results.
static unsigned countResults(const Syntax &S) {
  if (S.Operands.empty() || S.Operands[0].contains('[') ||
      S.is({"BAR", "BRA", "BREAK", "BRX", "BSSY", "BSYNC", "CALL", "EXIT",
            "NANOSLEEP", "RET", "WARPSYNC"}))
    return 0;
  if (S.Opcode.ends_with("SETP") || S.is({"PLOP3", "UPLOP3"}))
    return 2;
  if (isPredicate(S.Operands[0]))
    return S.is({"ATOM", "ATOMG", "LOP3", "SHFL", "ULOP3"}) ? 2 : 1;
  // Up to two carries follow the result. The last operand is a source.
  ArrayRef<StringRef> Between = ArrayRef(S.Operands).drop_back();
  unsigned Count = 1;
  while (Count < std::min<size_t>(Between.size(), 3) &&
         isPredicate(Between[Count]))
    ++Count;
  return Count;
}

static unsigned resultWidth(const Syntax &S) {
  if (S.has("128"))
    return 4;
  if (S.is({"DMMA", "HMMA", "IMMA"}))
    return S.has("F16") ? 2 : 4;
  if (S.is({"LDSM"}))
    return S.has("4") ? 4 : S.has("2") ? 2 : 1;
  if (S.is({"CS2R"}))
    return S.has("32") ? 1 : 2;
  if (S.is({"F2I"}))
    return S.has("S64") || S.has("U64") ? 2 : 1;
  if (S.is({"F2F", "FRND", "I2F"}))
    return !S.Modifiers.empty() && S.Modifiers[0] == "F64" ? 2 : 1;
  return S.has("64") || S.has("WIDE") || S.is({"DADD", "DFMA", "DMUL"}) ? 2 : 1;
}

static unsigned sourceWidth(const Syntax &S, unsigned Source) {
  constexpr unsigned Addend = 2;
  return S.has("64") || (S.has("WIDE") && Source == Addend) ? 2 : 1;
}

static void readOperands(const Syntax &S, Instruction &I) {
  ArrayRef<StringRef> Operands = S.Operands;
  ArrayRef<StringRef> Results = Operands.take_front(countResults(S));
  ArrayRef<StringRef> Sources = Operands.drop_front(Results.size());
  for (StringRef Result : Results)
    appendRegisters(Result, resultWidth(S), I.Writes);

  if (!isMemoryOperation(S)) {
    for (auto [Index, Source] : enumerate(Sources))
      appendRegisters(Source, sourceWidth(S, Index), I.Reads);
    return;
  }
  // The address is in the last brackets, after a descriptor or a bank.
  for (StringRef Source : Sources)
    if (Source.contains('['))
      appendRegisters(Source.rsplit('[').second, 1, I.Reads);
    else
      appendRegisters(Source, 1, I.Stored);
  I.AccessBytes = S.has("U8") || S.has("S8")     ? 1
                  : S.has("U16") || S.has("S16") ? 2
                                                 : 4 * resultWidth(S);
}

static InstructionKind classify(const Syntax &S, const Instruction &I) {
  if (isIntegerOperation(S))
    return InstructionKind::Integer;
  if (S.is({"F2I", "I2F", "I2FP", "MUFU", "UF2I", "UI2F", "UI2FP"}))
    return InstructionKind::DivisionStep;
  bool ReadsParameter = isConstantLoad(S) && I.Reads.empty();
  // ptxas pads asynchronous copies with loads that never run.
  bool NeverRuns = StringRef(I.Text).starts_with("@!PT ");
  return isMemoryOperation(S) && !ReadsParameter && !NeverRuns
             ? InstructionKind::Access
             : InstructionKind::Other;
}

static void readControlFlow(const Syntax &S, Instruction &I) {
  for (StringRef Target : S.Targets)
    I.Targets.push_back(Target.str());
  // A branch may carry its condition as an operand instead of a guard.
  bool Leaves =
      S.is({"BRX", "EXIT", "RET"}) || (S.is({"BRA"}) && S.Operands.size() == 1);
  I.FallsThrough = !Leaves || I.Condition;
}

static Instruction parseInstruction(StringRef Text) {
  Instruction I;
  I.Text = Text.str();
  Syntax S(Text);
  SmallVector<Register, 1> Predicates;
  appendRegisters(S.Guard, 1, Predicates);
  if (!Predicates.empty())
    I.Condition = Guard{Predicates[0], S.Guard.starts_with("!")};
  I.Opcode = S.Opcode.str();
  readOperands(S, I);
  I.Kind = classify(S, I);
  readControlFlow(S, I);
  return I;
}

static MachineKernel parseFunction(const sass::ListedFunction &Listed) {
  MachineKernel Kernel;
  Kernel.Symbol = Listed.Name.str();
  SmallVector<std::string, 0> Labels;
  bool InMathSubroutine = false;
  for (const sass::ListedInstruction &Line : Listed.Code) {
    for (StringRef Label : Line.Labels)
      if (Label.starts_with("$")) {
        InMathSubroutine = Label.contains("$__internal");
        if (!InMathSubroutine)
          Kernel.Callees.push_back(Label.rsplit('$').second.str());
      } else if (Label.starts_with(".L") && !InMathSubroutine) {
        Labels.push_back(Label.str());
      }
    if (InMathSubroutine || isPadding(Line))
      continue;
    Instruction &I = Kernel.Code.emplace_back(parseInstruction(Line.Text));
    std::swap(I.Labels, Labels);
    I.Origins = Line.Origins;
  }
  return Kernel;
}

/// In relocatable code each function has a section of its own. This appends
/// those that a kernel reaches, as ptxas does in a whole program.
static void appendCallees(MachineKernel &Kernel,
                          const StringMap<sass::ListedFunction> &Functions) {
  SetVector<StringRef> Callees;
  for (size_t Next = 0; Next < Kernel.Code.size(); ++Next) {
    const Instruction &I = Kernel.Code[Next];
    if (I.Opcode != "CALL")
      continue;
    auto Callee =
        Functions.find(StringRef(I.Text).split("`(").second.split(')').first);
    if (Callee != Functions.end() && Callees.insert(Callee->first()))
      append_range(Kernel.Code, parseFunction(Callee->second).Code);
  }
  for (StringRef Callee : Callees)
    Kernel.Callees.push_back(Callee.str());
}

std::vector<MachineKernel> parseListing(StringRef Listing) {
  std::vector<MachineKernel> Kernels;
  StringMap<sass::ListedFunction> Functions;
  for (sass::ListedFunction &Listed : sass::readListing(Listing)) {
    bool IsMathSubroutine = Listed.Name.starts_with("__cuda_");
    if (Listed.IsKernel)
      Kernels.push_back(parseFunction(Listed));
    else if (!IsMathSubroutine)
      Functions.try_emplace(Listed.Name, std::move(Listed));
  }
  for (MachineKernel &Kernel : Kernels)
    appendCallees(Kernel, Functions);
  return Kernels;
}

} // namespace ptxfold::compare
