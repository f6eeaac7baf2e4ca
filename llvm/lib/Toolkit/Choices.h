//===- Choices.h - The file of saved choices --------------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// ptxfold-time writes which build of each kernel was fastest, and ptxfold-nvcc
// builds that one. docs/timing.md describes the file:
//
//   ptxfold-choices 1
//   nvcc     sm_90  3f2a9c1b77d0  scale(float*, int)  # any comment
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TOOLKIT_CHOICES_H
#define PTXFOLD_TOOLKIT_CHOICES_H

#include "Toolkit/Interface.h"
#include "llvm/Support/Error.h"

namespace ptxfold {

enum class Winner {
  Nvcc,
  /// PTXFold's kernel without its twin.
  PTXFold,
  /// PTXFold's kernel, and its twin for the launches that take it.
  Merged
};

llvm::StringRef nameOf(Winner Build);

struct Choice {
  Winner Build;
  /// As in sm_90.
  std::string Target;
  /// See kernelChecksum.
  std::string Checksum;
  /// As sourceName gives it.
  std::string Kernel;
  std::string Comment;
};

/// An empty text has no choices. Errors start with \p FileName and the line.
llvm::Expected<std::vector<Choice>> parseChoices(llvm::StringRef Text,
                                                 llvm::StringRef FileName);
std::string printChoices(std::vector<Choice> Choices);

/// Changes with the code of \p Kernel and its callees in nvcc's \p Module, but
/// not with the rest of the file, its folder, or its line numbers.
std::string kernelChecksum(const Interface &Module, const std::string &Kernel);

} // namespace ptxfold

#endif // PTXFOLD_TOOLKIT_CHOICES_H
