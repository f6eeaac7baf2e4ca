//===- Graft.h - Keeps some of nvcc's code in PTXFold's module --*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Both modules come from the same C, so a variable has the same name in both.
// A kernel of nvcc's is copied with all that it uses, except for what the two
// builds must share: variables, and functions whose address is known.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_NVCC_PTX_GRAFT_H
#define PTXFOLD_NVCC_PTX_GRAFT_H

#include "Toolkit/Interface.h"
#include "llvm/ADT/ArrayRef.h"

namespace ptxfold::nvcc {

/// The PTX to add to \p Ours so that it has these \p Kernels of \p Theirs, and
/// each variable that the host can name.
llvm::Expected<std::string> graft(const Interface &Theirs,
                                  llvm::ArrayRef<std::string> Kernels,
                                  const Interface &Ours);

} // namespace ptxfold::nvcc

#endif // PTXFOLD_NVCC_PTX_GRAFT_H
