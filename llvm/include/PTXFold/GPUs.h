//===- GPUs.h - The one table of GPUs ---------------------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The target and all tools take an architecture's limits from here.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_GPUS_H
#define PTXFOLD_GPUS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/MathExtras.h"
#include <algorithm>

namespace llvm::ptxfold {

struct GPULimits {
  static constexpr unsigned WarpSize = 32;
  /// The 32-bit registers of a multiprocessor, and the most for one thread.
  static constexpr unsigned Registers = 65536, RegistersPerThread = 255;

  /// 90 for sm_90 and sm_90a.
  unsigned SM;
  unsigned FirstPTX, Warps, Blocks;

  /// An architecture that is not in the table gets the row before its place.
  static constexpr GPULimits of(unsigned SM);
  /// \p Name is written as in "sm_90a". Any other text gives sm_90's row.
  static GPULimits of(StringRef Name) {
    unsigned SM;
    return of(Name.consume_front("sm_") && !Name.consumeInteger(10, SM) ? SM
                                                                        : 90);
  }

  /// The warps that fit on a multiprocessor if each thread has \p PerThread
  /// registers. Each of its four schedulers gives them out 8 at a time.
  unsigned residentWarps(unsigned PerThread) const {
    unsigned PerWarp = WarpSize * alignTo(std::max(PerThread, 1U), 8);
    return std::min(Warps, Registers / 4 / PerWarp * 4);
  }

  /// The same in blocks of \p Threads.
  unsigned residentBlocks(unsigned Threads, unsigned PerThread) const {
    return std::min<unsigned>(Blocks, residentWarps(PerThread) /
                                          divideCeil(Threads, WarpSize));
  }
};

inline constexpr GPULimits AllGPUs[] = {
#define PTXFOLD_GPU(...) {__VA_ARGS__},
#include "PTXFold/GPUs.def"
};

constexpr GPULimits GPULimits::of(unsigned SM) {
  GPULimits Found = AllGPUs[0];
  for (const GPULimits &Row : AllGPUs)
    if (Row.SM <= SM)
      Found = Row;
  return Found;
}

} // namespace llvm::ptxfold

#endif // PTXFOLD_GPUS_H
