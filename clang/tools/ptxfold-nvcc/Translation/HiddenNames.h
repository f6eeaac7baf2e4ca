//===- HiddenNames.h - Names that a variable hides in nvcc's C --*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// nvcc's C renames most local variables, but not parameters, nor the variables
// of `for`, `if`, `while` and `switch`. C++ can reach what those hide:
//
//   void set(int count) { ::count = count; }   =>   count = count;
//
// Parameters are often named like a global variable, so hiding alone is no
// fault. The source must also have a way to the hidden name.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_NVCC_TRANSLATION_HIDDENNAMES_H
#define PTXFOLD_NVCC_TRANSLATION_HIDDENNAMES_H

#include "Source/DeviceC.h"

namespace ptxfold::nvcc {

/// The functions of \p C in which a variable's name may also stand for what it
/// hides. \p Source is what cicc read.
Unsupported findHiddenNames(const DeviceC &C, const SourceFile &Source);

} // namespace ptxfold::nvcc

#endif // PTXFOLD_NVCC_TRANSLATION_HIDDENNAMES_H
