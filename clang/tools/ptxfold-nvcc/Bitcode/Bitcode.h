//===- Bitcode.h - Making clang's module look like nvcc's -------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The module is edited twice: before optimization, to give it what C cannot
// say, and before each run of llc. Nothing here is trusted, since
// checkInterface examines the result.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_NVCC_BITCODE_BITCODE_H
#define PTXFOLD_NVCC_BITCODE_BITCODE_H

#include "Jobs/Job.h"
#include "Source/DeviceC.h"
#include "Toolkit/Interface.h"

namespace ptxfold::nvcc {

/// Why a kernel keeps nvcc's code.
struct Refusal {
  std::string Cause;
  /// Whether PTXFold's code is only the worse of the two.
  bool IsChoice = false;
};

/// What the next run of llc must do. It only grows.
struct Restraints {
  /// The kernels to leave out.
  std::map<std::string, Refusal> Kept;
  /// The most registers that each kernel may use.
  std::map<std::string, unsigned> Registers;
  /// The kernels that get no twin, and why.
  std::map<std::string, std::string> Single;
  /// Whether llc must leave recursive functions as they are.
  bool Recursions = false;
};

/// Writes \p Input, the unoptimized bitcode of \p C, to \p Output.
llvm::Error prepareBitcode(const Job &J, const DeviceC &C,
                           const Interface &Theirs, const std::string &Input,
                           const std::string &Output);

/// Writes the optimized bitcode \p Input to \p Output with the linkage of
/// \p Theirs. Each kernel that needs one of \p LeftOut, or a function that
/// nothing defines, joins \p Limits.
llvm::Error bindBitcode(const Job &J, const Interface &Theirs,
                        const Unsupported &LeftOut, Restraints &Limits,
                        const std::string &Input, const std::string &Output);

} // namespace ptxfold::nvcc

#endif // PTXFOLD_NVCC_BITCODE_BITCODE_H
