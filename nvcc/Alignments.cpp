//===- Alignments.cpp - Alignments that nvcc's C leaves out ---------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Alignments.h"
#include "DeviceC.h"
#include "Names.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::nvcc;

/// The aliases whose types have an alignment. It is 0 unless a number ends the
/// declaration, the same one for each alias of that name.
static std::map<StringRef, unsigned> findAlignedAliases(StringRef Source) {
  std::map<StringRef, unsigned> Found;
  // Most files have none, and only these statements are worth reading.
  for (size_t At = Source.find("aligned"); At != StringRef::npos;
       At = Source.find("aligned", At + 1)) {
    std::vector<Token> Tokens = tokenize(Source.slice(
        Source.find_last_of(";{}", At) + 1, Source.find_first_of(";{}", At)));
    ArrayRef<Token> Rest = ArrayRef(Tokens).drop_until(
        [](const Token &T) { return T == "using"; });
    const Token *Word = find_if(Rest, [](const Token &T) {
      return (T == "aligned" || T == "__aligned__") &&
             is_contained({"(", ",", "::"}, (&T)[-1].Text);
    });
    if (Word == Rest.end() || Rest.size() < 3 || Rest[2] != "=" ||
        (Word[-1] == "::" && !Word[-2].Text.contains("gnu")))
      continue;
    unsigned Bytes = 0;
    if (Rest.end() - Word == 6 && Rest.back() == ")")
      to_integer(Word[2].Text, Bytes);
    if (unsigned &Known = Found.try_emplace(Rest[1].Text, Bytes).first->second;
        Known != Bytes)
      Known = 0;
  }
  return Found;
}

static Error unknownAlignment(const Item &Type) {
  return createStringError("nvcc's C does not give the alignment of '" +
                           Twine(sourceName(Type.name())) + "'");
}

/// Whether the C has another type in place of \p Type, without its alignment.
/// It has no constant members, and no enumeration with a type of its own.
static bool isReplaced(const DeviceC &C, const Item &Type) {
  if (!is_contained(Type.Tokens, "__aligned__"))
    return false;
  if (Type.Tokens[0] == "typedef")
    return Type.has("const") && !Type.has("*");
  return Type.Tokens[0] == "enum" &&
         C.text().count(("enum " + Type.name() + " ").str()) == 1;
}

Error nvcc::restoreAlignments(std::string &Text, StringRef Source) {
  std::map<StringRef, unsigned> Aliases = findAlignedAliases(Source);
  if (Aliases.empty() && !StringRef(Text).contains("__aligned__"))
    return Error::success();
  DeviceC C(Text);
  std::string Result;
  const char *Copied = Text.data();
  for (const Item &Type : C.items()) {
    if (Type.Kind != Item::Type || !Type.Name)
      continue;
    if (isReplaced(C, Type))
      return unknownAlignment(Type);
    auto Alias = find_if(Aliases, [&](const auto &Entry) {
      return Type.name() == Entry.first ||
             (Type.name().starts_with("_Z") &&
              Type.name().contains(utostr(Entry.first.size()) +
                                   Entry.first.str()));
    });
    if (Type.Tokens[0] != "typedef" || Alias == Aliases.end())
      continue;
    // nvcc has rules of its own for the other types.
    if (!Alias->second ||
        any_of(ArrayRef<StringRef>{"*", "[", "const", "struct", "union"},
               [&](StringRef Word) {
                 return C.hasInType({Type.Name, Type.Tokens}, Word);
               }))
      return unknownAlignment(Type);
    // A second space is left where the attribute was. Without it, this is
    // another alias of the same name.
    const char *Name = Type.Name->Text.begin();
    if (Name[-1] != ' ' || Name[-2] != ' ')
      continue;
    Result.append(Copied, Name) +=
        formatv("__attribute__((aligned({0}))) ", Alias->second);
    Copied = Name;
  }
  Text = Result + Copied;
  return Error::success();
}
