//===- Outputs.cpp - Keeps what a launch wrote ----------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Outputs.h"
#include "llvm/Support/MathExtras.h"
#include <cstring>

using namespace llvm;
using namespace ptxfold::checker;

using LineMasks = std::map<uint64_t, uint64_t>;

void Outputs::apply(const Changes &Written) {
  for (const Line &L : Written) {
    L.copyTo(L.Home->Bytes + L.Offset);
    Masks[L.Home][L.Offset] |= L.Mask;
  }
}

/// Joins the longest runs of written bytes. The result is rotated, so that its
/// first byte belongs at the start of the allocation.
static std::vector<uint8_t> findPattern(const Allocation &A,
                                        const LineMasks &Written) {
  std::vector<std::pair<uint64_t, uint64_t>> Runs;
  uint64_t Longest = 0;
  for (auto [Offset, Mask] : Written)
    for (; Mask; Mask &= Mask - 1) {
      uint64_t At = Offset + countr_zero(Mask);
      if (Runs.empty() || Runs.back().second != At)
        Runs.emplace_back(At, At);
      Longest = std::max(Longest, ++Runs.back().second - Runs.back().first);
    }

  std::vector<uint8_t> Pattern;
  uint64_t First = 0;
  for (auto [Begin, End] : Runs) {
    if (End - Begin != Longest)
      continue;
    if (Pattern.empty())
      First = Begin;
    Pattern.insert(Pattern.end(), A.Bytes + Begin, A.Bytes + End);
  }
  std::rotate(Pattern.begin(), Pattern.end() - First % Pattern.size(),
              Pattern.end());
  return Pattern;
}

static void fillBlanks(Allocation &A, const LineMasks &Written) {
  std::vector<uint8_t> Pattern = findPattern(A, Written);
  // A line can then be copied from any place in the first period.
  size_t Period = Pattern.size();
  for (size_t At = 0; At < Line::Size; ++At)
    Pattern.push_back(uint8_t(Pattern[At]));

  auto Next = Written.begin();
  for (uint64_t Offset = 0; Offset < A.Size; Offset += Line::Size) {
    Line L{&A, Offset,
           maskTrailingOnes<uint64_t>(std::min(Line::Size, A.Size - Offset))};
    if (Next != Written.end() && Next->first == Offset)
      L.Mask &= ~Next++->second;
    if (!A.Blank[Offset / Line::Size])
      continue;
    std::memcpy(L.Bytes.data(), &Pattern[Offset % Period], Line::Size);
    L.copyTo(A.Bytes + Offset);
  }
}

void Outputs::finish(bool Fills) {
  for (auto &[A, Written] : Masks) {
    if (A->Blank.empty())
      continue;
    if (Fills) {
      fillBlanks(*A, Written);
      A->Blank.clear();
    } else {
      for (auto [Offset, Mask] : Written)
        A->Blank[Offset / Line::Size] = false;
    }
  }
  Masks.clear();
}
