//===- Resources.cpp - Registers, stack and spills ------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// For a whole program, ptxas compiles a copy of each callee for each kernel,
// and reports it after that kernel. In relocatable code it compiles and reports
// each function once, in no particular order.
//
//===----------------------------------------------------------------------===//

#include "Resources.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ptxfold::compare {

/// The number before the first " <Unit>" in Text, or 0.
static unsigned findAmount(StringRef Text, StringRef Unit) {
  size_t End = Text.find((" " + Unit).str());
  unsigned Amount = 0;
  if (End != StringRef::npos)
    to_integer(Text.take_front(End).rsplit(' ').second, Amount);
  return Amount;
}

static unsigned findSpills(StringRef Line) {
  return findAmount(Line, "bytes spill stores") +
         findAmount(Line, "bytes spill loads");
}

ResourceLog::ResourceLog(StringRef Log, bool Relocatable)
    : Relocatable(Relocatable) {
  for (StringRef Part : drop_begin(split(Log, "Compiling entry function '")))
    ByKernel.insert(Part.split('\''));
  for (StringRef Part : drop_begin(split(Log, "Function properties for "))) {
    auto [Function, Rest] = Part.split('\n');
    Frames[Function] = Rest.split('\n').first;
  }
}

void ResourceLog::read(const MachineKernel &Kernel, Metrics &Cost) const {
  StringRef Part = ByKernel.lookup(Kernel.Symbol);
  Cost.Registers = findAmount(Part, "registers");
  Cost.StackBytes = findAmount(Part, "bytes stack frame");
  if (!Relocatable) {
    Cost.StackBytes = std::max(Cost.StackBytes,
                               findAmount(Part, "bytes cumulative stack size"));
    for (StringRef Line : split(Part, '\n'))
      Cost.SpillBytes += findSpills(Line);
    return;
  }
  Cost.SpillBytes = findSpills(Part);
  for (StringRef Callee : Kernel.Callees) {
    Cost.StackBytes += findAmount(Frames.lookup(Callee), "bytes stack frame");
    Cost.SpillBytes += findSpills(Frames.lookup(Callee));
  }
}

} // namespace ptxfold::compare
