//===- Summary.h - From groups of launches to kernels -----------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The program's own run says how much each kernel matters. The replays say how
// its two builds compare.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TOOLS_TIME_SUMMARY_H
#define PTXFOLD_TOOLS_TIME_SUMMARY_H

#include "Session.h"
#include <optional>

namespace ptxfold::timing {

struct GroupResult {
  unsigned Number = 0;
  std::string Symbol;
  uint64_t Launches = 0, TimedLaunches = 0;
  /// In the program, as all other times are, in microseconds.
  double Time = 0;
  Outcome Found;
  /// As in SavedLaunch.
  std::string Checksum, Target, Chosen;
  bool HasTwin = false;
};

/// The means, over a kernel's launches, of their groups' replays.
struct Timing {
  /// Ours is as the program runs, with the twin for the launches that took it.
  double Ours = 0, Theirs = 0, Unmerged = 0;
  uint64_t MergedLaunches = 0;
  /// How far nvcc's build is from itself, as a part of its time.
  double Noise = 0;
  int OurRegisters = 0, TheirRegisters = 0, TwinRegisters = 0;

  double ratio() const { return Ours / Theirs; }
  /// Whether the difference is more than noise can explain.
  bool isSlower() const;
};

struct KernelResult {
  std::string Symbol;
  uint64_t Launches = 0, ReplayedLaunches = 0;
  /// In the program: of all its launches, and of the groups that were replayed.
  double Time = 0, ReplayedTime = 0;
  std::optional<Timing> Replayed;
  /// The worst of its groups.
  Verdict Result = Verdict::Skipped;
  /// Why launches were skipped, and where results differ.
  std::vector<std::string> Notes;

  /// An estimate of Time with nvcc's build. What was not replayed is taken to
  /// be unchanged.
  double theirTime() const {
    return Replayed ? Time - ReplayedTime + ReplayedTime / Replayed->ratio()
                    : Time;
  }
  bool isRegression() const {
    return Result == Verdict::Different || (Replayed && Replayed->isSlower());
  }
};

struct Summary {
  std::vector<std::string> GPUs;
  /// The longest first.
  std::vector<KernelResult> Kernels;
  /// Sums over the kernels.
  double Time = 0, ReplayedTime = 0, TheirTime = 0;

  double share(double Part) const { return Time > 0 ? Part / Time : 0; }
  bool hasReplays() const { return ReplayedTime > 0; }
};

KernelResult summarizeKernel(llvm::ArrayRef<const GroupResult *> Groups);
Summary summarize(const std::vector<GroupResult> &Groups);

} // namespace ptxfold::timing

#endif // PTXFOLD_TOOLS_TIME_SUMMARY_H
