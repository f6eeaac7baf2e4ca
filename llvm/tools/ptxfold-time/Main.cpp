//===- Main.cpp - ptxfold-time --------------------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Runs a program with the probe in it, replays the launches that the probe has
// saved, and reports. Session.h is the place to start.
//
//===----------------------------------------------------------------------===//

#include "Choosing.h"
#include "Interpreter/Driver.h"
#include "PTXFold/Probe.h"
#include "Replay.h"
#include "Reports.h"
#include "ToolSupport/OutOfMemory.h"
#include "ToolSupport/Outputs.h"
#include "ToolSupport/Reporting.h"
#include "Toolkit/Commands.h"
#include "Watch/Command.h"
#include "llvm/Support/FileSystem.h"
#include <csignal>

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::timing;

const char ptxfold::ToolName[] = "ptxfold-time";

static cl::opt<bool> FailOnRegression(
    "fail-on-regression", cl::cat(toolOptions()),
    cl::desc("Exit with 2 if a kernel is slower, or its results differ"));
static cl::opt<std::string>
    ChoicesPath("save-choices", cl::cat(toolOptions()), cl::value_desc("file"),
                cl::desc("Save each kernel's fastest build, for ptxfold-nvcc "
                         "--ptxfold-choices"));
static cl::opt<unsigned>
    TimeLimit("time-limit", cl::init(30), cl::cat(toolOptions()),
              cl::value_desc("seconds"),
              cl::desc("Wait this long for a launch (default: 30)"));
static cl::opt<unsigned> DiskLimit(
    "disk-limit", cl::cat(toolOptions()), cl::value_desc("MiB"),
    cl::desc(
        "Save at most this much in TMPDIR (default: half of its free space)"));

static constexpr char Overview[] =
    "runs a program that was built with 'ptxfold-nvcc --ptxfold-measure',\n"
    "then replays its launches with nvcc's code and with PTXFold's, and\n"
    "compares their times and results.\n";

static constexpr unsigned LongestTimeLimit = 24 * 60 * 60;

static Expected<Session> startSession(const std::string &Folder) {
  ErrorOr<sys::fs::space_info> Space = sys::fs::disk_space(Folder);
  if (!Space)
    return createFileError(Folder, Space.getError());
  Expected<Session> S = Session::open(Folder, /*Create=*/true);
  if (S) {
    S->settings().TimeLimit = TimeLimit;
    S->settings().DiskLeft = DiskLimit.getNumOccurrences()
                                 ? uint64_t(DiskLimit) << 20
                                 : Space->available / 2;
  }
  return S;
}

static Expected<std::vector<GroupResult>> replayAll(const Session &S) {
  std::vector<GroupResult> Groups;
  std::vector<unsigned> Replayable;
  for (unsigned Number = 0; Number < S.settings().Groups; ++Number) {
    SavedLaunch Launch;
    Tally *Counts = nullptr;
    if (Error Failure = S.tally(Number, /*Create=*/false).moveInto(Counts))
      return createStringError("the program could not record its launches: " +
                               toString(std::move(Failure)));
    if (Error Failure = S.load(Number, Launch))
      return Failure;
    if (Counts->Launches == 0)
      continue;
    Groups.push_back({Number,
                      Launch.Kernel,
                      Counts->Launches,
                      Counts->TimedLaunches,
                      Counts->Nanoseconds / 1e3,
                      {Verdict::Skipped, Launch.Obstacle},
                      Launch.Checksum,
                      Launch.Target,
                      Launch.Chosen,
                      Launch.HasTwin});
    if (Launch.Obstacle.empty())
      Replayable.push_back(Number);
  }

  if (errs().is_displayed() && !Replayable.empty())
    errs() << ToolName << ": replaying " << Replayable.size()
           << " of the program's launches\n";
  if (Error Failure = replayGroups(S, Replayable))
    return Failure;
  for (GroupResult &G : Groups)
    if (G.Found.Detail.empty())
      if (Error Failure = S.load(G.Number, G.Found))
        return Failure;
  return Groups;
}

/// Returns ptxfold-time's status for a program that has succeeded.
static int report(const Session &S, ArrayRef<std::string> Command, int Status) {
  reportOutOfMemory(ToolName, "replaying the launches");
  if (!S.settings().Attached)
    fail("'" + Command[0] +
         "' has no code to compare; build it with 'ptxfold-nvcc "
         "--ptxfold-measure'");
  std::vector<GroupResult> Groups;
  if (Error Failure = replayAll(S).moveInto(Groups))
    fail(toString(std::move(Failure)));
  if (Groups.empty())
    fail("'" + Command[0] +
         "' launched no kernel that was built with --ptxfold-measure");

  Summary Result = summarize(Groups);
  Report R = makeReport(Result);
  // The table is still worth having if the choices cannot be saved.
  std::string Unsaved;
  if (!ChoicesPath.empty()) {
    std::signal(SIGXFSZ, SIG_IGN);
    if (Expected<std::string> Sentence = saveChoices(Groups, ChoicesPath))
      R.Conclusions.push_back(*Sentence);
    else
      Unsaved = toString(Sentence.takeError());
  }
  if (!writeReports(R, Command, Status))
    return 1;
  if (!Unsaved.empty())
    fail(Unsaved);
  if (!FailOnRegression)
    return 0;
  if (any_of(Result.Kernels, std::mem_fn(&KernelResult::isRegression)))
    return RegressionStatus;
  if (!Result.hasReplays())
    fail("--fail-on-regression has nothing to judge, since no kernel was "
         "replayed");
  return 0;
}

static Expected<int> measure(const Arguments &Command,
                             const std::string &Folder) {
  setenv(SessionVariable, Folder.c_str(), /*overwrite=*/1);
  Expected<Session> S = startSession(Folder);
  if (!S)
    return S.takeError();

  Expected<int> Status = finish(Process::start(Command));
  if (!Status || endingSignal())
    return Status;
  Expected<int> Judged =
      finish(Process::fork([&] { return report(*S, Command, *Status); }));
  return Judged && *Status != 0 ? std::move(Status) : std::move(Judged);
}

int main(int Argc, char **Argv) {
  std::vector<std::string> Command = parseCommandLine(Argc, Argv, Overview);
  if (TimeLimit == 0 || TimeLimit > LongestTimeLimit)
    fail("--time-limit must be from 1 to " + Twine(LongestTimeLimit) +
         " seconds");
  if (ChoicesPath.getNumOccurrences() && ChoicesPath.empty())
    fail("--save-choices needs the name of a file");
  checkProgram(Command, &ChoicesPath);
  if (Error Failure = readChoices(ChoicesPath).takeError())
    fail("--save-choices cannot update " + toString(std::move(Failure)));
  if (Error Failure = Driver::load())
    fail("this machine has no CUDA driver: " + toString(std::move(Failure)));

  setenv(PTXFOLD_PROBE_VARIABLE, findLibrary("libPTXFoldProbe.so").c_str(),
         /*overwrite=*/1);
  return inTemporaryFolder(
      [&](const std::string &Folder) { return measure(Command, Folder); });
}
