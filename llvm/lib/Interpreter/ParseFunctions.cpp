//===- ParseFunctions.cpp - Read functions --------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Reads signatures and bodies, and resolves names. Instructions are parsed by
// their shape alone; the Decoder gives them meaning.
//
//===----------------------------------------------------------------------===//

#include "Interpreter/Parser.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ptxfold {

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
  bool MayRepeat = noteLinkage(Parsed.Name, Lex.at("{"));
  if (Lex.at("{")) {
    if (IsDefined && !MayRepeat)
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
    Decoder::decode(S, *Current.F, M.AddressBits, Options.SplitsFMA);
  }
}

} // namespace ptxfold
