//===- Mutations.h - One small change to a function -----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A pass's test shows code that it should rewrite. Code that differs in one
// place is what it is most likely to rewrite wrongly. A mutation need not leave
// valid or defined IR: the verifier and the oracle decide that.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_UTILS_GENERATE_MUTATIONS_H
#define PTXFOLD_UTILS_GENERATE_MUTATIONS_H

#include "ProgramBuilder.h"

namespace ptxfold::generate {

/// Changes \p F in one place, and returns what it changed, or nothing.
std::optional<llvm::StringRef> mutate(llvm::Function &F, Random &R);

/// \p Text, which is IR, with one type replaced by another throughout.
std::string mutateType(llvm::StringRef Text, Random &R);

} // namespace ptxfold::generate

#endif // PTXFOLD_UTILS_GENERATE_MUTATIONS_H
