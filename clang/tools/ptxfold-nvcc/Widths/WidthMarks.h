//===- WidthMarks.h - Asks cicc which widths were spelled -------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The C keeps the names of typedefs. So cicc runs once more, on a source in
// which both types are spelled with such names:
//
//   (long long)((__int128)a * b >> 64)
//     =>   (__ptxfold_llong)((__int128_t)a * b >> 64)
//
// Strings such as __PRETTY_FUNCTION__ change too, so the second C is only
// compared with the first, and never compiled.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_NVCC_WIDTHS_WIDTHMARKS_H
#define PTXFOLD_NVCC_WIDTHS_WIDTHMARKS_H

#include "Jobs/Job.h"
#include "Widths/WidthEquations.h"
#include "llvm/ADT/DenseSet.h"

namespace ptxfold::nvcc {

struct WidthMarks {
  /// The width of the `long long` that starts at a token of the C.
  llvm::DenseMap<const Token *, Widths> At;
  /// The items in which every spelled width has a mark.
  llvm::DenseSet<const Item *> Complete;
};

/// \p C was made from \p Source. There are no marks if cicc rejects the changed
/// source.
WidthMarks findWidthMarks(const Job &J, const DeviceC &C,
                          const SourceFile &Source);

} // namespace ptxfold::nvcc

#endif // PTXFOLD_NVCC_WIDTHS_WIDTHMARKS_H
