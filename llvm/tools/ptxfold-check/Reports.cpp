//===- Reports.cpp - The columns of ptxfold-check -------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Reports.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace ptxfold::checker {

static constexpr StringRef Headings[] = {"launches",        "compared",
                                         "         blocks", "      nvcc",
                                         "   PTXFold",      "twin's blocks"};

static constexpr Verdict Verdicts[] = {Verdict::Identical, Verdict::Close,
                                       Verdict::Unstable, Verdict::Different,
                                       Verdict::Skipped};

namespace {
struct Kernel {
  Tally Sum = {};
  std::vector<std::string> Notes;
};
} // namespace

static void add(Kernel &K, const KernelRecord &Record) {
  for (auto Field :
       {&Tally::Launches, &Tally::ComparedLaunches, &Tally::WholeLaunches,
        &Tally::Blocks, &Tally::ComparedBlocks, &Tally::TheirInstructions,
        &Tally::OurInstructions, &Tally::TwinBlocks})
    K.Sum.*Field = SaturatingAdd(K.Sum.*Field, Record.tally().*Field);
  K.Sum.Result = std::max(K.Sum.Result, Record.tally().Result);
  K.Sum.TwinResult = std::max(K.Sum.TwinResult, Record.tally().TwinResult);
  for (const std::string &Note : Record.notes())
    if (!is_contained(K.Notes, Note))
      K.Notes.push_back(Note);
}

static ReportRow makeRow(StringRef Symbol, const Kernel &K, double Most) {
  const Tally &T = K.Sum;
  ReportRow Row{Symbol.str(),
                {utostr(T.Launches), utostr(T.ComparedLaunches)},
                T.Result,
                K.Notes,
                T.Result == Verdict::Different,
                T.TheirInstructions / Most,
                T.OurInstructions / Most};
  if (T.ComparedLaunches)
    append_values(Row.Cells,
                  utostr(T.ComparedBlocks) + " of " + utostr(T.Blocks),
                  utostr(T.TheirInstructions), utostr(T.OurInstructions));
  if (T.TwinBlocks)
    Row.Cells.push_back(utostr(T.TwinBlocks));
  Row.Cells.resize(std::size(Headings), "-");
  if (T.Result == Verdict::Skipped && Row.Notes.empty())
    Row.Notes.emplace_back("skipped: the program ended during the launch");
  Row.Values = json::Object{
      {"launches", T.Launches},
      {"compared_launches", T.ComparedLaunches},
      {"whole_launches", T.WholeLaunches},
      {"blocks", T.Blocks},
      {"compared_blocks", T.ComparedBlocks},
      {"nvcc", json::Object{{"instructions", T.TheirInstructions}}},
      {"ptxfold", json::Object{{"instructions", T.OurInstructions}}}};
  if (T.TwinBlocks)
    Row.Values["twin"] = json::Object{{"compared_blocks", T.TwinBlocks},
                                      {"results", nameOf(T.TwinResult)}};
  return Row;
}

/// As in "3 identical, 1 close".
static std::string countVerdicts(ArrayRef<Verdict> Results) {
  std::vector<std::string> Counts;
  for (Verdict V : Verdicts)
    if (size_t Count = count(Results, V))
      Counts.push_back(formatv("{0} {1}", Count, nameOf(V)));
  return join(Counts, ", ");
}

bool ranWhole(ArrayRef<KernelRecord> Records) {
  return all_of(Records, [](const KernelRecord &Record) {
    return Record.tally().WholeLaunches == Record.tally().Launches;
  });
}

Report makeReport(ArrayRef<KernelRecord> Records, const Settings &Chosen,
                  int ExitStatus) {
  MapVector<StringRef, Kernel> Kernels;
  for (const KernelRecord &Record : Records)
    add(Kernels[Record.symbol()], Record);
  uint64_t Most = 1;
  for (const auto &[Symbol, K] : Kernels)
    Most = std::max({Most, K.Sum.TheirInstructions, K.Sum.OurInstructions});

  Report R;
  R.Subject = "check";
  R.Place = " in the interpreter";
  R.Caption = "Results in the interpreter (nvcc, PTXFold: PTX instructions "
              "that were run)";
  R.Bars = "instructions";
  R.Legend = "The blocks are those of the compared launches. The two builds' "
             "columns count the PTX instructions that were run.";
  R.Headings = Headings;
  std::vector<Verdict> OfKernels, OfTwins;
  for (const auto &[Symbol, K] : Kernels) {
    R.Rows.push_back(makeRow(Symbol, K, Most));
    OfKernels.push_back(K.Sum.Result);
    if (K.Sum.TwinBlocks)
      OfTwins.push_back(K.Sum.TwinResult);
  }

  json::Object Whole{{"whole", ranWhole(Records)}};
  for (Verdict V : Verdicts)
    Whole[nameOf(V)] = R.count(V);
  if (!OfTwins.empty())
    R.Conclusions.push_back(
        "Twins against their kernels: " + countVerdicts(OfTwins) + ".");
  R.Conclusions.push_back(formatv("Compared {0} of {1} kernels: {2}.",
                                  R.Rows.size() - R.count(Verdict::Skipped),
                                  R.Rows.size(), countVerdicts(OfKernels)));
  if (!ranWhole(Records))
    R.Conclusions.emplace_back(
        "Not every block ran, so the program's own results mean nothing.");
  if (ExitStatus)
    R.Conclusions.push_back(formatv(
        "The program ended with status {0}, perhaps before its last kernel.",
        ExitStatus));
  R.Values = json::Object{{"seed", Chosen.Seed}, {"summary", std::move(Whole)}};
  return R;
}

} // namespace ptxfold::checker
