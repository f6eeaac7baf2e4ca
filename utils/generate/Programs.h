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

class ProgramBuilder;

enum class Mode {
  /// Every fifth seed gives a program of values, the rest of addresses.
  Mixed,
  Addresses,
  /// The rest of the target: arithmetic, vectors, conversions and calls.
  Values,
};

std::unique_ptr<llvm::Module> generateProgram(uint64_t Seed, Mode Kind,
                                              llvm::LLVMContext &Context);

void emitAddressProgram(ProgramBuilder &B);
void emitValueProgram(ProgramBuilder &B);

} // namespace ptxfold::generate

#endif // PTXFOLD_UTILS_GENERATE_PROGRAMS_H
