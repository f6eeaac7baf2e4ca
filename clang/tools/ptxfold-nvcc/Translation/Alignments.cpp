//===- Alignments.cpp - Alignments that nvcc's C leaves out ---------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Translation/Alignments.h"
#include "Jobs/Commands.h"
#include "Toolkit/Names.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::nvcc;

static std::string alignedTo(const Twine &Bytes) {
  return (" __attribute__((__aligned__(" + Bytes + "))) ").str();
}

/// nvcc ignores the alignment of an alias of a class or an enumeration.
static bool isArithmetic(const Token &Last) {
  return Last.Text.ends_with("_t") ||
         is_contained({"bool", "char", "short", "int", "long", "signed",
                       "unsigned", "float", "double"},
                      Last.Text);
}

/// The aliases whose types have an alignment. It is 0 unless the type is
/// arithmetic, and a number follows it, the same for each alias of that name.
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
    if (Rest.end() - Word == 6 && Rest.back() == ")" && isArithmetic(Word[-4]))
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

static Error alignAlias(const DeviceC &C, const Item &Type,
                        const std::map<StringRef, unsigned> &Aliases,
                        TextEdits &New) {
  auto Alias = find_if(Aliases, [&](const auto &Entry) {
    return Type.name() == Entry.first ||
           (Type.name().starts_with("_Z") &&
            Type.name().contains(utostr(Entry.first.size()) +
                                 Entry.first.str()));
  });
  if (Type.Tokens[0] != "typedef" || Alias == Aliases.end())
    return Error::success();
  if (!Alias->second ||
      any_of(ArrayRef<StringRef>{"*", "[", "const", "enum", "struct", "union"},
             [&](StringRef Word) {
               return C.hasInType({Type.Name, Type.Tokens}, Word);
             }))
    return unknownAlignment(Type);
  // A second space is left where the attribute was. Without it, this is another
  // alias of the same name.
  if (const char *Name = Type.Name->Text.begin();
      StringRef(Name - 2, 2) == "  ")
    New.insert(Name, alignedTo(Twine(Alias->second)));
  return Error::success();
}

/// The alignment that follows the braces of a class, or an empty string.
static StringRef alignmentOf(const Item &I) {
  if (I.members().empty())
    return "";
  const Token *Word =
      std::find(I.members().end(), I.Tokens.end(), "__aligned__");
  return Word == I.Tokens.end() ? "" : Word[2].Text;
}

/// An aligned class that is a base without being a member in the C. It is left
/// out if empty, and replaced by its own members if its padding can be reused.
static const Item *findAlignedBase(const DeviceC &C) {
  SmallVector<StringRef> Flattened;
  for (const Item &I : C.items())
    if (!I.members().empty() && I.name().starts_with("__SO__"))
      Flattened.push_back(I.name());
  for (const Item &I : C.items()) {
    // A class without a name, as in std::aligned_storage, is no base.
    if (alignmentOf(I).empty() || I.name().ends_with("Ut_E"))
      continue;
    ArrayRef<Token> Members = I.members();
    StringRef Name = I.name();
    Name.consume_front("_Z");
    if ((count(Members, ";") == 1 &&
         Members[2].Text.starts_with("__nv_no_debug_dummy_end_padding")) ||
        any_of(Flattened, [&](StringRef Part) { return Part.ends_with(Name); }))
      return &I;
  }
  return nullptr;
}

/// The braces of the class that is defined after a `struct` or `class`, if any.
static ArrayRef<Token> definitionAt(ArrayRef<Token> Rest) {
  int Depth = 0;
  bool HasName = false, HasBases = false;
  for (; Rest.size() > 1; Rest = Rest.drop_front(bracketed(Rest).size())) {
    const Token &T = Rest[0];
    if (T == "{" && Depth <= 0)
      return bracketed(Rest);
    if (T == ";")
      break;
    if (Depth || HasBases || T == "<") {
      Depth += (T == "<") - (T == ">");
    } else if (T == ":") {
      HasBases = true;
    } else if (T.isName() && Rest[1] == "(" && !HasName) {
      // This is an attribute.
      Rest = Rest.drop_front();
    } else if (T == "::" || (T.isName() && !HasName)) {
      HasName = T.isName();
    } else if (T != "final" && (T != "[" || HasName)) {
      break;
    }
  }
  return {};
}

/// If a class asks for any alignment, the C gives the one that it really has.
/// So cicc runs again, with each class asking for one byte.
static Error alignClasses(const Job &J, const DeviceC &C,
                          const SourceFile &Source, TextEdits &New) {
  ArrayRef<Token> Tokens = Source.tokens();
  TextEdits Requests;
  for (auto [Before, T] : zip(Tokens, drop_begin(Tokens)))
    if ((T == "struct" || T == "class") && Before != "enum")
      if (ArrayRef<Token> Braces = definitionAt({&T + 1, Tokens.end()});
          !Braces.empty() &&
          none_of(ArrayRef(&T, Braces.begin()), [](const Token &Word) {
            return is_contained({"alignas", "aligned", "__aligned__"},
                                Word.Text);
          })) {
        // cicc takes only one list of attributes there.
        if (const Token *Next = Braces.end(); *Next == "__attribute__")
          Requests.insert(Next[2].Text.end(), "__aligned__(1), ");
        else
          Requests.insert(Braces.back().Text.end(), alignedTo("1"));
      }
  std::optional<std::string> Text =
      askCicc(J, "aligned", Requests.appliedTo(Source.text()), Extent::Types);
  if (!Text)
    return unknownAlignment(*findAlignedBase(C));
  DeviceC Answer(std::move(*Text));
  StringMap<StringRef> Real;
  for (const Item &I : Answer.items())
    if (StringRef Bytes = alignmentOf(I); !Bytes.empty())
      Real[I.name()] = Bytes;
  for (const Item &I : C.items())
    if (!I.members().empty() && alignmentOf(I).empty() &&
        Real.contains(I.name()))
      New.insert(I.members().back().Text.end(), alignedTo(Real[I.name()]));
  return Error::success();
}

Error nvcc::restoreAlignments(const Job &J, const DeviceC &C,
                              const SourceFile &Source, TextEdits &New) {
  std::map<StringRef, unsigned> Aliases = findAlignedAliases(Source.text());
  if (Aliases.empty() && !C.text().contains("__aligned__"))
    return Error::success();

  for (const Item &Type : C.items()) {
    if (Type.Kind != Item::Type || !Type.Name)
      continue;
    if (isReplaced(C, Type))
      return unknownAlignment(Type);
    if (Error Failure = alignAlias(C, Type, Aliases, New))
      return Failure;
  }
  return findAlignedBase(C) ? alignClasses(J, C, Source, New)
                            : Error::success();
}
