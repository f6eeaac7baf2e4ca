//===- WideIntegers.cpp - Restores __int128 in nvcc's C -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Widths/WideIntegers.h"
#include "Toolkit/Names.h"
#include "Widths/WidthMarks.h"
#include "Widths/WidthOrigins.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::nvcc;

namespace {
class Solver {
public:
  Solver(const WidthEquations &Equations, const SourceWidths &Source);

  /// Whether anything suggests that the file has 128-bit integers.
  bool isNeeded(const DeviceC &C) const;
  void solve(const WidthMarks &Marks);

  /// For each term. EitherWidth is a doubt.
  std::vector<Widths> Solution;
  /// The items that have a doubt, or that equate two different widths. The
  /// value says whether their users are affected too.
  DenseMap<const Item *, bool> Doubtful;

private:
  struct ItemFacts {
    NameWidths Name;
    bool SpellsWide;
  };
  /// The terms that have one width.
  struct Class {
    Widths width() const;

    Widths Proven = NoWidth, Origins = NoWidth;
    bool HasElement = false;
  };

  Widths origins(const Term &T, const WidthMarks &Marks) const;
  std::vector<Widths> knownWidths(const WidthMarks &Marks) const;

  const WidthEquations &Equations;
  ArrayRef<Term> Terms;
  const SourceWidths &Source;
  std::map<const Item *, ItemFacts> Facts;
  /// A value of an enumeration is written with the underlying type.
  Widths Enumerations;
};
} // namespace

/// The numbers below this stand for no token.
static constexpr unsigned FirstTerm = Wide + 1;

Solver::Solver(const WidthEquations &Equations, const SourceWidths &Source)
    : Equations(Equations), Terms(Equations.Terms), Source(Source),
      Enumerations(Source.Enumerations) {
  for (const Term &T : Terms.drop_front(FirstTerm))
    if (!Facts.count(T.In))
      Facts.insert(
          {T.In, {NameWidths(T.In->name()), Source.spellsWide(*T.In)}});
  for (unsigned Number : make_second_range(Equations.Enumerations))
    Enumerations |= Terms[Number].Known ? Terms[Number].Known : EitherWidth;
}

bool Solver::isNeeded(const DeviceC &C) const {
  return Source.MentionsWide || C.text().contains("int128_t") ||
         any_of(Terms.drop_front(FirstTerm),
                [](const Term &T) { return T.Known == Wide; }) ||
         any_of(Equations.Equal,
                [](const auto &P) { return P.Right == Wide; }) ||
         any_of(make_second_range(Facts), [](const ItemFacts &F) {
           return F.SpellsWide || F.Name.HasWide;
         });
}

/// The widths that \p T can have if no neighbor gave it its type.
Widths Solver::origins(const Term &T, const WidthMarks &Marks) const {
  if (T.In->has("__device_builtin__"))
    return Narrow | Source.spelledAt(*T.First);
  if (!T.HasKnownOrigins || Source.hasDecltypeAt(*T.First))
    return EitherWidth;
  const ItemFacts &F = Facts.at(T.In);
  Widths Found = F.Name.Arguments | Enumerations;
  if (Marks.Complete.contains(T.In))
    return Found;
  // Only a field or a typedef is sure to be spelled on its own line.
  if (T.In->Kind == Item::Type && !F.Name.IsInLambda)
    return Source.declaresWide(T.First[2]) ? Wide
                                           : Found | Source.spelledAt(*T.First);
  if (F.SpellsWide || Source.CastsToWide || T.IsAtOffset)
    return EitherWidth;
  return Found | Source.spelledAt(*T.First);
}

/// The widths that need no equation.
std::vector<Widths> Solver::knownWidths(const WidthMarks &Marks) const {
  std::vector<Widths> Known;
  for (const Term &T : Terms) {
    Widths W = T.Known | Marks.At.lookup(T.First);
    if (!W && T.In && T.In->Kind == Item::Type &&
        !Facts.at(T.In).Name.IsInLambda && origins(T, Marks) != EitherWidth)
      W = origins(T, Marks);
    Known.push_back(W);
  }
  for (const auto &[Function, Signature] : Equations.Signatures) {
    auto Found = Facts.find(Function);
    if (Found == Facts.end())
      continue;
    auto Learn = [&, In = Function](unsigned Number, Widths W) {
      if (Terms[Number].In == In)
        Known[Number] |= W;
    };
    // Hidden parameters, such as `this`, come first.
    const NameWidths &Name = Found->second.Name;
    Learn(Signature[0], Name.Result);
    for (auto [Number, W] :
         zip(reverse(drop_begin(Signature)), Name.LastParameters))
      Learn(Number, W);
  }
  return Known;
}

Widths Solver::Class::width() const {
  if (Proven)
    return Proven;
  // A cast to a pointer has more origins than are known here, so it needs one.
  if (HasElement)
    return Origins ? Origins : EitherWidth;
  // A value can be narrow without an origin, as a built-in's argument is.
  return Origins & Wide ? EitherWidth : Narrow;
}

void Solver::solve(const WidthMarks &Marks) {
  // Known terms join no class, so that a contradiction does not spread.
  std::vector<Widths> Known = knownWidths(Marks);
  IntEqClasses Leaders(Terms.size());
  for (auto [Left, Right, In] : Equations.Equal)
    if (!Known[Left] && !Known[Right])
      Leaders.join(Left, Right);
  Leaders.compress();
  std::vector<Class> Classes(Leaders.getNumClasses());
  auto ClassOf = [&](unsigned Number) -> Class & {
    return Classes[Leaders[Number]];
  };
  for (auto [Number, T] : enumerate(Terms)) {
    ClassOf(Number).Proven |= Known[Number];
    ClassOf(Number).HasElement |= T.IsElement;
    if (T.In)
      ClassOf(Number).Origins |= origins(T, Marks);
  }
  for (auto [Left, Right, In] : Equations.Equal)
    if (!Known[Left] != !Known[Right])
      ClassOf(Known[Left] ? Right : Left).Proven |= Known[Left] | Known[Right];

  for (bool HasChanged = true; std::exchange(HasChanged, false);) {
    auto Add = [&](Widths &Set, Widths More) {
      HasChanged |= (Set | More) != Set;
      Set |= More;
    };
    // A cast may only add `const`. Inner casts come later in the text.
    for (unsigned Number : reverse(seq<unsigned>(Terms.size())))
      if (unsigned Operand = Terms[Number].Operand)
        Add(ClassOf(Number).Origins, ClassOf(Operand).width());
    for (auto [Left, Right, In] : Equations.NoWider)
      if (ClassOf(Left).width() == Wide && !Known[Right])
        Add(ClassOf(Right).Proven, Wide);
  }

  Solution.clear();
  Doubtful.clear();
  for (auto [Number, T] : enumerate(Terms)) {
    Solution.push_back(ClassOf(Number).width());
    if (T.In && Solution.back() == EitherWidth)
      Doubtful[T.In] |= T.In->Body.empty() || T.First < T.In->Body.data();
  }
  for (auto [Left, Right, In] : Equations.Equal)
    if (Solution[Left] != Solution[Right])
      Doubtful.try_emplace(In, In->Body.empty());
}

/// The functions that have a doubt, or name something that has one.
static Expected<Unsupported>
doubtfulFunctions(const DeviceC &C,
                  const DenseMap<const Item *, bool> &Doubtful,
                  const Interface &Theirs) {
  Unsupported Found;
  if (Doubtful.empty())
    return Found;
  StringSet<> Names;
  for (auto [I, AffectsUsers] : Doubtful)
    if (AffectsUsers && I->Name)
      Names.insert(I->name());
  auto Mentions = [&](ArrayRef<Token> Tokens) {
    return any_of(Tokens,
                  [&](const Token &T) { return Names.contains(T.Text); });
  };
  for (size_t Before = 0; std::exchange(Before, Names.size()) != Names.size();)
    for (const Item &I : C.items())
      if (I.Name &&
          Mentions(
              I.Tokens.drop_back(I.Body.size()).take_until([](const Token &T) {
                return T == "=";
              })))
        Names.insert(I.name());

  StringRef Cause = "a 'long long' in nvcc's C may stand for '__int128'";
  for (const Item &I : C.items()) {
    if (I.Kind == Item::Function && (Doubtful.count(&I) || Mentions(I.Tokens)))
      Found.try_emplace(I.name().str(), Cause);
    // The kernels that keep nvcc's code use our definitions of variables.
    if (I.Kind == Item::Variable && Names.contains(I.name()) &&
        !I.has("__shared__") && Theirs.find(I.name()))
      return createStringError(Cause + " in the type of '" +
                               sourceName(I.name()) + "'");
  }
  return Found;
}

static void widenTypes(const WidthEquations &Equations,
                       ArrayRef<Widths> Solution, TextEdits &Edits) {
  for (auto [T, W] : drop_begin(zip(Equations.Terms, Solution), FirstTerm))
    if (W == Wide)
      Edits.replace(StringRef(T.First->Text.begin(),
                              T.First[1].Text.end() - T.First->Text.begin()),
                    "__int128");
  // Otherwise clang cuts an enumeration's constants down to 64 bits.
  for (auto [I, Number] : Equations.Enumerations)
    if (Solution[Number] == Wide) {
      const Token &Brace = *find(I->Tokens, "{");
      bool IsUnsigned = any_of(I->Tokens, [](const Token &T) {
        return T == "unsigned" || T == "__uint128_t";
      });
      Edits.insert(Brace.Text.begin(),
                   IsUnsigned ? ": __uint128_t" : ": __int128_t");
    }
}

Expected<Unsupported> nvcc::restoreWideIntegers(const Job &J, const DeviceC &C,
                                                const SourceFile &Source,
                                                const Interface &Theirs,
                                                TextEdits &Edits) {
  if (!C.text().contains("long long") && !C.text().contains("int128_t"))
    return Unsupported();
  WidthEquations Equations(C);
  SourceWidths Spellings(Source.tokens());
  Solver S(Equations, Spellings);
  if (!S.isNeeded(C))
    return Unsupported();

  S.solve(WidthMarks());
  if (!S.Doubtful.empty())
    S.solve(findWidthMarks(J, C, Source));
  widenTypes(Equations, S.Solution, Edits);
  return doubtfulFunctions(C, S.Doubtful, Theirs);
}
