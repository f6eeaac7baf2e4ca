//===- Explanation.cpp - A kernel's source and remarks --------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Reads the .file and .loc directives of PTX, and optimisation records.
//
//===----------------------------------------------------------------------===//

#include "Explanation.h"
#include "Toolkit/Interface.h"
#include "Toolkit/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Remarks/Remark.h"
#include "llvm/Remarks/RemarkParser.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

using namespace llvm;

namespace ptxfold::compare {

void Explanation::merge(const Explanation &Other) {
  for (const auto &[File, Numbers] : Other.Lines)
    Lines[File].insert(Numbers.begin(), Numbers.end());
  for (const auto &[Said, Count] : Other.Remarks)
    Remarks[Said] += Count;
}

/// Returns the same path for a file, however the compiler named it.
static std::string canonicalPath(StringRef Path) {
  SmallString<128> Real;
  return sys::fs::real_path(Path, Real) ? Path.str() : Real.str().str();
}

/// Takes the next string literal from Text, undoing the assembler's escapes.
static std::string consumeString(StringRef &Text) {
  std::string Value;
  Text = Text.split('"').second;
  while (!Text.empty() && !Text.consume_front("\"")) {
    unsigned Byte;
    if (Text.consume_front("\\") && !Text.take_front(3).getAsInteger(8, Byte)) {
      Value += char(Byte);
      Text = Text.substr(3);
    } else {
      Value += Text.take_front();
      Text = Text.substr(1);
    }
  }
  return Value;
}

/// Reads `.file 1 "folder/name"` and `.file 1 "folder" "name"`.
StringMap<std::string> readFileTable(StringRef PTX) {
  StringMap<std::string> Files;
  for (StringRef Line : split(PTX, '\n')) {
    auto [Directive, Rest] = getToken(Line);
    if (Directive != ".file")
      continue;
    StringRef Number = getToken(Rest).first;
    SmallString<128> Path(consumeString(Rest));
    sys::path::append(Path, consumeString(Rest));
    Files[Number] = canonicalPath(Path.str().rtrim('/'));
  }
  return Files;
}

static void readLineTables(StringRef PTX, StringMap<Explanation> &Functions) {
  StringMap<std::string> Files = readFileTable(PTX);
  for (const auto &[Symbol, Begin, End] : Interface::parse(PTX).Statements) {
    StringRef HomeFile;
    for (Lexer Lex(PTX.slice(Begin, End), Lexer::Skim); !Lex.at(Token::End);) {
      if (Lex.next().Text != ".loc")
        continue;
      StringRef File = Lex.next().Text;
      // A function's first location is its own definition.
      if (HomeFile.empty())
        HomeFile = File;
      unsigned Number;
      if (Files[File] == Files[HomeFile] &&
          to_integer(Lex.next().Text, Number) && Number != 0)
        Functions[Symbol].Lines[Files[File]].insert(Number);
    }
  }
}

/// LLVM's remark parser strips single quotes from a YAML scalar, but leaves
/// double quotes and all escapes.
static std::string unescape(StringRef Raw) {
  std::string Quoted =
      Raw.starts_with("\"") ? Raw.str() : "'" + Raw.str() + "'";
  SourceMgr Sources;
  yaml::Stream Stream(Quoted, Sources);
  auto *Scalar = dyn_cast_or_null<yaml::ScalarNode>(Stream.begin()->getRoot());
  SmallString<128> Storage;
  return (Scalar ? Scalar->getValue(Storage) : Raw).str();
}

static void addRemark(const remarks::Remark &Saved, Explanation &Function) {
  Remark Said;
  Said.Name = Saved.RemarkName.str();
  for (const remarks::Argument &Part : Saved.Args) {
    std::string Words = unescape(Part.Val);
    Said.Message += Words;
    if (Part.Key != "Offset")
      Said.Gist += Words;
  }
  Said.Missed = Saved.RemarkType != remarks::Type::Passed;
  if (Saved.Loc && Saved.Loc->SourceLine != 0) {
    Said.File = canonicalPath(unescape(Saved.Loc->SourceFilePath));
    Said.Line = Saved.Loc->SourceLine;
    Function.Lines[Said.File].insert(Said.Line);
  }
  ++Function.Remarks[Said];
}

Expected<StringMap<Explanation>> explain(StringRef PTX, StringRef Record) {
  StringMap<Explanation> Functions;
  readLineTables(PTX, Functions);
  if (Record.empty())
    return Functions;

  auto Parser = remarks::createRemarkParser(remarks::Format::YAML, Record);
  if (!Parser)
    return Parser.takeError();
  while (true) {
    Expected<std::unique_ptr<remarks::Remark>> Next = (*Parser)->next();
    if (Next) {
      addRemark(**Next, Functions[(*Next)->FunctionName]);
      continue;
    }
    if (Error Failure = handleErrors(Next.takeError(),
                                     [](const remarks::EndOfFileError &) {}))
      return Failure;
    return Functions;
  }
}

} // namespace ptxfold::compare
