//===- Translate.cpp - From nvcc's C to clang's ---------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Translation/Translate.h"
#include "Source/TextEdits.h"
#include "Translation/Layouts.h"
#include "Translation/Restrict.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::nvcc;

namespace {
class Translator {
public:
  explicit Translator(const DeviceC &C) : C(C) {}
  std::string run(const Unsupported &LeftOut,
                  const DenseSet<const Item *> &Erased);

private:
  void replace(const Token &T, const Twine &New) { Edits.replace(T.Text, New); }
  void erase(ArrayRef<Token> Tokens) {
    for (const Token &T : Tokens)
      replace(T, "");
  }
  void translateEnumeration(ArrayRef<Token> Tokens);
  void translateMembers(ArrayRef<Token> Tokens);
  void translateInitializers(ArrayRef<Token> Tokens);
  void translateAttributes(const Item &I);
  void translateChoice(ArrayRef<Token> Arms);
  void translateAssembly(ArrayRef<Token> Statement);
  void translatePragma(const Token &Pragma, const Token &Next);
  void translateLongDoubles(ArrayRef<Token> Tokens);
  void translateBody(const Item &Function);

  const DeviceC &C;
  StringSet<> BitFields;
  LayoutChecks Layouts;
  TextEdits Edits;
};
} // namespace

/// The suffixes of the constants give the type. Without one it is int, where C
/// would choose unsigned.
void Translator::translateEnumeration(ArrayRef<Token> Tokens) {
  const Token *Open = find(Tokens, "{");
  if (Open != Tokens.end() && !is_contained(Tokens, ":") &&
      none_of(Tokens, [](const Token &T) {
        return T == "__packed__" || (T.isNumber() && isAlpha(T.Text.back()));
      }))
    replace(*Open, ": int {");
}

/// An empty class has no bytes in the C, and a member of that type is followed
/// by a filler. That leaves arithmetic on arrays wrong, so the class gets its
/// byte back, and the filler loses it.
void Translator::translateMembers(ArrayRef<Token> Tokens) {
  auto HasBytes = [](const Token &T) {
    return T == ";" && ((&T)[-1] != "0" || (&T)[-2] != ":");
  };
  for (ArrayRef<Token> Rest = Tokens; Rest.size() > 2;) {
    const Token &T = Rest.consume_front();
    if (T == "{" && none_of(bracketed({&T, Rest.end()}), HasBytes))
      replace(bracketed({&T, Rest.end()}).back(), "char __ptxfold_byte; }");
    else if (T == "char" && Rest[0].Text.contains("__dummy_empty"))
      replace(Rest[0], Rest[0].Text + "[0]");
    else if (T.isName() && Rest[0] == ":")
      BitFields.insert(T.Text);
  }
}

/// The zero for such a filler now needs braces. Any other zero may have them.
void Translator::translateInitializers(ArrayRef<Token> Tokens) {
  for (ArrayRef<Token> Rest = Tokens; Rest.size() > 3; Rest = Rest.drop_front())
    if (Rest[0] == "}" && Rest[1] == "," && Rest[2] == "0" &&
        (Rest[3] == "," || Rest[3] == "}"))
      replace(Rest[2], "{0}");
}

/// Removes what is in the C, but has no effect on nvcc's code.
void Translator::translateAttributes(const Item &I) {
  for (ArrayRef<Token> Rest = I.Tokens.drop_back(I.Body.size());
       Rest.size() > 3; Rest = Rest.drop_front())
    if (Rest[0] == "__asm__" ||
        (Rest[0] == "__attribute__" &&
         (Rest[3] == "__malloc__" || Rest[3] == "__section__" ||
          (Rest[3] == "__weak__" && I.has("static")))))
      erase(Rest.take_front(1 + bracketed(Rest.drop_front()).size()));
}

/// \p Arms follows a `?`. C would promote an unsigned bit-field there to int.
/// nvcc writes each of its own promotions as a cast.
void Translator::translateChoice(ArrayRef<Token> Arms) {
  ArrayRef<Token> First = bracketed(Arms);
  if (Arms.size() < First.size() + 2 || Arms[First.size()] != ":")
    return;
  auto IsBitField = [&](const Token &T) {
    return ((&T)[-1] == "." || (&T)[-1] == "->") && BitFields.contains(T.Text);
  };
  for (ArrayRef<Token> Arm :
       {First, bracketed(Arms.drop_front(First.size() + 1))})
    if (any_of(Arm, IsBitField)) {
      replace(Arm.front(), "({(");
      replace(Arm.back(), ");})");
    }
}

/// nvcc copies a `%` that starts no operand. \p Texts has the operands that are
/// strings, by number.
static std::string
translateTemplate(StringRef Rest, const std::map<unsigned, StringRef> &Texts) {
  std::string Result;
  while (Rest.contains('%')) {
    Result += Rest.split('%').first;
    Rest = Rest.split('%').second;
    StringRef After = Rest;
    unsigned Number = 0;
    if (After.consumeInteger(10, Number)) {
      // In both, `%=` is a number that differs in each copy of the statement.
      Result += Rest.starts_with("=") ? "%" : "%%";
      Rest.consume_front("%");
    } else if (auto Text = Texts.find(Number); Text != Texts.end()) {
      // The quotes end any escape that came before.
      Result += "\" " + join(split(Text->second, '%'), "%%") + " \"";
      Rest = After;
    } else {
      Result += '%';
    }
  }
  return Result + Rest.str();
}

/// \p Statement is the parentheses after `asm`.
void Translator::translateAssembly(ArrayRef<Token> Statement) {
  // Without a colon, both compilers copy the text as it is.
  if (Statement.size() < 4 || !Statement[1].isString())
    return;
  std::map<unsigned, StringRef> Texts;
  unsigned Number = 0;
  for (ArrayRef<Token> Rest = Statement.drop_front(2); Rest.size() > 1;) {
    const Token &Constraint = Rest.consume_front();
    if (Rest[0] != "(")
      continue;
    ArrayRef<Token> Operand = bracketed(Rest);
    Rest = Rest.drop_front(Operand.size());
    // The constraint C stands for the characters of a constant array.
    if (const Token *Text = find_if(Operand, std::mem_fn(&Token::isString));
        Constraint == "\"C\"" && Text + 1 < Operand.end() && Text[1] == ")") {
      Texts[Number] = Text->Text;
      erase(Operand);
      replace(Constraint, "\"n\"(0)");
    }
    ++Number;
  }
  // Without an operand, nvcc does not even shorten `%%`.
  replace(Statement[1], Number ? translateTemplate(Statement[1].Text, Texts)
                               : join(split(Statement[1].Text, '%'), "%%"));
}

void Translator::translatePragma(const Token &Pragma, const Token &Next) {
  if (!Pragma.Text.starts_with("#pragma unroll") ||
      !is_contained({"for", "while", "do"}, Next.Text))
    replace(Pragma, "");
  else if (Pragma.Text.trim().ends_with(" 2147483647"))
    replace(Pragma, "#pragma unroll");
}

/// A long double has the host's 16 bytes, but its value is a double. Only casts
/// and constants are translated. Any other arithmetic fails to compile.
void Translator::translateLongDoubles(ArrayRef<Token> Tokens) {
  for (auto [T, Next] : zip(Tokens, Tokens.drop_front())) {
    if (T == "long" && Next == "double") {
      bool IsCast = (&T)[-1] == "(" && (&Next)[1] == ")" &&
                    !(&T)[-2].Text.starts_with("_Z");
      replace(T, "");
      replace(Next, IsCast ? "double" : "struct __ptxfold_long_double");
    } else if (T.isNumber() && T.Text.ends_with("L") && T.Text.contains('.')) {
      APFloat Value(APFloat::x87DoubleExtended(), T.Text.drop_back());
      bool IsInexact = false;
      Value.convert(APFloat::IEEEdouble(), APFloat::rmNearestTiesToEven,
                    &IsInexact);
      char Digits[32];
      Value.convertToHexString(Digits, /*HexDigits=*/0, /*UpperCase=*/false,
                               APFloat::rmNearestTiesToEven);
      replace(T, Value.isInfinity() ? "__builtin_inf()" : Digits);
    }
  }
}

void Translator::translateBody(const Item &Function) {
  for (const Local &L : C.localsOf(Function))
    if (const Token *Qualifier = restrictQualifierOf(L))
      replace(*Qualifier, AnnotatedRestrict);

  // In `::max(a, max)`, only the variable that is not called is the local one.
  StringSet<> Callable, Hiding;
  for (const Local &L : C.localsOf(Function))
    if (C.mayBeCalled(L))
      Callable.insert(L.Name->Text);
    else if (any_of(L.Scope, [&](const Token &T) {
               return T == L.Name->Text && (&T)[1] == "(" && !isMemberOrTag(T);
             }))
      Hiding.insert(L.Name->Text);

  for (ArrayRef<Token> Rest(Function.Name + 1, Function.Tokens.end());
       Rest.size() > 1;) {
    const Token &T = Rest.consume_front();
    if (T.isDirective())
      translatePragma(T, Rest[0]);
    else if (T == "?")
      translateChoice(Rest);
    else if (T == "__asm")
      translateAssembly(bracketed(Rest.drop_front(Rest[0] == "(" ? 0 : 1)));
    else if (!T.isName() || isMemberOrTag(T) || Callable.contains(T.Text))
      continue;
    else if (Rest[0] != "(" && Hiding.contains(T.Text))
      replace(T, "__ptxfold_local_" + T.Text);
    // A host function is not declared. Its call counts only if it survives.
    else if (Rest[0] == "(" && T.Text.starts_with("_Z") && !C.find(T.Text) &&
             !C.startsType(T.Text))
      replace(T, "({ extern int " + T.Text + "(); " + T.Text + "; })");
    else if (Rest[0] == "(" && !T.Text.starts_with("_") &&
             !is_contained({"case", "do", "else", "for", "if", "return",
                            "sizeof", "switch", "typeof", "while"},
                           T.Text) &&
             !C.startsType(T.Text) && !C.find(T.Text))
      replace(T, "__builtin_" + T.Text);
  }
}

std::string Translator::run(const Unsupported &LeftOut,
                            const DenseSet<const Item *> &Erased) {
  for (const Item &I : C.items()) {
    if (Erased.contains(&I)) {
      erase(I.Tokens);
      continue;
    }
    translateLongDoubles(I.Tokens);
    translateAttributes(I);
    if (I.Tokens[0] == "enum")
      translateEnumeration(I.Tokens);
    else if (I.Kind == Item::Type)
      translateMembers(I.Tokens);
    else
      translateInitializers(I.Tokens);
    // A class that fails is erased, and its users are then left out.
    if (std::string Check = Layouts.assertionFor(I); !Check.empty())
      replace(I.Tokens.back(), "; " + Check);
    // The prelude has what the toolkit's headers and the built-ins provide.
    if (I.Kind == Item::Other ? !I.Tokens[0].Text.starts_with("#pragma pack")
                              : I.has("__device_builtin__")) {
      erase(I.Tokens);
    } else if (I.Kind == Item::Function && LeftOut.count(I.name().str())) {
      erase(I.Body);
      replace(I.Body[0], ";");
    } else if (I.Kind == Item::Function) {
      translateBody(I);
    }
  }

  return Edits.appliedTo(C.text());
}

std::string nvcc::translate(const DeviceC &C, const Unsupported &LeftOut,
                            const DenseSet<const Item *> &Erased) {
  return Translator(C).run(LeftOut, Erased);
}

std::string nvcc::prelude(const DeviceC &C) {
  // The program's own `operator new` or `saturate` takes the built-in's place.
  std::string Hide, Reveal;
  auto Claim = [&](StringRef Name) {
    Hide += formatv("#define {0} __ptxfold_hidden_{0}\n", Name);
    Reveal += formatv("#undef {0}\n", Name);
  };
  for (const Item &I : C.items()) {
    StringRef Name = I.name();
    bool IsOperator = Name.starts_with("_Zn") || Name.starts_with("_Zd");
    if (I.Kind == Item::Function
            ? IsOperator || !Name.starts_with("_Z")
            : is_contained({Item::Prototype, Item::Variable}, I.Kind) &&
                  !Name.starts_with("_") && !I.has("__device_builtin__"))
      Claim(Name);
    if (I.Kind == Item::Type)
      for (const Token &T : I.Tokens)
        if (C.isEnumerator(T.Text) && !T.Text.starts_with("_"))
          Claim(T.Text);
  }
  return "#include <__ptxfold_nvcc.h>\n" + Hide +
         "#include <__ptxfold_nvcc_builtins.h>\n" + Reveal;
}
