//===- FrontEnd.h - Compiles nvcc's C to bitcode ----------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_NVCC_TRANSLATION_FRONTEND_H
#define PTXFOLD_NVCC_TRANSLATION_FRONTEND_H

#include "Jobs/Job.h"
#include "Source/DeviceC.h"
#include "Toolkit/Interface.h"

namespace ptxfold::nvcc {

/// Writes to \p Output the unoptimized bitcode of the part of \p C that the
/// symbols of \p Theirs need. A function that clang rejects joins \p LeftOut,
/// whose members are only declared.
llvm::Error runFrontEnd(const Job &J, const DeviceC &C, const Interface &Theirs,
                        Unsupported &LeftOut, const std::string &Output);

} // namespace ptxfold::nvcc

#endif // PTXFOLD_NVCC_TRANSLATION_FRONTEND_H
