//===- Summary.cpp - The measures, over all kernels -----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The columns of every report, their means, and what counts as a loss.
//
//===----------------------------------------------------------------------===//

#include "Summary.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>

using namespace llvm;

namespace ptxfold::compare {

ArrayRef<Measure> measures() {
  static const Measure All[] = {
      {"total", "total", "All instructions", Measure::Count,
       [](const Metrics &M) { return M.Whole.Total; }},
      {"address", "address", "Address instructions", Measure::Count,
       [](const Metrics &M) { return M.Whole.Address; }},
      {"accesses", "accesses", "Accesses", Measure::Count,
       [](const Metrics &M) { return M.Whole.Accesses; }},
      {"registers", "regs", "Registers", Measure::Count,
       [](const Metrics &M) { return M.Registers; }},
      {"spill_bytes", "spills", "Spilled bytes", Measure::RareCount,
       [](const Metrics &M) { return M.SpillBytes; }},
      {"local", "local", "Local accesses", Measure::RareCount,
       [](const Metrics &M) { return M.Whole.Local; }},
      {"generic", "generic", "Generic accesses", Measure::RareCount,
       [](const Metrics &M) { return M.Whole.Generic; }},
      {"loop_total_per_access", "loop all", "Loop instructions per access",
       Measure::PerAccess, [](const Metrics &M) { return M.Loop.Total; }},
      {"loop_address_per_access", "loop addr",
       "Loop address instructions per access", Measure::PerAccess,
       [](const Metrics &M) { return M.Loop.Address; }}};
  return All;
}

std::optional<double> Measure::value(const Metrics &Cost) const {
  if (Kind != PerAccess)
    return Read(Cost);
  if (Cost.Loop.Accesses == 0)
    return std::nullopt;
  return double(Read(Cost)) / Cost.Loop.Accesses;
}

std::string Measure::format(const Metrics &Cost) const {
  if (Kind != PerAccess)
    return utostr(Read(Cost));
  std::optional<double> Value = value(Cost);
  return Value ? formatv("{0:f2}", *Value).str() : "-";
}

/// A geometric mean cannot include zero, so zero counts as one instruction. The
/// ratio is clamped so that this never turns a gain into a loss, or the
/// reverse.
static double ratio(const Measure &What, const Metrics &Ours,
                    const Metrics &Theirs) {
  double Dividend = *What.value(Ours), Divisor = *What.value(Theirs);
  if (Dividend == Divisor)
    return 1;
  auto OneInstruction = [&](const Metrics &Cost) {
    return What.Kind == Measure::PerAccess ? 1.0 / Cost.Loop.Accesses : 1.0;
  };
  if (Dividend == 0)
    return std::min(OneInstruction(Ours) / Divisor, 1.0);
  if (Divisor == 0)
    return std::max(Dividend / OneInstruction(Theirs), 1.0);
  return Dividend / Divisor;
}

Aggregate aggregate(const Comparison &Result, const Measure &What,
                    Compiler Other) {
  Aggregate Sum;
  double Logarithms = 0;
  for (const ComparedKernel &Kernel : Result.Kernels) {
    if (!Kernel.Builds[Other])
      continue;
    const Metrics &Ours = Kernel.cost(Fork), &Theirs = Kernel.cost(Other);
    if (!What.value(Ours) || !What.value(Theirs))
      continue;
    ++Sum.Kernels;
    Sum.ForkSum += What.Read(Ours);
    Sum.OtherSum += What.Read(Theirs);
    Logarithms += std::log(ratio(What, Ours, Theirs));
  }
  if (Sum.Kernels != 0)
    Sum.Geomean = std::exp(Logarithms / Sum.Kernels);
  return Sum;
}

std::string formatAggregate(const Comparison &Result, const Measure &What,
                            Compiler Other) {
  Aggregate Sum = aggregate(Result, What, Other);
  if (Sum.Kernels == 0)
    return "-";
  if (What.Kind == Measure::RareCount)
    return formatv("{0} / {1}", Sum.ForkSum, Sum.OtherSum);
  return formatv("{0:f3}", Sum.Geomean);
}

SmallVector<Compiler, 2> baselines(const Comparison &Result) {
  if (any_of(Result.Kernels, [](const ComparedKernel &Kernel) {
        return Kernel.Builds[NVCC].has_value();
      }))
    return {Stock, NVCC};
  return {Stock};
}

std::string describeLoss(const ComparedKernel &Kernel, Compiler Other) {
  if (!Kernel.Builds[Other])
    return "";
  // Less than this is the noise of ptxas's scheduling and register allocation.
  constexpr unsigned SlackPercent = 3, SlackInstructions = 2;
  const Metrics &Ours = Kernel.cost(Fork), &Theirs = Kernel.cost(Other);
  unsigned Allowed =
      Theirs.Whole.Total * (100 + SlackPercent) / 100 + SlackInstructions;
  SmallVector<std::string, 2> Reasons;
  if (Ours.Whole.Total > Allowed)
    Reasons.push_back(formatv("{0} instructions instead of {1}",
                              Ours.Whole.Total, Theirs.Whole.Total));
  if (Ours.SpillBytes > Theirs.SpillBytes)
    Reasons.push_back(formatv("{0} spilled bytes instead of {1}",
                              Ours.SpillBytes, Theirs.SpillBytes));
  return join(Reasons, ", ");
}

std::vector<const ComparedKernel *> findLosses(const Comparison &Result,
                                               Compiler Other) {
  std::vector<const ComparedKernel *> Losses;
  for (const ComparedKernel &Kernel : Result.Kernels)
    if (!describeLoss(Kernel, Other).empty())
      Losses.push_back(&Kernel);
  auto Growth = [&](const ComparedKernel *Kernel) {
    return double(Kernel->cost(Fork).Whole.Total) /
           Kernel->cost(Other).Whole.Total;
  };
  sort(Losses, [&](const ComparedKernel *A, const ComparedKernel *B) {
    return std::pair(-Growth(A), A) < std::pair(-Growth(B), B);
  });
  return Losses;
}

} // namespace ptxfold::compare
