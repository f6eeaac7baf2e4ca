//===- Results.h - Compares what two builds wrote ---------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The compilers may fuse different multiplies and adds, so floating-point
// results can differ in their last bits. Memory has no types, so each stretch
// that differs is tried as each floating-point type that the kernel computes
// with. A kernel that computes with none can only be identical or different.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_UTILS_TIME_RESULTS_H
#define PTXFOLD_UTILS_TIME_RESULTS_H

#include "Image.h"

namespace ptxfold::timing {

struct Difference {
  /// Identical, Close or Different.
  Verdict Kind = Verdict::Identical;
  /// The first place that is not close, in words.
  std::string Where;
};

/// \p Reference and \p Other are the contents of \p Memory after two launches.
Difference compareResults(const Image &Memory, llvm::StringRef Reference,
                          llvm::StringRef Other,
                          llvm::ArrayRef<std::string> Floats);

} // namespace ptxfold::timing

#endif // PTXFOLD_UTILS_TIME_RESULTS_H
