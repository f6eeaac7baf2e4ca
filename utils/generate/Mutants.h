//===- Mutants.h - Near misses of the functions in tests ------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A seed picks a subject, one mutation, the compiler's settings and inputs. It
// tries again until the oracle finds the program defined.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_UTILS_GENERATE_MUTANTS_H
#define PTXFOLD_UTILS_GENERATE_MUTANTS_H

#include "Subjects.h"

namespace ptxfold::generate {

class Mutants {
public:
  /// Keeps the functions of \p Files that the oracle can run as they are.
  static llvm::Expected<Mutants> read(llvm::ArrayRef<std::string> Files);

  /// Returns null if no attempt gives a defined program. Otherwise the module's
  /// identifier says what was changed.
  std::unique_ptr<llvm::Module> make(uint64_t Seed,
                                     llvm::LLVMContext &Context) const;

  std::vector<Subject> Subjects;
  /// The other functions, each with the reason.
  std::vector<std::string> LeftOut;
};

} // namespace ptxfold::generate

#endif // PTXFOLD_UTILS_GENERATE_MUTANTS_H
