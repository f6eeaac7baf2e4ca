//===- Commands.h - The clang and llc commands for a job --------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_NVCC_JOBS_COMMANDS_H
#define PTXFOLD_NVCC_JOBS_COMMANDS_H

#include "Jobs/Job.h"

namespace ptxfold::nvcc {

// These commands lack their input and output.

/// From nvcc's C to bitcode that no pass has changed.
Arguments frontEndCommand(const Job &J);
Arguments optimizerCommand(const Job &J);
/// \p PTXVersion is nvcc's, such as 88.
Arguments backEndCommand(const Job &J, unsigned PTXVersion);

/// Runs one of them, and keeps the command for --ptxfold-keep.
llvm::Error runTool(Arguments Words, const Arguments &Inputs,
                    const std::string &Output);

/// What the tool that was to write \p Output has printed.
std::string logOf(const std::string &Output);

/// cicc writes the types long before its end.
enum class Extent { Types, Whole };

/// The C that cicc writes for \p Source, an edited copy of the job's input, or
/// nothing if it fails. The files are called \p Name.
std::optional<std::string> askCicc(const Job &J, const char *Name,
                                   llvm::StringRef Source, Extent Wanted);

} // namespace ptxfold::nvcc

#endif // PTXFOLD_NVCC_JOBS_COMMANDS_H
