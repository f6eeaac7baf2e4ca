//===- Assembler.cpp - Trying the PTX with ptxas --------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Assembler.h"
#include "Names.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::nvcc;

namespace {
struct Resources {
  unsigned Registers = 0, SharedBytes = 0, FrameBytes = 0;
};
using ResourceMap = std::map<std::string, Resources>;
} // namespace

static bool isVerbose(const Arguments &Words) {
  return is_contained(Words, "-v") || is_contained(Words, "--verbose");
}

static std::string cacheEntry(const std::string &Cache, const Arguments &Flags,
                              StringRef PTX) {
  return Cache + "/" + digest(join(drop_begin(Flags), "\n") + PTX.str());
}

/// Writes \p Output with the extensions .cubin and .log.
static Expected<ResourceMap> assemble(const Job &J, Arguments Words,
                                      const std::string &Input,
                                      const std::string &Output) {
  Words[0] = J.Tools + "/ptxas";
  if (!isVerbose(Words))
    Words.push_back("-v");
  append_range(Words, Arguments{Input, "-o", Output + ".cubin"});
  Expected<std::string> Log = capture(Words, Output + ".log");
  if (!Log)
    return Log.takeError();

  ResourceMap Result;
  Regex Entry("Compiling entry function '([^']*)'");
  Regex Registers("Used ([0-9]+) registers"), Shared("([0-9]+) bytes smem");
  Regex Properties("Function properties for ([^ ]*)");
  Regex Frame("([0-9]+) bytes stack frame");
  std::string Kernel, Function;
  for (StringRef Line : split(*Log, '\n')) {
    SmallVector<StringRef, 2> Groups;
    if (Entry.match(Line, &Groups))
      Kernel = Groups[1];
    if (Properties.match(Line, &Groups))
      Function = Groups[1];
    if (Frame.match(Line, &Groups))
      to_integer(Groups[1], Result[Function].FrameBytes);
    if (Registers.match(Line, &Groups))
      to_integer(Groups[1], Result[Kernel].Registers);
    if (Shared.match(Line, &Groups))
      to_integer(Groups[1], Result[Kernel].SharedBytes);
  }
  return Result;
}

/// The job's ptxas commands, without those that only check the PTX.
static std::vector<Arguments> machineCodeCommands(const Job &J) {
  std::vector<Arguments> Commands = J.Steps.Assemble;
  erase_if(Commands, [](const Arguments &Words) {
    return StringRef(join(Words, " ")).contains(" -arch=compute_");
  });
  return Commands;
}

/// The most registers that allow a block as large as \p Registers does. Each of
/// an SM's four partitions has 512 registers a lane, given out in eights.
static unsigned mostForSameBlockSize(unsigned Registers) {
  unsigned Warps = 512 / alignTo(std::max(Registers, 64U), 8);
  return std::min(512 / Warps / 8 * 8, 255U);
}

/// The stack that one level of each recursion takes, in sum. ptxas cannot bound
/// a recursion, so the program's author has sized the stack for nvcc's frames.
static unsigned recursiveFrameBytes(const Interface &Module,
                                    ResourceMap &Used) {
  unsigned Bytes = 0;
  for (const std::string &Name : Module.recursiveFunctions())
    Bytes += Used[Name].FrameBytes;
  return Bytes;
}

Expected<Restraints> nvcc::tryAssembling(const Job &J, const std::string &Ours,
                                         const std::string &Theirs,
                                         const Interface &TheirModule,
                                         const std::string &Cache) {
  Expected<std::string> PTX = readFile(Ours);
  if (!PTX)
    return PTX.takeError();
  Interface Module = Interface::parse(*PTX);
  bool HasDynamicShared = any_of(Module.Symbols, [](const auto &Entry) {
    return Entry.second.Space == ".shared" &&
           Entry.second.Linkage == Symbol::Extern;
  });
  // ptxas itself keeps a kernel within its launch bounds.
  auto MayLimitBlock = [&](const std::string &Kernel, Resources Used) {
    const Symbol *S = Module.find(Kernel);
    return S && Used.Registers > 64 && !S->Directives.count(".maxntid") &&
           !S->Directives.count(".reqntid");
  };

  std::vector<Arguments> Commands = machineCodeCommands(J);
  // Without machine code in the output, the driver will assemble the PTX.
  if (Commands.empty()) {
    Commands.push_back({"ptxas", "-arch=" + J.Target});
    if (J.Relocatable)
      Commands.back().emplace_back("--compile-only");
  }

  Restraints Limits;
  for (const Arguments &Words : Commands) {
    auto Mine = assemble(J, Words, Ours, J.file("ours"));
    if (!Mine)
      return Mine.takeError();
    std::string Entry = cacheEntry(Cache, Words, *PTX);
    for (const char *Extension : {".log", ".cubin"})
      if (auto Failure =
              sys::fs::rename(J.file("ours") + Extension, Entry + Extension))
        return createFileError(Entry, Failure);
    unsigned RecursiveBytes = recursiveFrameBytes(Module, *Mine);
    if (!RecursiveBytes && none_of(*Mine, [&](const auto &Kernel) {
          return MayLimitBlock(Kernel.first, Kernel.second) ||
                 (HasDynamicShared && Kernel.second.SharedBytes);
        }))
      continue;

    auto Reference = assemble(J, Words, Theirs, J.file("theirs"));
    if (!Reference)
      return Reference.takeError();
    Limits.Recursions |=
        RecursiveBytes &&
        RecursiveBytes > recursiveFrameBytes(TheirModule, *Reference);
    for (const auto &[Kernel, Used] : *Mine) {
      Resources Allowed = (*Reference)[Kernel];
      if (HasDynamicShared &&
          alignTo(Used.SharedBytes, 16) > alignTo(Allowed.SharedBytes, 16))
        return createStringError("'" + Twine(sourceName(Kernel)) +
                                 "' would leave less dynamic shared memory");
      unsigned Limit = mostForSameBlockSize(Allowed.Registers);
      if (MayLimitBlock(Kernel, Used) && Used.Registers > Limit) {
        unsigned &Least =
            Limits.Registers.try_emplace(Kernel, Limit).first->second;
        Least = std::min(Least, Limit);
      }
    }
  }
  return Limits;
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
  if (!J.Steps.Assemble.empty())
    for (StringRef Word : drop_begin(J.Steps.Assemble.front()))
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
  Expected<std::string> PTX = readFile(*Input);
  if (!PTX)
    return PTX.takeError();
  Arguments Flags = Words;
  erase_if(Flags, [&](const std::string &Word) {
    return Word == *Input || Word == "-o" || Word == Output;
  });
  std::string Entry = cacheEntry(Cache, Flags, *PTX);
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
