//===- TwinChecker.h - A twin beside its kernel -----------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The kernel is the oracle here, since the other modes check it against its IR.
// Both run in the interpreter from the same memory, and must leave the same
// bytes.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_UTILS_GENERATE_TWINCHECKER_H
#define PTXFOLD_UTILS_GENERATE_TWINCHECKER_H

#include "Checker.h"
#include "Settings.h"

namespace ptxfold {
class Program;
struct Launch;

namespace generate {

/// Any 32-bit index stays within a row, and the rows within their array.
inline constexpr unsigned TwinRowBits = 37;
/// The address of an array. Memory exists wherever an index may lead from it.
inline uint64_t twinArray(unsigned Number) {
  return uint64_t(Number + 1) << 48;
}

/// Otherwise only the twin's block that holds S.BlockIndex runs.
inline bool runsWholeGrid(const Settings &S) { return S.Grid[0] < 100; }

/// \p L launches the kernel. A kernel that has no twin in \p PTX passes.
Verdict compareWithTwin(const Program &P, llvm::StringRef PTX,
                        const Settings &S, Launch L);

} // namespace generate
} // namespace ptxfold

#endif // PTXFOLD_UTILS_GENERATE_TWINCHECKER_H
