//===- Ambiguities.cpp - Where nvcc's C does not tell all -----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Ambiguities.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <set>

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::nvcc;

namespace {
/// What the preprocessed source says. Few files need to ask.
class SourceFacts {
public:
  explicit SourceFacts(StringRef Text) : Text(Text) {}

  bool mentions(StringRef Word) const { return Text.contains(Word); }
  /// Whether code in \p Function can reach the global \p Name while a local
  /// variable hides it.
  bool mayReachHidden(const Item &Function, StringRef Name);
  /// Whether the program spells a NaN that is negative or signaling.
  bool hasUnusualNaN();

private:
  void read();

  StringRef Text;
  std::vector<Token> Tokens;
  /// The names that follow `::`.
  StringMap<SmallVector<const Token *>> Qualified;
  /// The names in default arguments and in initializers outside functions. The
  /// front end copies those to where they are used.
  StringSet<> InInitializers;
};
} // namespace

void SourceFacts::read() {
  if (!Tokens.empty())
    return;
  Tokens = tokenize(Text);
  for (auto [Before, T] : zip(Tokens, drop_begin(Tokens)))
    if (Before == "::")
      Qualified[T.Text].push_back(&T);

  bool OpensScope = false;
  // The parentheses that are open, and those that were where `=` was seen.
  int Depth = 0;
  std::optional<int> Initializer;
  for (ArrayRef<Token> Rest = Tokens; Rest.size() > 1;) {
    const Token &Before = Rest.consume_front(), &T = Rest[0];
    Depth += (T == "(") - (T == ")");
    OpensScope |= is_contained(
        {"namespace", "class", "struct", "union", "enum", "extern"}, T.Text);
    if (T == "{" && is_contained({")", "}", "const", "noexcept", "override"},
                                 Before.Text)) {
      Rest = Rest.drop_front(bracketed(Rest).size() - 1);
      Initializer.reset();
      OpensScope = false;
    } else if (T == ";" || (T == "{" && OpensScope && !Initializer) ||
               (Initializer && Depth < *Initializer)) {
      Initializer.reset();
      OpensScope = false;
    } else if (!Initializer && (T == "=" || T == "{")) {
      Initializer = Depth;
    } else if (Initializer && !T.IsInSystemHeader &&
               // This is not the name of the next parameter.
               !(Before.isName() || (Depth && Before == "*" &&
                                     is_contained({",", ")"}, Rest[1].Text)))) {
      InInitializers.insert(T.Text);
    }
  }
}

bool SourceFacts::mayReachHidden(const Item &Function, StringRef Name) {
  read();
  const Token &First = Function.Tokens.front(), &Last = Function.Tokens.back();
  auto IsInside = [&](const Token *T) {
    return First.File != Last.File ||
           (T->File == First.File && First.Line <= T->Line &&
            T->Line <= Last.Line);
  };
  bool IsTemplateArgument =
      Function.name().contains("L_Z" + utostr(Name.size()) + Name.str());
  return IsTemplateArgument || InInitializers.contains(Name) ||
         any_of(Qualified.lookup(Name), IsInside);
}

bool SourceFacts::hasUnusualNaN() {
  read();
  bool IsNegated = false;
  for (auto [Before, T] : zip(Tokens, drop_begin(Tokens))) {
    if (T == "-" && !T.IsInSystemHeader)
      IsNegated = true;
    else if (StringRef(",;{}=").contains(T.Text[0]))
      IsNegated = false;
    else if (IsNegated &&
             (T.Text.starts_with("__builtin_nan") || T == "quiet_NaN"))
      return true;
    if (T == "signaling_NaN" && Before == "::" && !T.IsInSystemHeader)
      return true;
  }
  return false;
}

/// A `for` or `if` statement's variables are all declared before the first is
/// initialized, as in `for (int i = n, n = 0; ...)`.
static bool isReadBeforeItIsSet(const Local &L) {
  const Token *First = find(L.Scope, L.Name->Text);
  return !L.IsParameter && First != L.Scope.end() && First[-1] != "&" &&
         (First[1] != "=" || First[2] == "=");
}

/// Whether a name in the scope of \p L may mean what \p L hides.
static bool hidesUse(const DeviceC &C, const Item &Function, const Local &L,
                     ArrayRef<Local> Earlier, SourceFacts &Source) {
  StringRef Name = L.Name->Text;
  if (Name.starts_with("__cuda_local_var_") || Name.starts_with("__T") ||
      !is_contained(L.Scope, Name))
    return false;
  // Any constant of an enumeration is written by name.
  if (C.isEnumerator(Name))
    return true;
  // A call of a variable that is no pointer to a function does not compile.
  const Item *Global = C.find(Name);
  if (Global ? Global->Kind == Item::Variable ||
                   is_contained(L.Declaration, "(") ||
                   any_of(L.Declaration,
                          [](const Token &T) { return T.Text.contains('_'); })
             : is_contained(
                   {"threadIdx", "blockIdx", "blockDim", "gridDim", "warpSize"},
                   Name))
    return isReadBeforeItIsSet(L) || Source.mayReachHidden(Function, Name);
  return isReadBeforeItIsSet(L) && any_of(Earlier, [&](const Local &Outer) {
           return *Outer.Name == Name && L.Name < Outer.Scope.end();
         });
}

/// The constants in the PTX that the NaN \p Call may stand for, other than the
/// one that it spells.
static SmallVector<uint64_t> otherNaNs(ArrayRef<Token> Call) {
  uint64_t Payload = 0;
  to_integer(Call[2].Text.trim('"'), Payload);
  SmallVector<uint64_t> Bits;
  for (auto [Quiet, Sign] : {std::pair(0x7FC00000ULL, 1ULL << 31),
                             std::pair(0x7FF8ULL << 48, 1ULL << 63)})
    append_values(Bits, Quiet | Payload | Sign,
                  Quiet | (Payload ? Payload | Sign : 1));
  return Bits;
}

/// The bits of each number in \p PTX, also without the upper half's ones.
static std::set<uint64_t> constantsIn(StringRef PTX) {
  std::set<uint64_t> Found;
  bool IsNegative = false;
  forEachToken(PTX, [&](StringRef Word) {
    if (std::optional<uint64_t> Bits = bitsOf(Word))
      Found.insert({IsNegative ? -*Bits : *Bits,
                    IsNegative ? static_cast<uint32_t>(-*Bits) : *Bits});
    IsNegative = Word == "-";
  });
  return Found;
}

Unsupported nvcc::findAmbiguousFunctions(const DeviceC &C, StringRef Text,
                                         const Interface &Theirs) {
  SourceFacts Source(Text);
  Unsupported Found;
  std::optional<std::set<uint64_t>> Constants;
  bool HasUnusualNaN = false;
  // __builtin_popcount is written as popcount.
  StringSet<> LikeBuiltins;
  for (const Item &I : C.items())
    if (I.Kind == Item::Prototype && !I.has("__device_builtin__") &&
        !I.has("__global__") && !I.name().starts_with("_") &&
        !is_contained({"malloc", "free"}, I.name()) &&
        Source.mentions(("__builtin_" + I.name()).str()))
      LikeBuiltins.insert(I.name());

  for (const Item &Function : C.items()) {
    if (Function.Kind != Item::Function)
      continue;
    auto Refuse = [&](const Twine &Cause) {
      Found.try_emplace(Function.name().str(), Cause.str());
    };
    std::vector<Local> Locals = C.localsOf(Function);
    for (auto [Index, L] : enumerate(Locals))
      if (hidesUse(C, Function, L, ArrayRef(Locals).take_front(Index), Source))
        Refuse("the variable '" + L.Name->Text +
               "' hides a name that may be used in its scope");

    for (const Token &T : Function.Body) {
      if (LikeBuiltins.contains(T.Text))
        Refuse("'" + T.Text + "' may stand for '__builtin_" + T.Text + "'");
      if (!T.Text.starts_with("__builtin_nan"))
        continue;
      if (!Constants) {
        Constants = constantsIn(Theirs.Text);
        HasUnusualNaN = Source.hasUnusualNaN();
      }
      if (HasUnusualNaN || any_of(otherNaNs({&T, 3}), [&](uint64_t Bits) {
            return Constants->count(Bits);
          }))
        Refuse("a NaN constant may be negative or signaling");
    }
  }
  return Found;
}
