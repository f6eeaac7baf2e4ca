//===- SASS.h - Machine code, as nvdisasm prints it -------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Reads a listing into instructions that know the registers they read and
// write, and where they branch.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_UTILS_COMPARE_SASS_H
#define PTXFOLD_UTILS_COMPARE_SASS_H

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

struct Instruction {
  std::string Text;
  /// Without modifiers: "LDG" for "LDG.E.128".
  std::string Opcode;
  InstructionKind Kind = InstructionKind::Other;
  std::optional<Guard> Condition;
  llvm::SmallVector<Register, 4> Writes;
  /// For an access, only the registers of its addresses.
  llvm::SmallVector<Register, 4> Reads;
  /// The labels that stand before this instruction.
  llvm::SmallVector<std::string, 0> Labels;
  /// The labels that it may branch to.
  llvm::SmallVector<std::string, 0> Targets;
  bool FallsThrough = true;

  // Set by measure().
  bool ComputesAddress = false;
  bool InLargestLoop = false;
};

struct MachineKernel {
  std::string Symbol;
  /// The device functions whose code follows the kernel's own.
  std::vector<std::string> Callees;
  /// Without padding, and without ptxas's own math subroutines.
  std::vector<Instruction> Code;
};

/// Reads the output of `nvdisasm -c`.
std::vector<MachineKernel> parseListing(llvm::StringRef Listing);

} // namespace ptxfold::compare

#endif // PTXFOLD_UTILS_COMPARE_SASS_H
