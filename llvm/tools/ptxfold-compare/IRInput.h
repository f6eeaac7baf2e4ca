//===- IRInput.h - Preparing IR for llc -------------------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Checks that a module is for NVPTX, finds the flags that it needs, and removes
// its debug information.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TOOLS_COMPARE_IRINPUT_H
#define PTXFOLD_TOOLS_COMPARE_IRINPUT_H

#include "Toolkit/Process.h"
#include "llvm/Support/Error.h"
#include <optional>

namespace ptxfold::compare {

struct IRInput {
  /// The flags for llc that the module implies.
  Arguments Flags;
  /// If the module has debug information, its bitcode without any. llc marks
  /// the PTX of such a module as `debug`, and then ptxas does not optimize.
  std::optional<std::string> StrippedBitcode;
};

llvm::Expected<IRInput> readIRInput(llvm::StringRef Path);

} // namespace ptxfold::compare

#endif // PTXFOLD_TOOLS_COMPARE_IRINPUT_H
