//===- SubtargetDesc.h - The GPU and the PTX version compiled for ---------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_SUPPORT_SUBTARGETDESC_H
#define PTXFOLD_SUPPORT_SUBTARGETDESC_H

#include "llvm/Support/Error.h"
#include <string>

namespace llvm {
class MCSubtargetInfo;

namespace ptxfold {

struct SubtargetDesc {
  /// The suffix of the name: sm_100, sm_100f or sm_100a. Each kind has the
  /// features of the one before it.
  enum Kind { Portable, Family, Architecture };

  /// 90 for sm_90 and sm_90a.
  unsigned SM = 0;
  Kind Suffix = Portable;
  /// 78 for PTX ISA 7.8.
  unsigned PTX = 0;

  /// Reads -mcpu and -mattr from the stock subtarget, so that exactly stock's
  /// names are accepted.
  static Expected<SubtargetDesc> describedBy(const MCSubtargetInfo &Stock);

  std::string name() const;

  bool has(unsigned MinSM, unsigned MinPTX) const {
    return SM >= MinSM && PTX >= MinPTX;
  }

  bool hasMemoryOrdering() const { return has(70, 60); }
  bool hasClusters() const { return has(90, 78); }
  bool hasWideAtomics() const { return has(90, 83); }
  bool hasGenericParameterAddresses() const { return has(70, 77); }
  bool hasDynamicStack() const { return has(52, 73); }
};

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_SUPPORT_SUBTARGETDESC_H
