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
#include "Cache.h"
#include "IRInput.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace ptxfold::compare {

bool isCUDA(StringRef Path) {
  return sys::path::extension(Path).equals_insensitive(".cu");
}

/// Runs a compiler on one file and returns the output file's contents.
static Expected<std::string> translate(Command Words, StringRef Path) {
  ScratchFile Output("out");
  std::string Input = (Path.starts_with("-") ? "./" : "") + Path.str();
  append_values(Words, Input, "-o", Output.path());
  if (Error Failure = run(Words).takeError())
    return Failure;
  return readFile(Output.path());
}

static Expected<std::string>
compileIR(Command Words, StringRef Path,
          const std::optional<std::string> &RecordPath) {
  Expected<IRInput> Input = readIRInput(Path);
  if (!Input)
    return Input.takeError();
  // These come before the user's flags, so that the user's take precedence.
  Words.insert(Words.begin() + 1, Input->Flags.begin(), Input->Flags.end());
  if (RecordPath)
    append_values(Words, "-pass-remarks-filter=ptxfold",
                  "-pass-remarks-output=" + *RecordPath);
  else if (const auto &Bitcode = Input->StrippedBitcode)
    return translate(std::move(Words), ScratchFile("bc", *Bitcode).path());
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
  append_values(Words, "-c", "-emit-llvm",
                LineTables ? "-gline-tables-only" : "-g0");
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
  else
    Words.push_back("-g0");
  return translate(std::move(Words), Path);
}

static Expected<Assembly> runAssembler(Command Ptxas, Command Nvdisasm,
                                       StringRef PTX) {
  ScratchFile Input("ptx", PTX), Cubin("cubin");
  append_values(Ptxas, Input.path(), "-o", Cubin.path());
  Nvdisasm.push_back(Cubin.path());
  Assembly Result;
  if (Error Failure = run(Ptxas).moveInto(Result.Log))
    return Failure;
  if (Error Failure = run(Nvdisasm).moveInto(Result.Listing))
    return Failure;
  return Result;
}

static Expected<Assembly> assembleOrLoad(const Toolchain &Tools,
                                         const Command &Ptxas, StringRef PTX) {
  if (Tools.CacheFolder.empty())
    return runAssembler(Ptxas, Tools.Nvdisasm, PTX);

  constexpr char Separator = '\f';
  CacheEntry Entry(Tools.CacheFolder, Tools.PtxasVersion + Separator +
                                          join(Ptxas, "\n") + Separator +
                                          PTX.str());
  if (std::optional<std::string> Kept = Entry.load()) {
    auto [Log, Listing] = StringRef(*Kept).split(Separator);
    return Assembly{Log.str(), Listing.str()};
  }
  Expected<Assembly> Result = runAssembler(Ptxas, Tools.Nvdisasm, PTX);
  if (!Result)
    return Result;
  if (Error Failure = Entry.store(Result->Log + Separator + Result->Listing))
    return Failure;
  return Result;
}

Expected<Assembly> Toolchain::assemble(StringRef PTX, bool Relocatable) const {
  bool UserAsked =
      is_contained(Ptxas, "-c") || is_contained(Ptxas, "--compile-only");
  Command Words = Ptxas;
  if (Relocatable && !UserAsked)
    Words.push_back("-c");
  Relocatable |= UserAsked;

  Expected<Assembly> Result = assembleOrLoad(*this, Words, PTX);
  if (Result) {
    Result->Relocatable = Relocatable;
    return Result;
  }
  // Only ptxas knows which external functions the driver provides.
  std::string Message = toString(Result.takeError());
  if (!Relocatable && StringRef(Message).contains("Unresolved extern"))
    return assemble(PTX, /*Relocatable=*/true);
  return createStringError(Message);
}

} // namespace ptxfold::compare
