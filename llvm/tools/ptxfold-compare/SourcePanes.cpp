//===- SourcePanes.cpp - Source and listings, linked by line --------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each instruction links to its source line, and each line to its first
// instruction in every listing. Code that was inlined from a file that is not
// shown belongs to the line of the call.
//
//===----------------------------------------------------------------------===//

#include "SourcePanes.h"
#include "ToolSupport/Files.h"
#include "ToolSupport/Reporting.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace ptxfold::compare {
namespace {

class KernelPanes {
public:
  KernelPanes(const ComparedKernel &Kernel, std::string ID);

  json::Object describeListing(Compiler Which);
  /// Must follow the listings, which it counts.
  json::Array describeSources();
  unsigned markCount() const { return MarkCount; }

private:
  struct Line {
    unsigned Mark = 0;
    PerCompiler<unsigned> Instructions = {};
  };
  using Lines = std::map<unsigned, Line>;

  Lines::value_type *findLine(const Instruction &I);
  std::string anchor(const Line &Source, StringRef Pane) const {
    return formatv("{0}-{1}-{2}", ID, Pane, Source.Mark);
  }
  json::Array describeCounts(const Line &Source) const;
  json::Array excerpt(const std::string &File, const Lines &Wanted);

  const ComparedKernel &Kernel;
  std::string ID;
  /// By canonical path, the lines that have code or a remark.
  std::map<std::string, Lines> Files;
  unsigned MarkCount = 0;
};

} // namespace

/// The remarks at one line of a file. Those without a location are at line 0 of
/// an empty file name.
static json::Array remarksAt(const Explanation &Why, const std::string &File,
                             unsigned Line) {
  json::Array Remarks;
  for (auto Next = Why.Remarks.lower_bound({File, Line});
       Next != Why.Remarks.end() && Next->first.File == File &&
       Next->first.Line == Line;
       ++Next) {
    const auto &[Said, Count] = *Next;
    Remarks.push_back(json::Object{
        {"kind", Said.Missed ? "missed" : "done"},
        {"message", text(Said.Message)},
        {"times",
         Count > 1 ? formatv(" (and {0} like it)", Count - 1).str() : ""}});
  }
  return Remarks;
}

/// Goes back from a line towards the last blank one, to take in a function's
/// signature and comment.
static unsigned findParagraph(ArrayRef<StringRef> Text, unsigned Line) {
  constexpr unsigned Furthest = 6;
  unsigned First = Line;
  while (First > 1 && First <= Text.size() && Line - First < Furthest &&
         !Text[First - 2].trim().empty())
    --First;
  return First;
}

KernelPanes::KernelPanes(const ComparedKernel &Kernel, std::string ID)
    : Kernel(Kernel), ID(std::move(ID)) {
  for (const auto &[File, Numbers] : Kernel.Why.Lines)
    for (unsigned Number : Numbers)
      Files[File][Number].Mark = MarkCount++;
}

KernelPanes::Lines::value_type *KernelPanes::findLine(const Instruction &I) {
  for (const SourceLine &Origin : I.Origins) {
    auto File = Files.find(Origin.File);
    if (File == Files.end() || Origin.Number == 0)
      continue;
    auto [Found, New] = File->second.try_emplace(Origin.Number);
    if (New)
      Found->second.Mark = MarkCount++;
    return &*Found;
  }
  return nullptr;
}

json::Object KernelPanes::describeListing(Compiler Which) {
  const MeasuredKernel &Measured = *Kernel.Builds[Which];
  const auto &WithLines = Kernel.BuildsWithLines[Which];
  const MeasuredKernel &Shown = WithLines ? *WithLines : Measured;
  auto Row = [](StringRef Class, StringRef Text) {
    return json::Object{{"class", Class.str()},
                        {"text", text(Text)},
                        {"first", false},
                        {"linked", false}};
  };

  json::Array Code;
  for (const Instruction &I : Shown.Code) {
    for (const std::string &Label : I.Labels)
      Code.push_back(Row("label", Label + ":"));
    std::string Class = I.ComputesAddress                   ? "address"
                        : I.Kind == InstructionKind::Access ? "access"
                                                            : "other";
    if (Shown.Cost.isInMainLoop(I))
      Class += " loop";
    json::Object Values = Row(Class, I.Text);
    if (Lines::value_type *Found = findLine(I)) {
      auto &[Number, Source] = *Found;
      Values["class"] = Class + " m" + utostr(Source.Mark);
      Values["linked"] = true;
      Values["number"] = utostr(Number);
      Values["target"] = anchor(Source, "source");
      Values["first"] = Source.Instructions[Which]++ == 0;
      Values["anchor"] = anchor(Source, CompilerNames[Which]);
    }
    Code.push_back(std::move(Values));
  }
  // Only the numbers of labels and subroutines may differ in the same code.
  bool Same = std::equal(Shown.Code.begin(), Shown.Code.end(),
                         Measured.Code.begin(), Measured.Code.end(),
                         [](const Instruction &A, const Instruction &B) {
                           return A.Opcode == B.Opcode && A.Reads == B.Reads &&
                                  A.Writes == B.Writes;
                         });
  return json::Object{{"compiler", CompilerNames[Which]},
                      {"differs", !Same},
                      {"code", std::move(Code)}};
}

json::Array KernelPanes::describeCounts(const Line &Source) const {
  json::Array Counts;
  for (Compiler Which : Compilers)
    if (Kernel.Builds[Which])
      Counts.push_back(
          json::Object{{"compiler", CompilerNames[Which]},
                       {"linked", Source.Instructions[Which] != 0},
                       {"count", utostr(Source.Instructions[Which])},
                       {"target", anchor(Source, CompilerNames[Which])}});
  return Counts;
}

/// The given lines of a file with some context, and short gaps filled in.
json::Array KernelPanes::excerpt(const std::string &File, const Lines &Wanted) {
  constexpr unsigned LongestGap = 12;
  std::string Contents = readFileOrEmpty(File);
  SmallVector<StringRef> Text;
  StringRef(Contents).split(Text, '\n');

  json::Array Rows;
  unsigned Shown = 0;
  for (const auto &[Last, WithCode] : Wanted) {
    bool Skips = Shown == 0 || Last - Shown > LongestGap;
    unsigned First = Skips ? findParagraph(Text, Last) : Shown + 1;
    for (unsigned Number = First; Number <= Last; ++Number) {
      Line Source = Number == Last ? WithCode : Line{MarkCount++};
      Rows.push_back(json::Object{
          {"number", utostr(Number)},
          {"gap", Skips && Shown != 0 && Number == First},
          {"anchor", anchor(Source, "source")},
          {"mark", "m" + utostr(Source.Mark)},
          {"counts", describeCounts(Source)},
          {"text", text(Number <= Text.size() ? Text[Number - 1].rtrim() : "")},
          {"remarks", remarksAt(Kernel.Why, File, Number)}});
    }
    Shown = Last;
  }
  return Rows;
}

json::Array KernelPanes::describeSources() {
  json::Array Sources;
  for (const auto &[File, Wanted] : Files)
    Sources.push_back(json::Object{{"path", text(sys::path::filename(File))},
                                   {"lines", excerpt(File, Wanted)}});
  return Sources;
}

json::Object SourcePanes::describe(const ComparedKernel &Kernel) {
  std::string ID = "kernel" + utostr(KernelCount++);
  KernelPanes Panes(Kernel, ID);
  json::Array Listings;
  for (Compiler Which : Compilers)
    if (Kernel.Builds[Which])
      Listings.push_back(Panes.describeListing(Which));
  json::Array Sources = Panes.describeSources();
  MarkCount = std::max(MarkCount, Panes.markCount());
  return json::Object{{"id", ID},
                      {"sources", std::move(Sources)},
                      {"remarks", remarksAt(Kernel.Why, "", 0)},
                      {"listings", std::move(Listings)}};
}

} // namespace ptxfold::compare
