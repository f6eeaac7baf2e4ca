//===- StockOptions.h - The -nvptx-* options ------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// libLLVM has registered these already, for the stock back end. They mean the
// same here, so they are read where they are.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_SUPPORT_STOCKOPTIONS_H
#define PTXFOLD_SUPPORT_STOCKOPTIONS_H

#include "llvm/Support/CommandLine.h"
#include <optional>

namespace llvm::ptxfold {

/// The value that the user gave for the option \p Name, if any. \p T is the
/// option's type, or unsigned for an enumeration.
template <typename T> std::optional<T> stockOption(StringRef Name) {
  const cl::Option *Option = cl::getRegisteredOptions().lookup(Name);
  if (!Option || !Option->getNumOccurrences())
    return std::nullopt;
  return static_cast<const cl::opt<T> *>(Option)->getValue();
}

inline bool stockFlag(StringRef Name, bool Default = false) {
  return stockOption<bool>(Name).value_or(Default);
}

} // namespace llvm::ptxfold

#endif // PTXFOLD_SUPPORT_STOCKOPTIONS_H
