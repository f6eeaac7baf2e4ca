//===- Annotations.h - What front ends say of kernels and data ------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_SUPPORT_ANNOTATIONS_H
#define PTXFOLD_SUPPORT_ANNOTATIONS_H

#include "Support/Chip.h"
#include "llvm/ADT/StringRef.h"

namespace llvm {
class Function;
class GlobalValue;

namespace ptxfold {

/// The launch bounds and cluster shape of \p Kernel as PTX directives, one to a
/// line. Fails if an attribute is not a list of numbers.
Expected<std::string> kernelDirectives(const Function &Kernel,
                                       const Chip &Target);

/// The values that !nvvm.annotations gives \p GV under \p Key.
SmallVector<uint64_t, 1> annotations(const GlobalValue &GV, StringRef Key);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_SUPPORT_ANNOTATIONS_H
