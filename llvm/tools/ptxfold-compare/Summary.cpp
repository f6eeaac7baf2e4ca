//===- Summary.cpp - The measures, over all kernels -----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The columns of every report, and their means.
//
//===----------------------------------------------------------------------===//

#include "Summary.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>

using namespace llvm;

namespace ptxfold::compare {

using Reading = std::optional<unsigned>;

static Reading readIf(bool Applies, unsigned Count) {
  return Applies ? Reading(Count) : std::nullopt;
}

template <unsigned Counts::*Count> static Reading ofKernel(const Metrics &M) {
  return M.Whole.*Count;
}

template <unsigned LoopProfile::*Count>
static Reading ofMainLoop(const Metrics &M) {
  return M.MainLoop ? Reading(*M.MainLoop.*Count) : std::nullopt;
}

template <unsigned LoopProfile::*Count>
static Reading ofAccessingLoop(const Metrics &M) {
  return M.MainLoop && M.MainLoop->Accesses ? ofMainLoop<Count>(M)
                                            : std::nullopt;
}

static double work(const Metrics &M) { return M.MainLoop->work(); }
static double loopAccesses(const Metrics &M) { return M.MainLoop->Accesses; }

static constexpr size_t SpeedMeasureCount = 7;

ArrayRef<Measure> measures() {
  static const Measure All[] = {
      {"main_accesses_per_work", "acc/work", "Loop accesses per unit of work",
       Measure::Count, ofMainLoop<&LoopProfile::Accesses>, work,
       /*OfMainLoop=*/true},
      {"main_total_per_work", "ins/work", "Loop instructions per unit of work",
       Measure::Count, ofMainLoop<&LoopProfile::Instructions>, work,
       /*OfMainLoop=*/true},
      {"main_bytes_in_flight", "flight", "Loads in flight (more is better)",
       Measure::Count,
       [](const Metrics &M) {
         unsigned Bytes = M.MainLoop ? M.MainLoop->BytesInFlight : 0;
         return readIf(Bytes != 0, Bytes);
       },
       nullptr, /*OfMainLoop=*/true},
      {"slow", "slow", "Slow operations", Measure::RareCount,
       [](const Metrics &M) { return Reading(M.Whole.slow()); }},
      {"warps", "warps", "Occupancy (more is better)", Measure::Count,
       [](const Metrics &M) { return Reading(M.Warps); }},
      {"rolled", "rolled", "Kernels with a loop left rolled",
       Measure::RareCount,
       [](const Metrics &M) { return Reading(!M.Loops.empty()); }},
      {"straight_total", "straight", "Instructions, kernels without loops",
       Measure::Count,
       [](const Metrics &M) { return readIf(M.Loops.empty(), M.Whole.Total); }},

      {"total", "total", "All instructions", Measure::Count,
       ofKernel<&Counts::Total>},
      {"address", "address", "Address instructions", Measure::Count,
       ofKernel<&Counts::Address>},
      {"accesses", "accesses", "Accesses", Measure::Count,
       ofKernel<&Counts::Accesses>},
      {"registers", "regs", "Registers", Measure::Count,
       [](const Metrics &M) { return Reading(M.Registers); }},
      {"spill_bytes", "spills", "Spilled bytes", Measure::RareCount,
       [](const Metrics &M) { return Reading(M.SpillBytes); }},
      {"local", "local", "Local accesses", Measure::RareCount,
       ofKernel<&Counts::Local>},
      {"generic", "generic", "Generic accesses", Measure::RareCount,
       ofKernel<&Counts::Generic>},
      {"loop_total_per_access", "loop all", "Loop instructions per access",
       Measure::Count, ofAccessingLoop<&LoopProfile::Instructions>,
       loopAccesses, /*OfMainLoop=*/true},
      {"loop_address_per_access", "loop addr",
       "Loop address instructions per access", Measure::Count,
       ofAccessingLoop<&LoopProfile::AddressInstructions>, loopAccesses,
       /*OfMainLoop=*/true}};
  return All;
}

ArrayRef<Measure> speedMeasures() {
  return measures().take_front(SpeedMeasureCount);
}

ArrayRef<Measure> sizeMeasures() {
  return measures().drop_front(SpeedMeasureCount);
}

std::optional<double> Measure::value(const Metrics &Cost) const {
  Reading Counted = Read(Cost);
  return Counted && Per ? *Counted / Per(Cost) : std::optional<double>(Counted);
}

std::string Measure::format(const Metrics &Cost) const {
  std::optional<double> Value = value(Cost);
  if (!Value)
    return "-";
  return Per ? formatv("{0:f2}", *Value).str() : utostr(*Read(Cost));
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
    return What.Per ? 1 / What.Per(Cost) : 1;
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
    if (!What.value(Ours) || !What.value(Theirs) ||
        (What.OfMainLoop && !Theirs.IsMainLoopPaired))
      continue;
    ++Sum.Kernels;
    Sum.ForkSum += *What.Read(Ours);
    Sum.OtherSum += *What.Read(Theirs);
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

unsigned countKernels(const Comparison &Result, Compiler Which) {
  return count_if(Result.Kernels, [&](const ComparedKernel &Kernel) {
    return Kernel.Builds[Which].has_value();
  });
}

SmallVector<Compiler, 2> baselines(const Comparison &Result) {
  if (countKernels(Result, NVCC) != 0)
    return {Stock, NVCC};
  return {Stock};
}

} // namespace ptxfold::compare
