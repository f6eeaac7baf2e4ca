//===- Choosing.h - What --ptxfold-choices asks of a job --------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_NVCC_JOBS_CHOOSING_H
#define PTXFOLD_NVCC_JOBS_CHOOSING_H

#include "Jobs/Job.h"
#include "Toolkit/Choices.h"

namespace ptxfold::nvcc {

/// Flags for nvcc that put the choices file \p Path, which holds \p Text, into
/// dependency files and into the output of -E.
Arguments choicesFlags(llvm::StringRef Path, llvm::StringRef Text);

/// Fills in J.Chosen for the kernels of \p Theirs, which is nvcc's PTX. Returns
/// a line for each cause of ignoring one's entry.
std::string applyChoices(llvm::ArrayRef<Choice> Choices, const Plan &Steps,
                         const Interface &Theirs, Job &J);

} // namespace ptxfold::nvcc

#endif // PTXFOLD_NVCC_JOBS_CHOOSING_H
