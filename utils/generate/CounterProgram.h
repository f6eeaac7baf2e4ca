//===- CounterProgram.h - Loops with awkward counters ---------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Loops such as
//
//   for (i = first; i < n; i += step)
//     sum = option ? sum + p[i] : sum ^ p[i];
//
// for the passes that copy a loop without counting its trips. Counters and
// bounds lie at the limits of their types, and steps may be negative, zero or
// huge.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_UTILS_GENERATE_COUNTERPROGRAM_H
#define PTXFOLD_UTILS_GENERATE_COUNTERPROGRAM_H

#include "ProgramBuilder.h"

namespace ptxfold::generate {

void emitCounterProgram(ProgramBuilder &B);

} // namespace ptxfold::generate

#endif // PTXFOLD_UTILS_GENERATE_COUNTERPROGRAM_H
