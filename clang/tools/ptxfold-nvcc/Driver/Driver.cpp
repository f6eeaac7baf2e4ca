//===- Driver.cpp - Running nvcc with our steps in place ------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/Report.h"
#include "Driver/Steps.h"
#include "Jobs/Choosing.h"
#include "Jobs/Plan.h"
#include "Launcher/Launcher.h"
#include "ToolSupport/Files.h"
#include "Toolkit/CUDA.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"
#include <csignal>
#include <cstdlib>
#include <fcntl.h>
#include <unistd.h>

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::nvcc;

/// Outlives \p Words. Their output goes to \p Log, if that is given.
static Expected<int> runToEnd(const Arguments &Words,
                              const std::string &Log = "") {
  Expected<int> Status = finish(Process::start(Words, Log));
  if (Status && endingSignal())
    return 128 + endingSignal();
  return Status;
}

/// Whether nvcc itself is given a flag, rather than a tool through -Xptxas.
static bool hasFlag(const Arguments &Words, StringRef Short, StringRef Long) {
  for (auto [Previous, Word] : zip(Words, drop_begin(Words))) {
    StringRef Flag = Previous;
    bool Forwards = (Flag.starts_with("-X") && !Flag.contains('=')) ||
                    Flag.ends_with("-options");
    if (!Forwards && (Word == Short || Word == Long))
      return true;
  }
  return false;
}

/// nvcc's profile would overwrite CICC_PATH, so nvcc is told to skip it, and is
/// given the profile's settings in its environment.
static Error redirectSteps(Arguments &Words, const Plan &Steps,
                           const std::string &Work, bool Measure) {
  SmallVector<const char *> Tools = {"/cicc", "/ptxas"};
  if (Measure)
    Tools.push_back("/cudafe++");
  SmallString<128> Self;
  std::error_code Failure = sys::fs::real_path("/proc/self/exe", Self);
  for (const char *Tool : Tools)
    if (!Failure)
      Failure = sys::fs::create_link(Self, Work + Tool);
  if (Failure)
    return createFileError(Work, Failure);

  // CMake reads the settings from the output of -v.
  bool Verbose = hasFlag(Words, "-v", "--verbose");
  for (const auto &[Name, Value] : Steps.settings()) {
    if (Verbose)
      errs() << "#$ " << Name << '=' << Value << '\n';
    setenv(Name.c_str(), Value.c_str(), /*overwrite=*/1);
  }
  unsetenv("NVVMIR_LIBRARY_DIR");
  setenv("CICC_PATH", Work.c_str(), 1);
  setenv("PATH", (Work + ":" + Steps.setting("PATH")).c_str(), 1);
  setenv(WorkVariable, Work.c_str(), 1);
  Words.insert(Words.begin() + 1,
               {"--dont-use-profile", "--libdevice-directory",
                Steps.setting("NVVMIR_LIBRARY_DIR")});
  return Error::success();
}

/// A colon would split PATH, and a comma the arguments of fatbinary, which nvcc
/// gives its own files too. Such a folder gets another name for as long as this
/// process lives.
static Expected<std::string> plainNameOf(const std::string &Folder) {
  if (Folder.find_first_of(":,") == std::string::npos)
    return Folder;
  int Descriptor = open(Folder.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC);
  if (Descriptor < 0)
    return createFileError(Folder, errnoAsErrorCode());
  SmallString<32> Self;
  if (std::error_code Failure = sys::fs::real_path("/proc/self", Self))
    return createFileError("/proc/self", Failure);
  return (Self + "/fd/" + Twine(Descriptor)).str();
}

/// Returns the text of the choices file \p Path, if it is valid.
static Expected<std::string> readChoices(const std::string &Path) {
  Expected<std::string> Text = readFile(Path);
  if (!Text)
    return createStringError("--ptxfold-choices: " +
                             toString(Text.takeError()));
  if (Error Failure = parseChoices(*Text, Path).takeError())
    return Failure;
  return Text;
}

/// The jobs of one file may have the same notes.
static void printNotes(StringRef Lines) {
  SmallVector<StringRef> All;
  SplitString(Lines, All, "\n");
  for (StringRef Line : std::set(All.begin(), All.end()))
    WithColor::note(errs(), "ptxfold-nvcc") << Line << '\n';
}

Expected<int> nvcc::runDriver(Arguments Words, Options Chosen) {
  Toolkit CUDA = findToolkit();
  if (CUDA.Nvcc.empty())
    return createStringError(Twine(CUDA.WhyNoNvcc));
  Words[0] = CUDA.Nvcc;
  append_range(Words, cacheFlags(CUDA, Words));
  if (hasFlag(Words, "-dryrun", "--dryrun"))
    return createStringError(Twine(become(Words)));

  catchSignals({SIGHUP, SIGINT, SIGTERM});
  // These compile nothing, and so need no folder.
  if (hasFlag(Words, "-V", "--version") || hasFlag(Words, "-h", "--help"))
    return runToEnd(Words);

  std::string Choices;
  if (!Chosen.Choices.empty()) {
    if (Error Failure = readChoices(Chosen.Choices).moveInto(Choices))
      return Failure;
    append_range(Words, choicesFlags(Chosen.Choices, Choices));
  }

  // nvcc reads no other variable for this.
  SmallString<128> Folder(StringRef(std::getenv("TMPDIR")));
  if (Folder.empty())
    Folder = "/tmp";
  if (std::error_code Failure = sys::fs::make_absolute(Folder))
    return createFileError(Folder, Failure);
  std::string Plain, Work;
  if (Error Failure = plainNameOf(Folder.c_str()).moveInto(Plain))
    return Failure;
  if (Plain != Folder)
    setenv("TMPDIR", Plain.c_str(), /*overwrite=*/1);
  if (Error Failure = makeFolder(Plain + "/ptxfold-nvcc").moveInto(Work))
    return Failure;
  scope_exit Cleanup([&] {
    if (Chosen.Keep)
      errs() << "ptxfold-nvcc: note: the intermediate files are in " << Folder
             << Work.substr(Plain.size()) << '\n';
    else if (std::error_code Failure = sys::fs::remove_directories(Work))
      errs() << "ptxfold-nvcc: note: cannot remove " << Work << ": "
             << Failure.message() << '\n';
  });

  // If the dry run fails, so will nvcc, with its own diagnostic.
  Arguments DryRun = Words;
  DryRun.insert(DryRun.begin() + 1, "--dryrun");
  bool IsListed = expectedToOptional(runToEnd(DryRun, Work + "/plan")) == 0;
  if (endingSignal())
    return 128 + endingSignal();
  Plan Steps(IsListed ? readFileOrEmpty(Work + "/plan") : "");
  if (!Steps.compilesDeviceCode())
    return runToEnd(Words);
  if (Steps.setting("NVVMIR_LIBRARY_DIR").empty() ||
      Steps.setting("_HERE_").empty()) {
    diagnose({{Words[0], "every architecture", "", 0, "it reads no profile"}},
             Chosen.Strict);
    return Chosen.Strict ? 1 : runToEnd(Words);
  }

  // A broken installation is an error, not a reason to keep nvcc's code.
  library();
  findStock("clang");
  findStock("llc");
  if (Error Failure = redirectSteps(Words, Steps, Work, Chosen.Measure))
    return Failure;
  if (!Chosen.Twins)
    if (Error Failure = writeFile(Work + "/no-twins", ""))
      return Failure;
  if (!Choices.empty())
    if (Error Failure = writeFile(Work + "/choices", Choices))
      return Failure;
  setenv("PTXFOLD_NVCC_STRICT", Chosen.Strict ? "1" : "0", 1);
  Expected<int> Status = runToEnd(Words);

  auto ReadRecords = [&](const char *Name) {
    return findRecords(readFileOrEmpty(Work + Name));
  };
  printNotes(readFileOrEmpty(Work + "/notes"));
  diagnose(ReadRecords("/failures"), Chosen.Strict);
  if (Chosen.Verbose && Status && *Status == 0) {
    errs() << readFileOrEmpty(Work + "/remarks");
    printSummary(ReadRecords("/records"), errs());
  }
  return Status;
}
