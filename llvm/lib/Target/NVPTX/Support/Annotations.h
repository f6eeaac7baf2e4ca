//===- Annotations.h - Kernel and variable annotations --------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_SUPPORT_ANNOTATIONS_H
#define PTXFOLD_SUPPORT_ANNOTATIONS_H

#include "Support/SubtargetDesc.h"
#include "llvm/ADT/StringRef.h"

namespace llvm {
class Argument;
class Function;
class GlobalValue;
class GlobalVariable;
class Module;

namespace ptxfold {

/// The launch bounds and cluster shape of \p Kernel as PTX directives, one to a
/// line. Fails if one is malformed, or if the source asks for clusters and
/// \p Target has none.
Expected<std::string> kernelDirectives(const Function &Kernel,
                                       const SubtargetDesc &Target);

/// The product of the numbers in the launch bound \p Attribute of \p F, such as
/// "nvvm.maxntid", if it has a valid one.
std::optional<uint64_t> launchBound(const Function &F, StringRef Attribute);

/// Warns of each launch bound of \p F that has no effect on \p Target.
void warnOfIgnoredBounds(const Function &F, const SubtargetDesc &Target);

/// Whether \p Arg is `__grid_constant__`, so that its address is that of the
/// parameter itself.
bool isGridConstant(const Argument &Arg);

/// Whether the source gives \p GV `__attribute__((annotate(Name)))`.
bool isAnnotated(const GlobalValue &GV, StringRef Name);

/// Whether clang compiled \p M from CUDA.
bool isCUDAModule(const Module &M);

/// The variable by which PTXFold's CUDA header shows that \p M comes straight
/// from the front end, if it does.
GlobalVariable *findCUDASourceMarker(Module &M);

/// The values that !nvvm.annotations gives \p GV under \p Key.
SmallVector<uint64_t, 1> annotations(const GlobalValue &GV, StringRef Key);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_SUPPORT_ANNOTATIONS_H
