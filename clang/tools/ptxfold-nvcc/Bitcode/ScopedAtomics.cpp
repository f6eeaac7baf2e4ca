//===- ScopedAtomics.cpp - The __nv_atomic functions ----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// __ptxfold_nvcc_atomics.h declares these, and each call becomes an
// instruction:
//
//   __nv_atomic_fetch_max_4_u(p, v, 2, 1)
//       =>   atomicrmw umax p, v syncscope("block") acquire
//
//===----------------------------------------------------------------------===//

#include "Bitcode/ScopedAtomics.h"
#include "Toolkit/Targets.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace ptxfold;

/// nvcc accepts only constants for the order and the scope.
static uint64_t constantFromEnd(const CallInst &Call, unsigned Position) {
  auto *Number = dyn_cast<ConstantInt>(Call.arg_end()[-1 - int(Position)]);
  return Number ? Number->getZExtValue() : UINT64_MAX;
}

static AtomicOrdering orderOf(uint64_t Number) {
  static constexpr AtomicOrdering Orders[] = {
      AtomicOrdering::Monotonic,      AtomicOrdering::Acquire,
      AtomicOrdering::Acquire,        AtomicOrdering::Release,
      AtomicOrdering::AcquireRelease, AtomicOrdering::SequentiallyConsistent};
  return Orders[std::min<uint64_t>(Number, std::size(Orders) - 1)];
}

/// nvcc widens a thread to its block, and before sm_90 a cluster to the device.
static SyncScope::ID scopeOf(const CallInst &Call) {
  static constexpr StringLiteral Names[] = {"block", "block", "cluster",
                                            "device", ""};
  StringRef Name =
      Names[std::min<uint64_t>(constantFromEnd(Call, 0), std::size(Names) - 1)];
  StringRef Target =
      Call.getFunction()->getFnAttribute("target-cpu").getValueAsString();
  if (Name == "cluster" && architectureOf(Target) < 90)
    Name = "device";
  return Call.getContext().getOrInsertSyncScopeID(Name);
}

/// \p Name is the end of the function's name, such as `fetch_max_4_u`.
static AtomicRMWInst::BinOp operationOf(StringRef Name) {
  using Op = AtomicRMWInst;
  auto ByType = [&](Op::BinOp Signed, Op::BinOp Unsigned, Op::BinOp Float) {
    return Name.ends_with("_s")   ? Signed
           : Name.ends_with("_u") ? Unsigned
                                  : Float;
  };
  return StringSwitch<Op::BinOp>(Name)
      .StartsWith("fetch_add", ByType(Op::Add, Op::Add, Op::FAdd))
      .StartsWith("fetch_sub", ByType(Op::Sub, Op::Sub, Op::FAdd))
      .StartsWith("fetch_min", ByType(Op::Min, Op::UMin, Op::FMin))
      .StartsWith("fetch_max", ByType(Op::Max, Op::UMax, Op::FMax))
      .StartsWith("fetch_and", Op::And)
      .StartsWith("fetch_or", Op::Or)
      .StartsWith("fetch_xor", Op::Xor)
      .Default(Op::Xchg);
}

/// Like nvcc's, this writes the expected value back even on success.
static Value *compareAndExchange(CallInst &Call, IRBuilder<> &Builder) {
  Value *Expected = Call.getArgOperand(1), *New = Call.getArgOperand(2);
  AtomicOrdering Success = orderOf(constantFromEnd(Call, 2));
  AtomicOrdering Failure = AtomicCmpXchgInst::getStrongestFailureOrdering(
      orderOf(constantFromEnd(Call, 1)));
  Value *Pair = Builder.CreateAtomicCmpXchg(
      Call.getArgOperand(0), Builder.CreateLoad(New->getType(), Expected), New,
      MaybeAlign(), Success, Failure, scopeOf(Call));
  Builder.CreateStore(Builder.CreateExtractValue(Pair, 0), Expected);
  return Builder.CreateExtractValue(Pair, 1);
}

static Value *createAtomic(CallInst &Call, StringRef Name) {
  IRBuilder<> Builder(&Call);
  SyncScope::ID Scope = scopeOf(Call);
  // nvcc ignores a fence's order.
  if (Name == "thread_fence")
    return Builder.CreateFence(AtomicOrdering::SequentiallyConsistent, Scope);
  if (Name.starts_with("compare_exchange"))
    return compareAndExchange(Call, Builder);

  Value *Pointer = Call.getArgOperand(0);
  AtomicOrdering Order = orderOf(constantFromEnd(Call, 1));
  if (Name.starts_with("load")) {
    LoadInst *Load = Builder.CreateLoad(Call.getType(), Pointer);
    Load->setAtomic(AtomicCmpXchgInst::getStrongestFailureOrdering(Order),
                    Scope);
    return Load;
  }
  if (Name.starts_with("store")) {
    StoreInst *Store = Builder.CreateStore(Call.getArgOperand(1), Pointer);
    Store->setAtomic(Order == AtomicOrdering::Acquire ||
                             Order == AtomicOrdering::AcquireRelease
                         ? AtomicOrdering::Release
                         : Order,
                     Scope);
    return Store;
  }
  // PTX can add a float, but not subtract one.
  Value *Operand = Call.getArgOperand(1);
  if (Name.starts_with("fetch_sub") && Name.ends_with("_f"))
    Operand = Builder.CreateFNeg(Operand);
  return Builder.CreateAtomicRMW(operationOf(Name), Pointer, Operand,
                                 MaybeAlign(), Order, Scope);
}

void nvcc::defineScopedAtomics(Module &M) {
  for (Function &F : M) {
    StringRef Name = F.getName();
    if (!F.isDeclaration() || !Name.consume_front("__nv_atomic_"))
      continue;
    for (User *U : make_early_inc_range(F.users()))
      if (auto *Call = dyn_cast<CallInst>(U);
          Call && Call->getCalledFunction() == &F) {
        Call->replaceAllUsesWith(createAtomic(*Call, Name));
        Call->eraseFromParent();
      }
  }
}
