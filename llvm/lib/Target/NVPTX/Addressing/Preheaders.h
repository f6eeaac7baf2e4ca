//===- Preheaders.h - Set-up behind a loop's guard ------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Where a divergent guard leads straight into a loop, ptxas 12.9 for sm_90
// copies the memory descriptor to uniform registers in every trip: four more
// instructions in a grid-stride saxpy. Any instruction between the two cures
// that, and the loop's own set-up is the one to put there.
// test/Addressing/loops.ll has an example.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_ADDRESSING_PREHEADERS_H
#define PTXFOLD_ADDRESSING_PREHEADERS_H

namespace llvm {
class Loop;

namespace ptxfold {

/// If \p L's preheader is empty, moves there what the guard's block computes
/// for \p L alone.
void fillPreheader(const Loop &L);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_ADDRESSING_PREHEADERS_H
