//===- AssemblyText.h - What inline assembly computes ---------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// clang must assume that inline assembly is convergent, and cuda_fp16.h writes
// every operation on halves as inline assembly. The opcodes show which of it is
// plain arithmetic.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_ANALYSIS_ASSEMBLYTEXT_H
#define PTXFOLD_ANALYSIS_ASSEMBLYTEXT_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/ModRef.h"

namespace llvm {
class CallBase;
class InlineAsm;
class Module;

namespace ptxfold {

/// The statements of \p Assembly that are not directives.
unsigned countInstructions(const InlineAsm &Assembly);

/// Whether \p Call is inline assembly that only computes its results from its
/// operands, in one thread, and can be copied.
bool isArithmeticAssembly(const CallBase &Call);

/// What \p Assembly does to memory that can change while a kernel runs.
ModRefInfo memoryEffectsOf(const InlineAsm &Assembly);

/// All the assembly text in \p M, which may name a variable.
std::string assemblyOf(const Module &M);

/// Whether \p Name is a whole word of \p Assembly, and no register or suffix.
bool mentions(StringRef Assembly, StringRef Name);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_ANALYSIS_ASSEMBLYTEXT_H
