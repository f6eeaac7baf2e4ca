//===- Chip.h - The GPU and the PTX version compiled for ------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_SUPPORT_CHIP_H
#define PTXFOLD_SUPPORT_CHIP_H

namespace llvm::ptxfold {

struct Chip {
  /// The suffix of the name: sm_100, sm_100f or sm_100a. Each kind has the
  /// features of the one before it.
  enum Kind { Portable, Family, Architecture };

  /// 90 for sm_90 and sm_90a.
  unsigned SM = 0;
  Kind Suffix = Portable;
  /// 78 for PTX ISA 7.8.
  unsigned PTX = 0;

  bool has(unsigned MinSM, unsigned MinPTX) const {
    return SM >= MinSM && PTX >= MinPTX;
  }
};

} // namespace llvm::ptxfold

#endif // PTXFOLD_SUPPORT_CHIP_H
