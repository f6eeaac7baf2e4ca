//===- ParseVariables.cpp - Declare and place data ------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Reads variables with their initializers, and gives each an address.
//
//===----------------------------------------------------------------------===//

#include "Interpreter/Parser.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ptxfold {

Attributes Parser::parseAttributes() {
  Attributes Attrs;
  bool HasType = false, DescribesPointee = false;
  while (Lex.at(Token::Directive)) {
    StringRef Word = Lex.next().Text;
    if (std::optional<Type> Ty = Type::fromName(Word.drop_front())) {
      Attrs.Ty = *Ty;
      HasType = true;
    } else if (Word == ".align") {
      uint64_t Alignment = parseCount(MaxAlignment, "an alignment");
      if (!isPowerOf2_64(Alignment))
        Lex.fail("an alignment must be a power of two");
      else if (!DescribesPointee)
        Attrs.Alignment = Alignment;
    } else if (Word == ".v2" || Word == ".v4" || Word == ".v8") {
      Attrs.VectorLength = Word[2] - '0';
    } else if (Word == ".ptr") {
      DescribesPointee = true;
    } else if (Word == ".attribute") {
      Lex.skipPast(")");
      Lex.accept(")");
    } else if (Word == ".texref" || Word == ".samplerref" ||
               Word == ".surfref") {
      Attrs.Ty = U64;
      HasType = Attrs.IsOpaque = true;
    } else if (!DescribesPointee || !spaceNamed(Word)) {
      Lex.fail("'" + Word + "' does not belong in a declaration");
    }
  }
  if (!HasType)
    Lex.failExpecting("a type");
  return Attrs;
}

Declarator Parser::parseDeclarator(const Attributes &Attrs) {
  Declarator D;
  D.Name = Lex.expectName();
  D.ElementSize = Attrs.Ty.bytes() * Attrs.VectorLength;
  D.Alignment = std::max(Attrs.Alignment, D.ElementSize);
  D.Size = D.ElementSize;
  while (Lex.accept("[")) {
    uint64_t Extent = 0;
    if (!D.Extents.empty() || !Lex.at("]"))
      Extent = parseConstant(Lex).Bits;
    Lex.expect("]");
    if (!D.Extents.empty())
      D.ElementSize = SaturatingMultiply(D.ElementSize, Extent);
    D.Size = SaturatingMultiply(D.Size, Extent);
    D.Extents.push_back(Extent);
    if (std::max(D.Size, D.ElementSize) > MaxVariableSize ||
        D.Extents.size() > MaxNesting)
      Lex.fail("'" + D.Name + "' is larger than the limit of 1 GiB");
  }
  if (Attrs.VectorLength > 1)
    D.Extents.push_back(Attrs.VectorLength);
  return D;
}

void Parser::parseInitializer(std::vector<uint8_t> &Bytes, Type Ty,
                              ArrayRef<uint64_t> Extents, uint64_t &Offset,
                              Scope &In) {
  if (!Extents.empty() && Lex.accept("{")) {
    uint64_t Start = Offset, Size = Ty.bytes();
    for (uint64_t Extent : Extents)
      Size *= Extent;
    if (!Lex.at("}")) {
      do
        parseInitializer(Bytes, Ty, Extents.drop_front(), Offset, In);
      while (Lex.accept(","));
    }
    Lex.expect("}");
    Offset = std::max(Offset, Start + Size);
    return;
  }

  Constant Value = parseConstant(Lex, [&](StringRef Name, bool Generic) {
    const Term *Symbol = lookUp(Name, In);
    if (Symbol && Symbol->Slot == ZeroSlot &&
        (Symbol->Kind == Term::Variable || Symbol->Kind == Term::Callee))
      return Symbol->Value + (Generic ? map().window(Symbol->Home) : 0);
    Lex.fail("'" + Name + "' is not a variable or function declared above");
    return uint64_t(0);
  });
  uint64_t Bits = Value.bitsAs(Ty), End = Offset + Ty.bytes();
  if (End > MaxVariableSize)
    return Lex.fail("this initializer is larger than the limit of 1 GiB");
  if (Bits) {
    Bytes.resize(End);
    for (; Offset < End; ++Offset, Bits >>= 8)
      Bytes[Offset] = Bits;
  }
  Offset = End;
}

/// Returns an address of the space \p Home, or 0.
uint64_t Parser::placeExternally(const Declarator &D, Space Home) {
  if (!Options.Place || Home == Space::Shared || !D.Size)
    return 0;
  uint64_t Address =
      Options.Place({D.Name, Linkage == Internal ? FileNumber : 0, D.Size,
                     Home == Space::Const});
  return Address ? Address - map().window(Home) : 0;
}

void Parser::parseStaticVariable(Space Home, bool IsExtern,
                                 const Attributes &Attrs, Scope &In) {
  Declarator D = parseDeclarator(Attrs);
  Term Symbol{Term::Variable};
  Symbol.Home = Home;
  if (IsExtern && Home == Space::Shared && D.Size == 0) {
    Symbol.Value = AddressMap::DynamicShared.Begin;
    In.Names.try_emplace(D.Name, Symbol);
    return;
  }

  // Programs rely on more alignment than they declare, and get it on a GPU.
  AddressRange Range = map().variables(Home);
  uint64_t &End = SpaceEnd[unsigned(Home)];
  Symbol.Value = alignTo(End ? End + AddressMap::Gap : Range.Begin,
                         std::max<uint64_t>(D.Alignment, 16));
  uint64_t External = placeExternally(D, Home);
  if (External)
    Symbol.Value = External;
  bool IsRepeated = &In == &Globals && noteLinkage(D.Name, !IsExtern);
  // An `.extern` declaration keeps its address for a later definition.
  Symbol.Size = IsExtern ? D.Size : 0;
  auto [Entry, IsNew] = In.Names.try_emplace(D.Name, Symbol);
  if (!IsNew) {
    if (IsExtern)
      return;
    if (IsRepeated) {
      while (!Lex.at(";") && !Lex.at(Token::End))
        Lex.next();
      return;
    }
    if (Entry->second.Home != Home || !D.Size || Entry->second.Size != D.Size)
      return Lex.fail("'" + D.Name + "' is defined twice");
    Entry->second.Size = 0;
  }

  Variable V{D.Name, Home, Entry->second.Value, D.Size};
  V.IsExternal = External;
  if (Lex.accept("=")) {
    uint64_t Length = 0;
    if (Attrs.IsOpaque)
      Lex.skipPast("}");
    else
      parseInitializer(V.Initializer, Attrs.Ty, D.Extents, Length, In);
    if (V.Size == 0 && D.ElementSize)
      V.Size = alignTo(Length, D.ElementSize);
    if (Length > V.Size)
      Lex.fail("the initializer of '" + D.Name + "' is too long");
  }
  if (IsNew && !External)
    End = V.Address + V.Size;
  if (End > Range.End)
    Lex.fail("the module's " + nameOf(Home) +
             " variables exceed the limit of " +
             Twine(divideNearest(Range.End - Range.Begin, 1 << 20)) + " MiB");
  if (!IsExtern || Home == Space::Shared)
    M.Variables.push_back(std::move(V));
}

/// A transient variable's place is used again after its block.
Term Parser::placeInFrame(const Declarator &D, Space Home, bool IsTransient) {
  Function &F = *Current.F;
  Term Symbol{Term::Variable};
  Symbol.Home = Home;
  Symbol.Slot = FrameSlot;
  Symbol.Size = D.Size;
  Symbol.Value =
      alignTo(IsTransient ? Current.FrameTop : F.FrameSize, D.Alignment);
  Current.FrameTop = Symbol.Value + D.Size;
  if (!IsTransient)
    Current.FrameFloor = Current.FrameTop;
  F.FrameSize = std::max(F.FrameSize, Current.FrameTop);
  F.FrameAlignment = std::max(F.FrameAlignment, D.Alignment);
  if (F.FrameSize > MaxFrameSize)
    Lex.fail("the function's local memory exceeds the limit of 512 KiB");
  return Symbol;
}

void Parser::parseVariables(Space Home, bool IsExtern, Scope &In) {
  bool IsInFrame = Home == Space::Local || Home == Space::Param;
  if (IsInFrame && &In == &Globals)
    return Lex.fail("a " + nameOf(Home) + " variable must be in a function");
  Attributes Attrs = parseAttributes();
  do {
    if (!IsInFrame) {
      parseStaticVariable(Home, IsExtern, Attrs, In);
      continue;
    }
    Declarator D = parseDeclarator(Attrs);
    bool IsNested = In.Parent != &Current.Scopes.front();
    define(In, D.Name, placeInFrame(D, Home, Home == Space::Param && IsNested));
  } while (Lex.accept(","));
  Lex.expect(";");
}

} // namespace ptxfold
