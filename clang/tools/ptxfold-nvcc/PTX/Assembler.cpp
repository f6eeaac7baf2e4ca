//===- Assembler.cpp - Trying the PTX with ptxas --------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "PTX/Assembler.h"
#include "PTX/Twins.h"
#include "PTXFold/GPUs.h"
#include "ToolSupport/Files.h"
#include "Toolkit/Names.h"
#include "Toolkit/Resources.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace ::ptxfold;
using namespace ::ptxfold::nvcc;
using llvm::ptxfold::GPULimits;

static bool isVerbose(const Arguments &Words) {
  return is_contained(Words, "-v") || is_contained(Words, "--verbose");
}

static std::string cacheEntry(const std::string &Cache, const Arguments &Flags,
                              StringRef PTX) {
  return Cache + "/" + digest(join(drop_begin(Flags), "\n") + PTX.str());
}

/// Writes \p Output with the extensions .cubin and .log, and returns the log.
static Expected<std::string> assemble(const Job &J, Arguments Words,
                                      const std::string &Input,
                                      const std::string &Output) {
  Words[0] = J.Tools + "/ptxas";
  if (!isVerbose(Words))
    Words.push_back("-v");
  append_range(Words, Arguments{Input, "-o", Output + ".cubin"});
  return capture(Words, Output + ".log");
}

/// The resources of these \p Kernels in nvcc's code, or of all that it has.
/// ptxas is slow, so it gets only the kernels that it has not yet seen.
static Expected<ResourceLog> measureTheirs(const Job &J, Arguments Words,
                                           ArrayRef<std::string> Kernels,
                                           bool NeedsAll) {
  std::string Saved = cacheEntry(J.Folder, Words, "");
  std::string Log = readFileOrEmpty(Saved);
  ResourceLog Known = ResourceLog::parse(Log);
  if (!NeedsAll) {
    size_t Before = Words.size();
    for (const std::string &Kernel : Kernels)
      if (!Known.Kernels.count(Kernel))
        Words.push_back("--entry=" + Kernel);
    if (Words.size() == Before)
      return Known;
    // Relocatable code is assembled only as a whole.
    if (J.Relocatable)
      Words.resize(Before);
  }
  Expected<std::string> More =
      assemble(J, Words, J.file("theirs.ptx"), J.file("theirs"));
  if (!More)
    return More.takeError();
  if (Error Failure = appendToFile(Saved, *More))
    return Failure;
  return ResourceLog::parse(Log + *More);
}

/// The job's ptxas commands, without those that only check the PTX.
static std::vector<Arguments> machineCodeCommands(const Job &J) {
  std::vector<Arguments> Commands = J.Assemble;
  erase_if(Commands, [](const Arguments &Words) {
    return StringRef(join(Words, " ")).contains(" -arch=compute_");
  });
  return Commands;
}

/// The most registers that allow a block as large as \p Registers does.
static unsigned mostForSameBlockSize(unsigned Registers, const GPULimits &GPU) {
  unsigned Warps = GPU.residentWarps(std::max(Registers, 64U));
  while (Registers < GPULimits::RegistersPerThread &&
         GPU.residentWarps(Registers + 1) >= Warps)
    ++Registers;
  return Registers;
}

namespace {
/// What ptxas made of a module.
struct Build {
  /// The stack that one level of each recursion takes, in sum. ptxas cannot
  /// bound a recursion, so the author has sized the stack for nvcc's frames.
  unsigned recursiveFrameBytes() {
    unsigned Bytes = 0;
    for (const std::string &Name : Module.recursiveFunctions())
      Bytes += Used.Frames[Name].Stack;
    return Bytes;
  }

  unsigned spilledBytes(const std::string &Kernel) {
    unsigned Bytes = 0;
    for (const std::string &Name : Module.reachableFrom(Kernel))
      Bytes += Used.Frames[Name].SpillStores;
    return Bytes;
  }

  /// ptxas itself keeps a kernel within its launch bounds.
  bool mayLimitBlock(const std::string &Kernel) {
    const auto &Directives = Module.find(Kernel)->Directives;
    return Used.Kernels[Kernel].Registers > 64 &&
           !Directives.count(".maxntid") && !Directives.count(".reqntid");
  }

  bool mayLimitSharedMemory(const std::string &Kernel) {
    return Used.Kernels[Kernel].SharedBytes &&
           any_of(Module.Symbols, [](const auto &Entry) {
             return Entry.second.Space == ".shared" &&
                    Entry.second.Linkage == Symbol::Extern;
           });
  }

  const Interface &Module;
  ResourceLog Used;
};
} // namespace

/// Adds to \p Next what \p Kernel needs, if it was compiled under \p Limits.
static void restrain(const Job &J, const std::string &Kernel, Build &Ours,
                     Build &Theirs, const Restraints &Limits,
                     Restraints &Next) {
  auto Keep = [&](const Twine &What, bool IsChoice) {
    Next.Kept[Kernel] = {("'" + sourceName(Kernel) + "' " + What).str(),
                         IsChoice};
  };
  ResourceLog::Kernel Used = Ours.Used.Kernels[Kernel],
                      Allowed = Theirs.Used.Kernels[Kernel];
  unsigned Most =
      mostForSameBlockSize(Allowed.Registers, GPULimits::of(J.Target));
  if (Ours.mayLimitSharedMemory(Kernel) &&
      alignTo(Used.SharedBytes, 16) > alignTo(Allowed.SharedBytes, 16))
    return Keep("would leave less dynamic shared memory", /*IsChoice=*/false);
  if (unsigned Bytes = Ours.spilledBytes(Kernel);
      Bytes && !J.DebugInfo && !Theirs.spilledBytes(Kernel))
    return Keep("would spill " + Twine(Bytes) + " bytes", /*IsChoice=*/true);
  if (!Ours.mayLimitBlock(Kernel) || Used.Registers <= Most)
    return;
  if (Limits.Registers.count(Kernel))
    return Keep("needs more registers than nvcc's", /*IsChoice=*/false);
  unsigned &Least = Next.Registers.try_emplace(Kernel, Most).first->second;
  Least = std::min(Least, Most);
}

/// Why \p Kernel is better off without its twin, or null.
static const char *lossOfTwin(const Job &J, const std::string &Kernel,
                              const Twin &Own, Build &Ours) {
  if (Ours.spilledBytes(Own.Name))
    return "it would spill";
  auto Warps = [&](const std::string &Name) {
    return GPULimits::of(J.Target).residentWarps(
        Ours.Used.Kernels[Name].Registers);
  };
  // Copies that run in turn have no more loads in flight to make up for it.
  return Own.Kind->hasLoops() && Warps(Own.Name) < Warps(Kernel)
             ? "fewer warps would be resident"
             : nullptr;
}

static void restrainRecursions(const Interface &Ours, const Restraints &Limits,
                               Restraints &Next) {
  Next.Recursions = true;
  if (!Limits.Recursions)
    return;
  std::vector<std::string> Recursive = Ours.recursiveFunctions();
  for (const std::string &Kernel : Ours.kernels())
    for (const std::string &Name : Ours.reachableFrom(Kernel))
      if (is_contained(Recursive, Name))
        Next.Kept.try_emplace(Kernel,
                              Refusal{"the recursion in '" + sourceName(Name) +
                                      "' needs more stack than nvcc's"});
}

Expected<bool> nvcc::tryAssembling(const Job &J, const Interface &OurModule,
                                   const Interface &TheirModule,
                                   const std::string &Cache,
                                   Restraints &Limits) {
  std::vector<Arguments> Commands = machineCodeCommands(J);
  // Without machine code in the output, the driver will assemble the PTX.
  if (Commands.empty()) {
    Commands.push_back({"ptxas", "-arch=" + J.Target});
    if (J.Relocatable)
      Commands.back().emplace_back("--compile-only");
  }

  Restraints Next = Limits;
  bool NeedsMoreStack = false;
  for (const Arguments &Words : Commands) {
    Expected<std::string> Log =
        assemble(J, Words, J.file("ours.ptx"), J.file("ours"));
    if (!Log)
      return Log.takeError();
    Build Ours = {OurModule, ResourceLog::parse(*Log)},
          Theirs = {TheirModule, {}};
    std::string Entry = cacheEntry(Cache, Words, OurModule.Text);
    for (const char *Extension : {".log", ".cubin"})
      if (auto Failure =
              sys::fs::rename(J.file("ours") + Extension, Entry + Extension))
        return createFileError(Entry, Failure);

    for (const auto &[Kernel, Own] : findTwins(OurModule, TheirModule))
      if (const char *Why = lossOfTwin(J, Kernel, Own, Ours))
        Next.Single[Kernel] = Why;

    std::vector<std::string> AtRisk = OurModule.kernels();
    erase_if(AtRisk, [&](const std::string &Kernel) {
      return Limits.Kept.count(Kernel) || !TheirModule.find(Kernel) ||
             !(Ours.mayLimitBlock(Kernel) || Ours.spilledBytes(Kernel) ||
               Ours.mayLimitSharedMemory(Kernel));
    });
    unsigned RecursiveBytes = Ours.recursiveFrameBytes();
    if (AtRisk.empty() && !RecursiveBytes)
      continue;
    if (Error Failure = measureTheirs(J, Words, AtRisk, RecursiveBytes)
                            .moveInto(Theirs.Used))
      return Failure;

    NeedsMoreStack |= RecursiveBytes > Theirs.recursiveFrameBytes();
    for (const std::string &Kernel : AtRisk)
      restrain(J, Kernel, Ours, Theirs, Limits, Next);
  }
  if (NeedsMoreStack)
    restrainRecursions(OurModule, Limits, Next);

  bool IsSame = Next.Kept.size() == Limits.Kept.size() &&
                Next.Registers == Limits.Registers &&
                Next.Single == Limits.Single &&
                Next.Recursions == Limits.Recursions;
  if (IsSame && NeedsMoreStack)
    return createStringError("a recursion needs more stack than nvcc's");
  Limits = std::move(Next);
  return IsSame;
}

Expected<std::string> nvcc::makeFatbin(const Job &J, const std::string &Input,
                                       const std::string &Cache) {
  Expected<std::string> PTX = readFile(Input);
  if (!PTX)
    return PTX.takeError();
  Arguments Pack = {J.Tools + "/fatbinary", "-64", "-compress=false",
                    "--create=" + Input + ".fatbin"};
  auto AddImage = [&](StringRef Kind, StringRef Target, StringRef File) {
    Pack.push_back(("--image3=kind=" + Kind +
                    ",sm=" + Target.split('_').second + ",file=" + File)
                       .str());
  };
  AddImage("ptx", J.Target, Input);

  for (const Arguments &Words : machineCodeCommands(J)) {
    std::string Output = cacheEntry(Cache, Words, *PTX);
    if (!sys::fs::exists(Output + ".cubin")) {
      Output = Input + "." + utostr(Pack.size());
      if (Error Failure = assemble(J, Words, Input, Output).takeError())
        return Failure;
    }
    for (StringRef Word : Words)
      if (Word.consume_front("-arch="))
        AddImage("elf", Word, Output + ".cubin");
  }

  // The driver uses these flags if it has to assemble the PTX.
  Arguments Flags;
  if (!J.Assemble.empty())
    for (StringRef Word : drop_begin(J.Assemble.front()))
      if (!Word.starts_with("-arch=") && Word != "-m64")
        Flags.push_back(Word.str());
  if (J.Relocatable && !is_contained(Flags, "--compile-only"))
    Flags.emplace_back("--compile-only");
  if (!Flags.empty())
    Pack.push_back("--cmdline=" + join(Flags, " "));
  if (J.Relocatable)
    Pack.emplace_back("--device-c");
  if (Error Failure = capture(Pack, Input + ".log").takeError())
    return Failure;
  return readFile(Input + ".fatbin");
}

Expected<bool> nvcc::reuseAssembly(const Arguments &Words,
                                   const std::string &Cache) {
  auto Input = find_if(Words, [](StringRef W) { return W.ends_with(".ptx"); });
  std::string Output = valueOf(Words, "-o");
  if (Input == Words.end() || Output.empty())
    return false;
  // ptxas says why a file cannot be read.
  std::string PTX = readFileOrEmpty(*Input);
  Arguments Flags = Words;
  erase_if(Flags, [&](const std::string &Word) {
    return Word == *Input || Word == "-o" || Word == Output;
  });
  std::string Entry = cacheEntry(Cache, Flags, PTX);
  if (!sys::fs::exists(Entry + ".cubin"))
    return false;

  std::string Cubin, Log;
  if (Error Failure = joinErrors(readFile(Entry + ".cubin").moveInto(Cubin),
                                 readFile(Entry + ".log").moveInto(Log)))
    return Failure;
  if (Error Failure = writeFile(Output, Cubin))
    return Failure;
  for (StringRef Line : split(Log, '\n'))
    if (!Line.empty() &&
        (isVerbose(Words) ||
         !(Line.starts_with("ptxas info") || Line.starts_with(" "))))
      errs() << Line << '\n';
  return true;
}
