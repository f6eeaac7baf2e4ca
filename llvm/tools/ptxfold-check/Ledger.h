//===- Ledger.h - What the runtime leaves for ptxfold-check -----*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// ptxfold-check gives a program another CUDA runtime, which compares the two
// builds at each launch. The tool and the runtime share a temporary folder:
//
//   settings   the options, for all the program's processes
//   failure    why the runtime ended the program, if it did
//   N.tally    the counts and the verdict of kernel N
//   N.notes    its symbol, and then one note on each line
//
// Sampling.h says what a launch runs, and Comparison.h how that is judged.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TOOLS_CHECK_LEDGER_H
#define PTXFOLD_TOOLS_CHECK_LEDGER_H

#include "Watch/SharedFolder.h"
#include "Watch/Verdict.h"
#include <atomic>

namespace ptxfold::checker {

/// The environment variable that names the folder.
inline constexpr char LedgerVariable[] = "PTXFOLD_CHECK_LEDGER";

struct Settings {
  uint64_t Seed, Blocks, Instructions;
  std::atomic<unsigned> Kernels;
  /// Whether any process has code that was built with --ptxfold-measure.
  std::atomic<bool> Attached;
};

struct Tally {
  uint64_t Launches, ComparedLaunches;
  /// The launches of which every block ran.
  uint64_t WholeLaunches;
  /// Of the compared launches.
  uint64_t Blocks, ComparedBlocks;
  uint64_t TheirInstructions, OurInstructions;
  /// The blocks of the kernel's twin that were compared.
  uint64_t TwinBlocks;
  /// The worst so far: of all comparisons, and of the twin's.
  Verdict Result, TwinResult;
};

/// One kernel's files in one process.
class KernelRecord {
public:
  static llvm::Expected<KernelRecord>
  create(const SharedFolder &Folder, Settings &Shared, llvm::StringRef Symbol);
  static llvm::Expected<KernelRecord> open(const SharedFolder &Folder,
                                           unsigned Number);

  Tally &tally() const { return *Counts; }
  const std::string &symbol() const { return Lines.front(); }
  llvm::ArrayRef<std::string> notes() const {
    return llvm::ArrayRef(Lines).drop_front();
  }

  /// Keeps the first note of each \p Topic, since others would differ only in
  /// their numbers.
  llvm::Error note(llvm::StringRef Topic, const llvm::Twine &Text);

private:
  KernelRecord(const SharedFolder &Folder, unsigned Number)
      : Folder(&Folder), Number(Number) {}
  llvm::Error save() const;

  const SharedFolder *Folder;
  unsigned Number;
  Tally *Counts = nullptr;
  std::vector<std::string> Lines, Topics;
};

} // namespace ptxfold::checker

#endif // PTXFOLD_TOOLS_CHECK_LEDGER_H
