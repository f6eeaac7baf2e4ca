//===- DeviceC.cpp - The C that nvcc's front end writes -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Source/DeviceC.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::nvcc;

bool Item::has(StringRef Word) const {
  return Name && is_contained(ArrayRef(Tokens.begin(), Name), Word);
}

ArrayRef<Token> Item::members() const {
  if (Tokens.size() < 3 || Tokens[0] != "struct" || Tokens[2] != "{")
    return {};
  return bracketed(Tokens.drop_front(2));
}

static const Token *declaredName(ArrayRef<Token> Rest) {
  const Token *Name = nullptr;
  while (Rest.size() > 1) {
    const Token &T = Rest.consume_front();
    if (T == "__val_param")
      return &Rest[1];
    if (is_contained({"__asm__", "__attribute__", "___device__",
                      "__launch_bounds__", "typeof", "__typeof__"},
                     T.Text))
      Rest = Rest.drop_front(bracketed(Rest).size());
    else if (T.isName())
      Name = &T;
    else if (T != "*" && !(T == "(" && Rest[0] == "*"))
      break;
  }
  return Name;
}

/// The tokens up to and including the first of \p Ends outside brackets.
static ArrayRef<Token> through(ArrayRef<Token> Tokens, StringRef Ends) {
  size_t Length = 0;
  while (Length < Tokens.size() && !Ends.contains(Tokens[Length].Text[0]))
    Length += bracketed(Tokens.drop_front(Length)).size();
  return Tokens.take_front(Length + 1);
}

static Item readItem(ArrayRef<Token> Rest) {
  if (Rest[0].isDirective())
    return {Item::Other, nullptr, Rest.take_front(), {}};
  ArrayRef<Token> Head = through(Rest, ";={");
  Item I = {Item::Other, declaredName(Head), Head, {}};
  bool IsFunction = I.has("___device__") || I.has("__global__");
  if (IsFunction && Head.back() == "{") {
    I.Kind = Item::Function;
    I.Body = bracketed(Rest.drop_front(Head.size() - 1));
    I.Tokens = {Head.begin(), I.Body.end()};
    return I;
  }
  I.Tokens = through(Rest, ";");
  if (IsFunction)
    I.Kind = Item::Prototype;
  else if (is_contained({"typedef", "struct", "union", "enum"}, Rest[0].Text))
    I.Kind = Item::Type;
  else if (Rest[0] != "__asm__")
    I.Kind = Item::Variable;
  return I;
}

DeviceC::DeviceC(std::string Contents)
    : Text(std::move(Contents)), Tokens(tokenize(Text)),
      Types({"auto",        "char",     "const",        "double",
             "enum",        "extern",   "float",        "int",
             "long",        "register", "short",        "signed",
             "static",      "struct",   "typedef",      "union",
             "unsigned",    "void",     "volatile",     "wchar_t",
             "_Complex",    "_Float16", "__float128",   "__int128_t",
             "__uint128_t", "__int128", "__attribute__"}) {
  for (ArrayRef<Token> Rest = Tokens; !Rest.empty();
       Rest = Rest.drop_front(Items.back().Tokens.size()))
    Items.push_back(readItem(Rest));

  for (Item &I : Items) {
    // A template's parameter pack is sometimes written as a variable of a type
    // that has no definition.
    if (I.Kind == Item::Variable && I.Name &&
        any_of(ArrayRef(I.Tokens.begin(), I.Name), [&](const Token &T) {
          return T.Text.starts_with("__T") && !startsType(T.Text) &&
                 !is_contained({"struct", "union", "enum"}, (&T)[-1].Text);
        }))
      I.Kind = Item::Other;
    if (I.Kind == Item::Type) {
      if (I.Tokens[0] == "typedef") {
        Types.insert(I.name());
        Typedefs.try_emplace(I.name(), &I);
      } else if (I.Tokens[0] == "enum") {
        for (auto [Before, T] : zip(I.Tokens, I.Tokens.drop_front()))
          if (Before == "{" || Before == ",")
            Enumerators[T.Text] = I.name();
      }
    } else if (I.Kind != Item::Other) {
      const Item *&Known = ByName[I.name()];
      if (!Known || (Known->Kind != Item::Function && !I.has("extern")) ||
          I.Kind == Item::Function)
        Known = &I;
    }
  }
}

const Item *DeviceC::atLine(unsigned Number) const {
  StringRef Line = lineOf(Text, Number);
  auto After = partition_point(Items, [&](const Item &I) {
    return I.Tokens[0].Text.begin() < Line.end();
  });
  if (After == Items.begin() ||
      std::prev(After)->Tokens.back().Text.end() <= Line.begin())
    return nullptr;
  return &*std::prev(After);
}

bool DeviceC::hasInType(const Local &L, StringRef Word) const {
  SmallSetVector<const Item *, 4> Used;
  auto Has = [&](ArrayRef<Token> Declaration, const Token *Name) {
    for (const Token &T : Declaration)
      if (const Item *Typedef = Typedefs.lookup(T.Text); Typedef && &T < Name)
        Used.insert(Typedef);
    return is_contained(Declaration, Word);
  };
  bool Found = Has(L.Declaration, L.Name);
  for (size_t N = 0; !Found && N != Used.size(); ++N)
    Found = Has(Used[N]->Tokens, Used[N]->Name);
  return Found;
}

std::vector<Local> DeviceC::localsOf(const Item &Function) const {
  std::vector<Local> Locals;
  ArrayRef<Token> Rest =
      bracketed({Function.Name + 1, Function.Tokens.end()}).drop_front();
  for (ArrayRef<Token> One; !Rest.empty(); Rest = Rest.drop_front(One.size())) {
    One = through(Rest, ",)");
    if (const Token *Name = declaredName(One); Name && *Name != "void")
      Locals.push_back({Name, One, Function.Body, /*IsParameter=*/true});
  }

  // Each open block has the index of its first variable.
  SmallVector<size_t> Open, Blocks;
  for (Rest = Function.Body; !Rest.empty();) {
    const Token &T = Rest.consume_front();
    if (T == "{")
      Blocks.push_back(Open.size());
    if (T == "}")
      for (size_t First = Blocks.pop_back_val(); Open.size() > First;) {
        ArrayRef<Token> &Scope = Locals[Open.pop_back_val()].Scope;
        Scope = {Scope.begin(), &T};
      }
    if ((T != "{" && T != "}" && T != ";") || Rest.empty() ||
        !startsType(Rest[0].Text))
      continue;
    ArrayRef<Token> One = through(Rest, ";");
    if (const Token *Name = declaredName(One)) {
      Open.push_back(Locals.size());
      Locals.push_back(
          {Name, One, Rest.drop_front(One.size()), /*IsParameter=*/false});
    }
  }
  return Locals;
}
