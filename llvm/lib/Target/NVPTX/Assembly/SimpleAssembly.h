//===- SimpleAssembly.h - Inline assembly of one instruction --------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Reads inline assembly that has one instruction, after any number of moves
// that give its outputs a default value:
//
//   mov.u32 $0, 0x0;                      a default
//   mov.u32 $1, $2;                       a default, from an input
//   @$4 ld.global.v2.b32 {$0, $1}, [$3];  the instruction, with its guard
//
// Anything else is refused: labels, scopes, comments, negated guards, operand
// modifiers, and tied or indirect operands.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_ASSEMBLY_SIMPLEASSEMBLY_H
#define PTXFOLD_ASSEMBLY_SIMPLEASSEMBLY_H

#include "Analysis/AssemblyText.h"
#include "llvm/IR/Instructions.h"
#include <optional>

namespace llvm::ptxfold {

struct SimpleAssembly {
  struct Default {
    unsigned Output;
    /// Null if the value is a number in the text.
    const Use *Source;
  };

  static std::optional<SimpleAssembly> read(const Instruction &I);

  SmallVector<Default, 4> Defaults;
  /// Null if the instruction always runs.
  const Use *Guard = nullptr;
  AsmStatement Main{""};
  /// The outputs that the first operand names, and those that later ones read.
  SmallVector<unsigned, 4> Written, Read;
};

} // namespace llvm::ptxfold

#endif // PTXFOLD_ASSEMBLY_SIMPLEASSEMBLY_H
