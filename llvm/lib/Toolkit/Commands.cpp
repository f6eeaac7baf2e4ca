//===- Commands.cpp - Running a program, with LLVM's errors ---------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Toolkit/Commands.h"
#include "ToolSupport/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

Expected<int> ptxfold::finish(Process Child) {
  Ending End = Child.wait();
  if (!End.Failure.empty())
    return createStringError(Twine(End.Failure));
  return End.status();
}

StringRef ptxfold::findErrorLine(StringRef Output) {
  StringRef Likely;
  for (StringRef Line : split(Output, '\n')) {
    // ptxas pads its words to one width.
    if (Line.contains_insensitive("error:") || Line.contains("error   :") ||
        Line.contains("fatal   :"))
      return Line.trim();
    if (Likely.empty() && (Line.contains("error ") || Line.contains("fatal ")))
      Likely = Line.trim();
  }
  return Likely;
}

Expected<std::string> ptxfold::capture(const Arguments &Words,
                                       const Twine &Log) {
  Expected<int> Status = finish(Process::start(Words, Log.str()));
  if (!Status)
    return Status.takeError();
  Expected<std::string> Output = readFile(Log);
  if (!Output || *Status == 0)
    return Output;
  StringRef Tool = sys::path::filename(Words[0]);
  if (StringRef Line = findErrorLine(*Output); !Line.empty())
    return createStringError(Tool + " failed: " + Line);
  return createStringError(Tool + " failed with status " + Twine(*Status));
}

std::string ptxfold::valueOf(const Arguments &Words, StringRef Flag) {
  for (size_t I = Words.size(); I > 1; --I)
    if (Words[I - 2] == Flag)
      return Words[I - 1];
  return "";
}
