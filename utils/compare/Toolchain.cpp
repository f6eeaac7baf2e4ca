//===- Toolchain.cpp - From an input to machine code ----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The command lines of clang, llc, nvcc, ptxas and nvdisasm.
//
//===----------------------------------------------------------------------===//

#include "Toolchain.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace ptxfold::compare {

bool isCUDA(StringRef Path) { return sys::path::extension(Path) == ".cu"; }

/// Runs a compiler on one file and returns the output file's contents.
static Expected<std::string> translate(Command Words, StringRef Path) {
  ScratchFile Output("out");
  std::string Input = (Path.starts_with("-") ? "./" : "") + Path.str();
  append_values(Words, Input, "-o", Output.path());
  if (Error Failure = run(Words).takeError())
    return Failure;
  return readFile(Output.path());
}

/// llc takes the PTX version from its command line alone, but front ends
/// record the one that their intrinsics need in the functions.
static Expected<Command> findTargetFlags(StringRef Path) {
  LLVMContext Context;
  SMDiagnostic Problem;
  std::unique_ptr<Module> M = getLazyIRFileModule(Path, Problem, Context);
  if (!M && Problem.getLineNo() > 0)
    return createStringError("line " + Twine(Problem.getLineNo()) + ": " +
                             Problem.getMessage());
  if (!M)
    return createStringError(Problem.getMessage());
  if (M->getTargetTriple().empty())
    return Command{"-mtriple=nvptx64-nvidia-cuda"};
  if (!M->getTargetTriple().isNVPTX())
    return createStringError("this is IR for " + M->getTargetTriple().str() +
                             ", not for NVPTX");

  StringRef Newest;
  for (const Function &F : *M)
    for (StringRef Feature :
         split(F.getFnAttribute("target-features").getValueAsString(), ','))
      if (Feature.starts_with("+ptx") && Feature.compare_numeric(Newest) > 0)
        Newest = Feature;
  return Newest.empty() ? Command() : Command{"-mattr=" + Newest.str()};
}

static Expected<std::string>
compileIR(Command Words, StringRef Path,
          const std::optional<std::string> &RecordPath) {
  Expected<Command> Flags = findTargetFlags(Path);
  if (!Flags)
    return Flags.takeError();
  // Before the user's flags, which then prevail.
  Words.insert(Words.begin() + 1, Flags->begin(), Flags->end());
  if (RecordPath)
    append_values(Words, "-pass-remarks-filter=ptxfold",
                  "-pass-remarks-output=" + *RecordPath);
  return translate(std::move(Words), Path);
}

/// nvcc pastes its input's name into shell commands, so it is given a file
/// with a plain name that includes the user's.
static Expected<std::string> compileWithNvcc(const Command &Nvcc,
                                             StringRef Path) {
  SmallString<128> Absolute;
  if (std::error_code Failure = sys::fs::real_path(Path, Absolute))
    return createFileError(Path, Failure);
  ScratchFile Includer("cu", (Absolute.str().contains('"')
                                  ? "#include <" + Absolute + ">\n"
                                  : "#include \"" + Absolute + "\"\n")
                                 .str());
  return translate(Nvcc, Includer.path());
}

Expected<std::string> Toolchain::emitIR(const std::string &Path,
                                        bool LineTables) const {
  Command Words = StockClang;
  append_values(Words, "-c", "-emit-llvm");
  if (LineTables)
    Words.push_back("-gline-tables-only");
  return translate(std::move(Words), Path);
}

Expected<std::string>
Toolchain::compile(Compiler Which, const std::string &Path,
                   const std::optional<std::string> &RecordPath) const {
  if (Which == NVCC)
    return compileWithNvcc(Nvcc, Path);
  if (!isCUDA(Path))
    return compileIR(Which == Fork ? ForkLLC : StockLLC, Path, RecordPath);

  Command Words = Which == Fork ? ForkClang : StockClang;
  Words.push_back("-S");
  if (RecordPath)
    append_values(Words, "-gline-tables-only", "-fsave-optimization-record",
                  "-foptimization-record-passes=ptxfold",
                  "-foptimization-record-file=" + *RecordPath);
  return translate(std::move(Words), Path);
}

static Expected<Assembly> runAssembler(const Toolchain &Tools, StringRef PTX) {
  ScratchFile Input("ptx", PTX), Cubin("cubin");
  Command Words = Tools.Ptxas;
  append_values(Words, Input.path(), "-o", Cubin.path());
  Assembly Result;
  if (Error Failure = run(Words).moveInto(Result.Log))
    return Failure;
  Words = Tools.Nvdisasm;
  Words.push_back(Cubin.path());
  if (Error Failure = run(Words).moveInto(Result.Listing))
    return Failure;
  return Result;
}

Expected<Assembly> Toolchain::assemble(StringRef PTX) const {
  if (CacheFolder.empty())
    return runAssembler(*this, PTX);

  constexpr char Separator = '\f';
  BLAKE3 Key;
  Key.update(PtxasVersion + Separator + join(Ptxas, "\n") + Separator);
  Key.update(PTX);
  std::string Entry = CacheFolder + "/" + toHex(Key.final<16>());
  if (std::optional<std::string> Kept = expectedToOptional(readFile(Entry))) {
    auto [Log, Listing] = StringRef(*Kept).split(Separator);
    return Assembly{Log.str(), Listing.str()};
  }

  Expected<Assembly> Result = runAssembler(*this, PTX);
  if (!Result)
    return Result;
  if (Error Failure =
          writeFile(Entry, Result->Log + Separator + Result->Listing))
    return Failure;
  return Result;
}

} // namespace ptxfold::compare
