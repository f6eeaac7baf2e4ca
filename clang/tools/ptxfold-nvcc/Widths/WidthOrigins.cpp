//===- WidthOrigins.cpp - Where a long long can come from -----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Widths/WidthOrigins.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Demangle/ItaniumDemangle.h"
#include "llvm/Support/Allocator.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::nvcc;
namespace mangled = llvm::itanium_demangle;
using mangled::Node;

static Widths widthOf(const Node *N) {
  if (!N || N->getKind() != Node::KNameType)
    return NoWidth;
  StringRef Name = N->getBaseName();
  Name.consume_front("unsigned ");
  return Name == "__int128" ? Wide : Name == "long long" ? Narrow : NoWidth;
}

namespace {
/// Sees each node once. A walk would see the shared ones too often.
struct NodeWatcher {
  void reset() {}
  void *allocateNodeArray(size_t Size) {
    return static_cast<void *>(Memory.Allocate<Node *>(Size));
  }
  template <typename T, typename... Ts> T *makeNode(Ts &&...Operands) {
    T *N = new (Memory.Allocate<T>()) T(std::forward<Ts>(Operands)...);
    Seen |= widthOf(N);
    if constexpr (std::is_same_v<T, mangled::IntegerLiteral>)
      N->match([&](StringRef Type, StringRef) {
        Seen |= Type.contains("128")  ? Wide
                : Type.contains("ll") ? Narrow
                                      : NoWidth;
      });
    if (std::is_same_v<T, mangled::TemplateArgs>) {
      Arguments = Seen;
      IsInLambda = false;
    }
    IsInLambda |= std::is_same_v<T, mangled::ClosureTypeName>;
    HasLocalName |= std::is_same_v<T, mangled::LocalName>;
    return N;
  }

  BumpPtrAllocator Memory;
  Widths Seen = NoWidth, Arguments = NoWidth;
  bool IsInLambda = false, HasLocalName = false;
};
} // namespace

/// Removes qualifiers, pointers, references and arrays.
static const Node *elementOf(const Node *N) {
  const Node *Inner = nullptr;
  auto TakeFirst = [&](const Node *First, auto...) { Inner = First; };
  if (N && N->getKind() == Node::KQualType)
    static_cast<const mangled::QualType *>(N)->match(TakeFirst);
  else if (N && N->getKind() == Node::KPointerType)
    static_cast<const mangled::PointerType *>(N)->match(TakeFirst);
  else if (N && N->getKind() == Node::KReferenceType)
    static_cast<const mangled::ReferenceType *>(N)->match(TakeFirst);
  else if (N && N->getKind() == Node::KArrayType)
    static_cast<const mangled::ArrayType *>(N)->match(TakeFirst);
  return Inner ? elementOf(Inner) : N;
}

static SmallVector<Widths> lastParameters(mangled::NodeArray Parameters) {
  SmallVector<Widths> Found;
  for (const Node *N : reverse(Parameters)) {
    if (N->getKind() != Node::KParameterPackExpansion) {
      if (N->getKind() != Node::KNameType || N->getBaseName() != "...")
        Found.push_back(widthOf(elementOf(N)));
      continue;
    }
    N = elementOf(
        static_cast<const mangled::ParameterPackExpansion *>(N)->getChild());
    if (N->getKind() != Node::KParameterPack)
      break;
    static_cast<const mangled::ParameterPack *>(N)->match(
        [&](mangled::NodeArray Pack) {
          for (const Node *Element : reverse(Pack))
            Found.push_back(widthOf(elementOf(Element)));
        });
  }
  return Found;
}

NameWidths::NameWidths(StringRef Name) {
  // An unnamed class has a number, and may be inside any template.
  if (Name.starts_with("__C") && all_of(Name.drop_front(3), isDigit))
    Arguments = EitherWidth;
  // A base class without its padding has a prefix, and so do -rdc's statics.
  std::string Mangled = Name.consume_front("__SO__") ? "_Z" + Name.str()
                        : Name.starts_with("_")
                            ? Name.substr(Name.find("_Z")).str()
                            : "";
  if (Mangled.empty())
    return;
  mangled::ManglingParser<NodeWatcher> Parser(Mangled.data(),
                                              Mangled.data() + Mangled.size());
  const Node *Root = Parser.parse();
  const NodeWatcher &Watcher = Parser.ASTAllocator;
  Arguments = Root ? Watcher.Arguments : EitherWidth;
  HasWide = Watcher.Seen & Wide;
  IsInLambda = Watcher.IsInLambda;
  // The demangler confuses the parameters of two nested function templates.
  if (!Root || Root->getKind() != Node::KFunctionEncoding ||
      (Watcher.HasLocalName && Arguments != NoWidth))
    return;
  const auto *Function = static_cast<const mangled::FunctionEncoding *>(Root);
  Result = widthOf(elementOf(Function->getReturnType()));
  LastParameters = lastParameters(Function->getParams());
}

/// \p Head is the rest of a statement after `enum`.
static Widths enumerationWidths(ArrayRef<Token> Head) {
  ArrayRef<Token> Base =
      Head.drop_until([](const Token &T) { return T == ":"; });
  if (is_contained(ArrayRef(Head.begin(), Base.begin()), ")"))
    return NoWidth;
  if (count(Base, "long") == 2)
    return Narrow;
  auto IsPlain = [](const Token &T) {
    StringRef Word = T.Text;
    Word.consume_front("u");
    return !T.isName() ||
           is_contained({"bool", "char", "short", "int", "long", "signed",
                         "nsigned", "std", "size_t", "intptr_t", "int8_t",
                         "int16_t", "int32_t", "int64_t"},
                        Word);
  };
  return all_of(Base, IsPlain) ? NoWidth : EitherWidth;
}

/// Whether the type before \p Rest can be that of a cast.
static bool endsCast(ArrayRef<Token> Rest) {
  Rest = Rest.drop_while([](const Token &T) {
    return is_contained({"*", "&", ">", "const", "volatile", "unsigned"},
                        T.Text);
  });
  return is_contained({"(", ")", "{", "["}, Rest[0].Text);
}

static bool isAloneOnItsLine(const Token &Name, ArrayRef<Token> Source) {
  const Token *First = &Name, *Last = &Name;
  while (First != Source.begin() && First[-1].Line == Name.Line)
    --First;
  while (Last != Source.end() && Last->Line == Name.Line)
    ++Last;
  return std::count(First, Last, Name.Text) == 1;
}

/// \p Statement ends with a semicolon or a brace.
void SourceWidths::readStatement(ArrayRef<Token> Statement) {
  Line Found;
  for (auto [T, Next] : zip(Statement, Statement.drop_front())) {
    if (!T.isName())
      continue;
    if (T == "long")
      Found.Spelled |= count(Statement, "long") > 1 ? Narrow : NoWidth;
    Found.HasDecltype |=
        T.Text.trim('_') == "decltype" || T.Text.trim('_') == "typeof";
    if (T == "__int128") {
      Found.Spelled |= Wide;
      if (Next.isName() && isAloneOnItsLine(Next, Source))
        WideNames.insert({Next.File, Next.Line, Next.Text});
    }
    if (T.IsInSystemHeader)
      continue;
    MentionsWide |= T == "__int128" || T == "__int128_t" || T == "__uint128_t";
    CastsToWide |= T == "__int128" && endsCast({&Next, Statement.end()});
    if (T == "enum")
      Enumerations |= enumerationWidths({&Next, Statement.end()});
  }
  if (Found.Spelled || Found.HasDecltype)
    for (const Token &T : Statement) {
      Line &L = Files[T.File][T.Line];
      L.Spelled |= Found.Spelled;
      L.HasDecltype |= Found.HasDecltype;
    }
}

SourceWidths::SourceWidths(ArrayRef<Token> Source) : Source(Source) {
  const Token *Start = Source.data();
  for (auto [T, Next] : zip(Source, drop_begin(Source))) {
    if (&T == Source.data() || T.File.data() != (&T)[-1].File.data())
      Files[T.File];
    if (T == ";" || T == "{" || T == "}") {
      readStatement({Start, &Next});
      Start = &Next;
    }
  }
  if (Start + 1 < Source.end() && Source.back() == ";")
    readStatement({Start, Source.end()});
}

SourceWidths::Line SourceWidths::at(const Token &Place) const {
  auto File = Files.find(Place.File);
  if (File == Files.end())
    return {Place.File.empty() ? NoWidth : EitherWidth};
  auto Found = File->second.find(Place.Line);
  return Found == File->second.end() ? Line() : Found->second;
}

Widths SourceWidths::spelledAt(const Token &Place) const {
  return at(Place).Spelled;
}

bool SourceWidths::declaresWide(const Token &Name) const {
  return WideNames.count({Name.File, Name.Line, Name.Text});
}

bool SourceWidths::hasDecltypeAt(const Token &Place) const {
  return at(Place).HasDecltype;
}

bool SourceWidths::spellsWide(const Item &I) const {
  const Token &First = I.Tokens.front(), &Last = I.Tokens.back();
  auto File = Files.find(First.File);
  if (File == Files.end() || First.File != Last.File)
    return any_of(I.Tokens,
                  [&](const Token &T) { return spelledAt(T) & Wide; });
  return any_of(
      make_range(File->second.lower_bound(First.Line),
                 File->second.upper_bound(std::max(First.Line, Last.Line))),
      [](const auto &L) { return L.second.Spelled & Wide; });
}
