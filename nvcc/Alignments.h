//===- Alignments.h - Alignments that nvcc's C leaves out -------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The C keeps the alignment of a class, a member and a typedef, but not that of
// an alias. A class with such a member would get another layout:
//
//   using Slot = int __attribute__((aligned(16)));   =>   typedef int Slot;
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_NVCC_ALIGNMENTS_H
#define PTXFOLD_NVCC_ALIGNMENTS_H

#include "llvm/Support/Error.h"

namespace ptxfold::nvcc {

/// Adds to \p Text, the C, the alignments that only \p Source has. Fails if one
/// is not known.
llvm::Error restoreAlignments(std::string &Text, llvm::StringRef Source);

} // namespace ptxfold::nvcc

#endif // PTXFOLD_NVCC_ALIGNMENTS_H
