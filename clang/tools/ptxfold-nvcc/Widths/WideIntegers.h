//===- WideIntegers.h - Restores __int128 in nvcc's C -----------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// cicc writes `__int128` as `long long`, unless the type has a typedef's name:
//
//   (long long)(((long long)a * (long long)b) >> 64)
//     =>   (long long)(((__int128)a * (__int128)b) >> 64)
//
// WidthEquations sorts the `long long`s into classes of equal width. Constants
// and mangled names settle most classes, and WidthOrigins says what the others
// can be. If that leaves a doubt, WidthMarks asks cicc again. Whatever depends
// on a width that is still in doubt is left out.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_NVCC_WIDTHS_WIDEINTEGERS_H
#define PTXFOLD_NVCC_WIDTHS_WIDEINTEGERS_H

#include "Jobs/Job.h"
#include "Source/DeviceC.h"
#include "Source/TextEdits.h"
#include "Toolkit/Interface.h"

namespace ptxfold::nvcc {

/// Adds to \p Edits the corrections of \p C, which cicc made from \p Source
/// along with \p Theirs. Returns the functions with a width in doubt. Fails if
/// a variable has one.
llvm::Expected<Unsupported> restoreWideIntegers(const Job &J, const DeviceC &C,
                                                const SourceFile &Source,
                                                const Interface &Theirs,
                                                TextEdits &Edits);

} // namespace ptxfold::nvcc

#endif // PTXFOLD_NVCC_WIDTHS_WIDEINTEGERS_H
