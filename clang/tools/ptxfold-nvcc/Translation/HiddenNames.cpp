//===- HiddenNames.cpp - Names that a variable hides in nvcc's C ----------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Translation/HiddenNames.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::nvcc;

namespace {
/// What comes before a token in its statement or list. Of a pair of brackets it
/// has only the opening one, and it lacks a template's parameters.
struct Lead {
  bool has(StringRef Word) const { return is_contained(Words, Word); }

  SmallVector<StringRef> Words;
  /// The bracket that encloses it all.
  const Token *Open = nullptr;
};

/// How far a constant can carry a global's address. The front end writes the
/// address, by name, wherever the constant is used.
enum class Reach { Nowhere, Function, Everywhere };

/// How the source uses the name of a global.
struct Uses {
  /// Where it is qualified or declared again.
  SmallVector<const Token *> Explicit;
  /// It is in a default argument or in a member's initializer, which the front
  /// end copies to where they are used.
  bool IsCopied = false;
  Reach Address = Reach::Nowhere;
  /// It is a constant of an enumeration that the C writes as an integer type.
  bool HasFixedType = false;
};

/// Reads as much of the preprocessed C++ as can be read without parsing it.
class SourceReader {
public:
  explicit SourceReader(const SourceFile &Source) : Source(Source) {}

  /// \p Global is null for a built-in variable or an enumerator.
  const Uses &usesOf(StringRef Name, const Item *Global);

private:
  void read();
  Lead leadOf(const Token &T) const;
  bool isCopied(const Token &Name) const;
  Reach reachOf(const Token &Name, size_t Rank) const;

  const SourceFile &Source;
  ArrayRef<Token> Tokens;
  /// The opening bracket of each closing one.
  DenseMap<const Token *, const Token *> Partners;
  StringMap<Uses> Known;
};
} // namespace

static bool opens(const Token &T) { return StringRef("([{").contains(T.Text); }

/// Whether \p T is `=`, and no part of another operator.
static bool isEquals(const Token &T) {
  return T == "=" && !StringRef("=!<>+-*/%&|^").contains(T.Text.begin()[-1]) &&
         *T.Text.end() != '=' && (&T)[-1] != "operator";
}

void SourceReader::read() {
  if (!Tokens.empty())
    return;
  Tokens = Source.tokens();
  SmallVector<const Token *> Open;
  for (const Token &T : Tokens)
    if (opens(T))
      Open.push_back(&T);
    else if (StringRef(")]}").contains(T.Text) && !Open.empty())
      Partners[&T] = Open.pop_back_val();
}

Lead SourceReader::leadOf(const Token &T) const {
  Lead L;
  bool HasEnded = false;
  for (const Token *At = &T; At != Tokens.data();) {
    if (opens(*--At)) {
      L.Open = At;
      break;
    }
    HasEnded |= *At == ";" || (*At == "}" && At[1].isName());
    if (const Token *Partner = Partners.lookup(At))
      At = Partner;
    if (!HasEnded && (*At != "=" || isEquals(*At)))
      L.Words.push_back(At->Text);
  }
  std::reverse(L.Words.begin(), L.Words.end());
  while (L.has("template")) {
    auto *End = find(L.Words, "template") + 1;
    for (int Depth = 0; End != L.Words.end() && (Depth || *End == "<"); ++End)
      Depth += (*End == "<") - (*End == ">");
    L.Words.erase(find(L.Words, "template"), End);
  }
  return L;
}

static bool holdsMembers(const Lead &Head) {
  return Head.has("struct") || Head.has("class") || Head.has("union");
}

bool SourceReader::isCopied(const Token &Name) const {
  const Token *At = &Name;
  for (Lead L = leadOf(*At); L.Open;) {
    Lead Outer = leadOf(*L.Open);
    if (*L.Open == "(" && L.has("=") &&
        !is_contained({"for", "if", "switch", "while"}, L.Open[-1].Text))
      return true;
    // A member function has parentheses before its braces.
    bool IsBraced =
        *At == "{" && !holdsMembers(L) &&
        (!L.has("(") || is_contained({"alignas", "decltype"}, L.Words[0]));
    if (*L.Open == "{" && holdsMembers(Outer) && (L.has("=") || IsBraced))
      return true;
    At = L.Open;
    L = std::move(Outer);
  }
  return false;
}

/// Whether \p L starts a declaration that can make a constant of an address.
static bool declaresAlias(const Lead &L, bool IsAddress) {
  ArrayRef<StringRef> Words =
      ArrayRef(L.Words).take_until([](StringRef Word) { return Word == "="; });
  auto AfterStars = make_range(Words.rbegin(), find(reverse(Words), "*"));
  return is_contained(Words, "&") ||
         (IsAddress &&
          (L.has("constexpr") || is_contained(AfterStars, "const")));
}

/// \p Rank subscripts after \p Name give an element.
Reach SourceReader::reachOf(const Token &Name, size_t Rank) const {
  ArrayRef<Token> Rest(&Name + 1, Tokens.end());
  for (; Rank && Rest[0] == "["; --Rank)
    Rest = Rest.drop_front(bracketed(Rest).size());
  // A member may be an array.
  bool IsAddress = Rank || Rest[0] == ".";
  bool HasAlias = false, IsReturned = false;
  const Token *At = &Name;
  for (Lead L = leadOf(*At);; At = L.Open, L = leadOf(*At)) {
    IsAddress |= At[-1] == "&" && At[-2] != "&";
    IsReturned |= L.has("return");
    // This may be a template's argument.
    if (At == &Name && L.has("<") && (Rest[0] == ">" || Rest[0] == ",") &&
        (IsAddress || (Rest.begin() == At + 1 && At[-1] != "&")))
      return Reach::Everywhere;

    bool IsBody = *At == "{" && L.has("(") &&
                  (is_contained({")", "const", "noexcept"}, At[-1].Text) ||
                   L.has("->")) &&
                  !L.has("if") &&
                  !is_contained({"for", "switch", "while"}, L.Words[0]);
    // A lambda is constexpr without saying so.
    bool IsLambda = *At == "{" && (At[-1] == "]" || (IsBody && L.has("[")));
    if (!IsBody && !IsLambda) {
      if (L.has("=") || (opens(*At) && At[-1].isName()))
        HasAlias |= declaresAlias(L, IsAddress);
    } else if (IsLambda || L.has("constexpr") || L.has("consteval")) {
      if (HasAlias || L.has("&") || L.has("decltype") ||
          (IsAddress && (IsReturned || !IsLambda)))
        return Reach::Everywhere;
    } else {
      return HasAlias ? Reach::Function : Reach::Nowhere;
    }
    if (!L.Open)
      return HasAlias ? Reach::Everywhere : Reach::Nowhere;
  }
}

const Uses &SourceReader::usesOf(StringRef Name, const Item *Global) {
  auto [Entry, IsNew] = Known.try_emplace(Name);
  Uses &Found = Entry->second;
  if (!IsNew)
    return Found;
  read();
  for (const Token &T : drop_end(drop_begin(Tokens))) {
    if (T != Name || isMemberOrTag(T))
      continue;
    if ((&T)[-1] == "::" || leadOf(T).has("extern"))
      Found.Explicit.push_back(&T);
    if (const Token *Open = Global ? nullptr : leadOf(T).Open) {
      Lead Head = leadOf(*Open);
      Found.HasFixedType |= Head.has("enum") && Head.has(":");
    }
    if (isEquals((&T)[1]) ||
        (T.IsInSystemHeader && Global && !Global->Name->IsInSystemHeader))
      continue;
    Found.IsCopied |= isCopied(T);
    if (Global)
      Found.Address =
          std::max(Found.Address, reachOf(T, Global->Kind == Item::Variable
                                                 ? count(Global->Tokens, "[")
                                                 : 1));
  }
  return Found;
}

/// Whether \p T, of the source, may be in \p Function.
static bool isInside(const Token &T, const Item &Function) {
  const Token &First = Function.Tokens.front(), &Last = Function.Tokens.back();
  if (T.File == First.File && T.File == Last.File)
    return First.Line <= T.Line && T.Line <= Last.Line;
  return any_of(Function.Tokens,
                [&](const Token &Own) { return Own.File == T.File; });
}

/// The tokens that spell the name of \p L in its scope.
static auto mentionsOf(const Local &L) {
  return make_filter_range(L.Scope, [&L](const Token &T) {
    return T == L.Name->Text && !isMemberOrTag(T);
  });
}

static bool isTemporary(const Local &L) {
  return L.Name->Text.starts_with("__T");
}

/// A statement's variables are all declared before the first is initialized, as
/// in `for (int i = n, n = 0; ...)`.
static bool isUsedBeforeItIsSet(const Local &L, ArrayRef<Local> Earlier) {
  const Token *Use = &*mentionsOf(L).begin();
  if (L.IsParameter ||
      (StringRef(";{}").contains(Use[-1].Text) && isEquals(Use[1])))
    return false;
  bool IsFirst = none_of(Earlier, [&](const Local &Other) {
    return !isTemporary(Other) && Other.Scope.end() == L.Scope.end();
  });
  // A class is initialized through its address, or member by member.
  return !IsFirst || (Use[-1] != "&" && Use[1] != ".");
}

/// A jump out of two scopes destroys the variables of both.
static bool isDestroyed(const Local &L) {
  return any_of(L.Scope, [&](const Token &T) {
    return (T.Text.ends_with("D1Ev") || T.Text.ends_with("D2Ev") ||
            T == "__cxa_vec_dtor") &&
           is_contained(bracketed({&T + 1, L.Scope.end()}), L.Name->Text);
  });
}

static bool mayMeanGlobal(const DeviceC &C, const Item &Function,
                          const Local &L, SourceReader &Text) {
  StringRef Name = L.Name->Text;
  const Item *Global = C.find(Name);
  const Uses &Found = Text.usesOf(Name, Global);
  // Only an array or a function gives its address without `&`.
  auto MayBeAddress = [&](const Token &T) {
    return Global->Kind != Item::Variable ||
           is_contained(Global->Tokens, "[") || (&T)[-1] == "&" ||
           (&T)[1] == ".";
  };
  // The scope of any other parameter is a whole function.
  bool IsNested = !L.IsParameter || Function.name().starts_with("_ZZ");
  return Found.IsCopied ||
         (Found.Address >= (IsNested ? Reach::Function : Reach::Everywhere) &&
          any_of(mentionsOf(L), MayBeAddress)) ||
         any_of(Found.Explicit,
                [&](const Token *T) { return isInside(*T, Function); });
}

/// Any constant of an enumeration's type is written by name. One that is
/// converted is a number, so the name can appear only where something has that
/// type, or as the result of `?:` or of a comma.
static bool mayMeanEnumerator(const DeviceC &C, const Local &L,
                              SourceReader &Text) {
  // clang rejects a pointer or a class in its place.
  if (C.hasInType(L, "*") || C.hasInType(L, "struct"))
    return false;
  StringRef Tag = C.tagOf(L.Name->Text);
  auto HasType = [&](const Item &I) {
    return I.Tokens[0] != "enum" &&
           any_of(I.Tokens.drop_front(), [&](const Token &T) {
             return T == Tag && (&T)[-1] == "enum";
           });
  };
  auto IsArm = [](const Token &T) {
    // A comma between arguments has no space before it.
    return (&T)[-1] == "?" || (&T)[-1] == ":" ||
           ((&T)[-1] == "," && isSpace((&T)[-1].Text.begin()[-1]));
  };
  return any_of(C.items(), HasType) || any_of(mentionsOf(L), IsArm) ||
         Text.usesOf(L.Name->Text, nullptr).HasFixedType;
}

/// Whether a name in the scope of \p L may mean what \p L hides.
static bool hidesUse(const DeviceC &C, const Item &Function, const Local &L,
                     ArrayRef<Local> Earlier, SourceReader &Text) {
  StringRef Name = L.Name->Text;
  if (Name.starts_with("__cuda_local_var_") || isTemporary(L) ||
      mentionsOf(L).empty())
    return false;
  if (C.isEnumerator(Name) && mayMeanEnumerator(C, L, Text))
    return true;
  for (const Local &Outer : Earlier)
    if (*Outer.Name == Name && L.Name < Outer.Scope.end() &&
        (isUsedBeforeItIsSet(L, Earlier) || isDestroyed(L)))
      return true;
  // Translate.cpp tells a function from a variable that cannot be called.
  const Item *Global = C.find(Name);
  if (Global ? Global->Kind != Item::Variable && !C.mayBeCalled(L)
             : !is_contained(
                   {"threadIdx", "blockIdx", "blockDim", "gridDim", "warpSize"},
                   Name))
    return false;
  return isUsedBeforeItIsSet(L, Earlier) || mayMeanGlobal(C, Function, L, Text);
}

Unsupported nvcc::findHiddenNames(const DeviceC &C, const SourceFile &Source) {
  SourceReader Text(Source);
  Unsupported Found;
  for (const Item &Function : C.items()) {
    if (Function.Kind != Item::Function)
      continue;
    std::vector<Local> Locals = C.localsOf(Function);
    for (auto [Index, L] : enumerate(Locals))
      if (hidesUse(C, Function, L, ArrayRef(Locals).take_front(Index), Text))
        Found.try_emplace(Function.name().str(),
                          "the variable '" + L.Name->Text.str() +
                              "' hides a name that may be used in its scope");
  }
  return Found;
}
