//===- AssemblyText.h - What inline assembly computes ---------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The one reader of inline assembly in the IR. clang must assume that assembly
// is convergent, and cuda_fp16.h writes every operation on halves in it. The
// opcodes show which of it is plain arithmetic.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_ANALYSIS_ASSEMBLYTEXT_H
#define PTXFOLD_ANALYSIS_ASSEMBLYTEXT_H

#include "llvm/ADT/SmallBitVector.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/ModRef.h"

namespace llvm {
class CallBase;
class InlineAsm;
class Instruction;
class Module;

namespace ptxfold {

/// One statement of inline assembly, such as `@$2 ld.global.b32 $0, [$1]`.
struct AsmStatement {
  explicit AsmStatement(StringRef Text);

  /// The opcode without its qualifiers. It is empty for a directive.
  StringRef name() const { return Opcode.split('.').first; }
  bool isDirective() const { return Opcode.starts_with('.'); }
  /// \p Wanted has no spaces, and those of the statement do not count.
  bool hasOperands(StringRef Wanted) const;

  /// Text lacks the semicolon, and Guard the `@`. After a label or a comment,
  /// Opcode is that instead.
  StringRef Text, Guard, Opcode, Operands;
};

/// The braces of scopes are left out.
SmallVector<AsmStatement, 2> statementsOf(const InlineAsm &Assembly);

/// The assembly that \p I calls, if any.
InlineAsm *assemblyIn(const Instruction &I);

/// The statements of \p Assembly that are not directives.
unsigned countInstructions(const InlineAsm &Assembly);

/// Whether \p Call is inline assembly that only computes its results from its
/// operands, in one thread, and can be copied.
bool isArithmeticAssembly(const CallBase &Call);

/// What \p Assembly does to memory that can change while a kernel runs.
ModRefInfo memoryEffectsOf(const InlineAsm &Assembly);

/// Which of its first \p Count operands \p Assembly writes as `[$N` or `[${N`.
SmallBitVector bracketedOperands(const InlineAsm &Assembly, unsigned Count);

/// All the assembly text in \p M, which may name a variable.
std::string assemblyOf(const Module &M);

/// Whether \p Name is a whole word of \p Assembly, and no register or suffix.
bool mentions(StringRef Assembly, StringRef Name);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_ANALYSIS_ASSEMBLYTEXT_H
