//===- WidthMarks.cpp - Asks cicc which widths were spelled ---------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Widths/WidthMarks.h"
#include "Jobs/Commands.h"
#include "Source/TextEdits.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::nvcc;

static bool isIntegerWord(const Token &T) {
  return is_contained(
      {"signed", "__signed__", "unsigned", "long", "int", "__int128"}, T.Text);
}

static std::string markSource(const SourceFile &Source) {
  TextEdits Edits;
  for (ArrayRef<Token> Rest = Source.tokens(); !Rest.empty();) {
    ArrayRef<Token> Words = Rest.take_while([](const Token &T) {
      return isIntegerWord(T) || T == "const" || T == "volatile";
    });
    Rest = Rest.drop_front(std::max<size_t>(Words.size(), 1));
    bool IsUnsigned = is_contained(Words, "unsigned");
    StringRef Mark;
    if (is_contained(Words, "__int128"))
      Mark = IsUnsigned ? "__uint128_t" : "__int128_t";
    else if (count(Words, "long") == 2)
      Mark = IsUnsigned ? "__ptxfold_ullong" : "__ptxfold_llong";
    else
      continue;
    for (const Token &T : make_filter_range(Words, isIntegerWord))
      Edits.replace(T.Text, std::exchange(Mark, ""));
  }
  return "typedef long long __ptxfold_llong; "
         "typedef unsigned long long __ptxfold_ullong;\n" +
         Edits.appliedTo(Source.text());
}

/// Takes one token, or a whole `long long` with its sign.
static const Token &takeWord(ArrayRef<Token> &Rest) {
  size_t Sign = Rest[0] == "signed" || Rest[0] == "unsigned";
  bool IsLongLong = Rest.size() > Sign + 1 && Rest[Sign] == "long" &&
                    Rest[Sign + 1] == "long";
  const Token &Word = Rest[IsLongLong ? Sign : 0];
  Rest = Rest.drop_front(IsLongLong ? Sign + 2 : 1);
  return Word;
}

/// Adds the marks of \p Marked, if it has the same form as \p I.
static void copyMarks(const Item &I, ArrayRef<Token> Marked,
                      WidthMarks &Marks) {
  SmallVector<std::pair<const Token *, Widths>> Found;
  ArrayRef<Token> Plain = I.Tokens;
  while (!Plain.empty() && !Marked.empty()) {
    const Token &A = takeWord(Plain), &B = takeWord(Marked);
    if (A == "long" && (B == "__int128_t" || B == "__uint128_t"))
      Found.emplace_back(&A, Wide);
    else if (A == "long" && (B == "__ptxfold_llong" || B == "__ptxfold_ullong"))
      Found.emplace_back(&A, Narrow);
    else if (A != B.Text && !(A.isName() && B.isName()) &&
             !(A.isString() && B.isString()) && !(A.isNumber() && B.isNumber()))
      return;
  }
  if (Plain.empty() && Marked.empty()) {
    Marks.At.insert(Found.begin(), Found.end());
    Marks.Complete.insert(&I);
  }
}

WidthMarks nvcc::findWidthMarks(const Job &J, const DeviceC &C,
                                const SourceFile &Source) {
  WidthMarks Marks;
  std::optional<std::string> Text =
      askCicc(J, "marked", markSource(Source), Extent::Whole);
  if (!Text)
    return Marks;

  // A name's declarations come in the same order in both files.
  DeviceC Marked(std::move(*Text));
  StringMap<SmallVector<const Item *>> Unused;
  for (const Item &I : reverse(Marked.items()))
    Unused[I.name()].push_back(&I);
  for (const Item &I : C.items())
    if (SmallVector<const Item *> &Same = Unused[I.name()]; !Same.empty())
      copyMarks(I, Same.pop_back_val()->Tokens, Marks);
  return Marks;
}
