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

namespace llvm {
class CallBase;
class InlineAsm;

namespace ptxfold {

/// The statements of \p Assembly that are not directives.
unsigned countInstructions(const InlineAsm &Assembly);

/// Whether \p Call is inline assembly that only computes its results from its
/// operands, in one thread, and can be copied.
bool isArithmeticAssembly(const CallBase &Call);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_ANALYSIS_ASSEMBLYTEXT_H
