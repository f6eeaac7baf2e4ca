//===- Choosing.h - Saves the fastest build of each kernel ------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TOOLS_TIME_CHOOSING_H
#define PTXFOLD_TOOLS_TIME_CHOOSING_H

#include "Summary.h"
#include "Toolkit/Choices.h"

namespace ptxfold::timing {

/// The entries that the file \p Path has already. It need not exist.
llvm::Expected<std::vector<Choice>> readChoices(const std::string &Path);

/// Replaces the file's entries for the kernels and targets that \p Groups have
/// timed, and keeps the others. Returns a sentence that says what was chosen.
llvm::Expected<std::string> saveChoices(llvm::ArrayRef<GroupResult> Groups,
                                        const std::string &Path);

} // namespace ptxfold::timing

#endif // PTXFOLD_TOOLS_TIME_CHOOSING_H
