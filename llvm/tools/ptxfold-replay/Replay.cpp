//===- Replay.cpp - The ptxfold-replay command ----------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Runs the recorded launches of many PTX files in one process, because creating
// a CUDA context takes far longer than a small kernel does. A kernel that
// faults ruins the context, so the files after a failure run in a new process.
//
//===----------------------------------------------------------------------===//

#include "Interpreter/Driver.h"
#include "Interpreter/GPU.h"
#include "Interpreter/Recording.h"
#include "ToolSupport/CommandLine.h"
#include "ToolSupport/Files.h"
#include "ToolSupport/OutOfMemory.h"
#include "Toolkit/Children.h"
#include "Toolkit/Interface.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"
#include <unistd.h>

using namespace llvm;
using namespace ptxfold;

static cl::OptionCategory Category("Options");
static cl::list<std::string> Inputs(cl::Positional, cl::OneOrMore,
                                    cl::desc("FILE.ptx..."), cl::cat(Category));
static cl::opt<bool> UseGPU("gpu", cl::desc("Run through the CUDA driver"),
                            cl::cat(Category));
static cl::opt<unsigned>
    TimeLimit("time-limit", cl::init(30), cl::cat(Category),
              cl::desc("Seconds for each file (default 30; 0 for any)"));

static constexpr const char *ToolName = "ptxfold-replay";
static constexpr int NoDevice = 2;

namespace {

/// Lives in memory that the running process shares with its parent.
struct Progress {
  unsigned Passed = 0, Failed = 0, Skipped = 0;

  unsigned done() const { return Passed + Failed + Skipped; }
  bool finished() const { return done() == Inputs.size(); }
  /// Adds the current file to \p Count.
  void record(unsigned &Count, StringRef Outcome, const Twine &Reason = "") {
    outs() << Outcome << ": " << Inputs[done()];
    if (!Reason.isTriviallyEmpty())
      outs() << ": " << Reason;
    (outs() << '\n').flush();
    ++Count;
  }
};

} // namespace

[[noreturn]] static void fail(const Twine &Message) {
  WithColor::error(errs(), ToolName) << Message << '\n';
  exit(NoDevice);
}

/// Returns 90 for a device of compute capability 9.0.
static unsigned deviceVersion() {
  if (Error E = Driver::load())
    fail("--gpu needs the CUDA driver: " + toString(std::move(E)));
  Driver CUDA;
  int Device = 0, Major = 0, Minor = 0;
  CUDA.call(cu::Init, 0);
  CUDA.call(cu::DeviceGet, &Device, 0);
  CUDA.call(cu::DeviceGetAttribute, &Major, cu::MajorVersion, Device);
  CUDA.call(cu::DeviceGetAttribute, &Minor, cu::MinorVersion, Device);
  if (Error E = CUDA.error())
    fail("cannot start CUDA: " + toString(std::move(E)));
  return 10 * Major + Minor;
}

static Error replay(const RecordedLaunch &Recorded, const Program &P,
                    StringRef PTX) {
  Launch L = Recorded.request();
  if (Error E = P.check(L))
    return E;
  if (Error E =
          UseGPU ? runOnGPU(PTX.str(), L, 0).takeError() : P.run(L).takeError())
    return E;
  return Recorded.verify(L);
}

/// Returns the reason if the file is skipped, and otherwise an empty string.
static Expected<std::string> replayFile(StringRef Path, unsigned Device) {
  SmallString<128> RecordingPath(Path);
  sys::path::replace_extension(RecordingPath, "yaml");
  std::string PTX, Text;
  Recording Launches;
  if (Error E = readFile(Path).moveInto(PTX))
    return E;
  if (Error E = readFile(RecordingPath).moveInto(Text))
    return E;
  if (Error E = readRecording({Text, RecordingPath}).moveInto(Launches))
    return E;
  Expected<Program> P = Program::parse(PTX, sys::path::filename(Path));
  if (!P)
    return P.takeError();

  unsigned Target = readArchitecture(PTX);
  if (UseGPU && Target > Device)
    return "needs sm_" + utostr(Target);
  if (!UseGPU && any_of(Launches, std::mem_fn(&RecordedLaunch::NeedsGPU)))
    return "needs a GPU";
  for (const RecordedLaunch &Recorded : Launches)
    if (Error E = replay(Recorded, *P, PTX))
      return E;
  return "";
}

static void replayUntilFailure(Progress &P) {
  unsigned Device = UseGPU ? deviceVersion() : 0;
  while (!P.finished()) {
    alarm(TimeLimit);
    Expected<std::string> Skipped = replayFile(Inputs[P.done()], Device);
    if (!Skipped)
      return P.record(P.Failed, "FAIL", toString(Skipped.takeError()));
    if (Skipped->empty())
      P.record(P.Passed, "PASS");
    else
      P.record(P.Skipped, "SKIP", *Skipped);
  }
}

int main(int Argc, char **Argv) {
  reportOutOfMemory(ToolName, "running a kernel");
  parseOptions(
      ToolName, Category, Argc, Argv,
      "Runs the launches that FILE.yaml records for each FILE.ptx, and checks "
      "their results.\n");

  Expected<Progress> Done = runInChildren<Progress>(
      replayUntilFailure,
      [](Progress &P, StringRef Cause) { P.record(P.Failed, "FAIL", Cause); },
      NoDevice);
  if (!Done)
    fail(toString(Done.takeError()));
  outs() << Done->Passed << " passed, " << Done->Failed << " failed, "
         << Done->Skipped << " skipped\n";
  return Done->Failed != 0;
}
