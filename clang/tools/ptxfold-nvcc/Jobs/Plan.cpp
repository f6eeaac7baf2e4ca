//===- Plan.cpp - The steps that nvcc will take ---------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Jobs/Plan.h"
#include "ToolSupport/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::nvcc;

Plan::Plan(StringRef DryRun) {
  Regex Setting("^([A-Za-z_][A-Za-z0-9_]*)=(.*)$");
  // nvcc adds this with --threads.
  Regex Redirection(" > .*_stdout 2>.*_stderr *$");
  for (StringRef Line : split(DryRun, '\n')) {
    if (!Line.consume_front("#$ "))
      continue;
    SmallVector<StringRef, 3> Groups;
    if (Setting.match(Line, &Groups))
      Settings[Groups[1].str()] = Groups[2];
    else
      Steps.push_back(Redirection.sub("", Line));
  }
}

std::string Plan::setting(const std::string &Name) const {
  auto Found = Settings.find(Name);
  return Found == Settings.end() ? "" : Found->second;
}

static bool isCicc(StringRef Step) {
  return Step.starts_with("\"$CICC_PATH/cicc\" ") || Step.starts_with("cicc ");
}

bool Plan::compilesDeviceCode() const { return any_of(Steps, isCicc); }

bool Plan::compilesFor(StringRef Target) const {
  std::string Flag = (" -arch compute_" + Target.split('_').second + " ").str();
  return any_of(Steps, [&](StringRef Step) {
    return isCicc(Step) && Step.contains(Flag);
  });
}

/// nvcc gives its commands to a shell, so only a shell finds the same words.
static Expected<std::vector<Arguments>>
splitCommands(ArrayRef<std::string> Commands, const std::string &Scratch) {
  constexpr StringLiteral End = "ptxfold-end-of-command";
  std::string Script;
  for (const std::string &Command : Commands)
    Script += "printf '%s\\0' " + Command + " " + End.str() + "\n";
  if (Error Failure = writeFile(Scratch + ".sh", Script))
    return Failure;
  Expected<std::string> Output = capture({"/bin/sh", Scratch + ".sh"}, Scratch);
  if (!Output)
    return Output.takeError();
  std::vector<Arguments> Result(1);
  for (StringRef Word : split(*Output, '\0'))
    if (Word == End)
      Result.emplace_back();
    else
      Result.back().push_back(Word.str());
  Result.pop_back();
  return Result;
}

/// Standard input is copied to a file that is named after nvcc's process.
static std::string sourceOf(const Arguments &Cicc) {
  return Regex("tmpxft_[0-9a-f]+_")
      .sub("", valueOf(Cicc, "--orig_src_file_name"));
}

Expected<std::vector<Arguments>>
Plan::ptxasCommands(const Arguments &Actual, const std::string &Scratch) const {
  std::vector<std::string> Relevant;
  for (StringRef Step : Steps)
    if (isCicc(Step) || Step.starts_with("ptxas "))
      Relevant.push_back(Step.str());
  Expected<std::vector<Arguments>> Commands = splitCommands(Relevant, Scratch);
  if (!Commands)
    return Commands.takeError();

  auto Cicc = find_if(*Commands, [&](const Arguments &Words) {
    return StringRef(Words[0]).ends_with("cicc") &&
           sourceOf(Words) == sourceOf(Actual) &&
           valueOf(Words, "-arch") == valueOf(Actual, "-arch");
  });
  if (Cicc == Commands->end())
    return createStringError("'nvcc --dryrun' does not list this compilation");

  std::vector<Arguments> Result;
  std::string PTX = valueOf(*Cicc, "-o");
  for (Arguments Words : *Commands) {
    if (Words[0] != "ptxas" || !is_contained(Words, PTX))
      continue;
    std::string Output = valueOf(Words, "-o");
    erase_if(Words, [&](const std::string &Word) {
      return Word == PTX || Word == "-o" || Word == Output;
    });
    Result.push_back(std::move(Words));
  }
  return Result;
}
