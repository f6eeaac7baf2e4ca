//===- Verdict.h - Tells rounding from wrong results ------------*- C++ -*-===//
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

#ifndef PTXFOLD_WATCH_VERDICT_H
#define PTXFOLD_WATCH_VERDICT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <optional>

namespace ptxfold {

/// How the results of the two builds compare, from best to worst.
enum class Verdict { Skipped, Identical, Close, Unstable, Different };

llvm::StringRef nameOf(Verdict Result);

struct Difference {
  /// Identical, Close or Different.
  Verdict Kind = Verdict::Identical;
  /// The first place that is not close, in words.
  std::string Where;
};

/// The bytes in a stretch, which is taken to hold one type.
inline constexpr uint64_t StretchSize = 1024;

/// Returns the offset of the first value in a stretch that is not close, if
/// there is one. \p Floats has PTX types, such as f32.
std::optional<size_t> findFar(llvm::StringRef Reference, llvm::StringRef Other,
                              llvm::ArrayRef<std::string> Floats);

} // namespace ptxfold

#endif // PTXFOLD_WATCH_VERDICT_H
