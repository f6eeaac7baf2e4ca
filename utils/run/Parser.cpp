//===- Parser.cpp - Read a PTX module -------------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Parses declarations and function bodies, places variables, and resolves
// names. Instructions are parsed by their shape alone; the Decoder gives them
// meaning.
//
//===----------------------------------------------------------------------===//

#include "Decoder.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace ptxfold {
namespace {

/// What the hardware allows a thread.
constexpr uint64_t MaxFrameSize = 512 << 10;
constexpr uint64_t MaxAlignment = 1 << 20;
constexpr uint64_t MaxVariableSize = 1 << 30;
constexpr unsigned MaxNesting = 200;

/// The words between a state space and a name.
struct Attributes {
  Type Ty;
  uint64_t VectorLength = 1, Alignment = 0;
  /// A texture, sampler or surface.
  bool IsOpaque = false;
};

struct Declarator {
  StringRef Name;
  /// The first is 0 for `[]`. A vector's length is the last.
  SmallVector<uint64_t, 2> Extents;
  /// Size is 0 for `[]`.
  uint64_t ElementSize = 0, Size = 0, Alignment = 1;
};

struct Scope {
  /// `.reg .b32 %r<9>`. A register gets its slot when it is first used.
  struct RegisterRange {
    uint64_t Count;
    uint8_t Bits;
  };

  explicit Scope(Scope *Parent = nullptr) : Parent(Parent) {}

  Scope *Parent;
  DenseMap<StringRef, Term> Names;
  DenseMap<StringRef, RegisterRange> Ranges;
};

/// What is known about a function until its closing brace.
struct FunctionState {
  Function *F = nullptr;
  std::deque<Scope> Scopes;
  std::vector<std::pair<Statement, Scope *>> Statements;
  /// The labels of each `.branchtargets`.
  std::vector<std::vector<Term>> Tables;
  /// Parameters of calls take turns in the frame above Floor.
  uint64_t FrameTop = 0, FrameFloor = 0;
  uint64_t NextKernelParameter = 0;
  bool NextHasUnusedBytes = false;
};

class Parser {
public:
  explicit Parser(Module &M) : M(M), Lex(M.Text) {}

  Error parse();

private:
  AddressMap map() const { return AddressMap(M.AddressBits); }
  uint64_t parseCount(uint64_t Max, StringRef What);
  bool skipAnnotation();
  void parseTopLevel();
  void parseAlias();
  void define(Scope &In, StringRef Name, Term Meaning);

  Attributes parseAttributes();
  Declarator parseDeclarator(const Attributes &Attrs);
  void parseVariables(Space Home, bool IsExtern, Scope &In);
  void parseStaticVariable(Space Home, bool IsExtern, const Attributes &Attrs,
                           Scope &In);
  void parseInitializer(std::vector<uint8_t> &Bytes, Type Ty,
                        ArrayRef<uint64_t> Extents, uint64_t &Offset,
                        Scope &In);
  Term placeInFrame(const Declarator &D, Space Home, bool IsTransient);
  Term newRegister(unsigned Bits);
  void parseRegisters(Scope &In);

  void parseFunction(bool IsKernel);
  std::vector<Parameter> parseParameters();
  Parameter parseParameter();
  void parseFunctionDirectives();
  void parseBlock(Scope &In, unsigned Depth);
  void parseLabel(StringRef Name, Scope &In);
  void parseStatement(Scope &In);
  WrittenOperand parseOperand(bool IsInCall);
  void parseTerms(WrittenOperand &Into, StringRef Closer);
  Term parseTerm();

  const Term *lookUp(StringRef Name, Scope &From);
  void resolve(Term &T, Scope &From, unsigned Line);
  bool resolveSpecial(Term &T);
  void finishFunction();

  Module &M;
  Lexer Lex;
  Scope Globals;
  DenseMap<StringRef, Function *> Functions;
  /// The end of the last variable in each space.
  std::array<uint64_t, unsigned(Space::Generic)> SpaceEnd = {};
  FunctionState Current;
};

} // namespace

static std::optional<Space> spaceNamed(StringRef Directive) {
  return StringSwitch<std::optional<Space>>(Directive)
      .Cases({".global", ".tex"}, Space::Global)
      .Case(".shared", Space::Shared)
      .Case(".const", Space::Const)
      .Case(".local", Space::Local)
      .Case(".param", Space::Param)
      .Default(std::nullopt);
}

uint64_t Parser::parseCount(uint64_t Max, StringRef What) {
  uint64_t Count = 0;
  if (!Lex.at(Token::Number) ||
      Lex.peek().Text.rtrim('U').getAsInteger(0, Count))
    Lex.failExpecting(What);
  else if (Count > Max)
    Lex.fail(What + " may be at most " + Twine(Max));
  Lex.next();
  return Lex.failed() ? 1 : Count;
}

/// Steps over debug information and pragmas.
bool Parser::skipAnnotation() {
  if (Lex.at(".loc") || Lex.at(".file")) {
    Lex.skipLine(Lex.peek().Line);
  } else if (Lex.accept(".pragma")) {
    Current.NextHasUnusedBytes |=
        Lex.peek().Text.starts_with("\"used_bytes_mask");
    Lex.skipPast(";");
  } else if (Lex.at(".section")) {
    Lex.skipPast("}");
  } else {
    return false;
  }
  return true;
}

void Parser::define(Scope &In, StringRef Name, Term Meaning) {
  if (!In.Names.try_emplace(Name, Meaning).second && Name != "_")
    Lex.fail("'" + Name + "' is defined twice");
}

Attributes Parser::parseAttributes() {
  Attributes Attrs;
  bool HasType = false, DescribesPointee = false;
  while (Lex.at(Token::Directive)) {
    StringRef Word = Lex.next().Text;
    if (std::optional<Type> Ty = Type::fromName(Word.drop_front())) {
      Attrs.Ty = *Ty;
      HasType = true;
    } else if (Word == ".align") {
      uint64_t Alignment = parseCount(MaxAlignment, "an alignment");
      if (!isPowerOf2_64(Alignment))
        Lex.fail("an alignment must be a power of two");
      else if (!DescribesPointee)
        Attrs.Alignment = Alignment;
    } else if (Word == ".v2" || Word == ".v4" || Word == ".v8") {
      Attrs.VectorLength = Word[2] - '0';
    } else if (Word == ".ptr") {
      DescribesPointee = true;
    } else if (Word == ".attribute") {
      Lex.skipPast(")");
      Lex.accept(")");
    } else if (Word == ".texref" || Word == ".samplerref" ||
               Word == ".surfref") {
      Attrs.Ty = U64;
      HasType = Attrs.IsOpaque = true;
    } else if (!DescribesPointee || !spaceNamed(Word)) {
      Lex.fail("'" + Word + "' does not belong in a declaration");
    }
  }
  if (!HasType)
    Lex.failExpecting("a type");
  return Attrs;
}

Declarator Parser::parseDeclarator(const Attributes &Attrs) {
  Declarator D;
  D.Name = Lex.expectName();
  D.ElementSize = Attrs.Ty.bytes() * Attrs.VectorLength;
  D.Alignment = std::max(Attrs.Alignment, D.ElementSize);
  D.Size = D.ElementSize;
  while (Lex.accept("[")) {
    uint64_t Extent = 0;
    if (!D.Extents.empty() || !Lex.at("]"))
      Extent = parseConstant(Lex).Bits;
    Lex.expect("]");
    if (!D.Extents.empty())
      D.ElementSize = SaturatingMultiply(D.ElementSize, Extent);
    D.Size = SaturatingMultiply(D.Size, Extent);
    D.Extents.push_back(Extent);
    if (std::max(D.Size, D.ElementSize) > MaxVariableSize ||
        D.Extents.size() > MaxNesting)
      Lex.fail("'" + D.Name + "' is larger than the limit of 1 GiB");
  }
  if (Attrs.VectorLength > 1)
    D.Extents.push_back(Attrs.VectorLength);
  return D;
}

void Parser::parseInitializer(std::vector<uint8_t> &Bytes, Type Ty,
                              ArrayRef<uint64_t> Extents, uint64_t &Offset,
                              Scope &In) {
  if (!Extents.empty() && Lex.accept("{")) {
    uint64_t Start = Offset, Size = Ty.bytes();
    for (uint64_t Extent : Extents)
      Size *= Extent;
    if (!Lex.at("}")) {
      do
        parseInitializer(Bytes, Ty, Extents.drop_front(), Offset, In);
      while (Lex.accept(","));
    }
    Lex.expect("}");
    Offset = std::max(Offset, Start + Size);
    return;
  }

  Constant Value = parseConstant(Lex, [&](StringRef Name, bool Generic) {
    const Term *Symbol = lookUp(Name, In);
    if (Symbol && Symbol->Slot == ZeroSlot &&
        (Symbol->Kind == Term::Variable || Symbol->Kind == Term::Callee))
      return Symbol->Value + (Generic ? map().window(Symbol->Home) : 0);
    Lex.fail("'" + Name + "' is not a variable or function declared above");
    return uint64_t(0);
  });
  uint64_t Bits = Value.bitsAs(Ty), End = Offset + Ty.bytes();
  if (End > MaxVariableSize)
    return Lex.fail("this initializer is larger than the limit of 1 GiB");
  if (Bits) {
    Bytes.resize(End);
    for (; Offset < End; ++Offset, Bits >>= 8)
      Bytes[Offset] = Bits;
  }
  Offset = End;
}

void Parser::parseStaticVariable(Space Home, bool IsExtern,
                                 const Attributes &Attrs, Scope &In) {
  Declarator D = parseDeclarator(Attrs);
  Term Symbol{Term::Variable};
  Symbol.Home = Home;
  if (IsExtern && Home == Space::Shared && D.Size == 0) {
    Symbol.Value = AddressMap::DynamicShared.Begin;
    In.Names.try_emplace(D.Name, Symbol);
    return;
  }

  // Programs count on more alignment than they declare, and get it on a GPU.
  AddressRange Range = map().variables(Home);
  uint64_t &End = SpaceEnd[unsigned(Home)];
  Symbol.Value = alignTo(End ? End + AddressMap::Gap : Range.Begin,
                         std::max<uint64_t>(D.Alignment, 16));
  // An `.extern` declaration keeps its address for a later definition.
  Symbol.Size = IsExtern ? D.Size : 0;
  auto [Entry, IsNew] = In.Names.try_emplace(D.Name, Symbol);
  if (!IsNew) {
    if (IsExtern)
      return;
    if (Entry->second.Home != Home || !D.Size || Entry->second.Size != D.Size)
      return Lex.fail("'" + D.Name + "' is defined twice");
    Entry->second.Size = 0;
  }

  Variable V{D.Name, Home, Entry->second.Value, D.Size};
  if (Lex.accept("=")) {
    uint64_t Length = 0;
    if (Attrs.IsOpaque)
      Lex.skipPast("}");
    else
      parseInitializer(V.Initializer, Attrs.Ty, D.Extents, Length, In);
    if (V.Size == 0 && D.ElementSize)
      V.Size = alignTo(Length, D.ElementSize);
    if (Length > V.Size)
      Lex.fail("the initializer of '" + D.Name + "' is too long");
  }
  if (IsNew)
    End = V.Address + V.Size;
  if (End > Range.End)
    Lex.fail("the module's " + nameOf(Home) +
             " variables exceed the limit of " +
             Twine(divideNearest(Range.End - Range.Begin, 1 << 20)) + " MiB");
  if (!IsExtern || Home == Space::Shared)
    M.Variables.push_back(std::move(V));
}

/// A transient variable's place is used again after its block.
Term Parser::placeInFrame(const Declarator &D, Space Home, bool IsTransient) {
  Function &F = *Current.F;
  Term Symbol{Term::Variable};
  Symbol.Home = Home;
  Symbol.Slot = FrameSlot;
  Symbol.Size = D.Size;
  Symbol.Value =
      alignTo(IsTransient ? Current.FrameTop : F.FrameSize, D.Alignment);
  Current.FrameTop = Symbol.Value + D.Size;
  if (!IsTransient)
    Current.FrameFloor = Current.FrameTop;
  F.FrameSize = std::max(F.FrameSize, Current.FrameTop);
  F.FrameAlignment = std::max(F.FrameAlignment, D.Alignment);
  if (F.FrameSize > MaxFrameSize)
    Lex.fail("the function's local memory exceeds the limit of 512 KiB");
  return Symbol;
}

void Parser::parseVariables(Space Home, bool IsExtern, Scope &In) {
  bool IsInFrame = Home == Space::Local || Home == Space::Param;
  if (IsInFrame && &In == &Globals)
    return Lex.fail("a " + nameOf(Home) + " variable must be in a function");
  Attributes Attrs = parseAttributes();
  do {
    if (!IsInFrame) {
      parseStaticVariable(Home, IsExtern, Attrs, In);
      continue;
    }
    Declarator D = parseDeclarator(Attrs);
    bool IsNested = In.Parent != &Current.Scopes.front();
    define(In, D.Name, placeInFrame(D, Home, Home == Space::Param && IsNested));
  } while (Lex.accept(","));
  Lex.expect(";");
}

Term Parser::newRegister(unsigned Bits) {
  Term Register{Term::Register};
  Register.Bits = Bits;
  Register.Slot = Current.F->NumSlots;
  Current.F->NumSlots += Bits > 64 ? 2 : 1;
  return Register;
}

void Parser::parseRegisters(Scope &In) {
  Attributes Attrs = parseAttributes();
  if (Attrs.VectorLength != 1)
    Lex.fail("vector registers are not supported");
  uint8_t Bits = Attrs.Ty.width();
  do {
    StringRef Name = Lex.expectName();
    if (Lex.accept("<")) {
      In.Ranges[Name] = {parseCount(UINT32_MAX, "a register count"), Bits};
      Lex.expect(">");
    } else {
      define(In, Name, newRegister(Bits));
    }
  } while (Lex.accept(","));
  Lex.expect(";");
}

Parameter Parser::parseParameter() {
  bool IsRegister = Lex.accept(".reg");
  if (!IsRegister)
    Lex.expect(".param");
  Attributes Attrs = parseAttributes();
  Declarator D = parseDeclarator(Attrs);
  Term Symbol{Term::Variable};
  if (IsRegister) {
    if (Current.F->IsKernel || D.Size != Attrs.Ty.bytes() || D.Size > 8)
      Lex.fail("'" + D.Name + "' cannot be passed in a register");
    Symbol = newRegister(Attrs.Ty.width());
  } else if (Current.F->IsKernel) {
    AddressRange Range = map().variables(Space::Param);
    uint64_t Offset = alignTo(Current.NextKernelParameter, D.Alignment);
    Current.NextKernelParameter = Offset + D.Size + AddressMap::Gap;
    Symbol.Value = Range.Begin + Offset;
    if (!Range.contains(Symbol.Value + D.Size))
      Lex.fail("the kernel's parameters are too large");
  } else if (D.Size == 0) {
    // Each call sets the address, as only the caller knows the size.
    Symbol.Slot = Current.F->NumSlots++;
  } else {
    Symbol = placeInFrame(D, Space::Param, /*IsTransient=*/false);
  }
  Symbol.Home = Space::Param;
  Symbol.Size = D.Size;
  define(Current.Scopes.front(), D.Name, Symbol);
  return {{Symbol.Slot, U64, Symbol.Value}, uint32_t(D.Size), !IsRegister};
}

std::vector<Parameter> Parser::parseParameters() {
  std::vector<Parameter> Parameters;
  if (!Lex.accept("(") || Lex.accept(")"))
    return Parameters;
  do
    Parameters.push_back(parseParameter());
  while (Lex.accept(","));
  Lex.expect(")");
  return Parameters;
}

void Parser::parseFunctionDirectives() {
  while (Lex.at(Token::Directive)) {
    if (skipAnnotation())
      continue;
    // A declaration may lack its semicolon.
    if (!StringSwitch<bool>(Lex.peek().Text)
             .Cases({".maxntid", ".reqntid", ".maxnreg", ".noreturn"}, true)
             .Cases({".minnctapersm", ".maxnctapersm"}, true)
             .StartsWith(".abi_preserve", true)
             .Default(Lex.peek().Text.contains("cluster")))
      return;
    StringRef Directive = Lex.next().Text;
    SmallVector<uint32_t, 3> Values;
    if (Lex.at(Token::Number)) {
      do
        Values.push_back(parseCount(UINT32_MAX, "a count"));
      while (Lex.accept(","));
    }
    Values.resize(3, 1);
    if (Directive == ".reqntid")
      Current.F->RequiredBlock = {Values[0], Values[1], Values[2]};
    else if (Directive == ".maxntid")
      Current.F->LargestBlock = {Values[0], Values[1], Values[2]};
  }
}

void Parser::parseFunction(bool IsKernel) {
  Function Parsed;
  Parsed.IsKernel = IsKernel;
  Current = {&Parsed};
  Current.Scopes.emplace_back(&Globals);
  if (Lex.accept(".attribute")) {
    Lex.skipPast(")");
    Lex.accept(")");
  }
  if (!IsKernel)
    Parsed.Results = parseParameters();
  Parsed.Name = Lex.expectName();

  Function *&Entry = Functions[Parsed.Name];
  if (!Entry) {
    Term Symbol{Term::Callee};
    Symbol.Value = map().functionAddress(M.Functions.size());
    define(Globals, Parsed.Name, Symbol);
    Entry = &M.Functions.emplace_back();
    Entry->Address = Symbol.Value;
  }
  Parsed.Address = Entry->Address;
  Parsed.Parameters = parseParameters();
  parseFunctionDirectives();

  bool IsDefined = !Entry->Body.empty() || Entry->Aliasee;
  if (Lex.at("{")) {
    if (IsDefined)
      Lex.fail("'" + Parsed.Name + "' is defined twice");
    parseBlock(Current.Scopes.front(), 0);
    finishFunction();
  } else {
    Lex.accept(";");
  }
  if (!IsDefined)
    *Entry = std::move(Parsed);
  Current = {};
}

void Parser::parseBlock(Scope &Parent, unsigned Depth) {
  if (Depth == MaxNesting)
    return Lex.fail("blocks are nested too deeply");
  Lex.expect("{");
  Scope &In = Current.Scopes.emplace_back(&Parent);
  uint64_t FrameTop = Current.FrameTop;
  while (!Lex.at("}") && !Lex.at(Token::End)) {
    if (Lex.at("{")) {
      parseBlock(In, Depth + 1);
    } else if (!Lex.at(Token::Directive)) {
      if (!Lex.accept(";"))
        parseStatement(In);
    } else if (Lex.accept(".reg")) {
      parseRegisters(In);
    } else if (!skipAnnotation()) {
      bool IsExtern = Lex.accept(".extern");
      std::optional<Space> Home = spaceNamed(Lex.peek().Text);
      if (!Home)
        return Lex.failExpecting("a declaration or an instruction");
      Lex.next();
      parseVariables(*Home, IsExtern, In);
    }
  }
  Current.FrameTop = std::max(FrameTop, Current.FrameFloor);
  // The closing brace returns.
  if (Depth == 0)
    Current.Statements.push_back({{Lex.peek().Line, "ret", "ret"}, &In});
  Lex.expect("}");
}

void Parser::parseLabel(StringRef Name, Scope &In) {
  Term Symbol{Term::Table};
  if (Lex.accept(".branchtargets")) {
    WrittenOperand Targets;
    parseTerms(Targets, ";");
    Current.Tables.emplace_back(Targets.Terms.begin(), Targets.Terms.end());
    Symbol.Value = Current.Tables.size();
  } else if (Lex.at(".callprototype") || Lex.at(".calltargets")) {
    // A call is checked against the function that it reaches.
    Lex.skipPast(";");
  } else {
    Symbol.Kind = Term::Label;
    Symbol.Value = Current.Statements.size();
  }
  define(In, Name, Symbol);
}

void Parser::parseStatement(Scope &In) {
  Statement S;
  S.Line = Lex.peek().Line;
  if (Lex.accept("@"))
    S.Guard = parseTerm();
  if (!Lex.at(Token::Name))
    return Lex.failExpecting("an instruction");
  S.Opcode = S.Mnemonic = Lex.next().Text;
  if (!S.Guard && Lex.accept(":"))
    return parseLabel(S.Opcode, In);
  S.HasUnusedBytes = std::exchange(Current.NextHasUnusedBytes, false);

  while (Lex.at(Token::Directive)) {
    StringRef Modifier = Lex.next().Text;
    S.Modifiers.push_back(Modifier.drop_front());
    S.Mnemonic = StringRef(S.Opcode.begin(), Modifier.end() - S.Opcode.begin());
  }
  if (!Lex.at(";")) {
    do
      S.Operands.push_back(parseOperand(S.Opcode == "call"));
    while (Lex.accept(","));
  }
  Lex.expect(";");
  Current.Statements.emplace_back(std::move(S), &In);
}

Term Parser::parseTerm() {
  Term T;
  T.Negated = Lex.accept("!");
  if (!Lex.at(Token::Name) || Lex.at("WARP_SZ")) {
    Constant Value = parseConstant(Lex);
    T.Kind = Term::Literal;
    T.LiteralKind = Value.Kind;
    T.Value = std::exchange(T.Negated, false) ? !Value.Bits : Value.Bits;
    return T;
  }
  T.Name = Lex.next().Text;
  if (Lex.at(".x") || Lex.at(".y") || Lex.at(".z") || Lex.at(".w"))
    T.Component = StringRef("xyzw").find(Lex.next().Text[1]);
  if (Lex.accept("+"))
    T.Offset = parseConstant(Lex).Bits;
  return T;
}

void Parser::parseTerms(WrittenOperand &Into, StringRef Closer) {
  if (Lex.accept(Closer))
    return;
  do
    Into.Terms.push_back(parseTerm());
  while (Lex.accept(","));
  Lex.expect(Closer);
}

WrittenOperand Parser::parseOperand(bool IsInCall) {
  WrittenOperand Op;
  if (Lex.accept("{")) {
    Op.Shape = WrittenOperand::Vector;
    parseTerms(Op, "}");
  } else if (Lex.accept("[")) {
    Op.Shape = WrittenOperand::Address;
    Op.Terms.push_back(parseTerm());
    // Coordinates of a texture or a tensor.
    if (Lex.at(",")) {
      Op.Shape = WrittenOperand::Other;
      Lex.skipPast("]");
    } else {
      Lex.expect("]");
    }
  } else if (IsInCall && Lex.accept("(")) {
    Op.Shape = WrittenOperand::List;
    parseTerms(Op, ")");
  } else {
    Op.Terms.push_back(parseTerm());
  }

  if (Lex.accept("|")) {
    Op.Shape = Op.Shape == WrittenOperand::Single ? WrittenOperand::Pair
                                                  : WrittenOperand::Other;
    Op.Terms.push_back(parseTerm());
  }
  // `array[index]`, and the byte selectors of video instructions.
  if (Lex.at("[") || Lex.at(Token::Directive)) {
    Op.Shape = WrittenOperand::Other;
    if (Lex.next().Text == "[")
      Lex.skipPast("]");
  }
  return Op;
}

const Term *Parser::lookUp(StringRef Name, Scope &From) {
  size_t FirstDigit = Name.find_last_not_of("0123456789") + 1;
  for (Scope *In = &From; In; In = In->Parent) {
    if (auto Found = In->Names.find(Name); Found != In->Names.end())
      return &Found->second;
    if (In->Ranges.empty())
      continue;
    // An index has at most ten digits, and the stem may end in one.
    for (size_t Split = std::max(FirstDigit + 10, Name.size()) - 10;
         Split < Name.size(); ++Split) {
      auto Range = In->Ranges.find(Name.take_front(Split));
      uint64_t Index;
      if (Range != In->Ranges.end() &&
          !Name.drop_front(Split).getAsInteger(10, Index) &&
          Index < Range->second.Count)
        return &(In->Names[Name] = newRegister(Range->second.Bits));
    }
  }
  return nullptr;
}

bool Parser::resolveSpecial(Term &T) {
  if (SpecialRegister Read = findSpecialRegister(T.Name, T.Component)) {
    Function &F = *Current.F;
    auto Known = find_if(F.SpecialSlots, [&](const auto &Entry) {
      return Entry.second == Read;
    });
    if (Known == F.SpecialSlots.end())
      Known = F.SpecialSlots.insert(Known, {F.NumSlots++, Read});
    T.Kind = Term::Special;
    T.Slot = Known->first;
    return true;
  }
  T.Kind = StringSwitch<Term::KindType>(T.Name)
               .Case("_", Term::Sink)
               .Cases({"%clock", "%clock64"}, Term::Clock)
               .Cases({"%globaltimer", "%globaltimer_lo"}, Term::Clock)
               .Cases({"%clock_hi", "%globaltimer_hi"}, Term::Unmodelled)
               .Cases({"%total_smem_size", "%aggr_smem_size"}, Term::Unmodelled)
               .Case("%current_graph_exec", Term::Unmodelled)
               .StartsWith("%envreg", Term::Unmodelled)
               .StartsWith("%pm", Term::Unmodelled)
               .StartsWith("%reserved_smem_offset", Term::Unmodelled)
               .Default(Term::Unresolved);
  return T.Kind != Term::Unresolved;
}

void Parser::resolve(Term &T, Scope &From, unsigned Line) {
  if (T.Kind != Term::Unresolved)
    return;
  if (const Term *Meaning = lookUp(T.Name, From)) {
    Term Use = std::exchange(T, *Meaning);
    T.Name = Use.Name;
    T.Negated = Use.Negated;
    T.Offset = Use.Offset;
  } else if (!resolveSpecial(T)) {
    Lex.fail(Line, "'" + T.Name + "' is not declared");
  }
}

void Parser::finishFunction() {
  Current.F->Body.reserve(Current.Statements.size());
  for (auto &[S, In] : Current.Statements) {
    if (S.Guard)
      resolve(*S.Guard, *In, S.Line);
    for (WrittenOperand &Op : S.Operands) {
      for (Term &T : Op.Terms)
        resolve(T, *In, S.Line);
      // The name of a `.branchtargets` stands for the list of its labels.
      if (Op.Shape != WrittenOperand::Single ||
          Op.Terms[0].Kind != Term::Table || !Op.Terms[0].Value)
        continue;
      const std::vector<Term> &Labels = Current.Tables[Op.Terms[0].Value - 1];
      Op = {WrittenOperand::List, {Labels.begin(), Labels.end()}};
      for (Term &T : Op.Terms)
        resolve(T, *In, S.Line);
    }
    if (Lex.failed())
      return;
    Decoder::decode(S, *Current.F, M.AddressBits);
  }
}

void Parser::parseAlias() {
  Function *Alias = Functions.lookup(Lex.expectName());
  Lex.expect(",");
  Function *Aliasee = Functions.lookup(Lex.expectName());
  if (!Alias || !Aliasee || !Alias->Body.empty())
    return Lex.fail("an alias joins a declared function to another function");
  Alias->Aliasee = Aliasee;
  Lex.expect(";");
}

void Parser::parseTopLevel() {
  if (skipAnnotation())
    return;
  if (Lex.accept(".target")) {
    do
      Lex.expectName();
    while (Lex.accept(","));
    return;
  }
  if (Lex.accept(".address_size")) {
    if ((!Lex.at("32") && !Lex.at("64")) || !Globals.Names.empty())
      return Lex.fail("the address size must be 32 or 64, and be given first");
    M.AddressBits = Lex.next().Text == "32" ? 32 : 64;
    return;
  }
  if (Lex.accept(".alias"))
    return parseAlias();

  bool IsExtern = Lex.accept(".extern");
  while (Lex.accept(".visible") || Lex.accept(".weak") || Lex.accept(".common"))
    continue;
  if (Lex.at(".entry") || Lex.at(".func"))
    return parseFunction(Lex.next().Text == ".entry");
  std::optional<Space> Home = spaceNamed(Lex.peek().Text);
  if (!Home)
    return Lex.failExpecting("a function or a variable");
  Lex.next();
  parseVariables(*Home, IsExtern, Globals);
}

Error Parser::parse() {
  if (!Lex.accept(".version"))
    Lex.failExpecting("'.version', with which PTX starts");
  if (!Lex.at(Token::Number))
    Lex.failExpecting("a version number");
  Lex.next();
  while (!Lex.at(Token::End))
    parseTopLevel();
  if (Lex.failed())
    return createStringError(Twine(M.FileName) + ":" + Lex.failure());
  return Error::success();
}

Error parseModule(Module &M) { return Parser(M).parse(); }

} // namespace ptxfold
