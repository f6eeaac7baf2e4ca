//===- TwinProgram.h - Kernels whose whole grid runs, for twins -*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// No two blocks touch the same cell of a writable array, except by atomic adds,
// so every order of the blocks gives the same bytes. A few kernels have
// something that must cost them their twin, such as a return before a barrier.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_UTILS_GENERATE_TWINPROGRAM_H
#define PTXFOLD_UTILS_GENERATE_TWINPROGRAM_H

#include "ProgramBuilder.h"

namespace ptxfold::generate {

/// Also chooses the launch in \p S.
void emitTwinProgram(llvm::Module &M, Settings &S, Random &R);

} // namespace ptxfold::generate

#endif // PTXFOLD_UTILS_GENERATE_TWINPROGRAM_H
