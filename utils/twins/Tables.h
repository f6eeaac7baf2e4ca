//===- Tables.h - What the times of twins say -------------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_UTILS_TWINS_TABLES_H
#define PTXFOLD_UTILS_TWINS_TABLES_H

#include "PTXFold/Twins.h"
#include "llvm/ADT/ArrayRef.h"
#include <map>

namespace ptxfold::sweep {

/// One launch, with each build. Times are in microseconds.
struct Row {
  std::string Kernel;
  unsigned ElementBytes = 0, Threads = 0, Blocks = 0;
  /// How many blocks of this size the GPU holds at once.
  unsigned Resident = 0;
  /// The twin that PTXFold makes by itself, or null.
  const llvm::twins::TwinKind *Usual = nullptr;
  double Theirs = 0, TheirsAgain = 0, Ours = 0;
  /// By the number of blocks that a twin merges.
  std::map<unsigned, double> Merged;
};

void printHeading();
void printRow(const Row &R);
/// Prints the tables for K, for the waves, and for the least grid.
void printSummaries(llvm::ArrayRef<Row> Rows);

} // namespace ptxfold::sweep

#endif // PTXFOLD_UTILS_TWINS_TABLES_H
