//===- Choices.cpp - The file of saved choices ----------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Toolkit/Choices.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SHA256.h"

using namespace llvm;
using namespace ptxfold;

static constexpr StringLiteral Title = "ptxfold-choices", Version = "1";
static constexpr StringLiteral WinnerNames[] = {"nvcc", "ptxfold", "merged"};
static constexpr size_t ChecksumLength = 12;

StringRef ptxfold::nameOf(Winner Build) { return WinnerNames[int(Build)]; }

static auto keyOf(const Choice &C) {
  return std::tie(C.Kernel, C.Target, C.Checksum);
}

/// Damaged input must not send control codes to the terminal.
static std::string quote(StringRef Word) {
  std::string Text = "'";
  raw_string_ostream(Text).write_escaped(Word.take_front(40));
  return Text + "'";
}

static Expected<Choice> parseEntry(ArrayRef<StringRef> Words) {
  const auto *Name = find(WinnerNames, Words[0]);
  if (Name == std::end(WinnerNames))
    return createStringError(
        "expected 'nvcc', 'ptxfold' or 'merged', but found " + quote(Words[0]));
  if (Words.size() < 4)
    return createStringError(
        "expected a target, a checksum and a kernel after " + quote(Words[0]));
  if (!Regex("^sm_[0-9]+[a-z]?$").match(Words[1]))
    return createStringError("expected a target such as 'sm_90', but found " +
                             quote(Words[1]));
  if (Words[2].size() != ChecksumLength || !all_of(Words[2], isHexDigit))
    return createStringError("expected a checksum of " + Twine(ChecksumLength) +
                             " hexadecimal digits, but found " +
                             quote(Words[2]));
  return Choice{Winner(Name - WinnerNames), Words[1].str(), Words[2].lower(),
                join(Words.drop_front(3), " ")};
}

Expected<std::vector<Choice>> ptxfold::parseChoices(StringRef Text,
                                                    StringRef FileName) {
  std::string Converted;
  if (ArrayRef Bytes(Text.data(), Text.size());
      hasUTF16ByteOrderMark(Bytes) &&
      convertUTF16ToUTF8String(Bytes, Converted))
    Text = Converted;
  Text.consume_front("\xEF\xBB\xBF");

  std::vector<Choice> Choices;
  std::map<std::tuple<std::string, std::string, std::string>,
           std::pair<Winner, unsigned>>
      Seen;
  bool HasTitle = false;
  unsigned Number = 0;
  auto Fail = [&](const Twine &Message) {
    return createStringError(FileName + ":" + Twine(Number) + ": " + Message);
  };
  for (StringRef Line : split(Text, '\n')) {
    ++Number;
    auto [Entry, Comment] = Line.split('#');
    // Lines would otherwise vanish into the first comment.
    if (Line.trim().contains('\r'))
      return Fail("lines must end in LF or CRLF, and not in CR alone");
    SmallVector<StringRef> Words;
    SplitString(Entry, Words);
    if (Words.empty())
      continue;
    // Files may be joined, so the title may come again.
    if (Words.size() == 2 && Words[0] == Title) {
      if (Words[1] != Version)
        return Fail("this release of PTXFold reads version " + Version +
                    " of the file, and not " + quote(Words[1]));
      HasTitle = true;
      continue;
    }
    if (!HasTitle)
      return Fail("expected '" + Title + " " + Version +
                  "', which starts the files of 'ptxfold-time --save-choices'");
    Expected<Choice> New = parseEntry(Words);
    if (!New)
      return Fail(toString(New.takeError()));
    New->Comment = Comment.trim();
    auto [First, IsNew] = Seen.try_emplace(keyOf(*New), New->Build, Number);
    if (First->second.first != New->Build)
      return Fail("line " + Twine(First->second.second) +
                  " has another choice for this kernel; remove one of them");
    if (IsNew)
      Choices.push_back(std::move(*New));
  }
  return Choices;
}

std::string ptxfold::printChoices(std::vector<Choice> Choices) {
  sort(Choices,
       [](const Choice &A, const Choice &B) { return keyOf(A) < keyOf(B); });
  std::string Text = formatv("{0} {1}\n# The fastest build, the target, the "
                             "checksum of nvcc's code, and the kernel.\n",
                             Title, Version);
  for (const Choice &C : Choices)
    Text += formatv("{0,-7}  {1}  {2}  {3}{4}{5}\n", nameOf(C.Build), C.Target,
                    C.Checksum, C.Kernel, C.Comment.empty() ? "" : "  # ",
                    C.Comment);
  return Text;
}

std::string ptxfold::kernelChecksum(const Interface &Module,
                                    const std::string &Kernel) {
  SHA256 Hash;
  auto Add = [&](const Twine &Word) { Hash.update((Word + " ").str()); };
  // Labels are numbered through the file, and internal names have a hash of its
  // path. So each such name becomes the number of those that came before it.
  StringMap<size_t> Numbers = {{Kernel, 0}};
  SmallVector<const Symbol *> Reached = {Module.find(Kernel)};
  auto AddToken = [&](StringRef Word) {
    const Symbol *Named = Module.find(Word);
    if (!Named && !Word.starts_with("_") && !Word.starts_with("$") &&
        !Word.starts_with("prototype_"))
      return Add(Word);
    auto [Known, IsNew] = Numbers.try_emplace(Word, Numbers.size());
    Add("$" + Twine(Known->second));
    if (Named && IsNew)
      Reached.push_back(Named);
  };
  for (size_t N = 0; N != Reached.size(); ++N) {
    const Symbol &S = *Reached[N];
    // A string may hold the file's path.
    if (S.Kind == Symbol::Variable) {
      Add(S.Space);
      continue;
    }
    Add(S.Layout);
    for (const auto &[Directive, Values] : S.Directives)
      Add(Directive + Values);
    std::string Body;
    for (StringRef Line : split(S.Text, '\n'))
      if (Line.ltrim().take_until(isSpace) != ".loc")
        Body += Line.str() + "\n";
    forEachToken(Body, AddToken);
  }
  return toHex(Hash.final(), /*LowerCase=*/true).substr(0, ChecksumLength);
}
