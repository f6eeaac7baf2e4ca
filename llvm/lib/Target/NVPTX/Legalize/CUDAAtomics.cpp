//===- CUDAAtomics.cpp - CUDA's relaxed atomic functions ------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// CUDA's atomicAdd, atomicCAS and related functions are relaxed, and have
// device scope. clang writes them as seq_cst at system scope, just as it writes
// the atomics that do need a fence. It also gives the unsigned atomicMax_block
// the intrinsic of the signed one. Before inlining, the names of the functions
// in clang's headers still identify the intended operation:
//
//   in __iAtomicAdd          atomicrmw add seq_cst
//                       =>   atomicrmw add syncscope("device") monotonic
//   in __uAtomicMax_block    llvm.nvvm.atomic.max.gen.i.cta
//                       =>   atomicrmw umax syncscope("block") monotonic
//
// Every other seq_cst atomic gets its fence. In IR that was optimized without
// this pass that includes atomicAdd, unless the user says that none needs one.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Legalize.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace llvm::ptxfold;

static cl::opt<bool> StrictAtomics(
    "ptxfold-strict-atomics",
    cl::desc("Give every seq_cst atomic its fence, including those that clang "
             "writes for CUDA's relaxed atomic functions"));

static cl::opt<bool> RelaxedAtomics(
    "ptxfold-relaxed-atomics",
    cl::desc("Take each seq_cst atomicrmw at system scope for one of CUDA's "
             "relaxed atomic functions, and give it no fence"));

static bool isSequentialAtSystemScope(const AtomicRMWInst &RMW) {
  return RMW.getOrdering() == AtomicOrdering::SequentiallyConsistent &&
         RMW.getSyncScopeID() == SyncScope::System;
}

bool ptxfold::isTakenAsRelaxed(const AtomicRMWInst &RMW) {
  return RelaxedAtomics && !StrictAtomics && isSequentialAtSystemScope(RMW);
}

/// Only the functions without a scope in their names are seq_cst.
static bool relax(Instruction &I) {
  if (auto *RMW = dyn_cast<AtomicRMWInst>(&I);
      RMW && isSequentialAtSystemScope(*RMW)) {
    RMW->setOrdering(AtomicOrdering::Monotonic);
  } else if (auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I)) {
    Exchange->setSuccessOrdering(AtomicOrdering::Monotonic);
    Exchange->setFailureOrdering(AtomicOrdering::Monotonic);
  } else {
    return false;
  }
  setAtomicSyncScopeID(&I, I.getContext().getOrInsertSyncScopeID("device"));
  return true;
}

/// The scoped intrinsics are all signed. nvcc's add is unsigned for any type.
static bool correctSignedness(IntrinsicInst &Call, bool IsUnsigned) {
  auto Replace = [&](AtomicRMWInst::BinOp Operation, StringRef Scope) {
    Call.replaceAllUsesWith(IRBuilder<>(&Call).CreateAtomicRMW(
        Operation, Call.getArgOperand(0), Call.getArgOperand(1), MaybeAlign(),
        AtomicOrdering::Monotonic,
        Call.getContext().getOrInsertSyncScopeID(Scope)));
    Call.eraseFromParent();
    return true;
  };
  switch (Call.getIntrinsicID()) {
  case Intrinsic::nvvm_atomic_add_gen_i_cta:
    return Replace(AtomicRMWInst::Add, "block");
  case Intrinsic::nvvm_atomic_add_gen_i_sys:
    return Replace(AtomicRMWInst::Add, "");
  case Intrinsic::nvvm_atomic_max_gen_i_cta:
    return IsUnsigned && Replace(AtomicRMWInst::UMax, "block");
  case Intrinsic::nvvm_atomic_max_gen_i_sys:
    return IsUnsigned && Replace(AtomicRMWInst::UMax, "");
  case Intrinsic::nvvm_atomic_min_gen_i_cta:
    return IsUnsigned && Replace(AtomicRMWInst::UMin, "block");
  case Intrinsic::nvvm_atomic_min_gen_i_sys:
    return IsUnsigned && Replace(AtomicRMWInst::UMin, "");
  default:
    return false;
  }
}

bool ptxfold::resolveCUDAAtomics(Module &M) {
  // The names in __clang_cuda_device_functions.h, mangled or not.
  static const Regex Pattern("^(_ZL[0-9]+)?__(i|ill|ll|u|us|ull|f|d)Atomic");
  bool Changed = false;
  for (Function &F : M) {
    SmallVector<StringRef, 3> Groups;
    if (!F.hasLocalLinkage() || !Pattern.match(F.getName(), &Groups))
      continue;
    for (Instruction &I : make_early_inc_range(instructions(F)))
      if (auto *Call = dyn_cast<IntrinsicInst>(&I))
        Changed |= correctSignedness(*Call, Groups[2].starts_with("u"));
      else
        Changed |= !StrictAtomics && relax(I);
  }
  return Changed;
}
