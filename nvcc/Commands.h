//===- Commands.h - The clang and llc commands for a job --------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_NVCC_COMMANDS_H
#define PTXFOLD_NVCC_COMMANDS_H

#include "Job.h"

namespace ptxfold::nvcc {

/// clang's command from the source to unoptimized bitcode, without `-o`.
llvm::Expected<Arguments> frontEndCommand(const Job &J);

/// clang's command that optimizes bitcode, without its files.
Arguments optimizerCommand(const Job &J);

/// llc's command, without its files. \p PTXVersion is written as in `8.8`.
Arguments backEndCommand(const Job &J, llvm::StringRef PTXVersion);

} // namespace ptxfold::nvcc

#endif // PTXFOLD_NVCC_COMMANDS_H
