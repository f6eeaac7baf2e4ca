//===- Resources.cpp - What `ptxas -v` prints -----------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Toolkit/Resources.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace ptxfold;

/// The number before \p Unit in \p Line, or 0.
static unsigned amountOf(StringRef Unit, StringRef Line) {
  unsigned Amount = 0;
  if (size_t End = Line.find(Unit); End != StringRef::npos)
    to_integer(Line.take_front(End).rtrim().rsplit(' ').second, Amount);
  return Amount;
}

ResourceLog ResourceLog::parse(StringRef Log) {
  ResourceLog Result;
  Kernel None, *Current = &None;
  StringRef Function;
  for (StringRef Line : split(Log, '\n')) {
    auto After = [&](StringRef Words) { return Line.split(Words).second; };
    if (StringRef Rest = After("Compiling entry function '"); !Rest.empty()) {
      Current = &(Result.Kernels[Rest.split('\'').first] = {});
    } else if (Rest = After("Function properties for "); !Rest.empty()) {
      Function = Rest;
    } else if (Line.contains("bytes stack frame")) {
      Current->Frames.push_back({amountOf("bytes stack frame", Line),
                                 amountOf("bytes spill stores", Line),
                                 amountOf("bytes spill loads", Line)});
      Result.Frames[Function] = Current->Frames.back();
    } else if (Line.contains("Used ") && !Current->Registers) {
      Current->Registers = amountOf("registers", Line);
      Current->SharedBytes = amountOf("bytes smem", Line);
      Current->CumulativeStack = amountOf("bytes cumulative stack size", Line);
    }
  }
  return Result;
}
