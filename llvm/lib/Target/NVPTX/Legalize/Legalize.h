//===- Legalize.h - Passes that make IR selectable ------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These passes check the IR, and rewrite what instruction selection cannot
// handle. Each is described in its own file. Passes/Pipeline.cpp gives their
// order.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_LEGALIZE_LEGALIZE_H
#define PTXFOLD_LEGALIZE_LEGALIZE_H

#include "Support/SubtargetDesc.h"

namespace llvm {
class AllocaInst;
class AtomicRMWInst;
class CallBase;
class Function;
class LLVMContext;
class Module;
class TargetLowering;
class TargetTransformInfo;
class Type;

namespace ptxfold {

// Symbols and calls.
void legalizeSymbols(Module &M);
bool isPTXIdentifier(StringRef Name);
bool dropHostFeatures(Module &M);
bool exposeHostVariables(Module &M);
bool dropConvergenceTokens(Function &F);
/// Replaces \p Call with a copy that lacks the bundle, if it has it.
bool dropOperandBundle(CallBase *&Call, uint32_t ID);
bool markConvergentIntrinsics(Function &F, bool ReadAssembly);
bool passClassesByAddress(Module &M);
bool lowerVariadics(Module &M);

// The checks report errors through the LLVMContext.
void checkModule(const Module &M, const SubtargetDesc &Target);
/// Deletes the body of \p F if the check fails, since later passes rely on it.
bool checkTypes(Function &F);
void checkInstructions(const Function &F, const SubtargetDesc &Target);
bool discardAfterErrors(Module &M);

// Intrinsics and wide operations.
void unconstrainFloatingPoint(Function &F);
bool lowerHints(Function &F);
bool lowerVectorPredication(Function &F);
bool expandVectorIntrinsics(Function &F);
bool expandFloatIntrinsics(Function &F);
/// Does nothing without -ptxfold-inexact-frem.
bool expandInexactRemainders(Function &F);
bool expandIntegerIntrinsics(Function &F);
void expandWideIntrinsics(Function &F);

// The stack and memory intrinsics.
void normalizeStack(Function &F);
/// Whether \p Alloca cannot have one slot in the frame.
bool needsDynamicStack(const AllocaInst &Alloca);
void expandMemoryIntrinsics(Function &F, const TargetTransformInfo &TTI);
bool keepWritesOutOfReadOnlySpaces(Function &F);
/// A copy or fill of up to this many bytes never becomes a loop.
constexpr uint64_t MaxUnrolledBytes = 128;
/// The type that one access of a copy moves, given \p Size bytes of alignment.
Type *copyUnitType(LLVMContext &Context, uint64_t Size);

// Atomics.
bool resolveCUDAAtomics(Module &M);
/// Whether the user has declared \p RMW to be a function like atomicAdd.
bool isTakenAsRelaxed(const AtomicRMWInst &RMW);
void orderAtomics(Function &F, const SubtargetDesc &Target,
                  const TargetLowering &TLI);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_LEGALIZE_LEGALIZE_H
