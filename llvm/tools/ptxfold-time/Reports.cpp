//===- Reports.cpp - The table, the JSON and the page ---------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The columns and the conclusions of ptxfold-time.
//
//===----------------------------------------------------------------------===//

#include "Reports.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace ptxfold::timing {

static constexpr StringRef Headings[] = {" share",    "launches",  "     nvcc",
                                         "  PTXFold", "   merged", "ratio",
                                         "noise",     "registers"};

std::string formatTime(double Microseconds) {
  if (Microseconds < 1e3)
    return formatv("{0:f1} us", Microseconds);
  if (Microseconds < 1e6)
    return formatv("{0:f2} ms", Microseconds / 1e3);
  return formatv("{0:f2} s", Microseconds / 1e6);
}

static std::vector<std::string> cells(const Summary &Result,
                                      const KernelResult &K) {
  std::vector<std::string> Cells = {
      K.Time > 0 ? formatPercent(Result.share(K.Time)) : "-",
      utostr(K.Launches)};
  if (const std::optional<Timing> &T = K.Replayed)
    append_values(
        Cells, formatTime(T->Theirs), formatTime(T->Unmerged),
        T->MergedLaunches ? formatTime(T->Ours) : "-",
        formatv("{0:f3}", T->ratio()).str(), formatPercent(T->Noise),
        formatv("{0} / {1}", T->TheirRegisters, T->OurRegisters).str());
  Cells.resize(std::size(Headings), "-");
  return Cells;
}

static std::vector<std::string> conclusions(const Summary &Result) {
  std::vector<std::string> Lines;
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

static json::Object describe(const Summary &Result, const KernelResult &K) {
  json::Object Values{{"launches", K.Launches},
                      {"replayed_launches", K.ReplayedLaunches},
                      {"time_us", K.Time},
                      {"share", Result.share(K.Time)}};
  if (const std::optional<Timing> &T = K.Replayed) {
    Values["nvcc"] = json::Object{{"launch_us", T->Theirs},
                                  {"registers", T->TheirRegisters}};
    Values["ptxfold"] =
        json::Object{{"launch_us", T->Ours}, {"registers", T->OurRegisters}};
    if (T->MergedLaunches)
      Values["twin"] = json::Object{{"launches", T->MergedLaunches},
                                    {"registers", T->TwinRegisters},
                                    {"unmerged_us", T->Unmerged}};
    Values["ratio"] = T->ratio();
    Values["noise"] = T->Noise;
  }
  return Values;
}

Report makeReport(const Summary &Result) {
  Report R;
  R.Subject = "timing";
  R.Place = Result.GPUs.empty() ? "" : " on " + join(Result.GPUs, " and ");
  R.Caption =
      "Mean time of a launch" + R.Place +
      " (ratio: merged or else PTXFold / nvcc; registers: nvcc / PTXFold)";
  R.Bars = "total time";
  R.Legend = "The times are those of a mean launch. The merged one has the "
             "kernel's twin for the launches that took it. The ratio is that "
             "time, or else PTXFold's, divided by nvcc's. The noise is how far "
             "nvcc's build is from itself. nvcc's registers come first.";
  R.Headings = Headings;
  R.Conclusions = conclusions(Result);

  double Longest = std::max({Result.Time, Result.TheirTime, 1.0});
  for (const KernelResult &K : Result.Kernels) {
    R.Rows.push_back({K.Symbol, cells(Result, K), K.Result, K.Notes,
                      K.isRegression(), K.theirTime() / Longest,
                      K.Time / Longest, describe(Result, K)});
    if (K.Replayed && K.Replayed->isSlower())
      R.Rows.back().Notes.emplace_back("slower than nvcc's build");
  }

  json::Object Whole{{"ptxfold_us", Result.Time},
                     {"replayed_share", Result.share(Result.ReplayedTime)}};
  if (Result.hasReplays()) {
    Whole["nvcc_us"] = Result.TheirTime;
    Whole["ratio"] = Result.Time / Result.TheirTime;
  }
  R.Values =
      json::Object{{"gpus", texts(Result.GPUs)}, {"summary", std::move(Whole)}};
  return R;
}

} // namespace ptxfold::timing
