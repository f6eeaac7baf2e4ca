//===- Twins.h - Lets the host code launch merged twins ---------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// cicc writes a stub for the host compiler, with a function that launches each
// kernel and one that registers them all. Both get a line for each twin, which
// calls __ptxfold_twins.h.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_NVCC_PTX_TWINS_H
#define PTXFOLD_NVCC_PTX_TWINS_H

#include "Jobs/Job.h"
#include "PTXFold/Twins.h"
#include "Toolkit/Interface.h"

namespace ptxfold::nvcc {

struct Twin {
  std::string Name;
  const llvm::twins::TwinKind *Kind;
};
/// By the name of the kernel.
using Twins = std::map<std::string, Twin>;

/// The kernels of \p Ours that are twins of those in \p Theirs.
Twins findTwins(const Interface &Ours, const Interface &Theirs);

/// Whether the toolkit's stubs launch kernels in the way that editStub needs.
bool canLaunchTwins(const Job &J);

/// The host code must not name a twin that some architecture lacks. So each job
/// of a file adds those that it lacks to the header \p Missing.
llvm::Error noteMissingTwins(const Interface &Theirs, const Twins &Made,
                             const std::string &Missing);

llvm::Error editStub(const Job &J, const std::string &Stub, const Twins &Made,
                     const std::string &Missing);

} // namespace ptxfold::nvcc

#endif // PTXFOLD_NVCC_PTX_TWINS_H
