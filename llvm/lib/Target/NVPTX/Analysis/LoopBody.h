//===- LoopBody.h - The size and the loads of a loop ----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These are estimates, for costs only. They also serve the middle end, where
// pointers are still generic and a struct is loaded by a short memcpy.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_ANALYSIS_LOOPBODY_H
#define PTXFOLD_ANALYSIS_LOOPBODY_H

namespace llvm {
class Instruction;
class Loop;
class Value;

namespace ptxfold {

/// Whether \p I becomes a PTX instruction of its own.
bool takesInstruction(const Instruction &I);

/// The address that \p I loads, if it may be in global memory.
const Value *slowLoadAddress(const Instruction &I);
inline bool isSlowLoad(const Instruction &I) { return slowLoadAddress(I); }

/// A loop's body, before its addresses are planned.
struct LoopBody {
  explicit LoopBody(const Loop &L);

  unsigned Size = 0;
  /// The part of Size that no planning of addresses removes.
  unsigned Work = 0;
  /// The most slow loads with no store between them. These can be in flight
  /// together, each with a register of its own.
  unsigned MostWaiting = 0;
  /// The registers that all slow loads of a trip fill.
  unsigned Loaded = 0;
  /// Whether a load could start before the previous iteration has ended.
  bool LoadsOverlap = false;
  bool UsesWideAddresses = false, IndexesLocalArray = false;
};

/// The registers that the slow load \p I fills.
unsigned loadedRegisters(const Instruction &I);

/// Whether the slow load \p I will be ld.global.nc, which passes stores.
bool isReadOnlyLoad(const Instruction &I);

/// Whether \p I keeps other loads of global memory from starting before it.
bool holdsBackLoads(const Instruction &I);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_ANALYSIS_LOOPBODY_H
