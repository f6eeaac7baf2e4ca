//===- Ambiguities.h - Where nvcc's C does not tell all ---------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// cicc makes its PTX from its own tree, and not from the C. In a few cases two
// different programs have the same C:
//
//   ::count = count;         is written as   count = count;
//   float x = -NAN;          is written as   x = __builtin_nanf("");
//
// The preprocessed source and nvcc's PTX show where that may have happened.
// HiddenNames.h has the first kind.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_NVCC_TRANSLATION_AMBIGUITIES_H
#define PTXFOLD_NVCC_TRANSLATION_AMBIGUITIES_H

#include "Source/DeviceC.h"
#include "Toolkit/Interface.h"

namespace ptxfold::nvcc {

/// The functions of \p C that may not mean what they do in \p Source, which
/// cicc compiled to \p Theirs.
Unsupported findAmbiguousFunctions(const DeviceC &C, const SourceFile &Source,
                                   const Interface &Theirs);

} // namespace ptxfold::nvcc

#endif // PTXFOLD_NVCC_TRANSLATION_AMBIGUITIES_H
