//===- JSONText.h - Users' text as a JSON string ----------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// File names and sources need not be UTF-8, but JSON values must be.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_UTILS_COMPARE_JSONTEXT_H
#define PTXFOLD_UTILS_COMPARE_JSONTEXT_H

#include "llvm/Support/JSON.h"

namespace ptxfold::compare {

inline llvm::json::Value text(llvm::StringRef Bytes) {
  return llvm::json::isUTF8(Bytes) ? Bytes.str() : llvm::json::fixUTF8(Bytes);
}

} // namespace ptxfold::compare

#endif // PTXFOLD_UTILS_COMPARE_JSONTEXT_H
