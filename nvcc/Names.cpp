//===- Names.cpp - Matching clang's symbols with nvcc's -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Names.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Regex.h"
#include <cstdlib>
#include <set>

using namespace llvm;
using namespace ptxfold;

/// Removes what -rdc adds to an internal name.
static std::string withoutFileTag(StringRef Name) {
  size_t Length = 0;
  if (Name.consume_front("__nv_static_") && !Name.consumeInteger(10, Length))
    Name = Name.substr(Length + 2);
  static const Regex Suffix("(__|\\.)(intern|static)(__|\\.)[0-9a-f]+$");
  return Suffix.sub("", Name);
}

static std::string withoutFileNamespace(std::string Text) {
  static const Regex Namespace("_INTERNAL_[A-Za-z0-9_]+::");
  while (Namespace.match(Text))
    Text = Namespace.sub("", Text);
  return Text;
}

std::string nvcc::sourceName(StringRef Name) {
  return withoutFileNamespace(demangle(withoutFileTag(Name)));
}

/// One part of a function's name, or an empty string for another symbol.
static std::string
partOf(StringRef Name,
       char *(ItaniumPartialDemangler::*Part)(char *, size_t *) const) {
  std::string Mangled = withoutFileTag(Name);
  ItaniumPartialDemangler Demangler;
  if (Demangler.partialDemangle(Mangled.c_str()) || !Demangler.isFunction())
    return "";
  char *Buffer = (Demangler.*Part)(nullptr, nullptr);
  std::string Text = withoutFileNamespace(Buffer);
  std::free(Buffer);
  return Text;
}

std::string nvcc::className(StringRef Name) {
  return partOf(Name, &ItaniumPartialDemangler::getFunctionDeclContextName);
}

/// A function template's name and arguments. The compilers often write the
/// dependent types in its signature differently.
static std::string specializationName(StringRef Name) {
  std::string Text = partOf(Name, &ItaniumPartialDemangler::getFunctionName);
  return StringRef(Text).ends_with(">") ? Text : "";
}

std::map<std::string, std::string>
nvcc::matchNames(ArrayRef<std::string> Ours, ArrayRef<std::string> Theirs) {
  std::map<std::string, std::string> Matches;
  std::set<std::string> Left[2] = {{Ours.begin(), Ours.end()},
                                   {Theirs.begin(), Theirs.end()}};
  for (auto *Key : {withoutFileTag, sourceName, specializationName}) {
    std::map<std::string, std::vector<std::string>[2]> Groups;
    for (int Side : {0, 1})
      for (const std::string &Name : Left[Side])
        Groups[Key(Name)][Side].push_back(Name);
    for (const auto &[Text, Group] : Groups)
      if (!Text.empty() && Group[0].size() == 1 && Group[1].size() == 1) {
        Matches[Group[0][0]] = Group[1][0];
        Left[0].erase(Group[0][0]);
        Left[1].erase(Group[1][0]);
      }
  }
  return Matches;
}
