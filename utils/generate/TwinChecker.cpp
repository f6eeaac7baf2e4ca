//===- TwinChecker.cpp - A twin beside its kernel -------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "TwinChecker.h"
#include "Interpreter/Interpreter.h"
#include "Memory.h"
#include "PTXFold/Twins.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::generate;
using llvm::twins::TwinKind;

namespace {
/// Makes each line when it is first touched.
struct LazyMemory : ExternalMemory {
  static constexpr uint64_t LineSize = 64;

  uint8_t *find(uint64_t Address, uint64_t Size, bool) override {
    uint64_t Offset = Address % LineSize;
    if (Address < twinArray(0) - (uint64_t(1) << TwinRowBits) ||
        Offset + Size > LineSize)
      return nullptr;
    auto [Line, IsNew] = Lines.try_emplace(Address - Offset);
    if (IsNew)
      for (auto [N, Byte] : enumerate(Line->second))
        Byte = Memory::initialByte(Line->first + N);
    return &Line->second[Offset];
  }

  std::map<uint64_t, std::array<uint8_t, LineSize>> Lines;
};
} // namespace

/// Runs \p Count blocks from \p First on, or else all.
static Error run(const Program &P, Launch L, const Settings &S, uint32_t First,
                 uint32_t Count, LazyMemory &Results) {
  L.External = &Results;
  if (runsWholeGrid(S)) {
    L.OnlyBlock.reset();
    return P.run(L).takeError();
  }
  for (uint32_t X = First; X < std::min(First + Count, L.Grid.X); ++X) {
    L.OnlyBlock->X = X;
    if (Error Failure = P.run(L).takeError())
      return Failure;
  }
  return Error::success();
}

Verdict generate::compareWithTwin(const Program &P, StringRef PTX,
                                  const Settings &S, Launch L) {
  const TwinKind *Kind = llvm::twins::findTwin(
      L.Kernel, [&](StringRef Name) { return PTX.contains(Name.str() + "("); });
  if (!Kind)
    return {};
  LazyMemory Wanted, Found;
  uint32_t Block = S.BlockIndex[0] / Kind->Copies;
  if (Error Failure = run(P, L, S, Block * Kind->Copies, Kind->Copies, Wanted))
    return {Verdict::Undefined, toString(std::move(Failure))};

  L = L.merged(twinName(L.Kernel, *Kind), Kind->Copies);
  if (Error Failure = run(P, L, S, Block, 1, Found))
    return {Verdict::Wrong, toString(std::move(Failure))};

  // Either may have read lines that the other has not.
  for (const LazyMemory *Touched : {&Wanted, &Found})
    for (uint64_t Line : to_vector(make_first_range(Touched->Lines)))
      for (uint64_t At : seq(Line, Line + LazyMemory::LineSize))
        if (uint8_t Is = *Found.find(At, 1, false),
            Should = *Wanted.find(At, 1, false);
            Is != Should)
          return {Verdict::Wrong,
                  formatv("the twin leaves {0:x2} at {1:x}, and not {2:x2}", Is,
                          At, Should)};
  return {};
}
