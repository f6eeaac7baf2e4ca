//===- NewerIR.cpp - Read the IR that LLVM 23 prints ----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Triton brings its own LLVM, which may be newer than ours. Its text is
// respelled for LLVM 22's parser:
//
//   float f0x3FB8AA3B, -inf, +qnan, 0.1   =>   bitcast (i32 BITS to float)
//   denormal_fpenv(float: preservesign)   =>   "denormal-fp-math-f32"="..."
//   memory(target_mem: none)              =>   target_mem0 and target_mem1
//
// Hints are dropped: dead_on_return(N), flatten, nooutline, fast-math flags on
// a conversion from an integer, and the dialect in debug information.
//
// Invariant: lines keep their numbers, and what is not understood stays as it
// is, for the parser to reject.
//
//===----------------------------------------------------------------------===//

#include "NewerIR.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

static const fltSemantics *formatNamed(StringRef Type) {
  return StringSwitch<const fltSemantics *>(Type)
      .Case("half", &APFloat::IEEEhalf())
      .Case("bfloat", &APFloat::BFloat())
      .Case("float", &APFloat::IEEEsingle())
      .Case("double", &APFloat::IEEEdouble())
      .Case("fp128", &APFloat::IEEEquad())
      .Default(nullptr);
}

static std::optional<APFloat> readBits(StringRef Digits,
                                       const fltSemantics &Format) {
  unsigned Width = APFloat::getSizeInBits(Format);
  if (Digits.size() * 4 != Width || !all_of(Digits, isHexDigit))
    return std::nullopt;
  return APFloat(Format, APInt(Width, Digits, 16));
}

/// \p Name is `inf`, `qnan`, `nan(0xPAYLOAD)` or `snan(0xPAYLOAD)`.
static std::optional<APFloat> readSpecial(StringRef Name, bool Negative,
                                          const fltSemantics &Format) {
  if (Name == "inf")
    return APFloat::getInf(Format, Negative);
  if (Name == "qnan")
    return APFloat::getQNaN(Format, Negative);
  bool Signals = Name.consume_front("s");
  APInt Payload;
  if (!Name.consume_front("nan(0x") || !Name.consume_back(")") ||
      Name.getAsInteger(16, Payload) ||
      Payload.getActiveBits() > APFloat::semanticsPrecision(Format) - 2)
    return std::nullopt;
  return Signals ? APFloat::getSNaN(Format, Negative, &Payload)
                 : APFloat::getQNaN(Format, Negative, &Payload);
}

/// A decimal is rounded once, to \p Format. LLVM 22 reads it as a double.
static std::optional<APFloat> readNumber(StringRef Text,
                                         const fltSemantics &Format) {
  APFloat Number(Format);
  std::optional<APFloat::opStatus> Status = expectedToOptional(
      Number.convertFromString(Text, APFloat::rmNearestTiesToEven));
  if (!Status || !Number.isFinite() || (Number.isZero() && *Status))
    return std::nullopt;
  return Number;
}

static std::optional<APFloat> readFloat(StringRef Text,
                                        const fltSemantics &Format) {
  if (Text.consume_front("f0x"))
    return readBits(Text, Format);
  StringRef Magnitude = Text;
  bool HasSign = Magnitude.consume_front("+") || Magnitude.consume_front("-");
  if (!Magnitude.empty() && isDigit(Magnitude[0]) && Magnitude.contains('.'))
    return readNumber(Text, Format);
  return HasSign ? readSpecial(Magnitude, Text[0] == '-', Format)
                 : std::nullopt;
}

/// \p Modes is as in `preservesign|ieee, float: dynamic`: results, then inputs.
static std::optional<std::string> denormalAttributes(StringRef Modes) {
  auto Respell = [](StringRef Mode) {
    return StringSwitch<StringRef>(Mode.trim())
        .Case("ieee", "ieee")
        .Case("preservesign", "preserve-sign")
        .Case("positivezero", "positive-zero")
        .Case("dynamic", "dynamic")
        .Default("");
  };
  std::string Attributes;
  for (StringRef Pair : split(Modes, ',')) {
    Pair = Pair.trim();
    StringRef Suffix = Pair.consume_front("float:") ? "-f32" : "";
    auto [First, Second] = Pair.split('|');
    StringRef Results = Respell(First);
    StringRef Inputs = Pair.contains('|') ? Respell(Second) : Results;
    if (Results.empty() || Inputs.empty())
      return std::nullopt;
    Attributes += (" \"denormal-fp-math" + Suffix + "\"=\"" + Results + "," +
                   Inputs + "\"")
                      .str();
  }
  return Attributes;
}

static bool isFastMathFlag(StringRef Word) {
  return is_contained(
      {"nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc", "fast"},
      Word);
}

static bool isInWord(char C) {
  return isAlnum(C) || StringRef("_.$+-\\").contains(C);
}

/// The length of the string, comment, name, word or other character that
/// \p Text starts with. A label has its colon, and a NaN its payload.
static size_t tokenLength(StringRef Text) {
  if (Text[0] == '"')
    return std::min(Text.find('"', 1), Text.size() - 1) + 1;
  if (Text[0] == ';')
    return Text.find('\n');
  if (Text.starts_with("/*"))
    return std::min(Text.find("*/", 2), Text.size() - 2) + 2;
  if (!isInWord(Text[0]) && !StringRef("%@!#^").contains(Text[0]))
    return 1;
  StringRef Word = Text.take_front(Text.find_if_not(isInWord, 1));
  if (is_contained({"+nan", "-nan", "+snan", "-snan"}, Word) &&
      Text.substr(Word.size()).starts_with('('))
    return std::min(Text.find_first_of(")\n"), Text.size() - 1) + 1;
  return Word.size() + Text.substr(Word.size()).starts_with(':');
}

namespace {
class Respeller {
public:
  explicit Respeller(StringRef Text) : Rest(Text) {}

  std::string run() {
    while (!Rest.empty()) {
      StringRef Token = Rest.take_front(tokenLength(Rest));
      Rest = Rest.drop_front(Token.size());
      if (isSpace(Token[0]) || !(respellValue(Token) || respellOther(Token)))
        Result += Token;
    }
    return std::move(Result);
  }

private:
  bool respellValue(StringRef Token);
  bool respellOther(StringRef Token);

  /// What is in the parentheses that Rest starts with, if they are on one line.
  StringRef arguments() const {
    size_t End = Rest.find_first_of(")\n");
    return Rest.starts_with('(') && Rest.substr(End).starts_with(')')
               ? Rest.slice(1, End)
               : "";
  }
  void skipArguments() { Rest = Rest.drop_front(arguments().size() + 2); }

  StringRef Rest;
  std::string Result;
  /// A literal has the last floating-point type that was named before it.
  StringRef FloatType;
  bool InConversionFlags = false;
};
} // namespace

bool Respeller::respellValue(StringRef Token) {
  if (formatNamed(Token) || Token == "x86_fp80" || Token == "ppc_fp128")
    FloatType = Token;
  if (InConversionFlags && isFastMathFlag(Token))
    return true;
  InConversionFlags = Token == "uitofp" || Token == "sitofp" ||
                      (InConversionFlags && Token == "nneg");

  const fltSemantics *Format = formatNamed(FloatType);
  std::optional<APFloat> Value =
      Format ? readFloat(Token, *Format) : std::nullopt;
  if (!Value)
    return false;
  APInt Bits = Value->bitcastToAPInt();
  raw_string_ostream(Result) << "bitcast (i" << Bits.getBitWidth() << ' '
                             << Bits << " to " << FloatType << ')';
  return true;
}

bool Respeller::respellOther(StringRef Token) {
  if (Token == "flatten" || Token == "nooutline") {
    // A group of attributes must not become empty.
    Result += ("\"" + Token + "\"").str();
    return true;
  }
  if (Token == "dead_on_return" && !arguments().empty()) {
    skipArguments();
    return true;
  }
  if (Token == "denormal_fpenv")
    if (std::optional<std::string> Old = denormalAttributes(arguments())) {
      Result += *Old;
      skipArguments();
      return true;
    }
  // Elsewhere, this is a label.
  if (Token == "target_mem:" && (StringRef(Result).ends_with("memory(") ||
                                 StringRef(Result).ends_with(", "))) {
    StringRef Access = Rest.take_front(Rest.find_first_of(",)\n"));
    Result += ("target_mem0:" + Access + ", target_mem1:").str();
    return true;
  }
  if (Token == "," && Rest.consume_front(" dialect: DW_LLVM_LANG_DIALECT_")) {
    Rest = Rest.drop_while(isInWord);
    return true;
  }
  return false;
}

/// Later versions may give old records new meanings.
static Error checkProducer(MemoryBufferRef Bitcode) {
  std::string Producer =
      expectedToOptional(getBitcodeProducerString(Bitcode)).value_or("");
  StringRef Version = Producer;
  unsigned Major;
  if (Version.consume_front("LLVM") && !Version.consumeInteger(10, Major) &&
      Major > LLVM_VERSION_MAJOR)
    return createStringError("bitcode from LLVM " + Twine(Major) +
                             " cannot be read; pass the IR as text");
  return Error::success();
}

/// Any string is a valid attribute, and these decide how a kernel is launched.
static Error checkAttributes(const Function &F) {
  static constexpr StringLiteral Known[] = {"nvvm.blocksareclusters",
                                            "nvvm.cluster_dim",
                                            "nvvm.grid_constant",
                                            "nvvm.kernel",
                                            "nvvm.maxclusterrank",
                                            "nvvm.maxnreg",
                                            "nvvm.maxntid",
                                            "nvvm.minctasm",
                                            "nvvm.reqntid"};
  for (AttributeSet Set : F.getAttributes())
    for (Attribute A : Set)
      if (A.isStringAttribute() && A.getKindAsString().starts_with("nvvm.") &&
          !is_contained(Known, A.getKindAsString()))
        return createStringError("function " + F.getName() +
                                 " has the unknown attribute \"" +
                                 A.getKindAsString() + "\"");
  return Error::success();
}

Expected<std::unique_ptr<Module>> ptxfold::parseNewerIR(MemoryBufferRef Input,
                                                        LLVMContext &Context) {
  std::string Text;
  if (isBitcode(Input.getBuffer().bytes_begin(),
                Input.getBuffer().bytes_end())) {
    if (Error Failure = checkProducer(Input))
      return Failure;
  } else {
    Text = Respeller(Input.getBuffer()).run();
    Input = MemoryBufferRef(Text, Input.getBufferIdentifier());
  }

  SMDiagnostic Failure;
  std::unique_ptr<Module> M = parseIR(Input, Failure, Context);
  if (!M && Failure.getLineNo() > 0)
    return createStringError("line " + Twine(Failure.getLineNo()) + ": " +
                             Failure.getMessage());
  if (!M)
    return createStringError(Failure.getMessage());
  for (const Function &F : *M)
    if (Error Failure = checkAttributes(F))
      return Failure;
  return M;
}
