//===- HTMLReport.cpp - A comparison as one page --------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Gathers the values that Report.mustache shows. The template escapes all of
// them, and the page has no scripts.
//
//===----------------------------------------------------------------------===//

#include "JSONText.h"
#include "Reports.h"
#include "Summary.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Mustache.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace ptxfold::compare {

static constexpr StringRef PageTemplate =
#include "Report.inc"
    ;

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

/// The given lines of a file with some context, and short gaps filled in.
static json::Array excerpt(const Explanation &Why, const std::string &File,
                           const std::set<unsigned> &Numbers) {
  constexpr unsigned LongestGap = 12;
  std::string Source = expectedToOptional(readFile(File)).value_or("");
  SmallVector<StringRef> Text;
  StringRef(Source).split(Text, '\n');

  json::Array Lines;
  unsigned Shown = 0;
  for (unsigned Wanted : Numbers) {
    bool Skips = Shown == 0 || Wanted - Shown > LongestGap;
    unsigned First = Skips ? findParagraph(Text, Wanted) : Shown + 1;
    for (unsigned Number = First; Number <= Wanted; ++Number)
      Lines.push_back(json::Object{
          {"number", utostr(Number)},
          {"gap", Skips && Shown != 0 && Number == First},
          {"text", text(Number <= Text.size() ? Text[Number - 1].rtrim() : "")},
          {"remarks", remarksAt(Why, File, Number)}});
    Shown = Wanted;
  }
  return Lines;
}

static json::Object describeListing(const ComparedKernel &Kernel,
                                    Compiler Which) {
  json::Array Lines;
  for (const Instruction &I : Kernel.Builds[Which]->Code) {
    for (const std::string &Label : I.Labels)
      Lines.push_back(
          json::Object{{"class", "label"}, {"text", text(Label + ":")}});
    std::string Class = I.ComputesAddress                   ? "address"
                        : I.Kind == InstructionKind::Access ? "access"
                                                            : "other";
    Lines.push_back(
        json::Object{{"class", Class + (I.InLargestLoop ? " loop" : "")},
                     {"text", text(I.Text)}});
  }
  return json::Object{{"compiler", CompilerNames[Which]},
                      {"code", std::move(Lines)}};
}

/// One compiler's row of the kernel's table, and its bar in the chart. A
/// kernel's bars are scaled to its longest.
static json::Object describeBuild(const ComparedKernel &Kernel,
                                  Compiler Which) {
  unsigned Longest = 1;
  for (const std::optional<MeasuredKernel> &Build : Kernel.Builds)
    if (Build)
      Longest = std::max(Longest, Build->Cost.Whole.Total);
  auto Width = [&](unsigned Count) {
    return formatv("{0:p1}", double(Count) / Longest).str();
  };

  const Metrics &Cost = Kernel.cost(Which);
  json::Array Cells;
  for (const Measure &What : measures())
    Cells.push_back(What.format(Cost));
  return json::Object{
      {"compiler", CompilerNames[Which]},
      {"cells", std::move(Cells)},
      {"address", utostr(Cost.Whole.Address)},
      {"total", utostr(Cost.Whole.Total)},
      {"addressWidth", Width(Cost.Whole.Address)},
      {"restWidth", Width(Cost.Whole.Total - Cost.Whole.Address)}};
}

static json::Object describeKernel(const ComparedKernel &Kernel, size_t Index) {
  json::Array Builds, Sources;
  for (Compiler Which : Compilers)
    if (Kernel.Builds[Which])
      Builds.push_back(describeBuild(Kernel, Which));
  for (const auto &[File, Numbers] : Kernel.Why.Lines)
    Sources.push_back(
        json::Object{{"path", text(sys::path::filename(File))},
                     {"lines", excerpt(Kernel.Why, File, Numbers)}});

  double Growth =
      double(Kernel.cost(Fork).Whole.Total) / Kernel.cost(Stock).Whole.Total;
  std::string Loss = describeLoss(Kernel, Stock);
  return json::Object{
      {"id", "kernel" + utostr(Index)},
      {"name", text(Kernel.Name)},
      {"file", text(Kernel.File)},
      {"fileName", text(sys::path::filename(Kernel.File))},
      {"relocatable", Kernel.Relocatable},
      {"change", formatv("{0}{1:p0}", Growth > 1 ? "+" : "", Growth - 1).str()},
      {"lost", !Loss.empty()},
      {"loss", Loss},
      {"builds", std::move(Builds)},
      {"sources", std::move(Sources)},
      {"remarks", remarksAt(Kernel.Why, "", 0)},
      {"listings", json::Array{describeListing(Kernel, Stock),
                               describeListing(Kernel, Fork)}}};
}

static json::Object describePage(const Comparison &Result,
                                 const Toolchain &Tools) {
  json::Array Baselines, Measures, Kernels, Failures;
  for (Compiler Other : baselines(Result))
    Baselines.push_back(json::Object{
        {"compiler", CompilerNames[Other]},
        {"count", utostr(aggregate(Result, measures().front(), Other).Kernels)},
        {"losses", utostr(findLosses(Result, Other).size())}});
  for (const Measure &What : measures()) {
    json::Array Cells;
    for (Compiler Other : baselines(Result))
      Cells.push_back(formatAggregate(Result, What, Other));
    Measures.push_back(json::Object{{"heading", What.Heading},
                                    {"description", What.Description},
                                    {"cells", std::move(Cells)}});
  }
  for (auto [Index, Kernel] : enumerate(Result.Kernels))
    Kernels.push_back(describeKernel(Kernel, Index));
  for (const Failure &Failed : Result.Failures)
    Failures.push_back(text(Failed.describe()));
  return json::Object{{"setup", text(describeSetup(Tools))},
                      {"baselines", std::move(Baselines)},
                      {"measures", std::move(Measures)},
                      {"kernels", std::move(Kernels)},
                      {"failures", std::move(Failures)}};
}

void printHTML(const Comparison &Result, const Toolchain &Tools,
               raw_ostream &OS) {
  BumpPtrAllocator Allocator;
  StringSaver Saver(Allocator);
  mustache::MustacheContext Context(Allocator, Saver);
  mustache::Template(PageTemplate, Context)
      .render(describePage(Result, Tools), OS);
}

} // namespace ptxfold::compare
