//===- PassCounts.h - How often each optional pass fired ------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A clean campaign says something about a pass only if the pass changed some of
// its programs. The names come from the back end's own table.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_UTILS_GENERATE_PASSCOUNTS_H
#define PTXFOLD_UTILS_GENERATE_PASSCOUNTS_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/raw_ostream.h"
#include <array>

namespace ptxfold::generate {

class PassCounts {
public:
  /// Counts one program, which the passes in \p Fired changed.
  void add(const llvm::StringSet<> &Fired);
  void print(llvm::raw_ostream &OS) const;
  llvm::SmallVector<llvm::StringRef> neverFired() const;

private:
  struct Pass {
    llvm::StringLiteral Name;
    bool IsOptional;
  };
  static constexpr bool Required = false, Optional = true;
  static constexpr Pass Passes[] = {
#define Switch(Flag) Optional
#define PTXFOLD_PASS(Enumerator, Name, Title, Need, ...) {Name, Need},
#include "Passes/Passes.def"
#undef Switch
  };

  std::array<unsigned, std::size(Passes)> Programs{};
};

} // namespace ptxfold::generate

#endif // PTXFOLD_UTILS_GENERATE_PASSCOUNTS_H
