//===- DeviceSteps.cpp - What nvcc runs as cicc and ptxas -----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The real cicc always runs, and its PTX is the reference. clang compiles and
// optimizes the same source meanwhile. The result takes the place of cicc's
// only after every check has passed.
//
//===----------------------------------------------------------------------===//

#include "Assembler.h"
#include "Commands.h"
#include "Measure.h"
#include "Report.h"
#include "Steps.h"
#include "TemplateKeywords.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include <cstdlib>

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::nvcc;

/// Runs one of LLVM's tools, and keeps the command for --ptxfold-keep.
static Error runTool(Arguments Words, const Arguments &Inputs,
                     const std::string &Output) {
  append_range(Words, Inputs);
  append_range(Words, Arguments{"-o", Output});
  std::string Lines;
  for (const std::string &Word : Words)
    Lines += Word + "\n";
  if (Error Failure = writeFile(Output + ".command", Lines))
    return Failure;
  return capture(Words, Output + ".log").takeError();
}

static Error runFrontEnd(const Job &J, const std::string &Output) {
  Expected<Arguments> Command = frontEndCommand(J);
  if (!Command)
    return Command.takeError();
  TemplateKeywords Keywords;
  while (true) {
    Expected<Arguments> Copies = Keywords.writeCopies(J);
    if (!Copies)
      return Copies.takeError();
    Error Failure = runTool(*Command, *Copies, Output);
    if (!Failure)
      return Error::success();
    Expected<std::string> Log = readFile(Output + ".log");
    if (!Log)
      return joinErrors(std::move(Failure), Log.takeError());
    if (!Keywords.addMissing(*Log))
      return Failure;
    consumeError(std::move(Failure));
  }
}

/// Returns the file of the front end's bitcode. Whichever process comes first
/// makes it, and the other waits.
static Expected<std::string> parse(const Job &J, const std::string &Work) {
  std::string Shared = Work + "/" + digest(J.Source + J.Target) + ".bc";
  std::error_code Code;
  raw_fd_ostream LockFile(Shared + ".lock", Code);
  if (Code)
    return createFileError(Work, Code);
  Expected<sys::fs::FileLocker> Lock = LockFile.lock();
  if (!Lock)
    return Lock.takeError();
  if (sys::fs::exists(Shared))
    return Shared;

  if (Error Failure = runFrontEnd(J, J.file("source.bc")))
    return Failure;
  if (std::error_code Failure = sys::fs::rename(J.file("source.bc"), Shared))
    return createFileError(Shared, Failure);
  return Shared;
}

/// Writes optimized.bc.
static Expected<Closures> compileToBitcode(const Job &J,
                                           const std::string &Work) {
  Expected<std::string> Parsed = parse(J, Work);
  if (!Parsed)
    return Parsed.takeError();
  std::string Bitcode = J.file("prepared.bc");
  Closures Found;
  if (Error Failure = prepareBitcode(J, *Parsed, Bitcode).moveInto(Found))
    return Failure;
  if (Error Failure =
          runTool(optimizerCommand(J), {Bitcode}, J.file("optimized.bc")))
    return Failure;
  return Found;
}

/// Writes ours.ptx, and returns its text if its interface is \p Theirs.
static Expected<std::string> compileToPTX(const Job &J, const Interface &Theirs,
                                          const Restraints &Limits) {
  std::string Bound = J.file("bound.bc"), Output = J.file("ours.ptx");
  std::string Missing, PTX;
  if (Error Failure =
          bindBitcode(J, Theirs, Limits, J.file("optimized.bc"), Bound)
              .moveInto(Missing))
    return Failure;
  if (Error Failure =
          runTool(backEndCommand(J, Theirs.Version), {Bound}, Output))
    return Failure;
  if (Error Failure = readFile(Output).moveInto(PTX))
    return Failure;
  PTX += Missing;
  if (Error Failure =
          checkInterface(Theirs, Interface::parse(PTX), J.Relocatable))
    return Failure;
  PTX += defineMarker(J);
  if (Error Failure = writeFile(Output, PTX))
    return Failure;
  return PTX;
}

/// Returns the PTX that can replace the output of \p Cicc, which has finished.
static Expected<std::string> replacement(const Job &J, const Arguments &Cicc,
                                         const Closures &Ours,
                                         const Interface &Theirs,
                                         const std::string &Work) {
  if (J.ExtendedLambdas) {
    std::string Stub, DeviceC;
    if (Error Failure = joinErrors(
            readFile(valueOf(Cicc, "--stub_file_name")).moveInto(Stub),
            readFile(valueOf(Cicc, "--gen_device_file_name"))
                .moveInto(DeviceC)))
      return Failure;
    if (Error Failure = checkClosures(Ours, Stub, DeviceC))
      return Failure;
  }

  Restraints Limits;
  while (true) {
    Expected<std::string> PTX = compileToPTX(J, Theirs, Limits);
    if (!PTX)
      return PTX;
    Expected<Restraints> Needed =
        tryAssembling(J, J.file("ours.ptx"), valueOf(Cicc, "-o"), Theirs, Work);
    if (!Needed)
      return Needed.takeError();
    if (Needed->Registers.empty() && !Needed->Recursions)
      return PTX;
    if (!Needed->Registers.empty() && !Limits.Registers.empty())
      return createStringError("a kernel needs more registers than nvcc's");
    if (Needed->Recursions && Limits.Recursions)
      return createStringError("a recursion needs more stack than nvcc's");
    Limits.Registers.merge(Needed->Registers);
    Limits.Recursions |= Needed->Recursions;
  }
}

/// Gives \p R to the driver. The host compiler gets it too, with \p Code,
/// through cicc's \p Stub.
static Error publish(const Record &R, const std::string &Code,
                     const std::string &Stub, const std::string &Work) {
  // The host compiler reads only one architecture's stub, after all are done.
  std::string Shared = Work + "/" + digest(R.File) + ".h";
  std::pair<std::string, std::string> Additions[] = {
      {Work + "/records", embedRecord(R)},
      {Shared, embedRecord(R) + Code},
      {Stub, "\n#if __has_include(\"" + Shared + "\")\n#include \"" + Shared +
                 "\"\n#endif\n"}};
  for (const auto &[Path, Text] : Additions)
    if (!Path.empty())
      if (Error Failure = writeFile(Path, Text, /*Append=*/true))
        return Failure;
  return Error::success();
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

Error nvcc::parseAhead(const std::string &Work) {
  Expected<Plan> Steps = readPlan(Work);
  if (!Steps)
    return Steps.takeError();
  auto Commands = Steps->ciccCommands(Work + "/steps");
  if (!Commands)
    return Commands.takeError();
  for (const Arguments &Cicc : *Commands) {
    Expected<std::string> Folder = makeFolder(Work + "/ahead");
    Expected<Job> J =
        Folder ? Job::read(Cicc, *Steps, *Folder) : Folder.takeError();
    if (Error Failure = J ? parse(*J, Work).takeError() : J.takeError())
      return Failure;
  }
  return Error::success();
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
    return become(Words);
  *std::next(find(Words, "-o")) = Reference;
  // -ptx and -cubin do not ask for the files that describe closures.
  std::string Stub = valueOf(Words, "--stub_file_name");
  for (const char *Flag : {"--stub_file_name", "--gen_device_file_name"})
    if (is_contained(Words, "--extended-lambda") && !is_contained(Words, Flag))
      Words.insert(Words.begin() + 1, {Flag, Folder + "/" + (Flag + 2)});

  Expected<pid_t> Cicc = start(Words);
  if (!Cicc)
    return Cicc.takeError();
  Expected<Job> J = Job::read(Words, *Steps, Folder);
  Expected<Closures> Ours = J ? compileToBitcode(*J, Work) : J.takeError();
  if (int Status = finish(*Cicc)) {
    consumeError(Ours.takeError());
    return Status;
  }

  Expected<std::string> PTX = readFile(Reference);
  if (!PTX)
    return PTX.takeError();
  Interface Theirs = Interface::parse(*PTX);
  Record R = {valueOf(Words, "--orig_src_file_name"), targetOf(Words),
              digest(join(Theirs.kernels(), " ")), Theirs.kernels().size(), ""};
  if (J && !Stub.empty() && sys::fs::exists(Work + "/cudafe++"))
    J->Marker = markerName(*J, *PTX);
  Error Refusal =
      Ours ? replacement(*J, Words, *Ours, Theirs, Work).moveInto(*PTX)
           : Ours.takeError();
  std::string Builds;
  if (Refusal)
    R.Cause = toString(std::move(Refusal));
  else if (!J->Marker.empty())
    if (Error Failure = embedBuilds(*J, Work).moveInto(Builds))
      return Failure;
  if (Error Failure = publish(R, Builds, Stub, Work))
    return Failure;
  if (!R.Cause.empty() && StringRef(std::getenv("PTXFOLD_NVCC_STRICT")) == "1")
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
  return become(Words);
}

Expected<int> nvcc::runCudafe(Arguments Words, const std::string &Work) {
  if (Error Failure = restorePath(Work))
    return Failure;
  Words[0] = "cudafe++";
  Expected<pid_t> Process = start(Words);
  if (!Process)
    return Process.takeError();
  if (int Status = finish(*Process))
    return Status;
  if (Error Failure = addHooks(valueOf(Words, "--gen_c_file_name")))
    return Failure;
  return 0;
}
