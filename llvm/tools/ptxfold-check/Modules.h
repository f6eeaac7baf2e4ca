//===- Modules.h - The two builds of a file ---------------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The host code registers a fatbin and its kernels, and then the hooks add a
// unit for each architecture (see ptxfold-nvcc's Measure.h). A module is loaded
// from the units alone, since the fatbin has only one build and may be
// compressed.
//
// Both builds find a variable at the same address, so a pointer to it means the
// same in each.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TOOLS_CHECK_MODULES_H
#define PTXFOLD_TOOLS_CHECK_MODULES_H

#include "DeviceMemory.h"
#include "Watch/Symbols.h"

namespace ptxfold::checker {

struct Unit {
  static llvm::Expected<Unit> decode(llvm::StringRef Description,
                                     llvm::StringRef Ours,
                                     llvm::StringRef Theirs);

  std::string Description, Ours, Theirs;
  /// The number in its target's name.
  unsigned Architecture = 0;
  /// The fatbin that was registered last before it.
  const void *After = nullptr;
};

enum class Build { Theirs, Ours };

class LoadedModule {
public:
  /// A variable that the builds initialize differently, as with a pointer to a
  /// string.
  struct Disagreement {
    Allocation *Variable;
    std::vector<uint8_t> Theirs, Ours;
  };

  /// Loads the code of \p Fatbin, for which the host has registered \p Names.
  llvm::Error load(llvm::ArrayRef<Unit> Units, const void *Fatbin,
                   llvm::ArrayRef<std::string> Names, DeviceMemory &Memory);

  const Program &code(Build B, bool SplitsFMA = false);
  Allocation *findVariable(llvm::StringRef Name) const;
  /// Gives the variables their first values again.
  void resetVariables(DeviceMemory &Memory);
  const SymbolTable &symbols() const { return Symbols; }
  unsigned architecture() const { return Architecture; }
  llvm::ArrayRef<Disagreement> disagreements() const { return Disagreements; }

private:
  struct Code {
    std::string Text;
    /// By their names and the numbers of their files.
    std::map<std::pair<std::string, unsigned>, Allocation *> Variables;
    /// As written, and with every fused multiply-add split.
    std::optional<Program> Programs[2];
  };

  llvm::Expected<Program> parse(Build B, const ParseOptions &Options) const;
  Allocation *findTheirs(const VariableDeclaration &V) const;
  Allocation *place(Build B, const VariableDeclaration &V,
                    DeviceMemory &Memory);

  Code Builds[2];
  SymbolTable Symbols;
  unsigned Architecture = 0;
  bool IsOutOfMemory = false;
  std::vector<Disagreement> Disagreements;
};

} // namespace ptxfold::checker

#endif // PTXFOLD_TOOLS_CHECK_MODULES_H
