//===- TeamProgram.h - Threads that share memory --------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The threads of a block pass values to each other through global and shared
// arrays, between barriers, in the kernel and in helpers. The pointers are
// often restricted, and an array may have several names. In each interval
// between two barriers, an array is either only read, or has one owner for each
// cell.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_UTILS_GENERATE_TEAMPROGRAM_H
#define PTXFOLD_UTILS_GENERATE_TEAMPROGRAM_H

#include "ProgramBuilder.h"

namespace ptxfold::generate {

void emitTeamProgram(llvm::Module &M, const Settings &S, Random &R);

} // namespace ptxfold::generate

#endif // PTXFOLD_UTILS_GENERATE_TEAMPROGRAM_H
