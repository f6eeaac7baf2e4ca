//===- Summary.cpp - From groups of launches to kernels -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Kernels of one name are one row, even from different files, GPUs or
// processes.
//
//===----------------------------------------------------------------------===//

#include "Summary.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <map>

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::timing;

/// On an H200, one program in fourteen differed from itself by more than 3%.
/// Events resolve about half a microsecond.
bool Timing::isSlower() const {
  return ratio() > 1.03 + 2 * Noise && Ours - Theirs > 1;
}

static void addOnce(std::vector<std::string> &List, const std::string &Text) {
  if (!Text.empty() && !is_contained(List, Text))
    List.push_back(Text);
}

KernelResult
ptxfold::timing::summarizeKernel(ArrayRef<const GroupResult *> Groups) {
  KernelResult K{Groups.front()->Symbol};
  Timing Sum;
  uint64_t Untimed = 0;
  for (const GroupResult *G : Groups) {
    const Outcome &Found = G->Found;
    K.Launches += G->Launches;
    K.Time += G->Time;
    K.Result = std::max(K.Result, Found.Result);
    addOnce(K.Notes, Found.Result == Verdict::Skipped
                         ? "skipped: " + Found.Detail
                         : Found.Detail);
    if (!G->Chosen.empty())
      addOnce(K.Notes, "built with the saved choice '" + G->Chosen + "'");
    Untimed += G->Launches - G->TimedLaunches;
    if (!Found.Timed)
      continue;
    K.ReplayedLaunches += G->Launches;
    K.ReplayedTime += G->Time;
    Sum.Ours += G->Launches * (Found.Twin > 0 ? Found.Twin : Found.Ours);
    Sum.Unmerged += G->Launches * Found.Ours;
    Sum.Theirs += G->Launches * (Found.Theirs + Found.TheirsAgain) / 2;
    Sum.Noise += G->Launches * std::abs(Found.Theirs - Found.TheirsAgain);
    Sum.OurRegisters = Found.OurRegisters;
    Sum.TheirRegisters = Found.TheirRegisters;
    if (Found.Twin > 0) {
      Sum.MergedLaunches += G->Launches;
      Sum.TwinRegisters = Found.TwinRegisters;
    }
  }
  if (Untimed != 0)
    K.Notes.push_back(formatv("its share leaves out {0} of its {1} launches",
                              Untimed, K.Launches));
  if (K.ReplayedLaunches != 0) {
    Sum.Noise /= Sum.Theirs;
    Sum.Ours /= K.ReplayedLaunches;
    Sum.Unmerged /= K.ReplayedLaunches;
    Sum.Theirs /= K.ReplayedLaunches;
    K.Replayed = Sum;
  }
  return K;
}

Summary ptxfold::timing::summarize(const std::vector<GroupResult> &Groups) {
  Summary Result;
  std::map<std::string, std::vector<const GroupResult *>> BySymbol;
  for (const GroupResult &G : Groups) {
    BySymbol[G.Symbol].push_back(&G);
    addOnce(Result.GPUs, G.Found.GPU);
  }
  for (const auto &[Symbol, OfKernel] : BySymbol) {
    const KernelResult &K =
        Result.Kernels.emplace_back(summarizeKernel(OfKernel));
    Result.Time += K.Time;
    Result.ReplayedTime += K.ReplayedTime;
    Result.TheirTime += K.theirTime();
  }
  sort(Result.Kernels, [](const KernelResult &A, const KernelResult &B) {
    return std::tie(B.Time, A.Symbol) < std::tie(A.Time, B.Symbol);
  });
  return Result;
}
