//===- Reports.cpp - The table, the JSON and the page ---------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The table and the page have the same cells and sentences.
//
//===----------------------------------------------------------------------===//

#include "Reports.h"
#include "Reporting.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace ptxfold::timing {

/// It changes when a key is removed or changes its meaning.
static constexpr int FormatVersion = 1;

static constexpr StringRef PageTemplate =
#include "Report.inc"
    ;

/// A heading is as wide as its column.
static constexpr StringRef Headings[] = {" share",    "launches", "     nvcc",
                                         "  PTXFold", "ratio",    "noise",
                                         "registers", "  results"};

static StringRef nameOf(Verdict Result) {
  static constexpr StringRef Names[] = {"skipped", "identical", "close",
                                        "unstable", "different"};
  return Names[int(Result)];
}

static std::string formatTime(double Microseconds) {
  if (Microseconds < 1e3)
    return formatv("{0:f1} us", Microseconds);
  if (Microseconds < 1e6)
    return formatv("{0:f2} ms", Microseconds / 1e3);
  return formatv("{0:f2} s", Microseconds / 1e6);
}

static std::string formatPercent(double Part) {
  return formatv("{0:f1}%", 100 * Part);
}

static std::vector<std::string> cells(const Summary &Result,
                                      const KernelResult &K) {
  std::vector<std::string> Cells = {
      K.Time > 0 ? formatPercent(Result.share(K.Time)) : "-",
      utostr(K.Launches)};
  if (const std::optional<Timing> &T = K.Replayed)
    append_values(
        Cells, formatTime(T->Theirs), formatTime(T->Ours),
        formatv("{0:f3}", T->ratio()).str(), formatPercent(T->Noise),
        formatv("{0} / {1}", T->TheirRegisters, T->OurRegisters).str());
  Cells.resize(std::size(Headings) - 1, "-");
  Cells.push_back(nameOf(K.Result).str());
  return Cells;
}

static std::vector<std::string> notes(const KernelResult &K) {
  std::vector<std::string> Notes = K.Notes;
  if (K.Replayed && K.Replayed->isSlower())
    Notes.emplace_back("slower than nvcc's build");
  return Notes;
}

static std::string describeGPUs(const Summary &Result) {
  return Result.GPUs.empty() ? "" : " on " + join(Result.GPUs, " and ");
}

static std::vector<std::string> conclusions(const Summary &Result) {
  std::vector<std::string> Lines;
  if (size_t Wrong = count_if(Result.Kernels, [](const KernelResult &K) {
        return K.Result == Verdict::Different;
      }))
    Lines.push_back(
        formatv("The results differ from nvcc's in {0} of {1} kernels.", Wrong,
                Result.Kernels.size()));
  if (!Result.hasReplays()) {
    Lines.emplace_back("No kernel could be timed with both builds.");
    return Lines;
  }
  double Ratio = Result.Time / Result.TheirTime;
  Lines.push_back(formatv("The replays stand for {0} of the kernels' time; the "
                          "rest counts as unchanged.",
                          formatPercent(Result.share(Result.ReplayedTime))));
  Lines.push_back(formatv("Whole program: {0} in kernels with PTXFold, about "
                          "{1} with nvcc: {2:f3}, or {3} {4} time.",
                          formatTime(Result.Time), formatTime(Result.TheirTime),
                          Ratio, formatPercent(std::abs(1 - Ratio)),
                          Ratio > 1 ? "more" : "less"));
  return Lines;
}

std::string renderTable(const Summary &Result) {
  std::string Text;
  raw_string_ostream OS(Text);
  OS << "\nMean time of a launch" << describeGPUs(Result)
     << " (ratio: PTXFold / nvcc; registers: nvcc / PTXFold)\n";
  for (StringRef Heading : Headings)
    printCell(Heading, Heading, OS);
  OS << "  kernel\n";
  for (const KernelResult &K : Result.Kernels) {
    for (auto [Heading, Cell] : zip_equal(Headings, cells(Result, K)))
      printCell(Heading, Cell, OS);
    OS << "  " << K.Name << '\n';
    for (const std::string &Note : notes(K))
      OS.indent(Headings[0].size() + 4) << Note << '\n';
  }
  OS << '\n' << join(conclusions(Result), "\n") << '\n';
  return Text;
}

static json::Array texts(ArrayRef<std::string> Strings) {
  return json::Array(map_range(Strings, text));
}

static json::Object describe(const Summary &Result, const KernelResult &K) {
  json::Object Values{
      {"name", text(K.Name)},        {"symbol", text(K.Symbol)},
      {"launches", K.Launches},      {"replayed_launches", K.ReplayedLaunches},
      {"time_us", K.Time},           {"share", Result.share(K.Time)},
      {"results", nameOf(K.Result)}, {"regression", K.isRegression()},
      {"notes", texts(notes(K))}};
  if (const std::optional<Timing> &T = K.Replayed) {
    Values["nvcc"] = json::Object{{"launch_us", T->Theirs},
                                  {"registers", T->TheirRegisters}};
    Values["ptxfold"] =
        json::Object{{"launch_us", T->Ours}, {"registers", T->OurRegisters}};
    Values["ratio"] = T->ratio();
    Values["noise"] = T->Noise;
  }
  return Values;
}

std::string renderJSON(const Summary &Result, ArrayRef<std::string> Command,
                       int ExitStatus) {
  json::Array Kernels;
  for (const KernelResult &K : Result.Kernels)
    Kernels.push_back(describe(Result, K));
  json::Object Whole{{"ptxfold_us", Result.Time},
                     {"replayed_share", Result.share(Result.ReplayedTime)}};
  if (Result.hasReplays()) {
    Whole["nvcc_us"] = Result.TheirTime;
    Whole["ratio"] = Result.Time / Result.TheirTime;
  }
  std::string Text;
  raw_string_ostream OS(Text);
  printJSON(json::Object{{"version", FormatVersion},
                         {"command", texts(Command)},
                         {"exit_status", ExitStatus},
                         {"gpus", texts(Result.GPUs)},
                         {"kernels", std::move(Kernels)},
                         {"summary", std::move(Whole)}},
            OS);
  return Text;
}

std::string renderHTML(const Summary &Result, ArrayRef<std::string> Command) {
  json::Array Kernels;
  for (const KernelResult &K : Result.Kernels) {
    auto Width = [&](double Time) {
      return formatPercent(Time /
                           std::max({Result.Time, Result.TheirTime, 1.0}));
    };
    Kernels.push_back(json::Object{{"name", text(K.Name)},
                                   {"cells", texts(cells(Result, K))},
                                   {"notes", texts(notes(K))},
                                   {"ours", Width(K.Time)},
                                   {"theirs", Width(K.theirTime())},
                                   {"regression", K.isRegression()}});
  }
  return renderPage(
      PageTemplate, {},
      json::Object{
          {"subject", "timing"},
          {"command", text(join(Command, " "))},
          {"gpus", text(describeGPUs(Result))},
          {"headings", json::Array(map_range(
                           Headings, [](StringRef H) { return H.trim(); }))},
          {"kernels", std::move(Kernels)},
          {"conclusions", texts(conclusions(Result))}});
}

} // namespace ptxfold::timing
