//===- Assembly.h - Optimizations of inline assembly ----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Triton writes nearly every access as volatile inline assembly, which LLVM
// leaves alone. These passes improve the statements that they fully understand.
// Each returns whether it changed anything.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_ASSEMBLY_ASSEMBLY_H
#define PTXFOLD_ASSEMBLY_ASSEMBLY_H

namespace llvm {
class Function;

namespace ptxfold {

struct MachineModel;

/// Creates each constant cache policy once.
bool shareCachePolicies(Function &F);

/// Drops the default value of a masked load where nothing can observe it.
bool dropMaskedDefaults(Function &F, const MachineModel &Model);

/// Replaces inline assembly of an emulated SIMD video instruction with
/// arithmetic on the whole word.
bool expandVideoInstructions(Function &F);

/// Converts bfloats to floats with shifts and masks, in place of assembly too.
bool shiftBFloats(Function &F);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_ASSEMBLY_ASSEMBLY_H
