//===- Compatibility.h - Whether a module can replace nvcc's ----*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// PTXFold's module replaces nvcc's only if the host's code, other objects and
// the driver API cannot tell the two apart.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_NVCC_PTX_COMPATIBILITY_H
#define PTXFOLD_NVCC_PTX_COMPATIBILITY_H

#include "Toolkit/Interface.h"
#include "llvm/Support/Error.h"

namespace ptxfold::nvcc {

/// Fails with the first difference that the outside could see.
llvm::Error checkInterface(const Interface &Theirs, const Interface &Ours,
                           bool IsRelocatable);

} // namespace ptxfold::nvcc

#endif // PTXFOLD_NVCC_PTX_COMPATIBILITY_H
