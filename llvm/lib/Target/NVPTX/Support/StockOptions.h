//===- StockOptions.h - The -nvptx-* options ------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// libLLVM has already registered these options for the stock back end. They
// have the same meaning in PTXFold, which reads the registered values.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_SUPPORT_STOCKOPTIONS_H
#define PTXFOLD_SUPPORT_STOCKOPTIONS_H

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/ErrorHandling.h"
#include <optional>

namespace llvm::ptxfold {

/// Returns the option \p Name, or null if the user did not give it.
inline const cl::Option *givenStockOption(StringRef Name) {
  const cl::Option *Option = cl::getRegisteredOptions().lookup(Name);
  return Option && Option->getNumOccurrences() ? Option : nullptr;
}

/// The value that the user gave for the option \p Name of type \p T, if any.
template <typename T> std::optional<T> stockOption(StringRef Name) {
  const cl::Option *Option = givenStockOption(Name);
  if (!Option)
    return std::nullopt;
  const auto *Typed = dynamic_cast<const cl::opt<T> *>(Option);
  if (!Typed)
    reportFatalInternalError("LLVM's -" + Name + " has an unexpected type");
  return Typed->getValue();
}

/// Like stockOption, for an enumeration. Its type is not in LLVM's public
/// headers, so the cast cannot be checked. This assumes that the enumeration is
/// as wide as unsigned, and that cl::opt stores both at the same offset.
inline std::optional<unsigned> stockEnumOption(StringRef Name) {
  const cl::Option *Option = givenStockOption(Name);
  if (!Option)
    return std::nullopt;
  return static_cast<const cl::opt<unsigned> *>(Option)->getValue();
}

inline bool stockFlag(StringRef Name, bool Default = false) {
  return stockOption<bool>(Name).value_or(Default);
}

} // namespace llvm::ptxfold

#endif // PTXFOLD_SUPPORT_STOCKOPTIONS_H
