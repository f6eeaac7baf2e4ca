//===- Choosing.cpp - What --ptxfold-choices asks of a job ----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Jobs/Choosing.h"
#include "Launcher/Launcher.h"
#include "Toolkit/Names.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::nvcc;

Arguments nvcc::choicesFlags(StringRef Path, StringRef Text) {
  // nvcc and then a shell read the flag, so it has no punctuation of the
  // user's.
  std::string Literal;
  for (char C : Path)
    Literal += isAlnum(C) || StringRef("/._-").contains(C)
                   ? std::string(1, C)
                   : formatv("{0}", format(R"(\\%03o)", uint8_t(C))).str();
  return {"-D__PTXFOLD_CHOICES_FILE=\"" + Literal + "\"",
          "-D__PTXFOLD_CHOICES_HASH=__ptxfold_choices_" + digest(Text),
          "-include", installedFile("ptxfold/include/__ptxfold_choices.h")};
}

std::string nvcc::applyChoices(ArrayRef<Choice> Choices, const Plan &Steps,
                               const Interface &Theirs, Job &J) {
  if (Choices.empty())
    return "";
  StringMap<SmallVector<const Choice *, 1>> ByKernel;
  for (const Choice &C : Choices)
    ByKernel[C.Kernel].push_back(&C);

  // The kernels whose entries are ignored, by the cause.
  std::map<std::string, std::vector<std::string>> Ignored;
  for (const std::string &Kernel : Theirs.kernels()) {
    std::string Name = sourceName(Kernel);
    auto Entries = ByKernel.lookup(Name);
    if (Entries.empty())
      continue;
    // Another job of this command speaks for its own target.
    if (none_of(Entries,
                [&](const Choice *C) { return Steps.compilesFor(C->Target); }))
      Ignored["measured for " + Entries[0]->Target +
              ", which this command does not build"]
          .push_back(Name);
    erase_if(Entries, [&](const Choice *C) { return C->Target != J.Target; });
    if (Entries.empty())
      continue;
    std::string Checksum = kernelChecksum(Theirs, Kernel);
    auto *Found = find_if(
        Entries, [&](const Choice *C) { return C->Checksum == Checksum; });
    if (Found != Entries.end())
      J.Chosen[Kernel] = (*Found)->Build;
    else
      Ignored["measured before the code for " + J.Target + " changed"]
          .push_back(Name);
  }

  std::string Notes;
  for (const auto &[Cause, Names] : Ignored) {
    Notes += J.Source + ": ignoring the choice for '" + Names[0] + "'";
    if (Names.size() > 1)
      Notes += formatv(" and {0} more", Names.size() - 1);
    Notes += ": " + Cause + "\n";
  }
  return Notes;
}
