//===- Symbols.h - What a unit says of its symbols --------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Reads the descriptions that ptxfold-nvcc's Measure.h puts into a program.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_WATCH_SYMBOLS_H
#define PTXFOLD_WATCH_SYMBOLS_H

#include "llvm/Support/Error.h"
#include <map>
#include <set>

namespace ptxfold {

/// An obstacle to ptxfold-time that is none to ptxfold-check.
inline constexpr char UsesManagedMemory[] = "it uses managed memory";

class SymbolTable {
public:
  struct Symbol {
    std::vector<std::string> Uses, Floats;
    std::string Obstacle;
    bool Saved = false;
    /// Only a kernel has them.
    std::optional<std::vector<uint64_t>> Parameters;
    /// The name of a kernel's twin, and how many blocks that merges.
    std::string Twin;
    uint64_t Copies = 0;
    /// What an entry in a choices file needs; empty if there is nothing to
    /// choose. Chosen is the choice that the kernel was built with, if any.
    std::string Checksum, Target, Chosen;
  };

  /// All that a kernel uses, through any number of calls.
  struct Reach {
    std::set<std::string> Names;
    std::vector<std::string> Floats, Obstacles;
  };

  /// Adds a unit. A name that several have stands for all their symbols.
  llvm::Error add(llvm::StringRef Description);

  bool isRelocatable() const { return Relocatable; }
  /// Whether linking the units takes libcudadevrt.
  bool needsDeviceRuntime() const { return DeviceRuntime; }
  const std::map<std::string, Symbol> &all() const { return Symbols; }
  const Symbol *find(llvm::StringRef Name) const;
  Reach reach(const std::string &Kernel) const;

private:
  bool Relocatable = false, DeviceRuntime = false;
  std::map<std::string, Symbol> Symbols;
};

} // namespace ptxfold

#endif // PTXFOLD_WATCH_SYMBOLS_H
