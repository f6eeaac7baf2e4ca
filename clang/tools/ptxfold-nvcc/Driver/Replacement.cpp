//===- Replacement.cpp - PTXFold's code for one job -----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/Replacement.h"
#include "Jobs/Commands.h"
#include "PTX/Assembler.h"
#include "PTX/Compatibility.h"
#include "PTX/Graft.h"
#include "PTX/Measure.h"
#include "PTX/Twins.h"
#include "ToolSupport/Files.h"
#include "Toolkit/Names.h"
#include "Translation/Alignments.h"
#include "Translation/Ambiguities.h"
#include "Translation/FrontEnd.h"
#include "Widths/WideIntegers.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::nvcc;

/// Writes optimized.bc, and returns the functions that it only declares.
static Expected<Unsupported> compileToBitcode(const Job &J,
                                              const Interface &Theirs) {
  std::string Text, Preprocessed;
  if (Error Failure =
          joinErrors(readFile(J.DeviceC).moveInto(Text),
                     readFile(J.Preprocessed).moveInto(Preprocessed)))
    return Failure;
  SourceFile Source(std::move(Preprocessed));
  std::optional<DeviceC> C(std::move(Text));
  auto Apply = [&](const TextEdits &Edits) {
    if (!Edits.empty())
      C.emplace(Edits.appliedTo(C->text()));
  };

  Unsupported LeftOut;
  TextEdits Widths, Alignments;
  if (Error Failure =
          restoreWideIntegers(J, *C, Source, Theirs, Widths).moveInto(LeftOut))
    return Failure;
  Apply(Widths);
  if (Error Failure = restoreAlignments(J, *C, Source, Alignments))
    return Failure;
  Apply(Alignments);
  LeftOut.merge(findAmbiguousFunctions(*C, Source, Theirs));

  std::string Parsed = J.file("device.bc"), Prepared = J.file("prepared.bc");
  if (Error Failure = runFrontEnd(J, *C, Theirs, LeftOut, Parsed))
    return Failure;
  if (Error Failure = prepareBitcode(J, *C, Theirs, Parsed, Prepared))
    return Failure;
  if (Error Failure =
          runTool(optimizerCommand(J), {Prepared}, J.file("optimized.bc")))
    return Failure;
  return LeftOut;
}

/// The name of the symbol that \p Line of the module's text starts in, if any.
static std::string nameOn(StringRef Line, const Interface &Module) {
  size_t Offset = Line.begin() - Module.Text.data();
  for (const Interface::Statement &S : Module.Statements)
    if (S.Begin <= Offset && Offset < S.End)
      return S.Name;
  return "";
}

/// Adds the functions that llc has rejected in \p Log.
static void addLLCErrors(StringRef Log, Unsupported &LeftOut) {
  Regex Diagnostic("error: .*in function ([^ ]+) [^:]*: (.*)");
  for (StringRef Line : split(Log, '\n'))
    if (SmallVector<StringRef, 3> Groups; Diagnostic.match(Line, &Groups))
      LeftOut.try_emplace(Groups[1].str(), Groups[2]);
}

/// Does the same for ptxas, which has read \p Ours.
static void addPtxasErrors(StringRef Log, const Interface &Ours,
                           Unsupported &LeftOut) {
  Regex Diagnostic(", line ([0-9]+); (error|fatal) *: (.*)");
  for (StringRef Line : split(Log, '\n'))
    if (SmallVector<StringRef, 4> Groups; Diagnostic.match(Line, &Groups))
      if (unsigned Number = 0; to_integer(Groups[1], Number))
        if (std::string Name = nameOn(lineOf(Ours.Text, Number), Ours);
            !Name.empty())
          LeftOut.try_emplace(Name, "ptxas failed: " + Groups[3].str());
}

/// A parameter whose C has another layout than in the PTX costs only its
/// kernel.
static void addMisfits(const Interface &Theirs, const Interface &Ours,
                       Unsupported &LeftOut) {
  for (const std::string &Kernel : Ours.kernels())
    if (const Symbol *S = Theirs.find(Kernel);
        S && S->Layout != Ours.find(Kernel)->Layout)
      LeftOut.try_emplace(Kernel, "the parameters are " + S->Layout +
                                      " in nvcc, but " +
                                      Ours.find(Kernel)->Layout + " in clang");
}

/// Writes ours.ptx. Returns nothing if it has added to \p LeftOut or \p Limits,
/// and must run again.
static Expected<std::optional<std::string>>
tryCompiling(const Job &J, const Interface &Theirs, const std::string &Cache,
             Unsupported &LeftOut, Restraints &Limits) {
  size_t Before = LeftOut.size();
  auto RetryIfExplained =
      [&](Error Failure) -> Expected<std::optional<std::string>> {
    if (LeftOut.size() == Before)
      return Failure;
    consumeError(std::move(Failure));
    return std::nullopt;
  };

  std::string Bound = J.file("bound.bc"), Output = J.file("ours.ptx"), PTX;
  if (Error Failure = bindBitcode(J, Theirs, LeftOut, Limits,
                                  J.file("optimized.bc"), Bound))
    return Failure;
  if (Error Failure =
          runTool(backEndCommand(J, Theirs.Version), {Bound}, Output)) {
    addLLCErrors(logOf(Output), LeftOut);
    return RetryIfExplained(std::move(Failure));
  }
  if (Error Failure = readFile(Output).moveInto(PTX))
    return Failure;

  Interface Ours = Interface::parse(PTX);
  addMisfits(Theirs, Ours, LeftOut);
  if (LeftOut.size() != Before)
    return std::nullopt;
  Expected<std::string> Rest =
      graft(Theirs, to_vector(make_first_range(Limits.Kept)), Ours);
  if (!Rest)
    return Rest.takeError();
  if (!Rest->empty())
    Ours = Interface::parse(PTX + *Rest);
  if (Error Failure = checkInterface(Theirs, Ours, J.Relocatable))
    return Failure;

  Ours.Text += defineMarker(J);
  if (Error Failure = writeFile(Output, Ours.Text))
    return Failure;
  Expected<bool> Fits = tryAssembling(J, Ours, Theirs, Cache, Limits);
  if (!Fits) {
    // The kernels may do without their twins.
    if (Twins Made = findTwins(Ours, Theirs); !Made.empty()) {
      for (const auto &[Kernel, Own] : Made)
        Limits.Single[Kernel] = "ptxas failed on this file";
      consumeError(Fits.takeError());
      return std::nullopt;
    }
    addPtxasErrors(logOf(J.file("ours")), Ours, LeftOut);
    return RetryIfExplained(Fits.takeError());
  }
  return *Fits ? std::optional(Ours.Text) : std::nullopt;
}

static Expected<Replacement> compileToPTX(const Job &J, const Interface &Theirs,
                                          const std::string &Cache,
                                          Unsupported LeftOut) {
  Restraints Limits;
  for (const auto &[Kernel, Build] : J.Chosen)
    if (Build == Winner::Nvcc)
      Limits.Kept[Kernel] = {"the saved choice is nvcc's code",
                             /*IsChoice=*/true};
    else if (Build == Winner::PTXFold)
      Limits.Single[Kernel] = "the saved choice is the kernel alone";
  std::optional<std::string> PTX;
  while (!PTX)
    if (Error Failure =
            tryCompiling(J, Theirs, Cache, LeftOut, Limits).moveInto(PTX))
      return Failure;
  std::string Remarks;
  std::string Log = logOf(J.file("ours.ptx"));
  for (StringRef Line : split(Log, '\n'))
    if (Line.starts_with("remark: "))
      Remarks += Line.drop_front(8).split(": ").second.str() + "\n";
  for (const auto &[Kernel, Why] : Limits.Single)
    Remarks += ("no twin for '" + Twine(Kernel) + "': " + Why + "\n").str();
  return Replacement{std::move(*PTX), std::move(Limits.Kept), Remarks};
}

Expected<Replacement> nvcc::replace(Job &J, const Interface &Theirs,
                                    const std::string &Cache) {
  Expected<Unsupported> LeftOut = compileToBitcode(J, Theirs);
  if (!LeftOut)
    return LeftOut.takeError();
  Expected<Replacement> Result = compileToPTX(J, Theirs, Cache, *LeftOut);
  if (Result || !is_contained(make_second_range(J.Chosen), Winner::Nvcc))
    return Result;

  // A choice must not cost the file's other kernels their code.
  consumeError(Result.takeError());
  for (auto Next = J.Chosen.begin(); Next != J.Chosen.end();)
    Next =
        Next->second == Winner::Nvcc ? J.Chosen.erase(Next) : std::next(Next);
  Result = compileToPTX(J, Theirs, Cache, *LeftOut);
  if (Result)
    Result->Notes = J.Source +
                    ": ignoring the choices of nvcc's code, which cannot be "
                    "mixed with this file's other code for " +
                    J.Target + "\n";
  return Result;
}
