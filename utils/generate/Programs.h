//===- Programs.h - The program of a seed -----------------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A seed and a mode decide a whole program, with its inputs and its settings.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_UTILS_GENERATE_PROGRAMS_H
#define PTXFOLD_UTILS_GENERATE_PROGRAMS_H

#include "llvm/IR/Module.h"

namespace ptxfold::generate {

enum class Mode {
  /// Of ten seeds, four give addresses, two values, and one each of the
  /// others.
  Mixed,
  Addresses,
  /// The rest of the target: arithmetic, vectors, conversions and calls.
  Values,
  /// Dense integer expressions, which invite ptxas to fuse operations.
  Expressions,
  /// Loops whose arrays are apart, touch or overlap, for the run-time guards.
  Loops,
  /// Loops with run-time steps and uniform branches, which are copied.
  Counters,
  /// Threads that pass values through memory, between barriers.
  Teams,
  /// Whole grids, beside their merged twins. Mixed has none of these.
  Twins,
};

std::unique_ptr<llvm::Module> generateProgram(uint64_t Seed, Mode Kind,
                                              llvm::LLVMContext &Context);

/// A module with one kernel for each seed; see addSASSKernel().
std::unique_ptr<llvm::Module>
generateExpressionKernels(uint64_t FirstSeed, unsigned Count,
                          llvm::LLVMContext &Context);

} // namespace ptxfold::generate

#endif // PTXFOLD_UTILS_GENERATE_PROGRAMS_H
