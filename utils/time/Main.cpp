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

#include "Driver.h"
#include "Files.h"
#include "OutOfMemory.h"
#include "Process.h"
#include "Replay.h"
#include "Reporting.h"
#include "Reports.h"
#include "__ptxfold_probe.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include <csignal>

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::timing;

const char ptxfold::ToolName[] = "ptxfold-time";

static cl::OptionCategory Category("Options");
/// It only names the arguments in --help; see countOwnArguments.
static cl::opt<std::string> Usage(cl::Positional, cl::cat(Category),
                                  cl::desc("PROGRAM [ARGUMENTS...]"));
static cl::opt<bool> JSON("json", cl::cat(Category),
                          cl::desc("Print JSON instead of the table"));
static cl::opt<std::string> OutputPath(
    "output", cl::cat(Category), cl::value_desc("file"),
    cl::desc("Print here, not to standard error; - is standard output"));
static cl::alias OutputAlias("o", cl::aliasopt(OutputPath));
static cl::opt<std::string> HTMLPath("html", cl::cat(Category),
                                     cl::value_desc("file"),
                                     cl::desc("Also write a page"));
static cl::opt<bool> FailOnRegression(
    "fail-on-regression", cl::cat(Category),
    cl::desc("Exit with 2 if a kernel is slower, or its results differ"));
static cl::opt<unsigned>
    TimeLimit("time-limit", cl::init(30), cl::cat(Category),
              cl::value_desc("seconds"),
              cl::desc("Wait this long for a launch (default: 30)"));
static cl::opt<unsigned> DiskLimit(
    "disk-limit", cl::cat(Category), cl::value_desc("MiB"),
    cl::desc(
        "Save at most this much in TMPDIR (default: half of its free space)"));

static constexpr char Overview[] =
    "runs a program that was built with 'ptxfold-nvcc --ptxfold-measure',\n"
    "then replays its launches with nvcc's code and with PTXFold's, and\n"
    "compares their times and results.\n";

static constexpr unsigned LongestTimeLimit = 24 * 60 * 60;

/// LLVM's parser must not see the program's arguments, since it would expand
/// those that begin with '@'.
static int countOwnArguments(int Argc, char **Argv) {
  int Count = 1;
  while (Count < Argc) {
    StringRef Word = Argv[Count];
    if (!Word.starts_with("-"))
      break;
    ++Count;
    if (Word == "--")
      break;
    cl::Option *Known = cl::getRegisteredOptions().lookup(Word.ltrim('-'));
    Count += Known && Known->getValueExpectedFlag() == cl::ValueRequired;
  }
  return std::min(Count, Argc);
}

static std::string findProbe() {
  std::string Self = sys::fs::getMainExecutable(ToolName, &Category);
  std::string Path = (sys::path::parent_path(sys::path::parent_path(Self)) +
                      "/lib/ptxfold/libPTXFoldProbe.so")
                         .str();
  if (!sys::fs::exists(Path))
    fail("cannot find '" + Path +
         "'; keep PTXFold's bin and lib folders together");
  return Path;
}

static std::string makeFolder() {
  SmallString<128> Parent;
  sys::path::system_temp_directory(/*ErasedOnReboot=*/true, Parent);
  // The program may change its directory.
  std::error_code Failure = sys::fs::make_absolute(Parent);
  std::string Folder = (Parent + "/ptxfold-time-XXXXXX").str();
  if (!Failure && !mkdtemp(Folder.data()))
    Failure = errnoAsErrorCode();
  if (Failure)
    fail("cannot make a folder in '" + Parent + "': " + Failure.message() +
         "; set TMPDIR to a writable folder");
  return Folder;
}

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

static Expected<Summary> replayAll(const Session &S) {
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
                      {Verdict::Skipped, Launch.Obstacle}});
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
  return summarize(Groups);
}

/// Returns ptxfold-time's status for a program that has succeeded.
static int report(const Session &S, ArrayRef<std::string> Command, int Status) {
  // A file size limit is an error of the write, not a crash.
  std::signal(SIGXFSZ, SIG_IGN);
  reportOutOfMemory(ToolName, "replaying the launches");
  if (!S.settings().Attached)
    fail("'" + Command[0] +
         "' has no code to compare; build it with 'ptxfold-nvcc "
         "--ptxfold-measure'");
  Expected<Summary> Result = replayAll(S);
  if (!Result)
    fail(toString(Result.takeError()));
  if (Result->Kernels.empty())
    fail("'" + Command[0] +
         "' launched no kernel that was built with --ptxfold-measure");

  std::string Text =
      JSON ? renderJSON(*Result, Command, Status) : renderTable(*Result);
  if (!OutputPath.empty())
    writeReport(OutputPath, Text);
  else
    errs() << Text;
  if (errs().has_error())
    return 1;
  if (!HTMLPath.empty())
    writeReport(HTMLPath, renderHTML(*Result, Command));

  if (!FailOnRegression)
    return 0;
  if (any_of(Result->Kernels, std::mem_fn(&KernelResult::isRegression)))
    return RegressionStatus;
  if (!Result->hasReplays())
    fail("--fail-on-regression has nothing to judge, since no kernel was "
         "replayed");
  return 0;
}

static void checkOutputs(const std::string &Program,
                         std::vector<std::string> Inputs) {
  Inputs[0] = Program;
  for (const cl::opt<std::string> *Report : {&OutputPath, &HTMLPath})
    if (!Report->empty())
      checkReportPath(Report->ArgStr, *Report, Inputs);
  if (!HTMLPath.empty() && (HTMLPath.getValue() == OutputPath.getValue() ||
                            sys::fs::equivalent(HTMLPath, OutputPath)))
    fail("--html and --output both name '" + HTMLPath + "'");
}

static Expected<int> measure(const std::string &Path,
                             ArrayRef<std::string> Command) {
  setenv(PTXFOLD_PROBE_VARIABLE, findProbe().c_str(), /*overwrite=*/1);
  std::string Folder = makeFolder();
  setenv(SessionVariable, Folder.c_str(), 1);
  scope_exit Cleanup(
      [&] { std::ignore = sys::fs::remove_directories(Folder); });
  Expected<Session> S = startSession(Folder);
  if (!S)
    return S.takeError();

  Expected<int> Status = runProgram(Path, Command);
  if (!Status || endingSignal())
    return Status;
  Expected<int> Judged = runChild([&] { return report(*S, Command, *Status); });
  return Judged && *Status != 0 ? std::move(Status) : std::move(Judged);
}

int main(int Argc, char **Argv) {
  cl::HideUnrelatedOptions(Category);
  cl::SetVersionPrinter([](raw_ostream &OS) {
    OS << ToolName << ": PTXFold " PTXFOLD_VERSION "\n";
  });
  int Own = countOwnArguments(Argc, Argv);
  cl::ParseCommandLineOptions(Own, Argv, Overview);
  std::vector<std::string> Command(Argv + Own, Argv + Argc);
  if (Command.empty() || Command[0].empty())
    fail("no program; name one that was built with 'ptxfold-nvcc "
         "--ptxfold-measure'");
  if (TimeLimit == 0 || TimeLimit > LongestTimeLimit)
    fail("--time-limit must be from 1 to " + Twine(LongestTimeLimit) +
         " seconds");
  ErrorOr<std::string> Path = sys::findProgramByName(Command[0]);
  if (!Path)
    fail("cannot find '" + Command[0] + "' on PATH");
  checkOutputs(*Path, Command);
  if (Error Failure = Driver::load())
    fail("this machine has no CUDA driver: " + toString(std::move(Failure)));

  Expected<int> Status = measure(*Path, Command);
  if (!Status)
    fail(toString(Status.takeError()));
  return *Status;
}
