//===- Main.cpp - ptxfold-check -------------------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Runs a program with the checking runtime in place of NVIDIA's, and reports
// what that found. Ledger.h is the place to start.
//
//===----------------------------------------------------------------------===//

#include "PTXFold/Probe.h"
#include "Reports.h"
#include "ToolSupport/Outputs.h"
#include "ToolSupport/Reporting.h"
#include "Toolkit/Commands.h"
#include "Watch/Command.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::checker;

const char ptxfold::ToolName[] = "ptxfold-check";

static cl::opt<unsigned>
    Blocks("blocks", cl::init(8), cl::cat(toolOptions()),
           cl::value_desc("count"),
           cl::desc("Sample this many blocks of a large launch (default: 8)"));
static cl::opt<uint64_t> Instructions(
    "instructions", cl::init(50'000'000), cl::cat(toolOptions()),
    cl::value_desc("count"),
    cl::desc("Run about this many for each kernel (default: 50000000)"));
static cl::opt<uint64_t>
    Seed("seed", cl::init(0), cl::cat(toolOptions()), cl::value_desc("number"),
         cl::desc("Chooses the random blocks (default: 0)"));

static constexpr char Overview[] =
    "runs a program without a GPU. At each launch, it interprets nvcc's code\n"
    "and PTXFold's from the same memory, and compares the results. Build the\n"
    "program with 'ptxfold-nvcc --ptxfold-measure -cudart=shared'.\n";

static constexpr char RuntimeName[] = "libPTXFoldRuntime.so";
static constexpr uint64_t FewestInstructions = 1000,
                          MostInstructions = 1'000'000'000'000;

static void prepend(const char *Variable, const Twine &First) {
  StringRef Rest = std::getenv(Variable);
  setenv(Variable, (First + (Rest.empty() ? "" : ":") + Rest).str().c_str(),
         /*overwrite=*/1);
}

/// The library is preloaded, since a program's own search path may lead to
/// NVIDIA's. It has that one's names too, since there may be none to find.
static Error replaceRuntime(const std::string &Library,
                            const std::string &Folder) {
  if (StringRef(Folder).find_first_of(":;") != StringRef::npos)
    return createStringError("the loader cannot search '" + Folder +
                             "'; set TMPDIR to a folder without ':' or ';'");
  for (const char *Name : {RuntimeName, "libcudart.so.12", "libcudart.so.13"})
    if (std::error_code Failure =
            sys::fs::create_link(Library, Folder + "/" + Name))
      return createFileError(Folder, Failure);
  prepend("LD_LIBRARY_PATH", Folder);
  prepend("LD_PRELOAD", RuntimeName);
  setenv(PTXFOLD_PROBE_VARIABLE, Library.c_str(), /*overwrite=*/1);
  setenv(LedgerVariable, Folder.c_str(), 1);
  // nvcc's build has no twins, so every launch must come as the kernel's.
  setenv("PTXFOLD_TWINS", "0", 1);
  return Error::success();
}

/// Returns ptxfold-check's status.
static int report(const SharedFolder &Folder, const Settings &Shared,
                  ArrayRef<std::string> Command, int Status) {
  if (std::optional<std::string> Cause =
          expectedToOptional(Folder.read("failure")))
    fail(*Cause);
  std::string Program = "'" + Command[0] + "'";
  if (Status)
    Program += " ended with status " + std::to_string(Status) + ", and";
  if (!Shared.Attached)
    fail(Program + " has no code to compare; build it with 'ptxfold-nvcc "
                   "--ptxfold-measure -cudart=shared', and see that it does "
                   "not keep nvcc's code");
  if (!Shared.Kernels)
    fail(Program + " launched no kernel");
  std::vector<KernelRecord> Records;
  for (unsigned Number = 0; Number < Shared.Kernels; ++Number) {
    Expected<KernelRecord> Record = KernelRecord::open(Folder, Number);
    if (!Record)
      fail("the program could not record its launches: " +
           toString(Record.takeError()));
    Records.push_back(std::move(*Record));
  }

  Report R = makeReport(Records, Shared, Status);
  if (!writeReports(R, Command, Status))
    return 1;
  if (R.count(Verdict::Different))
    return RegressionStatus;
  if (R.count(Verdict::Skipped) == R.Rows.size())
    fail("no kernel could be compared");
  // A program that checks a sample's results is expected to fail. From 126
  // on, a status comes from the loader, a shell or a signal.
  return ranWhole(Records) || Status >= 126 ? Status : 0;
}

static Expected<int> check(const Arguments &Command, const std::string &Library,
                           const std::string &Name) {
  SharedFolder Folder(Name);
  Settings *Shared = nullptr;
  if (Error Failure =
          Folder.map<Settings>("settings", /*Create=*/true).moveInto(Shared))
    return Failure;
  Shared->Seed = Seed;
  Shared->Blocks = Blocks;
  Shared->Instructions = Instructions;
  if (Error Failure = replaceRuntime(Library, Name))
    return Failure;

  Expected<int> Status = finish(Process::start(Command));
  if (!Status || endingSignal())
    return Status;
  return finish(
      Process::fork([&] { return report(Folder, *Shared, Command, *Status); }));
}

int main(int Argc, char **Argv) {
  std::vector<std::string> Command = parseCommandLine(Argc, Argv, Overview);
  if (Blocks < 2)
    fail("--blocks must be at least 2, for the first and the last");
  if (Instructions < FewestInstructions || Instructions > MostInstructions)
    fail("--instructions must be from " + Twine(FewestInstructions) + " to " +
         Twine(MostInstructions));
  checkProgram(Command);
  std::string Library = findLibrary(RuntimeName);
  return inTemporaryFolder([&](const std::string &Folder) {
    return check(Command, Library, Folder);
  });
}
