//===- SASS.cpp - Machine code, as nvdisasm prints it ---------------------===//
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
namespace {

/// An instruction without its guard, split into words.
struct Syntax {
  StringRef Opcode;
  SmallVector<StringRef> Modifiers, Operands;

  explicit Syntax(StringRef Text) {
    auto [Mnemonic, Rest] = Text.split(' ');
    Opcode = Mnemonic.split('.').first;
    SplitString(Mnemonic.drop_front(Opcode.size()), Modifiers, ".");
    for (StringRef Operand : split(Rest, ','))
      if (!Operand.empty())
        Operands.push_back(Operand.trim());
  }

  bool is(std::initializer_list<StringRef> Opcodes) const {
    return is_contained(Opcodes, Opcode);
  }
  bool has(StringRef Modifier) const {
    return is_contained(Modifiers, Modifier);
  }
};

} // namespace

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
  if (S.is({"BRA", "BRX", "CALL"})) {
    SmallVector<StringRef> Words;
    SplitString(I.Text, Words, " `(),\"*");
    for (StringRef Word : Words)
      if (Word.starts_with(".L"))
        I.Targets.push_back(Word.str());
  }
  // A branch may carry its condition as an operand instead of a guard.
  bool Leaves =
      S.is({"BRX", "EXIT", "RET"}) || (S.is({"BRA"}) && S.Operands.size() == 1);
  I.FallsThrough = !Leaves || I.Condition;
}

static Instruction parseInstruction(StringRef Text) {
  Instruction I;
  I.Text = Text.str();
  if (Text.consume_front("@")) {
    auto [Predicate, Rest] = Text.split(' ');
    SmallVector<Register, 1> Registers;
    appendRegisters(Predicate, 1, Registers);
    if (!Registers.empty())
      I.Condition = Guard{Registers[0], Predicate.starts_with("!")};
    Text = Rest.ltrim();
  }
  Syntax S(Text);
  I.Opcode = S.Opcode.str();
  readOperands(S, I);
  I.Kind = classify(S, I);
  readControlFlow(S, I);
  return I;
}

/// Whether this is a NOP, or the branch to itself that ends every kernel.
static bool isPadding(const Instruction &I, ArrayRef<std::string> Labels) {
  return I.Opcode == "NOP" ||
         (I.Opcode == "BRA" && !I.FallsThrough && I.Targets.size() == 1 &&
          is_contained(Labels, I.Targets[0]));
}

/// Reads `"a.h", line 3`, which ` inlined at "k.cu", line 9` may follow. The
/// next comment then starts with that second location.
static SourceLine parseOrigin(StringRef Text) {
  auto [File, Rest] = Text.drop_front().split("\", line ");
  SourceLine Origin{File.str()};
  to_integer(getToken(Rest).first, Origin.Number);
  return Origin;
}

static MachineKernel parseSection(StringRef Section) {
  MachineKernel Kernel;
  Kernel.Symbol = Section.split(',').first.str();
  SmallVector<std::string, 0> Labels;
  SmallVector<SourceLine, 0> Origins;
  bool InMathSubroutine = false, AfterOrigin = false;
  for (StringRef Line : split(Section, '\n')) {
    Line = Line.trim();
    bool Continues =
        std::exchange(AfterOrigin, Line.consume_front("//## File "));
    if (AfterOrigin) {
      if (!Continues)
        Origins.clear();
      Origins.push_back(parseOrigin(Line));
    } else if (Line.starts_with("$") && Line.consume_back(":")) {
      InMathSubroutine = Line.contains("$__internal");
      if (!InMathSubroutine)
        Kernel.Callees.push_back(Line.rsplit('$').second.str());
    } else if (InMathSubroutine) {
      continue;
    } else if (Line.starts_with(".L") && Line.consume_back(":")) {
      Labels.push_back(Line.str());
    } else if (Line.starts_with("/*") && Line.consume_back(";")) {
      Instruction I = parseInstruction(Line.split("*/").second.trim());
      if (isPadding(I, Labels))
        continue;
      std::swap(I.Labels, Labels);
      I.Origins = Origins;
      Kernel.Code.push_back(std::move(I));
    }
  }
  return Kernel;
}

/// In relocatable code each function has a section of its own. This appends
/// those that a kernel reaches, as ptxas does in a whole program.
static void appendCallees(MachineKernel &Kernel,
                          const StringMap<StringRef> &Functions) {
  SetVector<StringRef> Callees;
  for (size_t Next = 0; Next < Kernel.Code.size(); ++Next) {
    const Instruction &I = Kernel.Code[Next];
    if (I.Opcode != "CALL")
      continue;
    auto Callee =
        Functions.find(StringRef(I.Text).split("`(").second.split(')').first);
    if (Callee != Functions.end() && Callees.insert(Callee->first()))
      append_range(Kernel.Code, parseSection(Callee->second).Code);
  }
  for (StringRef Callee : Callees)
    Kernel.Callees.push_back(Callee.str());
}

std::vector<MachineKernel> parseListing(StringRef Listing) {
  std::vector<MachineKernel> Kernels;
  StringMap<StringRef> Functions;
  for (StringRef Section : drop_begin(split(Listing, ".section\t.text."))) {
    bool IsMathSubroutine = Section.starts_with("__cuda_");
    if (Section.contains("STO_CUDA_ENTRY"))
      Kernels.push_back(parseSection(Section));
    else if (!IsMathSubroutine)
      Functions[Section.split(',').first] = Section;
  }
  for (MachineKernel &Kernel : Kernels)
    appendCallees(Kernel, Functions);
  return Kernels;
}

} // namespace ptxfold::compare
