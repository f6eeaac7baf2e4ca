//===- PassCounts.cpp - How often each optional pass fired ----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "PassCounts.h"
#include "llvm/Support/Format.h"

using namespace llvm;
using namespace ptxfold::generate;

void PassCounts::add(const StringSet<> &Fired) {
  for (auto [Row, Count] : zip(Passes, Programs))
    Count += Fired.contains(Row.Name);
}

void PassCounts::print(raw_ostream &OS) const {
  for (auto [Row, Count] : zip(Passes, Programs))
    if (Row.IsOptional)
      OS << format_decimal(Count, 9) << ' ' << Row.Name << '\n';
}

SmallVector<StringRef> PassCounts::neverFired() const {
  SmallVector<StringRef> Names;
  for (auto [Row, Count] : zip(Passes, Programs))
    if (Row.IsOptional && !Count)
      Names.push_back(Row.Name);
  return Names;
}
