//===- WidthEquations.cpp - Which integers have equal widths --------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// This finds the type of each expression, but only as far as it leads to a
// `long long`. It knows no precedence, because operands are in parentheses.
//
//===----------------------------------------------------------------------===//

#include "Widths/WidthEquations.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/ScopedHashTable.h"
#include "llvm/Support/SaveAndRestore.h"
#include <deque>

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::nvcc;

namespace {
struct CType {
  unsigned Term = 0;
  /// The levels of pointers and arrays above the term, record or function.
  int Depth = 0;
  StringMap<CType> *Fields = nullptr;
  /// The result, and then the parameters.
  std::vector<CType> *Signature = nullptr;
};

struct Declared {
  StringRef Name;
  CType Type;
  bool IsTypedef = false;
};

class Reader {
public:
  Reader(const DeviceC &C, WidthEquations &Out) : C(C), Out(Out) {}
  void run();

private:
  using Scope = ScopedHashTableScope<StringRef, Declared>;

  StringRef peek(size_t I = 0) const {
    return I < Rest.size() ? Rest[I].Text : "";
  }
  StringRef take() { return Rest.empty() ? "" : Rest.consume_front().Text; }
  bool accept(StringRef Word) { return peek() == Word && !take().empty(); }
  bool isName(size_t I = 0) const {
    return I < Rest.size() && Rest[I].isName();
  }
  /// Takes the closing bracket \p Word, or else what is not understood.
  bool isClosedBy(StringRef Word);
  bool startsType(size_t I) const;
  void equate(const CType &A, const CType &B);

  bool skipQualifier();
  CType record();
  CType enumeration();
  Declared specifiers();
  Declared declarator(Declared D);
  CType typeName() { return declarator(specifiers()).Type; }
  void initializer(const CType &Object);
  void declaration();

  CType call(const CType &Callee);
  CType cast();
  CType primary();
  CType unary();
  std::string takeOperator();
  CType operation();
  CType expression();
  void assembly();
  CType statement();
  CType block();

  const DeviceC &C;
  WidthEquations &Out;
  const Item *Current = nullptr;
  ArrayRef<Token> Rest;
  DenseMap<const Token *, unsigned> TermAt;
  ScopedHashTable<StringRef, Declared> Names;
  StringMap<StringMap<CType> *> Tags;
  std::deque<StringMap<CType>> Records;
  std::deque<std::vector<CType>> Signatures;
  /// Those of the outermost function type that was read last.
  std::vector<Declared> Parameters;
  std::vector<CType> TakesNarrow = {{}, {Narrow}};
  CType Result, Switch;
};
} // namespace

bool Reader::isClosedBy(StringRef Word) {
  if (Rest.empty() || accept(Word))
    return true;
  if (is_contained({")", "]", "}", ",", ";", ":"}, peek()))
    take();
  return false;
}

bool Reader::startsType(size_t I) const {
  return Names.count(peek(I)) ? Names.lookup(peek(I)).IsTypedef
                              : C.startsType(peek(I)) || peek(I) == "typeof" ||
                                    peek(I) == "__typeof__";
}

void Reader::equate(const CType &A, const CType &B) {
  if (A.Signature && B.Signature) {
    for (auto [X, Y] : zip(*A.Signature, *B.Signature))
      equate(X, Y);
  } else if (A.Term && B.Term && A.Depth == B.Depth && A.Term != B.Term) {
    Out.Equal.push_back({A.Term, B.Term, Current});
  }
}

bool Reader::skipQualifier() {
  if (peek().starts_with("#") ||
      is_contained({"const", "volatile", "__restrict__", "static", "extern",
                    "auto", "register", "_Complex"},
                   peek()))
    return !take().empty();
  if (peek(1) != "(" || !is_contained({"__attribute__", "___device__",
                                       "__launch_bounds__", "__asm__"},
                                      peek()))
    return false;
  Rest = Rest.drop_front(1 + bracketed(Rest.drop_front()).size());
  return true;
}

CType Reader::record() {
  while (skipQualifier())
    ;
  StringMap<CType> *Unnamed = nullptr;
  StringMap<CType> *&Known = isName() ? Tags[take()] : Unnamed;
  if (!Known)
    Known = &Records.emplace_back();
  StringMap<CType> *Fields = Known;
  if (accept("{"))
    while (!Rest.empty() && !accept("}")) {
      size_t Before = Rest.size();
      Declared Field = declarator(specifiers());
      if (!Field.Name.empty())
        (*Fields)[Field.Name] = Field.Type;
      else if (Field.Type.Fields)
        for (const auto &Inner : *Field.Type.Fields)
          (*Fields)[Inner.first()] = Inner.second;
      if (accept(":"))
        operation();
      while (skipQualifier())
        ;
      if (!accept(";") && Rest.size() == Before)
        take();
    }
  return {0, 0, Fields};
}

CType Reader::enumeration() {
  while (skipQualifier())
    ;
  if (isName())
    take();
  CType Type;
  if (accept("{"))
    while (!isClosedBy("}")) {
      StringRef Name = take();
      if (accept("="))
        if (CType Value = operation(); Value.Term)
          Out.Enumerations[Current] = (Type = Value).Term;
      Names.insert(Name, {Name, Type});
    }
  return {};
}

Declared Reader::specifiers() {
  Declared D;
  for (bool HasType = false; isName() || peek().starts_with("#");) {
    StringRef Word = peek();
    if (skipQualifier())
      continue;
    if (is_contained({"char", "short", "int", "long", "signed", "unsigned",
                      "float", "double", "void"},
                     Word)) {
      if (unsigned Number = TermAt.lookup(Rest.data())) {
        Out.Terms[Number].HasKnownOrigins = true;
        D.Type.Term = Number;
      }
      take();
    } else if (HasType) {
      break;
    } else if (accept("typedef")) {
      D.IsTypedef = true;
      continue;
    } else if (accept("struct") || accept("union")) {
      D.Type = record();
    } else if (accept("enum")) {
      D.Type = enumeration();
    } else if (accept("typeof") || accept("__typeof__")) {
      take();
      D.Type = startsType(0) ? typeName() : expression();
      accept(")");
    } else if (Names.count(take())) {
      D.Type = Names.lookup(Word).Type;
    } else if (Word.starts_with("__") && !C.startsType(Word)) {
      // This is a word like __shared__.
      if (peek() == "(" && peek(1) != "*")
        Rest = Rest.drop_front(bracketed(Rest).size());
      continue;
    }
    HasType = true;
  }
  return D;
}

Declared Reader::declarator(Declared D) {
  for (bool IsPointer = false; (IsPointer = accept("*")) || skipQualifier();)
    D.Type.Depth += IsPointer;
  ArrayRef<Token> Inner;
  if (peek() == "(" && (peek(1) == "*" || peek(1) == "(")) {
    Inner = bracketed(Rest);
    Rest = Rest.drop_front(Inner.size());
  } else if (accept("__val_param")) {
    take();
    D.Name = take();
    take();
  } else if (isName()) {
    D.Name = take();
  }
  for (; peek() == "["; ++D.Type.Depth)
    Rest = Rest.drop_front(bracketed(Rest).size());
  if (D.Type.Term > Wide && D.Type.Depth)
    Out.Terms[D.Type.Term].IsElement = true;

  if (accept("(")) {
    std::vector<CType> &Signature = Signatures.emplace_back(1, D.Type);
    std::vector<Declared> Own;
    for (; !Rest.empty() && !accept(")"); accept(",")) {
      if (!isName()) {
        take();
        continue;
      }
      Own.push_back(declarator(specifiers()));
      Signature.push_back(Own.back().Type);
    }
    Parameters = std::move(Own);
    D.Type = {0, 0, nullptr, &Signature};
  }
  for (const Token *Start = Rest.data(); skipQualifier(); Start = Rest.data())
    for (const Token &T : ArrayRef(Start, Rest.data()))
      if (T == "mode" && (&T)[2].Text.trim('_') == "TI")
        equate(D.Type, {Wide});
  if (Inner.empty())
    return D;
  SaveAndRestore Outer(Rest, Inner.drop_front());
  return declarator(D);
}

void Reader::initializer(const CType &Object) {
  if (!accept("{"))
    return equate(Object, operation());
  // The values are constants, and need no help from the fields.
  CType Element = {Object.Term, Object.Depth - 1};
  while (!isClosedBy("}"))
    if (peek() != "}")
      initializer(Element);
}

void Reader::declaration() {
  Declared D = declarator(specifiers());
  bool IsGlobal =
      Current->Kind != Item::Function || Rest.data() <= Current->Body.data();
  if (IsGlobal && Names.count(D.Name))
    equate(Names.lookup(D.Name).Type, D.Type);
  if (!D.Name.empty())
    Names.insert(D.Name, D);
  if (accept("="))
    initializer(D.Type);
  if (!IsGlobal || !D.Type.Signature || D.Type.Depth || D.IsTypedef)
    return;

  for (const CType &Type : *D.Type.Signature)
    Out.Signatures[Current].push_back(Type.Term);
  Scope Function(Names);
  for (const Declared &Parameter : Parameters)
    if (!Parameter.Name.empty())
      Names.insert(Parameter.Name, Parameter);
  Result = D.Type.Signature->front();
  if (accept("{"))
    block();
}

CType Reader::call(const CType &Callee) {
  CType Value = Callee.Signature ? Callee.Signature->front() : CType();
  for (size_t I = 1; !Rest.empty() && !accept(")"); ++I) {
    // va_arg takes a type.
    CType Argument = startsType(0) ? Value = typeName() : operation();
    if (Callee.Signature && I < Callee.Signature->size())
      equate(Argument, (*Callee.Signature)[I]);
    if (peek() != ")")
      take();
  }
  return Value;
}

CType Reader::cast() {
  const Token *Start = Rest.data();
  CType Type = typeName();
  accept(")");
  if (peek() == "{") {
    initializer(Type);
    return Type;
  }
  // A constant that is really a `long long` has a suffix and no cast.
  StringRef Digits = peek(peek() == "-");
  if (!Digits.empty() && all_of(Digits, isDigit) && Type.Term > Wide &&
      !Type.Depth && Out.Terms[Type.Term].First >= Start)
    Out.Terms[Type.Term].Known = Wide;
  // A virtual call repeats a type whose origin is in no line or name nearby.
  if (Type.Signature)
    for (const CType &Part : *Type.Signature)
      if (Part.Term > Wide && Out.Terms[Part.Term].First >= Start)
        Out.Terms[Part.Term].HasKnownOrigins = false;
  size_t Open = 0;
  while (peek(Open) == "(")
    ++Open;
  bool IsAtOffset =
      Open > 2 && (peek(Open) == "char" || peek(Open + 1) == "char");

  CType Operand = unary();
  if (Type.Term > Wide && Type.Depth && Out.Terms[Type.Term].First >= Start) {
    Out.Terms[Type.Term].IsAtOffset = IsAtOffset;
    Out.Terms[Type.Term].Operand = Operand.Depth ? Operand.Term : 0;
  }
  return Type;
}

CType Reader::primary() {
  if (accept("(")) {
    CType Type = accept("{") ? block() : expression();
    accept(")");
    return Type;
  }
  if (Rest.empty() || is_contained({")", "]", "}", ",", ";", ":"}, peek()))
    return {};
  if (Rest[0].isNumber())
    return {take().ends_with("LL") ? Narrow : NoWidth};
  while (Rest.size() > 1 && Rest[0].isString() && Rest[1].isString())
    take();
  StringRef Name = take();
  // A built-in function like clzll has no declaration.
  if (Name.ends_with("ll") && !Names.count(Name) && peek() == "(")
    return {0, 0, nullptr, &TakesNarrow};
  return Names.lookup(Name).Type;
}

CType Reader::unary() {
  if (peek() == "(" && startsType(1)) {
    take();
    return cast();
  }
  if (is_contained({"*", "&", "-", "+", "~", "!", "sizeof", "__alignof__",
                    "__extension__"},
                   peek())) {
    StringRef Operator = take();
    CType Type = unary();
    Type.Depth += (Operator == "&") - (Operator == "*");
    return is_contained({"!", "sizeof", "__alignof__"}, Operator) ? CType()
                                                                  : Type;
  }

  for (CType Type = primary();;) {
    if (accept("(")) {
      Type = call(Type);
    } else if (accept("[")) {
      CType Index = expression();
      accept("]");
      Type = Index.Depth > 0 ? Index : Type;
      --Type.Depth;
    } else if (accept(".") || accept("->")) {
      StringRef Name = take();
      // The toolkit's records have no wide field, and are not defined.
      Type = !Type.Fields           ? CType()
             : Type.Fields->empty() ? CType{Narrow}
                                    : Type.Fields->lookup(Name);
    } else if ((peek() == "+" || peek() == "-") && peek(1) == peek() &&
               peek().end() == peek(1).begin()) {
      Rest = Rest.drop_front(2);
    } else {
      return Type;
    }
  }
}

std::string Reader::takeOperator() {
  if (peek().size() != 1 || !StringRef("+-*/%&|^<>=!").contains(peek()))
    return "";
  std::string Operator = take().str();
  if (peek() == Operator && StringRef("&|<>").contains(Operator))
    Operator += take();
  if (peek() == "=")
    Operator += take();
  return Operator;
}

/// An expression without a comma.
CType Reader::operation() {
  CType Left = unary();
  if (accept("?")) {
    if (peek() != ":")
      Left = expression();
    accept(":");
    CType Right = operation();
    equate(Left, Right);
    return Left.Term || Left.Fields || Left.Signature ? Left : Right;
  }
  std::string Operator = takeOperator();
  if (Operator.empty())
    return Left;
  CType Right = operation();
  if (Operator == "&&" || Operator == "||")
    return {};
  if (is_contained({"<<", ">>", "<<=", ">>="}, Operator))
    return Left;
  bool Compares = is_contained({"<", ">", "<=", ">=", "==", "!="}, Operator);
  if (!Compares && Operator.size() == 2) {
    if (Left.Term && Right.Term && !Left.Depth)
      Out.NoWider.push_back({Left.Term, Right.Term, Current});
    return Left;
  }
  equate(Left, Right);
  if (Compares || (Operator == "-" && Right.Depth > 0))
    return {};
  return Operator == "=" || Left.Depth > 0 || (Left.Term && Right.Depth <= 0)
             ? Left
             : Right;
}

CType Reader::expression() {
  CType Type = operation();
  while (accept(","))
    Type = operation();
  return Type;
}

void Reader::assembly() {
  while (!Rest.empty() && peek() != ";") {
    StringRef Constraint = take();
    if (!Constraint.starts_with("\"") || peek() != "(")
      continue;
    CType Operand = primary();
    if (Constraint.contains('q') || Constraint.contains('l'))
      equate(Operand, {Constraint.contains('q') ? Wide : Narrow});
  }
}

/// Reads a statement, or a part of one that another statement follows.
CType Reader::statement() {
  if (accept("{"))
    return block();
  if (accept("switch")) {
    SaveAndRestore Outer(Switch, primary());
    statement();
  } else if (accept("if") || accept("while")) {
    primary();
  } else if (accept("for")) {
    take();
  } else if (accept("case")) {
    equate(Switch, operation());
  } else if (accept("return")) {
    equate(Result, expression());
  } else if (accept("__asm")) {
    assembly();
  } else if (accept("__copy_param")) {
    take();
    Declared Copy = declarator(specifiers());
    equate(Copy.Type, Names.lookup(Copy.Name).Type);
  } else if (peek().starts_with("#") ||
             is_contained({"else", "do", "goto", ")", "]", ",", ";", ":"},
                          peek())) {
    take();
  } else if (startsType(0) || (isName() && isName(1))) {
    declaration();
  } else {
    CType Type = expression();
    accept(";");
    return Type;
  }
  return {};
}

/// Has the type of the last statement, which is that of `({ ... })`.
CType Reader::block() {
  Scope Block(Names);
  CType Last;
  while (!Rest.empty() && !accept("}"))
    if (!accept(";"))
      Last = statement();
  return Last;
}

void Reader::run() {
  Out.Terms = {{}, {nullptr, nullptr, Narrow}, {nullptr, nullptr, Wide}};
  for (const Item &I : C.items())
    for (auto [T, Next] : zip(I.Tokens, I.Tokens.drop_front()))
      if (T == "long" && Next == "long") {
        TermAt[&T] = Out.Terms.size();
        Out.Terms.push_back({&I, &T});
      }

  Scope File(Names);
  for (StringRef Name : {"__int128_t", "__uint128_t"})
    Names.insert(Name, {Name, {Wide}, /*IsTypedef=*/true});
  for (const Item &I : C.items()) {
    Current = &I;
    Rest = I.Tokens;
    if (I.Kind != Item::Other)
      declaration();
  }
}

WidthEquations::WidthEquations(const DeviceC &C) { Reader(C, *this).run(); }
