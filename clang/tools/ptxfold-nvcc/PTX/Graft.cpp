//===- Graft.cpp - Keeps some of nvcc's code in PTXFold's module ----------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "PTX/Graft.h"
#include "Source/TextEdits.h"
#include "Toolkit/Names.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::nvcc;

namespace {
class Grafter {
public:
  Grafter(const Interface &Theirs, const Interface &Ours);
  void add(const std::string &Name);
  Error check() const;
  std::string print() const;

private:
  bool isCommon(const std::string &Name) const;
  /// Whether one build's code may call the other's.
  bool mixesCalls() const;

  const Interface &Theirs, &Ours;
  /// The symbols whose addresses our code takes.
  StringSet<> Addressed;
  /// Their symbols that are needed: those that we have too, and the others.
  std::set<std::string> Common, Copied;
};
} // namespace

/// Whether a compiler made up the variable, which is then constant. The two may
/// use one such name for different things.
static bool isMadeUp(StringRef Name) {
  return Name.starts_with("_Z") ? Name.contains('$')
                                : !isHostVariable(Name, Symbol());
}

Grafter::Grafter(const Interface &Theirs, const Interface &Ours)
    : Theirs(Theirs), Ours(Ours) {
  for (const auto &[Name, S] : Ours.Symbols)
    Addressed.insert_range(S.Addresses);
}

bool Grafter::isCommon(const std::string &Name) const {
  const Symbol *Mine = Ours.find(Name), *Other = Theirs.find(Name);
  if (!Mine)
    return false;
  if (Mine->Linkage != Symbol::Internal)
    return true;
  if (Mine->Kind != Symbol::Variable)
    return Addressed.contains(Name);
  // Our optimizer may have moved a constant table, or padded a shared array.
  return !isMadeUp(Name) && Mine->Space == Other->Space &&
         (Mine->Space != ".shared" || Mine->Layout == Other->Layout);
}

void Grafter::add(const std::string &Name) {
  if (isCommon(Name))
    Common.insert(Name);
  else if (Copied.insert(Name).second)
    for (const std::string &Used : Theirs.find(Name)->Uses)
      add(Used);
}

bool Grafter::mixesCalls() const {
  auto IsFunction = [&](StringRef Name) {
    const Symbol &S = *Theirs.find(Name);
    return S.Kind == Symbol::Function && !isDefinedByDriver(Name);
  };
  return any_of(Common, IsFunction) || any_of(Copied, [&](StringRef Name) {
           const Symbol &S = *Theirs.find(Name);
           return S.CallsIndirectly || any_of(S.Addresses, IsFunction) ||
                  (S.Linkage == Symbol::Extern && IsFunction(Name));
         });
}

Error Grafter::check() const {
  auto Refuse = [](StringRef Name) {
    return createStringError("the code of both compilers cannot share '" +
                             Twine(sourceName(Name)) + "'");
  };
  for (const std::string &Name : Common) {
    const Symbol &Mine = *Ours.find(Name), &Other = *Theirs.find(Name);
    if (Mine.Layout != Other.Layout || Mine.Alignment < Other.Alignment ||
        (Mine.Linkage == Symbol::Extern) != (Other.Linkage == Symbol::Extern))
      return Refuse(Name);
  }
  bool MixesCalls = mixesCalls();
  for (StringRef Name : Copied) {
    const Symbol &S = *Theirs.find(Name);
    // An optimizer may have split a variable into parts with other names.
    if (S.Space == ".shared" ? MixesCalls && S.Linkage != Symbol::Extern
                             : Name.starts_with("_Z") && Name.contains("_$_"))
      return Refuse(Name);
  }
  return Error::success();
}

/// Adds \p Offset to the file's number in a `.file` or `.loc` line. What
/// follows a comma names a string of nvcc's module, and is dropped.
static std::string renumbered(StringRef Line, unsigned Offset) {
  StringRef Directive = Line.ltrim().take_until(isSpace);
  StringRef Rest = Line.ltrim().drop_front(Directive.size()).ltrim();
  unsigned File = 0;
  if (!is_contained({".file", ".loc"}, Directive) ||
      Rest.consumeInteger(10, File))
    return Line.str();
  return ("\t" + Directive + " " + Twine(File + Offset) +
          (Directive == ".loc" ? Rest.split(',').first : Rest))
      .str();
}

std::string Grafter::print() const {
  std::string Text;
  for (const Interface::Statement &S : Theirs.Statements) {
    if (!Copied.count(S.Name))
      continue;
    StringRef Whole = StringRef(Theirs.Text).slice(S.Begin, S.End);
    TextEdits Renaming;
    forEachToken(Whole, [&](StringRef Word) {
      if (Ours.find(Word) && Copied.count(Word.str()))
        Renaming.insert(Word.end(), "$nvcc");
    });
    Text += Renaming.appliedTo(Whole) + "\n\n";
  }
  if (Text.empty())
    return Text;

  std::string Result = "\n// From nvcc\n\n";
  unsigned Offset = StringRef(Ours.Text).count(".file");
  for (StringRef Line : split(Text, '\n'))
    Result += renumbered(Line, Offset) + "\n";
  for (StringRef Line : split(Theirs.Text, '\n'))
    if (Line.ltrim().starts_with(".file"))
      Result += renumbered(Line, Offset) + "\n";
  return Result;
}

Expected<std::string> nvcc::graft(const Interface &Theirs,
                                  ArrayRef<std::string> Kernels,
                                  const Interface &Ours) {
  Grafter G(Theirs, Ours);
  for (const std::string &Name : Kernels)
    G.add(Name);
  for (const auto &[Name, S] : Theirs.Symbols)
    if (isHostVariable(Name, S) && !Ours.find(Name))
      G.add(Name);
  if (Error Failure = G.check())
    return Failure;
  return G.print();
}
