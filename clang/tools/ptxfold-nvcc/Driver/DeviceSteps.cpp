//===- DeviceSteps.cpp - What nvcc runs as cicc and ptxas -----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The real cicc always runs. Its PTX is the reference, and its C is what clang
// compiles. The result takes the place of cicc's only after every check has
// passed.
//
//===----------------------------------------------------------------------===//

#include "Driver/Replacement.h"
#include "Driver/Report.h"
#include "Driver/Steps.h"
#include "Jobs/Choosing.h"
#include "PTX/Assembler.h"
#include "PTX/Measure.h"
#include "PTX/Twins.h"
#include "ToolSupport/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include <cstdlib>

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::nvcc;

/// Gives \p Records to the driver, and warns of \p Failures. The host compiler
/// gets the records too, with \p Code, through cicc's \p Stub.
static Error publish(ArrayRef<Record> Records, ArrayRef<Record> Failures,
                     const std::string &Code, const std::string &Stub,
                     const std::string &Work) {
  auto Embed = [](ArrayRef<Record> Some) {
    return join(map_range(Some, embedRecord), "");
  };
  // The host compiler reads only one architecture's stub, after all are done.
  std::string Shared = Work + "/" + digest(Records[0].File) + ".h";
  std::pair<std::string, std::string> Additions[] = {
      {Work + "/records", Embed(Records)},
      {Work + "/failures", Embed(Failures)},
      {Shared, Embed(Records) + Code},
      {Stub, "\n#if __has_include(\"" + Shared + "\")\n#include \"" + Shared +
                 "\"\n#endif\n"}};
  for (const auto &[Path, Text] : Additions)
    if (!Path.empty())
      if (Error Failure = appendToFile(Path, Text))
        return Failure;
  return Error::success();
}

/// Splits \p Whole into a record for our kernels, and one for each cause in
/// \p Kept.
static void splitByCause(Record Whole,
                         const std::map<std::string, Refusal> &Kept,
                         std::vector<Record> &Records,
                         std::vector<Record> &Failures) {
  std::map<std::pair<std::string, bool>, uint64_t> Counts;
  for (const auto &[Kernel, Why] : Kept)
    ++Counts[{Why.Cause, Why.IsChoice}];
  Whole.Kernels -= Kept.size();
  Records.push_back(Whole);
  for (const auto &[Why, Count] : Counts) {
    Records.push_back(
        {Whole.File, Whole.Target, Whole.Identity, Count, Why.first});
    if (!Why.second)
      Failures.push_back(Records.back());
  }
}

static Expected<Plan> readPlan(const std::string &Work) {
  Expected<std::string> Text = readFile(Work + "/plan");
  if (!Text)
    return Text.takeError();
  return Plan(*Text);
}

/// Makes a tool's name mean NVIDIA's program again.
static Error restorePath(const std::string &Work) {
  Expected<Plan> Steps = readPlan(Work);
  if (!Steps)
    return Steps.takeError();
  setenv("PATH", Steps->setting("PATH").c_str(), /*overwrite=*/1);
  return Error::success();
}

/// Tells \p J of the driver's options.
static Error configure(Job &J, const Plan &Steps, const Interface &Theirs,
                       bool HasStub, const std::string &Work) {
  // Only the host code of this file launches a twin.
  J.MakesTwins = HasStub && !sys::fs::exists(Work + "/no-twins") &&
                 J.Optimize && !J.DebugInfo && canLaunchTwins(J);
  Expected<std::vector<Choice>> Choices =
      parseChoices(readFileOrEmpty(Work + "/choices"), "choices");
  if (!Choices)
    return Choices.takeError();
  std::string Notes = applyChoices(*Choices, Steps, Theirs, J);
  if (HasStub && sys::fs::exists(Work + "/cudafe++"))
    J.Marker = markerName(J, Theirs.Text);
  return appendToFile(Work + "/notes", Notes);
}

Expected<int> nvcc::runCicc(Arguments Words, const std::string &Work) {
  Expected<Plan> Steps = readPlan(Work);
  if (!Steps)
    return Steps.takeError();
  // Older toolkits find cicc on PATH.
  std::string CiccPath = Steps->setting("CICC_PATH");
  setenv("PATH", Steps->setting("PATH").c_str(), /*overwrite=*/1);
  setenv("CICC_PATH", CiccPath.c_str(), 1);
  Words[0] = CiccPath.empty() ? "cicc" : CiccPath + "/cicc";

  std::string Folder;
  if (Error Failure = makeFolder(Work + "/" + targetOf(Words)).moveInto(Folder))
    return Failure;
  // The output may be a stream, and must not be written before the checks.
  std::string Output = valueOf(Words, "-o"), Reference = Folder + "/theirs.ptx";
  if (Output.empty())
    return createStringError(Twine(become(Words)));
  *std::next(find(Words, "-o")) = Reference;
  // -ptx and -cubin do not ask for the C, which is written only with a stub.
  std::string Stub = valueOf(Words, "--stub_file_name");
  for (const char *Flag :
       {"--gen_c_file_name", "--stub_file_name", "--gen_device_file_name"})
    if (!is_contained(Words, Flag))
      Words.insert(Words.begin() + 1, {Flag, Folder + "/" + (Flag + 2)});
  Process Cicc = Process::start(Words);
  Expected<Job> J = Job::read(Words, *Steps, Folder);
  if (Expected<int> Status = finish(Cicc); !Status || *Status) {
    consumeError(J.takeError());
    return Status;
  }

  Expected<std::string> PTX = readFile(Reference);
  if (!PTX)
    return PTX.takeError();
  Interface Theirs = Interface::parse(*PTX);
  std::string Builds;
  if (J)
    if (Error Failure = configure(*J, *Steps, Theirs, !Stub.empty(), Work))
      return Failure;
  bool IsMeasured = J && !J->Marker.empty();
  Expected<Replacement> Ours = J ? replace(*J, Theirs, Work) : J.takeError();

  Record R = {valueOf(Words, "--orig_src_file_name"), targetOf(Words),
              digest(join(Theirs.kernels(), " ")), Theirs.kernels().size(), ""};
  std::vector<Record> Records, Failures;
  Twins Made;
  std::string Missing = Work + "/" + digest(R.File) + ".missing.h";
  if (Ours) {
    *PTX = std::move(Ours->PTX);
    Made = findTwins(Interface::parse(*PTX), Theirs);
    if (Error Failure =
            joinErrors(editStub(*J, Stub, Made, Missing),
                       appendToFile(Work + "/remarks", Ours->Remarks)))
      return Failure;
    if (Error Failure = appendToFile(Work + "/notes", Ours->Notes))
      return Failure;
    splitByCause(R, Ours->Kept, Records, Failures);
    if (IsMeasured)
      if (Error Failure = embedBuilds(*J, Ours->Kept, Work).moveInto(Builds))
        return Failure;
  } else {
    R.Cause = toString(Ours.takeError());
    Records = Failures = {R};
    if (IsMeasured && J->Relocatable) {
      *PTX += defineMarker(*J);
      if (Error Failure = embedTheirs(*J, Work).moveInto(Builds))
        return Failure;
    }
  }
  if (Error Failure = noteMissingTwins(Theirs, Made, Missing))
    return Failure;
  if (Error Failure = publish(Records, Failures, Builds, Stub, Work))
    return Failure;
  if (!Failures.empty() && StringRef(std::getenv("PTXFOLD_NVCC_STRICT")) == "1")
    return 1;
  if (Error Failure = writeFile(Output, *PTX))
    return Failure;
  return 0;
}

Expected<int> nvcc::runPtxas(Arguments Words, const std::string &Work) {
  Expected<bool> Done = reuseAssembly(Words, Work);
  if (!Done)
    return Done.takeError();
  if (*Done)
    return 0;
  if (Error Failure = restorePath(Work))
    return Failure;
  Words[0] = "ptxas";
  return createStringError(Twine(become(Words)));
}

Expected<int> nvcc::runCudafe(Arguments Words, const std::string &Work) {
  if (Error Failure = restorePath(Work))
    return Failure;
  Words[0] = "cudafe++";
  if (Expected<int> Status = finish(Process::start(Words)); !Status || *Status)
    return Status;
  if (Error Failure = addHooks(valueOf(Words, "--gen_c_file_name")))
    return Failure;
  return 0;
}
