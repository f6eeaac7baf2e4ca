//===- Alignments.h - Alignments that nvcc's C leaves out -------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The C keeps the alignment that a class, a member or a typedef asks for. It
// loses that of an alias, and what a class inherits from some bases:
//
//   using Slot = int __attribute__((aligned(16)));   =>   typedef int Slot;
//   struct Tile : Aligned<128> { char A[128]; };     =>   struct Tile { ... };
//
// A class with such a member would get another layout.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_NVCC_TRANSLATION_ALIGNMENTS_H
#define PTXFOLD_NVCC_TRANSLATION_ALIGNMENTS_H

#include "Jobs/Job.h"
#include "Source/DeviceC.h"
#include "Source/TextEdits.h"

namespace ptxfold::nvcc {

/// Adds to \p New the edits that give \p C the alignments that only \p Source
/// has. Fails if one is not known.
llvm::Error restoreAlignments(const Job &J, const DeviceC &C,
                              const SourceFile &Source, TextEdits &New);

} // namespace ptxfold::nvcc

#endif // PTXFOLD_NVCC_TRANSLATION_ALIGNMENTS_H
