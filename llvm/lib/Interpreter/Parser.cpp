//===- Parser.cpp - Read a PTX module -------------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The top level of a module, and what all of its parts share.
//
//===----------------------------------------------------------------------===//

#include "Interpreter/Parser.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ptxfold {

uint64_t Parser::parseCount(uint64_t Max, StringRef What) {
  uint64_t Count = 0;
  if (!Lex.at(Token::Number) ||
      Lex.peek().Text.rtrim('U').getAsInteger(0, Count))
    Lex.failExpecting(What);
  else if (Count > Max)
    Lex.fail(What + " may be at most " + Twine(Max));
  Lex.next();
  return Lex.failed() ? 1 : Count;
}

/// Steps over debug information and pragmas.
bool Parser::skipAnnotation() {
  if (Lex.at(".loc") || Lex.at(".file")) {
    Lex.skipLine(Lex.peek().Line);
  } else if (Lex.accept(".pragma")) {
    Current.NextHasUnusedBytes |=
        Lex.peek().Text.starts_with("\"used_bytes_mask");
    Lex.skipPast(";");
  } else if (Lex.at(".section")) {
    Lex.skipPast("}");
  } else {
    return false;
  }
  return true;
}

void Parser::define(Scope &In, StringRef Name, Term Meaning) {
  if (!In.Names.try_emplace(Name, Meaning).second && Name != "_")
    Lex.fail("'" + Name + "' is defined twice");
}

void Parser::parseAlias() {
  Function *Alias = Functions.lookup(Lex.expectName());
  Lex.expect(",");
  Function *Aliasee = Functions.lookup(Lex.expectName());
  if (!Alias || !Aliasee || !Alias->Body.empty())
    return Lex.fail("an alias joins a declared function to another function");
  Alias->Aliasee = Aliasee;
  Lex.expect(";");
}

/// Returns whether the name may be defined again, or has been, because one of
/// the definitions is weak. The first then stands.
bool Parser::noteLinkage(StringRef Name, bool Defines) {
  if (Linkage != Internal)
    ExportedNames.insert(Name);
  return Linkage == Weak && Defines ? !WeakNames.insert(Name).second
                                    : WeakNames.contains(Name);
}

/// Reads the version, and forgets the internal names of the file before.
void Parser::startFile() {
  ++FileNumber;
  if (!Lex.at(Token::Number))
    Lex.failExpecting("a version number");
  Lex.next();
  for (StringRef Name : to_vector(Globals.Names.keys()))
    if (!ExportedNames.contains(Name)) {
      Globals.Names.erase(Name);
      Functions.erase(Name);
    }
}

void Parser::parseTopLevel() {
  if (skipAnnotation())
    return;
  if (Lex.accept(".version"))
    return startFile();
  if (Lex.accept(".target")) {
    do
      Lex.expectName();
    while (Lex.accept(","));
    return;
  }
  if (Lex.accept(".address_size")) {
    if (Lex.accept(utostr(M.AddressBits)))
      return;
    if ((!Lex.at("32") && !Lex.at("64")) || !M.Functions.empty() ||
        !M.Variables.empty() || !Globals.Names.empty())
      return Lex.fail("the address size must be 32 or 64, and be given first");
    M.AddressBits = Lex.next().Text == "32" ? 32 : 64;
    return;
  }
  if (Lex.accept(".alias"))
    return parseAlias();

  bool IsExtern = Lex.accept(".extern");
  Linkage = IsExtern ? Exported : Internal;
  while (Lex.at(".visible") || Lex.at(".weak") || Lex.at(".common"))
    Linkage = Lex.next().Text == ".visible" ? Exported : Weak;
  if (Lex.at(".entry") || Lex.at(".func"))
    return parseFunction(Lex.next().Text == ".entry");
  std::optional<Space> Home = spaceNamed(Lex.peek().Text);
  if (!Home)
    return Lex.failExpecting("a function or a variable");
  Lex.next();
  parseVariables(*Home, IsExtern, Globals);
}

Error Parser::parse() {
  if (!Lex.accept(".version"))
    Lex.failExpecting("'.version', with which PTX starts");
  startFile();
  while (!Lex.at(Token::End))
    parseTopLevel();
  if (Lex.failed())
    return createStringError(Twine(M.FileName) + ":" + Lex.failure());
  return Error::success();
}

Error parseModule(Module &M, const ParseOptions &Options) {
  return Parser(M, Options).parse();
}

} // namespace ptxfold
