//===- Oracle.h - Run a program's IR on the host ----------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The oracle computes the results that the PTX must match. It rejects a program
// that has undefined behaviour or a data race, or that uses something it does
// not model. That also keeps llvm-reduce to meaningful reductions.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_UTILS_GENERATE_ORACLE_H
#define PTXFOLD_UTILS_GENERATE_ORACLE_H

#include "Memory.h"
#include "Settings.h"

namespace ptxfold::generate {

/// One line of the arena that the program touches, as it leaves it.
struct ExpectedLine {
  uint64_t Address;
  /// Empty for a byte that may hold anything, such as padding.
  std::array<std::optional<uint8_t>, Memory::LineSize> Bytes;

  bool operator==(const ExpectedLine &RHS) const {
    return Address == RHS.Address && Bytes == RHS.Bytes;
  }
};
using ExpectedMemory = std::vector<ExpectedLine>;

struct OracleLimits {
  unsigned Steps = 1'000'000;
  /// Whether a variable's address may be stored in the arena. Its high half is
  /// zero here, so the program must overwrite it later.
  bool StoresAddresses = true;
};

/// Runs the kernel of \p M, with variables placed by \p Placement.
llvm::Expected<ExpectedMemory> runOracle(const llvm::Module &M,
                                         const Settings &S, unsigned Placement,
                                         OracleLimits Limits = {});

/// Also rejects a program whose results depend on where its variables are.
llvm::Expected<ExpectedMemory> runOracleTwice(const llvm::Module &M,
                                              const Settings &S,
                                              OracleLimits Limits = {});

} // namespace ptxfold::generate

#endif // PTXFOLD_UTILS_GENERATE_ORACLE_H
