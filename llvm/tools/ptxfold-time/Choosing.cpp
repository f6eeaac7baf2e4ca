//===- Choosing.cpp - Saves the fastest build of each kernel --------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A kernel without an entry is built as usual, with its twin if it has one. So
// nvcc's code or the kernel alone must clearly beat that build to replace it.
//
//===----------------------------------------------------------------------===//

#include "Choosing.h"
#include "Reports.h"
#include "ToolSupport/Files.h"
#include "ToolSupport/Outputs.h"
#include "Toolkit/Names.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::timing;

/// The noise is one sample, and may be small by chance.
static constexpr double LeastMargin = 0.01;
/// Events resolve about this many microseconds.
static constexpr double Resolution = 0.5;

static std::optional<Winner> findWinner(const Timing &T, bool HasTwin) {
  auto Beats = [&](double Fast, double Slow) {
    return Slow - Fast >
           std::max(Fast * std::max(2 * T.Noise, LeastMargin), Resolution);
  };
  if (T.MergedLaunches && Beats(T.Unmerged, T.Ours))
    return Beats(T.Theirs, T.Unmerged) ? Winner::Nvcc : Winner::PTXFold;
  if (Beats(T.Theirs, T.Ours))
    return Winner::Nvcc;
  if (!Beats(T.Ours, T.Theirs))
    return std::nullopt;
  if (T.MergedLaunches && Beats(T.Ours, T.Unmerged))
    return Winner::Merged;
  // Nothing speaks against the twin, which larger launches may yet need.
  return HasTwin ? std::nullopt : std::optional(Winner::PTXFold);
}

static std::string describe(const Timing &T, StringRef GPU) {
  std::string Text = formatv("{0}: nvcc {1}, ptxfold {2}", GPU,
                             formatTime(T.Theirs), formatTime(T.Unmerged));
  return T.MergedLaunches ? Text + ", merged " + formatTime(T.Ours) : Text;
}

Expected<std::vector<Choice>> timing::readChoices(const std::string &Path) {
  if (Path == "-" || !sys::fs::is_regular_file(Path))
    return std::vector<Choice>();
  Expected<std::string> Text = readFile(Path);
  if (!Text)
    return Text.takeError();
  return parseChoices(*Text, Path);
}

/// The groups of each kernel that the file can tell from the others.
static auto groupByEntry(ArrayRef<GroupResult> Groups) {
  std::map<std::array<std::string, 3>, std::vector<const GroupResult *>> Found;
  for (const GroupResult &G : Groups)
    if (!G.Checksum.empty())
      Found[{sourceName(G.Symbol), G.Target, G.Checksum}].push_back(&G);
  // A launch that could not be saved has only a symbol.
  for (auto &Own : make_second_range(Found))
    for (const GroupResult &G : Groups)
      if (G.Checksum.empty() && G.Symbol == Own.front()->Symbol)
        Own.push_back(&G);
  return Found;
}

Expected<std::string> timing::saveChoices(ArrayRef<GroupResult> Groups,
                                          const std::string &Path) {
  std::vector<Choice> Old, New;
  if (Error Failure = readChoices(Path).moveInto(Old))
    return Failure;
  size_t Judged = 0;
  for (const auto &[Key, Own] : groupByEntry(Groups)) {
    const GroupResult &First = *Own.front();
    KernelResult K = summarizeKernel(Own);
    bool Agrees = K.Result <= Verdict::Close;
    if (Agrees && (!K.Replayed || 2 * K.ReplayedTime < K.Time))
      continue;
    ++Judged;

    std::optional<Winner> Best;
    std::string Comment;
    if (Agrees) {
      Best = findWinner(*K.Replayed, First.HasTwin);
      Comment = describe(*K.Replayed, First.Found.GPU);
    }
    // Such a build lacks what the choice has beaten, so it cannot undo it.
    if (First.Chosen == nameOf(Winner::Nvcc)) {
      Best = Winner::Nvcc;
      Comment.clear();
    } else if (First.Chosen == nameOf(Winner::PTXFold) && Agrees && !Best) {
      Best = Winner::PTXFold;
    }

    std::string Kernel = sourceName(First.Symbol);
    auto IsReplaced = [&](const Choice &C) {
      return C.Kernel == Kernel && C.Target == First.Target;
    };
    if (auto Before = find_if(Old, IsReplaced);
        Before != Old.end() && Comment.empty())
      Comment = Before->Comment;
    erase_if(Old, IsReplaced);
    if (Best)
      New.push_back({*Best, First.Target, First.Checksum, Kernel, Comment});
  }
  if (!Judged)
    return createStringError("--save-choices has nothing to choose from, since "
                             "no kernel was timed with both builds");

  auto Count = [&](Winner Build) {
    return count_if(New, [&](const Choice &C) { return C.Build == Build; });
  };
  std::string Sentence = formatv("Saved choices for {0} of {1} kernels: {2} "
                                 "nvcc, {3} ptxfold, {4} merged.",
                                 New.size(), Judged, Count(Winner::Nvcc),
                                 Count(Winner::PTXFold), Count(Winner::Merged));
  append_range(New, Old);
  if (Error Failure = writeOutput(Path, printChoices(std::move(New))))
    return createStringError("cannot write " + toString(std::move(Failure)));
  return Sentence;
}
