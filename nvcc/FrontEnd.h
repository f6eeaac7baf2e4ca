//===- FrontEnd.h - Compiles nvcc's C to bitcode ----------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_NVCC_FRONTEND_H
#define PTXFOLD_NVCC_FRONTEND_H

#include "DeviceC.h"
#include "Job.h"

namespace ptxfold::nvcc {

/// Writes the unoptimized bitcode of \p C to \p Output. A function that clang
/// rejects joins \p LeftOut, whose members are only declared.
llvm::Error runFrontEnd(const Job &J, const DeviceC &C, Unsupported &LeftOut,
                        const std::string &Output);

} // namespace ptxfold::nvcc

#endif // PTXFOLD_NVCC_FRONTEND_H
