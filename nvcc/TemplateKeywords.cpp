//===- TemplateKeywords.cpp - Keywords that only clang needs --------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// nvcc reads a call to a dependent member template without the keyword that C++
// asks for. clang reads two comparisons, and has no flag or fix-it for that:
//
//   Cast<T>::apply<N>(p)   =>   Cast<T>::template apply<N>(p)
//
// The keyword cannot change what a valid program means. If the name is not a
// template, clang reports an error, and nvcc's code stays.
//
//===----------------------------------------------------------------------===//

#include "TemplateKeywords.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"
#include <optional>
#include <set>

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::nvcc;

/// What follows the template arguments at the start of \p Text, if it has any.
static StringRef skipArguments(StringRef Text) {
  if (!Text.starts_with("<"))
    return Text;
  int Depth = 0;
  do {
    Depth += (Text.front() == '<') - (Text.front() == '>');
    Text = Text.drop_front();
  } while (Depth && !Text.empty());
  return Text.ltrim();
}

/// Where the keyword belongs in the name that starts at \p Line and \p Column.
static std::optional<size_t> findPlace(StringRef Text, size_t Line,
                                       size_t Column) {
  StringRef Rest = Text;
  for (; Line > 1 && !Rest.empty(); --Line)
    Rest = Rest.split('\n').second;
  Rest = Rest.substr(Column - 1);

  StringRef Member;
  bool HasArguments = false;
  do {
    Member = Rest.ltrim();
    Rest = Member.drop_while([](char C) { return isAlnum(C) || C == '_'; });
    HasArguments = Rest.ltrim().starts_with("<");
    Rest = skipArguments(Rest.ltrim());
  } while (Rest.consume_front("::"));

  StringRef Before = Text.drop_back(Member.size());
  StringRef Token = Before.rtrim();
  if (HasArguments &&
      (Token.ends_with("::") || Token.ends_with(".") || Token.ends_with("->")))
    return Before.size();
  return std::nullopt;
}

bool TemplateKeywords::addMissing(StringRef Log) {
  Regex Diagnostic("^(.+):([0-9]+):([0-9]+): error: (missing 'template' keyword"
                   "|reference to overloaded function could not be resolved)");
  std::map<std::string, std::set<size_t>> Places;
  for (StringRef Message : split(Log, '\n')) {
    SmallVector<StringRef> Parts;
    size_t Line = 0, Column = 0;
    if (!Diagnostic.match(Message, &Parts) || !to_integer(Parts[2], Line) ||
        !to_integer(Parts[3], Column))
      continue;
    std::string Path = Parts[1].str();
    if (!Edited.count(Path)) {
      // After #line, the path need not be a file.
      std::optional<std::string> Text = expectedToOptional(readFile(Path));
      if (!Text)
        continue;
      Edited[Path] = *Text;
    }
    if (std::optional<size_t> Place = findPlace(Edited[Path], Line, Column))
      Places[Path].insert(*Place);
  }
  for (const auto &[Path, Offsets] : Places)
    for (size_t Offset : reverse(Offsets))
      Edited[Path].insert(Offset, "template ");
  return !Places.empty();
}

Expected<Arguments> TemplateKeywords::writeCopies(const Job &J) const {
  Arguments Flags;
  for (const auto &[Path, Text] : Edited) {
    std::string Copy = J.file("edited-") + digest(Path);
    if (Error Failure = writeFile(Copy, Text))
      return Failure;
    append_range(Flags, Arguments{"-Xclang", "-remap-file", "-Xclang",
                                  (Twine(Path) + ";" + Copy).str()});
  }
  return Flags;
}
