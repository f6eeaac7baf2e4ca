//===- TemplateKeywords.h - Keywords that only clang needs ------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_NVCC_TEMPLATEKEYWORDS_H
#define PTXFOLD_NVCC_TEMPLATEKEYWORDS_H

#include "Job.h"
#include <map>

namespace ptxfold::nvcc {

/// Copies of source files, with the `template` keywords that nvcc does without.
class TemplateKeywords {
public:
  /// Adds those whose absence clang reports in \p Log. Returns whether any is
  /// new, so that compiling again may help.
  bool addMissing(llvm::StringRef Log);

  /// Writes the copies into the folder of \p J, and returns the flags that make
  /// clang read them.
  llvm::Expected<Arguments> writeCopies(const Job &J) const;

private:
  /// The edited text of each file, by path.
  std::map<std::string, std::string> Edited;
};

} // namespace ptxfold::nvcc

#endif // PTXFOLD_NVCC_TEMPLATEKEYWORDS_H
