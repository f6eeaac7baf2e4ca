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
#include "ToolSupport/Files.h"
#include "Toolkit/Commands.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace ptxfold::compare {

bool isCUDA(StringRef Path) {
  return sys::path::extension(Path).equals_insensitive(".cu");
}

Expected<std::string> Toolchain::run(const Arguments &Words) const {
  ScratchFile Log("log");
  Ending End = runWithin(TimeLimit, Words, Log.path());
  if (!End.Failure.empty())
    return createStringError(Twine(End.Failure));
  StringRef Name = sys::path::filename(Words[0]);
  if (End.TimedOut)
    return createStringError(Name + " was stopped after " +
                             Twine(TimeLimit.count()) +
                             " s; give it longer with --timeout");
  Expected<std::string> Output = readFile(Log.path());
  if (End.status() == 0 || !Output)
    return Output;
  for (StringRef Line :
       {findErrorLine(*Output), StringRef(*Output).ltrim().split('\n').first})
    if (!Line.empty())
      return createStringError(Line);
  return createStringError(Name + ": " + End.describe());
}

/// Runs a compiler on one file and returns the output file's contents.
static Expected<std::string> translate(const Toolchain &Tools, Arguments Words,
                                       StringRef Path,
                                       std::string *Printed = nullptr) {
  ScratchFile Output("out");
  std::string Input = (Path.starts_with("-") ? "./" : "") + Path.str();
  append_values(Words, Input, "-o", Output.path());
  Expected<std::string> Log = Tools.run(Words);
  if (!Log)
    return Log.takeError();
  if (Printed)
    *Printed = std::move(*Log);
  return readFile(Output.path());
}

static Expected<std::string>
compileIR(const Toolchain &Tools, Arguments Words, StringRef Path,
          bool LineTables, const std::optional<std::string> &RecordPath) {
  Expected<IRInput> Input = readIRInput(Path);
  if (!Input)
    return Input.takeError();
  // These come before the user's flags, so that the user's take precedence.
  Words.insert(Words.begin() + 1, Input->Flags.begin(), Input->Flags.end());
  if (RecordPath)
    append_values(Words, "-pass-remarks-filter=ptxfold",
                  "-pass-remarks-output=" + *RecordPath);
  if (const auto &Bitcode = Input->StrippedBitcode; Bitcode && !LineTables)
    return translate(Tools, std::move(Words),
                     ScratchFile("bc", *Bitcode).path());
  return translate(Tools, std::move(Words), Path);
}

/// nvcc pastes its input's name into shell commands, so it is given a file
/// with a plain name that includes the user's.
static Expected<std::string> compileWithNvcc(const Toolchain &Tools,
                                             Arguments Nvcc, StringRef Path,
                                             bool LineTables,
                                             std::string *Printed = nullptr) {
  if (LineTables)
    Nvcc.push_back("-lineinfo");
  SmallString<128> Absolute;
  if (std::error_code Failure = sys::fs::real_path(Path, Absolute))
    return createFileError(Path, Failure);
  ScratchFile Includer("cu", (Absolute.str().contains('"')
                                  ? "#include <" + Absolute + ">\n"
                                  : "#include \"" + Absolute + "\"\n")
                                 .str());
  return translate(Tools, std::move(Nvcc), Includer.path(), Printed);
}

Expected<std::string>
Toolchain::compileAsNvcc(const std::string &Path, bool LineTables,
                         std::vector<std::string> *Warnings) const {
  std::string Printed;
  Expected<std::string> PTX =
      compileWithNvcc(*this, ForkNvcc, Path, LineTables, &Printed);
  for (StringRef Line : split(Printed, '\n'))
    if (Warnings && Line.consume_front("ptxfold-nvcc: warning: ")) {
      // It names the file that includes the user's.
      StringRef AfterFile = Line.split(".cu: ").second;
      Warnings->emplace_back(AfterFile.empty() ? Line : AfterFile);
    }
  return PTX;
}

Expected<std::string> Toolchain::emitIR(const std::string &Path,
                                        bool LineTables) const {
  Arguments Words = StockClang;
  append_values(Words, "-c", "-emit-llvm",
                LineTables ? "-gline-tables-only" : "-g0");
  return translate(*this, std::move(Words), Path);
}

Expected<std::string>
Toolchain::compileEmitted(Compiler Which, const std::string &Path,
                          bool LineTables,
                          const std::optional<std::string> &RecordPath) const {
  return compileIR(*this, Which == Fork ? ForkLLCForCUDA : StockLLC, Path,
                   LineTables, RecordPath);
}

Expected<std::string>
Toolchain::compile(Compiler Which, const std::string &Path, bool LineTables,
                   const std::optional<std::string> &RecordPath) const {
  if (Which == NVCC)
    return compileWithNvcc(*this, Nvcc, Path, LineTables);
  if (!isCUDA(Path))
    return compileIR(*this, Which == Fork ? ForkLLC : StockLLC, Path,
                     LineTables, RecordPath);

  Arguments Words = Which == Fork ? ForkClang : StockClang;
  append_values(Words, "-S", LineTables ? "-gline-tables-only" : "-g0");
  if (RecordPath)
    append_values(Words, "-fsave-optimization-record",
                  "-foptimization-record-passes=ptxfold",
                  "-foptimization-record-file=" + *RecordPath);
  return translate(*this, std::move(Words), Path);
}

static Expected<Assembly> runAssembler(const Toolchain &Tools, Arguments Ptxas,
                                       Arguments Nvdisasm, StringRef PTX) {
  ScratchFile Input("ptx", PTX), Cubin("cubin");
  append_values(Ptxas, Input.path(), "-o", Cubin.path());
  Nvdisasm.push_back(Cubin.path());
  Assembly Result;
  if (Error Failure = Tools.run(Ptxas).moveInto(Result.Log))
    return Failure;
  if (Error Failure = Tools.run(Nvdisasm).moveInto(Result.Listing))
    return Failure;
  return Result;
}

static Expected<Assembly> assembleOrLoad(const Toolchain &Tools,
                                         const Arguments &Ptxas,
                                         const Arguments &Nvdisasm,
                                         StringRef PTX) {
  if (Tools.CacheFolder.empty())
    return runAssembler(Tools, Ptxas, Nvdisasm, PTX);

  constexpr char Separator = '\f';
  CacheEntry Entry(Tools.CacheFolder, Tools.PtxasVersion + Separator +
                                          join(Ptxas, "\n") + Separator +
                                          join(Nvdisasm, "\n") + Separator +
                                          PTX.str());
  if (std::optional<std::string> Kept = Entry.load()) {
    auto [Log, Listing] = StringRef(*Kept).split(Separator);
    return Assembly{Log.str(), Listing.str()};
  }
  Expected<Assembly> Result = runAssembler(Tools, Ptxas, Nvdisasm, PTX);
  if (!Result)
    return Result;
  if (Error Failure = Entry.store(Result->Log + Separator + Result->Listing))
    return Failure;
  return Result;
}

/// ptxas does not optimize a module whose .target directive says `debug`. It
/// mangles the escapes in file names, so each file is named by its number. It
/// also rejects bytes outside ASCII, which stock LLVM writes in comments.
static std::string prepareLineTables(StringRef PTX) {
  std::string Text;
  for (StringRef Line : split(PTX, '\n')) {
    auto [Directive, Rest] = getToken(Line);
    StringRef First = getToken(Rest).first;
    if (Directive == ".file")
      Text += (".file " + First + " \"" + First + "\"").str();
    else
      Text += Directive == ".target" ? Line.split(", debug").first : Line;
    Text += '\n';
  }
  std::replace_if(
      Text.begin(), Text.end(), [](char C) { return !isASCII(C); }, '?');
  return Text;
}

Expected<Assembly> Toolchain::assemble(StringRef PTX, bool Relocatable,
                                       bool LineTables) const {
  bool UserAsked =
      is_contained(Ptxas, "-c") || is_contained(Ptxas, "--compile-only");
  Arguments Words = Ptxas;
  if (Relocatable && !UserAsked)
    Words.push_back("-c");
  Relocatable |= UserAsked;

  Arguments Lister = Nvdisasm;
  std::string Text = LineTables ? prepareLineTables(PTX) : PTX.str();
  if (LineTables) {
    Words.push_back("-lineinfo");
    Lister.push_back("-gi");
  }

  Expected<Assembly> Result = assembleOrLoad(*this, Words, Lister, Text);
  if (Result) {
    Result->Relocatable = Relocatable;
    return Result;
  }
  // Only ptxas knows which external functions the driver provides.
  std::string Message = toString(Result.takeError());
  if (!Relocatable && StringRef(Message).contains("Unresolved extern"))
    return assemble(PTX, /*Relocatable=*/true, LineTables);
  return createStringError(Message);
}

} // namespace ptxfold::compare
