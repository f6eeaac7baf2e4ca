//===- PassTable.h - The rows of Passes.def -------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A pass is a plain function. LegacyPasses.cpp and NewPasses.cpp adapt the rows
// of this table to LLVM's two pass managers.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_PASSES_PASSTABLE_H
#define PTXFOLD_PASSES_PASSTABLE_H

#include "Loops/Loops.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <variant>

namespace llvm {
class MachineFunction;
class Module;

namespace ptxfold {

class PassContext;

enum class PTXPass : uint8_t {
#define PTXFOLD_PASS(Enumerator, ...) Enumerator,
#include "Passes/Passes.def"
};

enum class Part : uint8_t {
#define PTXFOLD_PART(Enumerator, ...) Enumerator,
#include "Passes/Passes.def"
};

/// False if the user has turned it off.
bool isOn(PTXPass Kind);
bool isOn(Part Kind);
LoopOptions loopOptions();

struct PassRow {

  using OnModule = bool (*)(PassContext *, Module &);
  using OnFunction = bool (*)(PassContext *, Function &);
  using OnLoops = bool (*)(PassContext *, Function &, const LoopInfo &);
  using OnEvolution = bool (*)(PassContext *, Function &, const LoopAnalyses &);
  using OnMachine = bool (*)(MachineFunction &);

  StringRef Name, Title;
  bool IsOptional;
  std::variant<OnModule, OnFunction, OnLoops, OnEvolution, OnMachine> Run;

  template <typename Unit> bool runs() const {
    return std::holds_alternative<Unit>(Run);
  }
};

/// In the order of PTXPass.
ArrayRef<PassRow> allPasses();

inline const PassRow &rowOf(PTXPass Kind) {
  return allPasses()[static_cast<size_t>(Kind)];
}

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_PASSES_PASSTABLE_H
