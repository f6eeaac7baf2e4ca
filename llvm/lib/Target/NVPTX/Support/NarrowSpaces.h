//===- NarrowSpaces.h - Spaces whose addresses have 32 bits ---------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An access to a window reads only the low 32 bits of its address, however wide
// the data layout makes the pointer. There is one exception. If any kernel of a
// module has a `.ptr .const` parameter, as OpenCL's __constant arguments are,
// then from sm_90 ptxas keeps all of the module's constants in global memory.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_SUPPORT_NARROWSPACES_H
#define PTXFOLD_SUPPORT_NARROWSPACES_H

#include "Support/AddressSpaces.h"
#include <optional>

namespace llvm {
class Argument;
class Module;

namespace ptxfold {

bool isConstPointer(const Argument &Arg);

/// Whether a kernel of \p M has a `.ptr .const` parameter.
bool hasConstKernelPointer(const Module &M);

class NarrowSpaces {
public:
  explicit NarrowSpaces(const Module &M) : M(M) {}

  bool contains(unsigned AS) const {
    if (AS != Space::Const)
      return isWindow(AS);
    if (!HasConst)
      HasConst = !hasConstKernelPointer(M);
    return *HasConst;
  }

private:
  const Module &M;
  /// Computed lazily, because it takes a walk over the module and is rarely
  /// needed.
  mutable std::optional<bool> HasConst;
};

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_SUPPORT_NARROWSPACES_H
