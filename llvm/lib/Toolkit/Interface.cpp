//===- Interface.cpp - The top level of a PTX module ----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Toolkit/Interface.h"
#include "Toolkit/Lexer.h"
#include "Toolkit/Targets.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace ptxfold;

namespace {
/// Reads the top level of PTX that a compiler wrote.
class Reader {
public:
  explicit Reader(StringRef PTX) : Lex(PTX, Lexer::Skim) { advance(); }
  Interface read(StringRef PTX);

private:
  struct Declarator {
    StringRef Name;
    uint64_t Size = 0, Alignment = 0, ScalarSize = 0;
    bool IsArray = false, Managed = false;
  };

  void advance() { Passed = std::exchange(Token, Lex.next().Text).end(); }
  /// Returns an empty token at the end.
  StringRef take() {
    StringRef Taken = Token;
    advance();
    return Taken;
  }
  uint64_t takeNumber() {
    uint64_t Value = 0;
    return take().getAsInteger(0, Value) ? 0 : Value;
  }
  bool accept(StringRef Text) { return Token == Text && !take().empty(); }
  void skipBlock();
  Declarator readDeclarator();
  std::string readParameters(Symbol *Kernel);
  StringRef readFunction(Symbol &S);
  std::optional<uint64_t> readScalar();
  StringRef readVariable(Symbol &S, const char *Start);

  Lexer Lex;
  StringRef Token;
  /// The end of the token before this one.
  const char *Passed = nullptr;
};
} // namespace

/// Skips to the end of a block whose opening brace has been read.
void Reader::skipBlock() {
  for (unsigned Depth = 1; Depth && !Token.empty(); advance())
    Depth += (Token == "{") - (Token == "}");
}

Reader::Declarator Reader::readDeclarator() {
  Declarator D;
  uint64_t Elements = 1;
  bool DescribesPointee = false;
  while (Token.starts_with(".")) {
    StringRef Word = take();
    unsigned Number = 0;
    if (Word == ".align") {
      uint64_t Alignment = takeNumber();
      if (!DescribesPointee)
        D.Alignment = Alignment;
    } else if (Word == ".ptr") {
      DescribesPointee = true;
    } else if (Word == ".attribute") {
      while (!Token.empty() && !accept(")"))
        D.Managed |= take() == ".managed";
    } else if (!Word.substr(2).getAsInteger(10, Number)) {
      (Word[1] == 'v' ? Elements : D.Size) =
          Word[1] == 'v' ? Number : Number / 8;
    }
  }
  D.ScalarSize = D.Size;
  D.Size *= Elements;
  if (!D.Alignment)
    D.Alignment = std::max<uint64_t>(D.Size, 1);
  D.Name = take();
  while (accept("[")) {
    D.IsArray = true;
    D.Size *= Token == "]" ? 0 : takeNumber();
    accept("]");
  }
  return D;
}

/// A launch fills a buffer, but a call must match the declaration's form.
std::string Reader::readParameters(Symbol *Kernel) {
  std::vector<std::string> Parts;
  uint64_t Offset = 0;
  if (accept("("))
    while (!Token.empty() && !accept(")")) {
      Declarator D = readDeclarator();
      accept(",");
      Offset = alignTo(Offset, D.Alignment);
      if (Kernel)
        Kernel->ParameterSizes.push_back(D.Size);
      Parts.push_back(utostr(D.Size) +
                      (Kernel      ? " bytes at " + utostr(Offset)
                       : D.IsArray ? " bytes aligned to " + utostr(D.Alignment)
                                   : "-byte scalar"));
      Offset += D.Size;
    }
  return "(" + join(Parts, ", ") + ")";
}

StringRef Reader::readFunction(Symbol &S) {
  bool IsKernel = take() == ".entry";
  S.Kind = IsKernel ? Symbol::Kernel : Symbol::Function;
  std::string Result = Token == "(" ? " -> " + readParameters(nullptr) : "";
  StringRef Name = take();
  S.Layout = readParameters(IsKernel ? &S : nullptr) + Result;

  while (Token.starts_with(".")) {
    StringRef Directive = take();
    if (Directive == ".pragma") {
      while (!Token.empty() && take() != ";")
        ;
      continue;
    }
    SmallVector<std::string, 3> Values;
    for (; !Token.empty() && isDigit(Token[0]); accept(","))
      Values.push_back(take().str());
    while (Values.size() > 1 && Values.back() == "1")
      Values.pop_back();
    if (IsKernel)
      S.Directives[Directive.str()] = join(Values, ", ");
  }
  if (const char *Start = Token.begin(); accept("{")) {
    skipBlock();
    S.Text.assign(Start, Passed);
  }
  accept(";");
  return Name;
}

std::optional<uint64_t> ptxfold::bitsOf(StringRef Word) {
  uint64_t Bits = 0;
  bool IsFloat = Word.consume_front_insensitive("0f") ||
                 Word.consume_front_insensitive("0d");
  if (!to_integer(Word, Bits, IsFloat ? 16 : 0))
    return std::nullopt;
  return Bits;
}

/// Reads one element of an initializer. Only a number has a value.
std::optional<uint64_t> Reader::readScalar() {
  bool IsNegative = accept("-");
  std::optional<uint64_t> Bits = bitsOf(take());
  for (; !is_contained({",", "}", ";", ""}, Token); advance())
    Bits.reset();
  return Bits && IsNegative ? -*Bits : Bits;
}

StringRef Reader::readVariable(Symbol &S, const char *Start) {
  S.Space = take();
  Declarator D = readDeclarator();
  S.Layout = "(" + utostr(D.Size) + " bytes)";
  S.Alignment = D.Alignment;
  S.Managed = D.Managed;
  while (!Token.empty() && Token != ";") {
    if (accept("=") || accept("{") || accept("}") || accept(","))
      continue;
    std::optional<uint64_t> Bits = readScalar();
    for (uint64_t Byte = 0; Byte != D.ScalarSize; ++Byte)
      S.InitialBytes.push_back(
          Bits ? std::optional<uint8_t>(Byte < 8 ? *Bits >> (8 * Byte) : 0)
               : std::nullopt);
  }
  while (!S.InitialBytes.empty() && S.InitialBytes.back() == 0)
    S.InitialBytes.pop_back();
  accept(";");
  S.Text.assign(Start, Passed);
  return D.Name;
}

Interface Reader::read(StringRef PTX) {
  Interface Result;
  Result.Text = PTX;
  while (!Token.empty()) {
    const char *Start = Token.begin();
    Symbol S;
    S.Linkage = StringSwitch<Symbol::LinkageType>(Token)
                    .Case(".visible", Symbol::Visible)
                    .Cases({".weak", ".common"}, Symbol::Weak)
                    .Case(".extern", Symbol::Extern)
                    .Default(Symbol::Internal);
    if (S.Linkage != Symbol::Internal)
      advance();

    StringRef Name;
    if (Token == ".entry" || Token == ".func")
      Name = readFunction(S);
    else if (Token == ".global" || Token == ".const" || Token == ".shared")
      Name = readVariable(S, Start);
    else if (accept(".version"))
      to_integer(join(split(take(), '.'), ""), Result.Version, 10);
    else if (take() == "{")
      skipBlock();
    if (Name.empty())
      continue;
    // A definition follows its declarations.
    Result.Symbols[Name.str()] = std::move(S);
    Result.Statements.push_back({Name.str(),
                                 static_cast<size_t>(Start - PTX.begin()),
                                 static_cast<size_t>(Passed - PTX.begin())});
  }
  return Result;
}

static void findUses(const Interface &Module, StringRef Name, Symbol &S) {
  bool InCall = false;
  forEachToken(S.Text, [&](StringRef Word) {
    if (Word == ";" || Word.split('.').first == "call")
      InCall = Word != ";";
    S.CallsIndirectly |= Word == ".callprototype" || Word == ".calltargets";
    if (!Module.find(Word) || (Word == Name && S.Kind == Symbol::Variable))
      return;
    S.Uses.insert(Word.str());
    if (!InCall)
      S.Addresses.insert(Word.str());
  });
}

Interface Interface::parse(StringRef PTX) {
  Interface Module = Reader(PTX).read(PTX);
  for (auto &[Name, S] : Module.Symbols)
    findUses(Module, Name, S);
  return Module;
}

void ptxfold::forEachToken(StringRef PTX, function_ref<void(StringRef)> Visit) {
  for (Lexer Lex(PTX, Lexer::Skim); !Lex.at(Token::End);)
    Visit(Lex.next().Text);
}

unsigned ptxfold::readArchitecture(StringRef PTX) {
  Lexer Lex(PTX, Lexer::Skim);
  Lex.skipPast(".target");
  return architectureOf(Lex.peek().Text);
}

const Symbol *Interface::find(StringRef Name) const {
  auto Found = Symbols.find(Name.str());
  return Found == Symbols.end() ? nullptr : &Found->second;
}

std::vector<std::string> Interface::kernels() const {
  std::vector<std::string> Names;
  for (const auto &[Name, S] : Symbols)
    if (S.Kind == Symbol::Kernel && S.Linkage != Symbol::Extern)
      Names.push_back(Name);
  return Names;
}

std::set<std::string>
Interface::reachableFrom(ArrayRef<std::string> Roots) const {
  std::set<std::string> Reached;
  for (std::vector<std::string> Open = Roots; !Open.empty();) {
    auto [Name, IsNew] = Reached.insert(std::move(Open.back()));
    Open.pop_back();
    if (const Symbol *S = find(*Name); S && IsNew)
      append_range(Open, S->Uses);
  }
  return Reached;
}

std::vector<std::string> Interface::recursiveFunctions() const {
  std::vector<std::string> Names;
  for (const auto &[Name, S] : Symbols) {
    SetVector<StringRef> Called;
    auto AddCallees = [&](const Symbol &Caller) {
      for (const std::string &Used : Caller.Uses)
        if (find(Used)->Kind == Symbol::Function)
          Called.insert(Used);
    };
    AddCallees(S);
    for (size_t N = 0; N != Called.size(); ++N)
      AddCallees(*find(Called[N]));
    if (Called.contains(Name))
      Names.push_back(Name);
  }
  return Names;
}

bool ptxfold::isDefinedByDriver(StringRef Name) {
  return is_contained({"vprintf", "malloc", "free", "__assertfail"}, Name);
}

bool ptxfold::isHostVariable(StringRef Name, const Symbol &S) {
  if (S.Kind != Symbol::Variable || S.Space == ".shared" ||
      S.Linkage == Symbol::Extern)
    return false;
  // cicc makes up names such as $str, __const_$k_$a and k$8.
  bool IsNumbered =
      Name.contains('$') && all_of(Name.rsplit('$').second, isDigit);
  return S.Managed ||
         (!IsNumbered &&
          none_of(ArrayRef<StringRef>{"$", "__const_$", "__unnamed_",
                                      "__cudart_", "_ZZ", "_ZT", "_ZG"},
                  [&](StringRef Prefix) { return Name.starts_with(Prefix); }));
}
