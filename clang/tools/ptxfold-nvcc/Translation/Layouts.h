//===- Layouts.h - Checks of the layouts in nvcc's C ------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The C gives no offsets, but it ends many classes with the padding that nvcc
// has counted. If clang then adds more, the two have laid the class out
// differently.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_NVCC_TRANSLATION_LAYOUTS_H
#define PTXFOLD_NVCC_TRANSLATION_LAYOUTS_H

#include "Source/DeviceC.h"

namespace ptxfold::nvcc {

class LayoutChecks {
public:
  /// The assertion to put after \p Type, or an empty string. Types must be
  /// given in order.
  std::string assertionFor(const Item &Type);

private:
  /// The classes that end in a bit-field of no bits.
  llvm::StringSet<> EndInZeroWidth;
};

} // namespace ptxfold::nvcc

#endif // PTXFOLD_NVCC_TRANSLATION_LAYOUTS_H
