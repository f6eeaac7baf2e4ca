//===- Ranges.h - Finds the range that a pointer is in ----------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// It is asked about every word of memory, and most words are not pointers.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TOOLS_TIME_RANGES_H
#define PTXFOLD_TOOLS_TIME_RANGES_H

#include <algorithm>
#include <cstdint>
#include <map>

namespace ptxfold::timing {

template <typename T> class Ranges {
public:
  struct Entry {
    uint64_t Start, Size;
    T Value;
  };

  void add(uint64_t Start, uint64_t Size, T Value) {
    ByStart.insert({Start, {Start, Size, Value}});
    Least = std::min(Least, Start);
    Greatest = std::max(Greatest, Start + Size);
  }

  bool empty() const { return ByStart.empty(); }

  /// A pointer to the end of a range counts, unless another range starts there.
  const Entry *find(uint64_t Pointer) const {
    if (Pointer < Least || Pointer > Greatest)
      return nullptr;
    const Entry &Below = std::prev(ByStart.upper_bound(Pointer))->second;
    return Pointer - Below.Start <= Below.Size ? &Below : nullptr;
  }

private:
  std::map<uint64_t, Entry> ByStart;
  uint64_t Least = UINT64_MAX, Greatest = 0;
};

} // namespace ptxfold::timing

#endif // PTXFOLD_TOOLS_TIME_RANGES_H
