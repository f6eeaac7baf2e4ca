//===- Bitcode.h - Making clang's module look like nvcc's -------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The optimizer runs while nvcc's compiler does, so the module is edited twice:
// before optimization by fixed rules, and afterwards to fit nvcc's PTX. Nothing
// here is trusted, since checkInterface examines the result.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_NVCC_BITCODE_H
#define PTXFOLD_NVCC_BITCODE_H

#include "Closures.h"
#include "Interface.h"
#include "Job.h"

namespace ptxfold::nvcc {

/// What another compilation must do to stay within nvcc's resources.
struct Restraints {
  /// The most registers that each kernel may use, by nvcc's name for it.
  std::map<std::string, unsigned> Registers;
  /// Whether llc must leave recursive functions as they are.
  bool Recursions = false;
};

/// Writes the unoptimized bitcode \p Input to \p Output, and returns its
/// closures.
llvm::Expected<Closures> prepareBitcode(const Job &J, const std::string &Input,
                                        const std::string &Output);

/// Writes the optimized bitcode \p Input to \p Output with the names and
/// linkage of \p Theirs. Returns the PTX of the variables that clang left out
/// because nothing in the source uses them.
llvm::Expected<std::string> bindBitcode(const Job &J, const Interface &Theirs,
                                        const Restraints &Limits,
                                        const std::string &Input,
                                        const std::string &Output);

} // namespace ptxfold::nvcc

#endif // PTXFOLD_NVCC_BITCODE_H
