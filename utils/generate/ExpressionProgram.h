//===- ExpressionProgram.h - Dense integer expressions ----------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Trees of integer operations that are defined for all inputs, such as
//
//   smax(abs(a), trunc(0 - b)) >> (c & 15)
//
// No intermediate value is stored, so both the back end and ptxas are free to
// fuse the operations.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_UTILS_GENERATE_EXPRESSIONPROGRAM_H
#define PTXFOLD_UTILS_GENERATE_EXPRESSIONPROGRAM_H

#include "ProgramBuilder.h"

namespace ptxfold::generate {

/// Evaluates expressions in each thread, on inputs that the program holds.
void emitExpressionProgram(ProgramBuilder &B);

/// Adds a kernel `Name(ptr in, ptr out)` for a checker that has its own inputs.
/// Block n has one thread, which reads the 32 bytes at `in + 32 * n` and writes
/// some of those at `out + 32 * n`.
void addExpressionKernel(llvm::Module &M, const llvm::Twine &Name, Random &R);

} // namespace ptxfold::generate

#endif // PTXFOLD_UTILS_GENERATE_EXPRESSIONPROGRAM_H
