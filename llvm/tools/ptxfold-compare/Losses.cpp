//===- Losses.cpp - Likely slowdowns --------------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// One rule for each cause. docs/comparing.md says how well they predict time.
//
//===----------------------------------------------------------------------===//

#include "Losses.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace ptxfold::compare {

static void addCause(Loss &Found, StringRef Name, double Ratio,
                     const Twine &Reason) {
  Found.Reason += ((Found.Causes.empty() ? "" : ", ") + Reason).str();
  Found.Causes.push_back(Name);
  Found.Severity = std::max(Found.Severity, Ratio);
}

static void checkMainLoop(const LoopProfile &Ours, const LoopProfile &Theirs,
                          Loss &Found) {
  auto CheckPerWork = [&](StringRef Name, StringRef Noun,
                          unsigned LoopProfile::*Count, double Limit) {
    double Our = Ours.*Count / Ours.work();
    double Their = Theirs.*Count / Theirs.work();
    if (Their != 0 && Our > Limit * Their)
      addCause(Found, Name, Our / Their,
               formatv("{0:f2} loop {1} per unit of work instead of {2:f2}",
                       Our, Noun, Their));
  };
  CheckPerWork("loop_accesses", "accesses", &LoopProfile::Accesses, 1.25);
  CheckPerWork("loop_instructions", "instructions", &LoopProfile::Instructions,
               1.5);
  if (Ours.BytesInFlight != 0 && 2 * Ours.BytesInFlight <= Theirs.BytesInFlight)
    addCause(Found, "in_flight",
             double(Theirs.BytesInFlight) / Ours.BytesInFlight,
             formatv("{0} bytes of loads in flight instead of {1}",
                     Ours.BytesInFlight, Theirs.BytesInFlight));
}

static void checkSlowOperations(const Metrics &Ours, const Metrics &Theirs,
                                Loss &Found) {
  // Unrolling multiplies the slow operations, but the accesses with them.
  double Unrolling = std::max(
      1.0, double(Ours.Whole.Accesses - Ours.Whole.Local) /
               std::max(Theirs.Whole.Accesses - Theirs.Whole.Local, 1U));
  auto Check = [&](StringRef Name, StringRef Noun, unsigned Counts::*Count,
                   unsigned AsSlow = 0) {
    unsigned Our = Ours.Whole.*Count, Their = Theirs.Whole.*Count;
    StringRef Plural = Our == 1 ? "" : Noun.ends_with("s") ? "es" : "s";
    if (Our > 1.5 * Unrolling * (Their + AsSlow))
      addCause(Found, Name, (Our + 1.0) / (Their + 1),
               formatv("{0} {1}{2} instead of {3}", Our, Noun, Plural, Their));
  };
  // The other compiler's extra generic accesses may go to local memory too.
  Check("local", "local access", &Counts::Local,
        Theirs.Whole.Generic -
            std::min(Theirs.Whole.Generic, Ours.Whole.Generic));
  Check("generic", "generic access", &Counts::Generic);
  Check("indexed_constant", "indexed constant load", &Counts::IndexedConstant);
  Check("calls", "call", &Counts::Calls);
  Check("fences", "fence", &Counts::Fences);
}

std::optional<Loss> findLoss(const ComparedKernel &Kernel, Compiler Other) {
  if (!Kernel.Builds[Other])
    return std::nullopt;
  const Metrics &Ours = Kernel.cost(Fork), &Theirs = Kernel.cost(Other);
  Loss Found{&Kernel};
  if (Theirs.IsMainLoopPaired)
    checkMainLoop(*Ours.MainLoop, *Theirs.MainLoop, Found);
  checkSlowOperations(Ours, Theirs, Found);
  if (Ours.SpillBytes > Theirs.SpillBytes)
    addCause(Found, "spills", (Ours.SpillBytes + 4.0) / (Theirs.SpillBytes + 4),
             formatv("{0} spilled bytes instead of {1}", Ours.SpillBytes,
                     Theirs.SpillBytes));
  if (5 * Ours.Warps <= 4 * Theirs.Warps)
    addCause(Found, "occupancy", double(Theirs.Warps) / Ours.Warps,
             formatv("{0} warps instead of {1} ({2} registers instead of {3})",
                     Ours.Warps, Theirs.Warps, Ours.Registers,
                     Theirs.Registers));
  if (Theirs.Loops.empty() && !Ours.Loops.empty())
    addCause(Found, "rolled", 2, "a loop instead of none");
  if (Theirs.Loops.empty() && Ours.Loops.empty() &&
      Ours.Whole.Total > Theirs.Whole.Total * 11 / 10 + 2)
    addCause(Found, "straight", double(Ours.Whole.Total) / Theirs.Whole.Total,
             formatv("{0} instructions instead of {1}", Ours.Whole.Total,
                     Theirs.Whole.Total));
  if (Found.Causes.empty())
    return std::nullopt;
  return Found;
}

std::vector<Loss> findLosses(const Comparison &Result, Compiler Other) {
  std::vector<Loss> Losses;
  for (const ComparedKernel &Kernel : Result.Kernels)
    if (std::optional<Loss> Found = findLoss(Kernel, Other))
      Losses.push_back(std::move(*Found));
  sort(Losses, [](const Loss &A, const Loss &B) {
    return std::pair(-A.Severity, A.Kernel) < std::pair(-B.Severity, B.Kernel);
  });
  return Losses;
}

} // namespace ptxfold::compare
