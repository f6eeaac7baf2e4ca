//===- Uniformity.h - Values that ptxas keeps once a warp -----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// From sm_75 on, ptxas holds what all threads of a warp agree on in uniform
// registers, which a shared access adds to its base for free.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_ANALYSIS_UNIFORMITY_H
#define PTXFOLD_ANALYSIS_UNIFORMITY_H

namespace llvm {
class Value;

namespace ptxfold {

/// Whether \p V seems to be made of parameters, constants and the block's
/// coordinates. A guess from a few operands, which affects cost alone.
/// With \p ThroughLoads, conditions count too, as does what is read from a
/// uniform address.
bool looksUniform(const Value *V, bool ThroughLoads = false);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_ANALYSIS_UNIFORMITY_H
