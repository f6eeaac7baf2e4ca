//===- SASS.h - What machine instructions read and write --------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Reads a listing into instructions that know the registers they read and
// write, and where they branch.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TOOLS_COMPARE_SASS_H
#define PTXFOLD_TOOLS_COMPARE_SASS_H

#include "Toolkit/Listing.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <vector>

namespace ptxfold::compare {

/// One 32-bit register or predicate. The uniform ones have numbers of their
/// own, and consecutive registers have consecutive numbers.
using Register = unsigned;

enum class InstructionKind {
  /// Integer arithmetic, logic or a move.
  Integer,
  /// A floating-point step of an integer division.
  DivisionStep,
  /// A load, store or atomic, but not the load of a parameter.
  Access,
  Other
};

struct Guard {
  Register Predicate;
  bool Negated;

  bool operator==(const Guard &Other) const {
    return Predicate == Other.Predicate && Negated == Other.Negated;
  }
};

using sass::SourceLine;

struct Instruction {
  std::string Text;
  /// Without modifiers: "LDG" for "LDG.E.128".
  std::string Opcode;
  InstructionKind Kind = InstructionKind::Other;
  std::optional<Guard> Condition;
  llvm::SmallVector<Register, 4> Writes;
  /// For an access, only the registers of its addresses.
  llvm::SmallVector<Register, 4> Reads;
  /// For an access, the first register of each value that it stores.
  llvm::SmallVector<Register, 1> Stored;
  unsigned AccessBytes = 0;
  /// With line tables: its own line, and then the calls that it is inlined at.
  llvm::SmallVector<SourceLine, 0> Origins;
  /// The labels that stand before this instruction.
  llvm::SmallVector<std::string, 0> Labels;
  /// The labels that it may branch to.
  llvm::SmallVector<std::string, 0> Targets;
  bool FallsThrough = true;

  // Set by measure().
  bool ComputesAddress = false;
  /// Its innermost loop, counting from 1. It is 0 outside of those loops.
  unsigned Loop = 0;
};

struct MachineKernel {
  std::string Symbol;
  /// The device functions whose code follows the kernel's own.
  std::vector<std::string> Callees;
  /// Without padding, and without ptxas's own math subroutines.
  std::vector<Instruction> Code;
};

/// Reads the output of `nvdisasm -c`, with or without `-gi`.
std::vector<MachineKernel> parseListing(llvm::StringRef Listing);

} // namespace ptxfold::compare

#endif // PTXFOLD_TOOLS_COMPARE_SASS_H
