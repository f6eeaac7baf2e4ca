//===- Command.cpp - Options and reports of both tools --------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Watch/Command.h"
#include "ToolSupport/CommandLine.h"
#include "ToolSupport/Files.h"
#include "ToolSupport/Outputs.h"
#include "ToolSupport/Reporting.h"
#include "Toolkit/Process.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include <csignal>

using namespace llvm;
using namespace ptxfold;

cl::OptionCategory &ptxfold::toolOptions() {
  static cl::OptionCategory Category("Options");
  return Category;
}

/// It only names the arguments in --help; see countOwnArguments.
static cl::opt<std::string> Usage(cl::Positional, cl::cat(toolOptions()),
                                  cl::desc("PROGRAM [ARGUMENTS...]"));
static cl::opt<bool> JSON("json", cl::cat(toolOptions()),
                          cl::desc("Print JSON instead of the table"));
static cl::opt<std::string> OutputPath(
    "output", cl::cat(toolOptions()), cl::value_desc("file"),
    cl::desc("Print here, not to standard error; - is standard output"));
static cl::alias OutputAlias("o", cl::aliasopt(OutputPath));
static cl::opt<std::string> HTMLPath("html", cl::cat(toolOptions()),
                                     cl::value_desc("file"),
                                     cl::desc("Also write a page"));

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

std::vector<std::string> ptxfold::parseCommandLine(int Argc, char **Argv,
                                                   StringRef Overview) {
  int Own = countOwnArguments(Argc, Argv);
  parseOptions(ToolName, toolOptions(), Own, Argv, Overview);
  std::vector<std::string> Command(Argv + Own, Argv + Argc);
  if (Command.empty() || Command[0].empty())
    fail("no program; name one that was built with 'ptxfold-nvcc "
         "--ptxfold-measure'");
  return Command;
}

/// The files need not exist yet.
static bool areSame(StringRef A, StringRef B) {
  auto Normal = [](StringRef Path) {
    SmallString<128> Whole = Path;
    std::ignore = sys::fs::make_absolute(Whole);
    sys::path::remove_dots(Whole);
    return Whole;
  };
  return Normal(A) == Normal(B) || sys::fs::equivalent(A, B);
}

static void checkOutputs(const std::string &Program,
                         std::vector<std::string> Inputs,
                         const cl::opt<std::string> *Own) {
  Inputs[0] = Program;
  SmallVector<const cl::opt<std::string> *> Outputs = {&OutputPath, &HTMLPath,
                                                       Own};
  erase_if(Outputs, [](const auto *Path) { return !Path || Path->empty(); });
  for (auto [Index, Path] : enumerate(Outputs)) {
    checkReportPath(Path->ArgStr, *Path, Inputs);
    for (const auto *Earlier : ArrayRef(Outputs).take_front(Index))
      if (areSame(*Path, *Earlier))
        fail("--" + Path->ArgStr + " and --" + Earlier->ArgStr +
             " both name '" + *Path + "'");
  }
}

void ptxfold::checkProgram(ArrayRef<std::string> Command,
                           const cl::opt<std::string> *Output) {
  ErrorOr<std::string> Path = sys::findProgramByName(Command[0]);
  if (!Path)
    fail("cannot find '" + Command[0] + "' on PATH");
  checkOutputs(*Path, Command, Output);
}

std::string ptxfold::findLibrary(StringRef Name) {
  std::string Self = sys::fs::getMainExecutable(ToolName, &Usage);
  std::string Path = (sys::path::parent_path(sys::path::parent_path(Self)) +
                      "/lib/ptxfold/" + Name)
                         .str();
  if (!sys::fs::exists(Path))
    fail("cannot find '" + Path +
         "'; keep PTXFold's bin and lib folders together");
  return Path;
}

int ptxfold::inTemporaryFolder(
    function_ref<Expected<int>(const std::string &)> Work) {
  catchSignals({SIGHUP, SIGTERM}, /*Dropped=*/{SIGINT, SIGQUIT});
  SmallString<128> Parent;
  sys::path::system_temp_directory(/*ErasedOnReboot=*/true, Parent);
  // The program may change its directory.
  std::error_code Failure = sys::fs::make_absolute(Parent);
  std::string Folder;
  if (!Failure)
    Failure =
        errorToErrorCode(makeFolder(Parent + "/" + ToolName).moveInto(Folder));
  if (Failure)
    fail("cannot make a folder in '" + Parent + "': " + Failure.message() +
         "; set TMPDIR to a writable folder");

  Expected<int> Status = Work(Folder);
  std::ignore = sys::fs::remove_directories(Folder);
  if (!Status)
    fail(toString(Status.takeError()));
  return *Status;
}

bool ptxfold::writeReports(const Report &R, ArrayRef<std::string> Command,
                           int ExitStatus) {
  // A file size limit is an error of the write, not a crash.
  std::signal(SIGXFSZ, SIG_IGN);
  std::string Text = JSON ? renderJSON(R, Command, ExitStatus) : renderTable(R);
  if (!OutputPath.empty())
    writeReport(OutputPath, Text);
  else
    errs() << Text;
  if (errs().has_error())
    return false;
  if (!HTMLPath.empty())
    writeReport(HTMLPath, renderHTML(R, Command));
  return true;
}
