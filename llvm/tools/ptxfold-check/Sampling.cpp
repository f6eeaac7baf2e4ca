//===- Sampling.cpp - Chooses what a launch runs --------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Sampling.h"
#include "Comparison.h"
#include "Outputs.h"
#include "llvm/ADT/APInt.h"
#include "llvm/Support/FormatVariadic.h"
#include <random>

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::checker;

/// Starting a run takes about as long as this many instructions.
static constexpr uint64_t StartCost = 1000;
/// In budgets: what a launch of a new shape may still follow, and what one
/// block may take if there is nothing else to compare.
static constexpr uint64_t NewShapeBudgets = 3, LongBlockBudgets = 10;

static uint64_t volume(Dim3 D) { return uint64_t(D.X) * D.Y * D.Z; }

namespace {

class Sampler {
public:
  Sampler(const Launch &L, LoadedModule &Module, DeviceMemory &Memory,
          const Settings &Chosen, KernelRecord &Record)
      : L(L), Kernel(*Module.symbols().find(L.Kernel)),
        Builds(Module, Memory, L.Kernel), Chosen(Chosen), Record(Record) {}

  /// Runs the launch whole if that takes about \p Allowance instructions or
  /// less.
  Error run(uint64_t Allowance);
  uint64_t cost() const { return Cost; }

private:
  Trial attempt(uint32_t OnlyThreads, uint64_t Limit);
  Trial attemptBlock(uint64_t Index);
  bool attemptWhole(const Trial &First, uint64_t Allowance);
  void accept(const Trial &Theirs, uint64_t Blocks);
  void checkTwin(const Trial &Theirs);
  std::string place() const;
  void sampleOthers();
  Error finish();

  /// It names the part that ran last.
  Launch L;
  const SymbolTable::Symbol &Kernel;
  Comparison Builds;
  const Settings &Chosen;
  KernelRecord &Record;
  Outputs Written;
  uint64_t Cost = 0, TwinCost = 0, BlocksRun = 0;
  /// How many threads of each block run.
  uint32_t Threads = UINT32_MAX;
  /// Whether a compared part has written or printed anything.
  bool HasResults = false;
  Tally Found = {};
  /// Each with its topic.
  std::vector<std::pair<std::string, std::string>> Notes;
};

} // namespace

Trial Sampler::attempt(uint32_t OnlyThreads, uint64_t Limit) {
  L.OnlyThreads = OnlyThreads;
  L.StepLimit = Limit;
  Trial T = Builds.runTheirs(L);
  Cost += StartCost +
          (T.failedBy(RunError::StepLimit) ? Limit : T.Counts.Instructions);
  return T;
}

/// Of a block that is too long, the first warp or the first thread may do,
/// unless it waits for the others.
Trial Sampler::attemptBlock(uint64_t Index) {
  Dim3 Grid = L.Grid;
  L.OnlyBlock = {uint32_t(Index % Grid.X), uint32_t(Index / Grid.X % Grid.Y),
                 uint32_t(Index / Grid.X / Grid.Y)};
  Trial T = attempt(Threads, Chosen.Instructions / 2);
  for (uint32_t Fewer : {32, 1}) {
    if (!T.failedBy(RunError::StepLimit) ||
        Fewer >= std::min<uint64_t>(Threads, volume(L.Block)))
      continue;
    Trial Part = attempt(Fewer, Chosen.Instructions / 2);
    if (Part.failedBy(RunError::Deadlock))
      break;
    Threads = Fewer;
    T = std::move(Part);
  }
  if (T.failedBy(RunError::StepLimit) && !HasResults)
    return attempt(Threads, LongBlockBudgets * Chosen.Instructions);
  return T;
}

std::string Sampler::place() const {
  std::string Place = formatv("launch {0}", Record.tally().Launches);
  if (std::optional<Dim3> B = L.OnlyBlock)
    Place += formatv(", block ({0},{1},{2})", B->X, B->Y, B->Z);
  return Place;
}

/// A twin's block is several of the kernel's, so it has a budget of its own.
void Sampler::checkTwin(const Trial &Theirs) {
  if (Kernel.Twin.empty() || TwinCost >= Chosen.Instructions)
    return;
  Finding F = Builds.judgeTwin(L, Theirs, Kernel.Twin, Kernel.Copies);
  TwinCost += F.OurInstructions;
  if (F.Result == Verdict::Skipped)
    return;
  if (!F.Note.empty())
    Notes.emplace_back("twin " + nameOf(F.Result).str(),
                       place() + ": " + F.Note);
  HasResults |= F.Result != Verdict::Identical;
  Found.Result = std::max(Found.Result, F.Result);
  Found.TwinResult = std::max(Found.TwinResult, F.Result);
  Found.TwinBlocks += L.OnlyBlock ? 1
                                  : divideCeil(L.Grid.X, Kernel.Copies) *
                                        uint64_t(L.Grid.Y) * L.Grid.Z;
}

void Sampler::accept(const Trial &Theirs, uint64_t Blocks) {
  if (Theirs.Failure) {
    bool IsFault = !Theirs.failedBy(RunError::StepLimit) &&
                   !Theirs.failedBy(RunError::Unsupported);
    Notes.emplace_back(
        "skipped", (IsFault ? "skipped: nvcc's build fails: " : "skipped: ") +
                       Theirs.Failure->Message);
    return;
  }
  // A wrong build may hang in every block, which would take long to show again.
  bool IsSettled =
      std::max(Found.Result, Record.tally().Result) == Verdict::Different;
  Finding F = IsSettled ? Finding() : Builds.judge(L, Theirs);
  if (F.Result != Verdict::Skipped && F.Result != Verdict::Different)
    checkTwin(Theirs);
  Written.apply(Theirs.Written);
  fwrite(Theirs.Printed.data(), 1, Theirs.Printed.size(), stdout);
  if (L.OnlyThreads == UINT32_MAX)
    BlocksRun += Blocks;
  else
    Notes.emplace_back(
        "threads",
        formatv("a block is too long, so only {0} of its {1} threads ran",
                L.OnlyThreads, volume(L.Block)));
  if (!Theirs.Counts.FirstStray.empty())
    Notes.emplace_back(
        "stray", "nvcc's build goes out of bounds, and reads zeros there: " +
                     Theirs.Counts.FirstStray);
  if (IsSettled) {
    HasResults = true;
    return;
  }
  if (F.Result == Verdict::Skipped) {
    Notes.emplace_back("skipped", "skipped: " + F.Note);
    return;
  }

  if (F.Result == Verdict::Close && !F.Note.empty())
    Notes.emplace_back(F.Note, F.Note);
  if (F.Result > Verdict::Close)
    Notes.emplace_back(nameOf(F.Result), place() + ": " + F.Note);
  HasResults |= !Theirs.Written.empty() || !Theirs.Printed.empty() ||
                F.Result != Verdict::Identical;
  Found.Result = std::max(Found.Result, F.Result);
  Found.ComparedBlocks += Blocks;
  Found.TheirInstructions += Theirs.Counts.Instructions;
  Found.OurInstructions += F.OurInstructions;
}

bool Sampler::attemptWhole(const Trial &First, uint64_t Allowance) {
  uint64_t Blocks = volume(L.Grid);
  if (Blocks == 1 || First.Failure || L.OnlyThreads != UINT32_MAX ||
      First.Counts.Instructions > Allowance / Blocks)
    return false;
  L.OnlyBlock.reset();
  Trial Whole = attempt(UINT32_MAX, 2 * Allowance);
  if (Whole.Failure) {
    L.OnlyBlock = {0, 0, 0};
    return false;
  }
  accept(Whole, Blocks);
  return true;
}

/// Goes on beyond the sample's size while no block has written anything.
void Sampler::sampleOthers() {
  uint64_t Blocks = volume(L.Grid);
  std::set<uint64_t> Taken = {0};
  std::mt19937_64 Random(Chosen.Seed);
  auto Draw = [&] {
    return APIntOps::mulhu(APInt(64, Random()), APInt(64, Blocks))
        .getZExtValue();
  };
  for (uint64_t Index = Blocks - 1; Taken.size() < Blocks; Index = Draw()) {
    if (!Taken.insert(Index).second)
      continue;
    accept(attemptBlock(Index), 1);
    if (Cost >= (HasResults ? 1 : NewShapeBudgets) * Chosen.Instructions ||
        (HasResults && Taken.size() >= Chosen.Blocks))
      return;
  }
}

Error Sampler::run(uint64_t Allowance) {
  Trial First = attemptBlock(0);
  if (!attemptWhole(First, Allowance)) {
    accept(First, 1);
    // Other blocks would only fail in the same way.
    if (!First.Failure || First.failedBy(RunError::Fault))
      sampleOthers();
  }
  return finish();
}

Error Sampler::finish() {
  bool IsWhole = BlocksRun == volume(L.Grid);
  Written.finish(/*Fills=*/!IsWhole);
  Tally &Sum = Record.tally();
  Sum.WholeLaunches += IsWhole;
  if (Found.ComparedBlocks && (HasResults || IsWhole)) {
    ++Sum.ComparedLaunches;
    Sum.Result = std::max(Sum.Result, Found.Result);
    Sum.TwinResult = std::max(Sum.TwinResult, Found.TwinResult);
    Sum.TwinBlocks += Found.TwinBlocks;
    Sum.Blocks = SaturatingAdd(Sum.Blocks, volume(L.Grid));
    Sum.ComparedBlocks += Found.ComparedBlocks;
    Sum.TheirInstructions += Found.TheirInstructions;
    Sum.OurInstructions += Found.OurInstructions;
  } else if (Found.ComparedBlocks) {
    Notes.emplace_back("idle",
                       "skipped: no block of a launch's sample wrote anything");
  }
  for (const auto &[Topic, Text] : Notes)
    if (Error Failure = Record.note(Topic, Text))
      return Failure;
  return Error::success();
}

Error checker::checkLaunch(const Launch &L, LoadedModule &Module,
                           DeviceMemory &Memory, const Settings &Chosen,
                           Spending &Spent, KernelRecord &Record) {
  uint64_t Budget = Chosen.Instructions;
  bool IsNewShape =
      Spent.Shapes.emplace(volume(L.Block), Log2_64(volume(L.Grid)) / 2).second;
  if (Spent.Instructions >= (IsNewShape ? NewShapeBudgets : 1) * Budget)
    return Error::success();
  Sampler S(L, Module, Memory, Chosen, Record);
  Error Failure = S.run(Budget - std::min(Budget, Spent.Instructions));
  Spent.Instructions += S.cost();
  return Failure;
}
