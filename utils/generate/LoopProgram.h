//===- LoopProgram.h - Loops over arrays that may overlap -----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Loops such as
//
//   for (i = 0; i < n; ++i)
//     y[c] += a[i * w + c] ^ x[9 - i];
//
// with inputs on both sides of each guard of loop versioning. The arrays are
// apart, touch, or share as little as one byte. They may be aligned or not, and
// indices may stop just short of wrapping, or wrap.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_UTILS_GENERATE_LOOPPROGRAM_H
#define PTXFOLD_UTILS_GENERATE_LOOPPROGRAM_H

#include "ProgramBuilder.h"

namespace ptxfold::generate {

void emitLoopProgram(ProgramBuilder &B);

} // namespace ptxfold::generate

#endif // PTXFOLD_UTILS_GENERATE_LOOPPROGRAM_H
