//===- Units.h - The program's device code, for the probe -------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Finds the units that a loaded module was made of, and from their descriptions
// (see ptxfold-nvcc's Measure.h) what one of its kernels needs.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TOOLS_TIME_UNITS_H
#define PTXFOLD_TOOLS_TIME_UNITS_H

#include "Interpreter/Driver.h"
#include "Session.h"
#include <map>
#include <mutex>

namespace ptxfold::timing {

/// What the probe must read to save a launch.
struct Needs {
  std::vector<uint64_t> ParameterSizes;
  /// The variables that the kernel names, and those that it can reach only
  /// through pointers.
  std::vector<Region> Named, Others;
};

/// Its functions may be called from several threads.
class Units {
public:
  explicit Units(const Session &S) : S(S) {}

  void add(llvm::StringRef Marker, llvm::StringRef Symbols,
           llvm::StringRef Ours, llvm::StringRef Theirs);

  /// Fills in what \p Launch says about the code of its kernel, which is in
  /// \p Module. Fails with the reason if the kernel cannot be replayed.
  llvm::Expected<Needs> describe(cu::Module Module, SavedLaunch &Launch) const;

private:
  struct Unit {
    std::string Symbols;
    /// Why its builds could not be saved.
    std::string Failure;
  };

  const Session &S;
  mutable std::mutex Lock;
  /// By marker.
  std::map<std::string, Unit> All;
};

} // namespace ptxfold::timing

#endif // PTXFOLD_TOOLS_TIME_UNITS_H
