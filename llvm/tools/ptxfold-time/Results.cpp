//===- Results.cpp - Compares what two launches wrote ---------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Results.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::timing;

Difference ptxfold::timing::compareResults(const Image &Memory,
                                           StringRef Reference, StringRef Other,
                                           ArrayRef<std::string> Floats) {
  if (Reference == Other)
    return {};
  auto DiffersIn = [&](uint64_t Start, uint64_t End) {
    return Reference.slice(Start, End) != Other.slice(Start, End);
  };
  uint64_t End = 0;
  bool Strays = false;
  for (const auto &[Saved, Offset] : Memory.parts()) {
    Strays |= DiffersIn(End, Offset);
    End = Offset + Saved.Size;
    for (uint64_t Start = Offset; Start < End; Start += StretchSize) {
      uint64_t Stop = std::min(Start + StretchSize, End);
      if (!DiffersIn(Start, Stop))
        continue;
      if (std::optional<size_t> Far = findFar(Reference.slice(Start, Stop),
                                              Other.slice(Start, Stop), Floats))
        return {Verdict::Different,
                formatv("at byte {0} of {1}", Start + *Far - Offset,
                        Saved.Description)};
    }
  }
  if (Strays || DiffersIn(End, Memory.size()))
    return {Verdict::Different, "outside every allocation"};
  return {Verdict::Close};
}
