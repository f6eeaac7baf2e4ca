//===- Transforms.h - The steps that prepare IR for selection -------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Prepare.cpp runs them in order. Each is described in its own file.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TRANSFORMS_TRANSFORMS_H
#define PTXFOLD_TRANSFORMS_TRANSFORMS_H

#include "Support/Chip.h"

namespace llvm {
class AtomicRMWInst;
class CallBase;
class Function;
class LLVMContext;
class Module;
class ModulePass;
class PassBuilder;
class TargetLowering;
class TargetMachine;
class TargetTransformInfo;
class Type;
class Value;

namespace ptxfold {

struct LoopAnalyses;

/// All the steps, as the first pass of code generation. \p Stock lends its IR
/// passes.
ModulePass *createPreparePass(TargetMachine &TM, TargetMachine &Stock,
                              const Chip &Target);

void addToMiddleEnd(PassBuilder &Builder);

/// Goes after the passes that need alias analysis, and before the planner.
ModulePass *createMergeArraysPass();

bool widenLoads(Function &F);

/// Whether the prepare pass has started on \p M.
bool isBeingLowered(const Module &M);

void legalizeSymbols(Module &M);
bool dropHostFeatures(Function &F);
bool dropConvergenceTokens(Function &F);
/// Replaces \p Call with a copy that lacks the bundle, if it has it.
bool dropOperandBundle(CallBase *&Call, uint32_t ID);
bool lowerVariadics(Module &M);
bool lowerVectorPredication(Function &F);
bool expandVectorIntrinsics(Function &F);
bool expandIntegerIntrinsics(Function &F);
bool expandFloatIntrinsics(Function &F);
bool lowerHints(Function &F);
void unconstrainFloatingPoint(Function &F);
bool copyArgumentsForDebugger(Function &F);
/// Whether \p Object is a variable of \p F that must keep its place in memory,
/// because \p F is compiled for debugging.
bool isShownByDebugger(Value &Object, const Function &F);
bool keepWritesOutOfReadOnlySpaces(Function &F);
void lowerByValArguments(Function &F, const Chip &Target);
void normalizeStack(Function &F);
void expandMemoryIntrinsics(Function &F, const TargetTransformInfo &TTI);
void lowerSpaceQueries(Module &M);
/// Also for the middle end. Returns whether \p F changed.
bool markAssumedSpaces(Function &F);
/// \p Infer runs infer-address-spaces on \p F.
void findSpaces(Function &F, function_ref<void()> Infer);
void remarkOnLocalArrays(Function &F);
void remarkOnGenericAccesses(Function &F);
/// For the start of the middle end, before anything is inlined.
bool resolveCUDAAtomics(Module &M);
/// Whether \p RMW may be clang's spelling of a relaxed function like atomicAdd.
bool mayBeRelaxedCUDAAtomic(const AtomicRMWInst &RMW);
void orderAtomics(Function &F, const Chip &Target, const TargetLowering &TLI);

void expandWideIntrinsics(Function &F);
/// Runs \p Infer, and undoes those of its casts that may lose bits.
void keepCastsInsideWindows(Function &F, function_ref<void()> Infer);
bool markConvergentIntrinsics(Function &F);
bool markSafeMagnitudes(Function &F);

/// These report, through the context, all that the rest cannot compile.
void checkModule(const Module &M, const Chip &Target);
/// Returns whether \p F passed, which checkInstructions requires.
bool checkTypes(const Function &F);
void checkInstructions(const Function &F, const Chip &Target);

bool isPTXIdentifier(StringRef Name);

/// A copy or fill of up to this many bytes never becomes a loop.
constexpr uint64_t MaxUnrolledBytes = 128;

/// What one access of a copy moves, given \p Size bytes of alignment.
Type *copyUnitType(LLVMContext &Context, uint64_t Size);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_TRANSFORMS_TRANSFORMS_H
