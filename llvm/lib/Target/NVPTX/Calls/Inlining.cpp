//===- Inlining.cpp - Inline the calls that LLVM leaves -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LLVM's inliner leaves a large function as a call, which costs more on a GPU
// than its model says. This pass runs after it, and inlines two kinds of call.
//
// A variable whose address is lent to a call lives in local memory:
//
//   State s = ...; stir(s); stir(s);   =>   two copies of stir, on registers
//
// All the calls that borrow a variable are inlined or none of them, and only if
// every access to the variable, in the callees too, is at a constant offset and
// there are registers for it.
//
// A callee does not know that a kernel's pointers are global and do not alias,
// so its accesses are generic and stay in order:
//
//   __global__ void k(const float *__restrict__ p) { body<8>(p); }
//
// A kernel's calls to a function are inlined if they pass a pointer, or if
// there is only one. Both kinds share a budget of added code.
//
//===----------------------------------------------------------------------===//

#include "Analysis/RegisterPressure.h"
#include "Calls/Calls.h"
#include "Support/RewriteRemark.h"
#include "Support/Signature.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace llvm::ptxfold;

static cl::opt<unsigned>
    MaxGrowth("ptxfold-inline-budget", cl::init(8192),
              cl::desc("How many IR instructions a function may inline beyond "
                       "what LLVM does"));

using CallSet = SmallSetVector<CallInst *, 4>;

static bool mayInline(CallInst &Call) {
  Function *Callee = Call.getCalledFunction(), *Caller = Call.getFunction();
  return Callee && !Callee->isDeclaration() && !Callee->isInterposable() &&
         Callee != Caller && !Call.isNoInline() && !Callee->isVarArg() &&
         AttributeFuncs::areInlineCompatible(*Caller, *Callee) &&
         isInlineViable(*Callee).isSuccess();
}

/// Whether SROA can promote what \p Pointer points to, once the calls that this
/// adds to \p Borrowers are inlined. If that is null, no call is allowed.
static bool isPromotable(Value &Pointer, CallSet *Borrowers) {
  return all_of(Pointer.uses(), [&](Use &U) {
    auto *I = cast<Instruction>(U.getUser());
    if (auto *GEP = dyn_cast<GetElementPtrInst>(I))
      return GEP->hasAllConstantIndices() && isPromotable(*GEP, Borrowers);
    if (auto *Load = dyn_cast<LoadInst>(I))
      return Load->isSimple();
    if (auto *Store = dyn_cast<StoreInst>(I))
      return Store->isSimple() && Store->getValueOperand() != &Pointer;
    if (auto *Block = dyn_cast<MemIntrinsic>(I))
      return !Block->isVolatile() && isa<ConstantInt>(Block->getLength());
    if (I->isLifetimeStartOrEnd())
      return true;
    auto *Call = dyn_cast<CallInst>(I);
    if (!Borrowers || !Call || !Call->isArgOperand(&U) || !mayInline(*Call))
      return false;
    Borrowers->insert(Call);
    return isPromotable(*Call->getCalledFunction()->getArg(U.getOperandNo()),
                        /*Borrowers=*/nullptr);
  });
}

static uint64_t growthOf(const CallSet &Calls) {
  uint64_t Growth = 0;
  for (const CallInst *Call : Calls)
    Growth += Call->getCalledFunction()->getInstructionCount();
  return Growth;
}

static CallSet chooseBorrowers(Function &F, const MachineModel &Model) {
  CallSet Chosen;
  RegisterBudget Budget(F, Model);
  for (Instruction &I : F.getEntryBlock()) {
    auto *Variable = dyn_cast<AllocaInst>(&I);
    CallSet Borrowers;
    if (!Variable || !Variable->isStaticAlloca() ||
        !isPromotable(*Variable, &Borrowers) || Borrowers.empty())
      continue;
    CallSet With = Chosen;
    With.insert_range(Borrowers);
    SmallVector<BasicBlock *> Blocks(
        map_range(Borrowers, [](CallInst *Call) { return Call->getParent(); }));
    uint64_t Bytes =
        Variable->getAllocationSize(F.getDataLayout())->getKnownMinValue();
    if (growthOf(With) <= MaxGrowth &&
        Budget.reserve(divideCeil(Bytes, 4), Blocks))
      Chosen = std::move(With);
  }
  return Chosen;
}

static bool mayRecurse(const Function &F) {
  SmallSetVector<const Function *, 8> Reached;
  Reached.insert(&F);
  for (size_t N = 0; N != Reached.size(); ++N)
    for (const Instruction &I : instructions(*Reached[N]))
      if (auto *Call = dyn_cast<CallBase>(&I)) {
        if (Call->getCalledFunction() == &F)
          return true;
        if (Call->getCalledFunction())
          Reached.insert(Call->getCalledFunction());
      }
  return false;
}

static bool passesPointer(const CallInst *Call) {
  return any_of(Call->args(),
                [](const Value *Arg) { return Arg->getType()->isPointerTy(); });
}

namespace {
/// Inlines calls into one function.
struct Inliner {
  void inlineCalls(const CallSet &Calls, StringRef Rule, StringRef Text);
  bool inlineKernelCalls();

  Function &F;
  uint64_t GrowthLeft = MaxGrowth;
  bool Changed = false;
};
} // namespace

void Inliner::inlineCalls(const CallSet &Calls, StringRef Rule,
                          StringRef Text) {
  GrowthLeft -= growthOf(Calls);
  for (CallInst *Call : Calls) {
    remarkOnRewrite(*Call, Rule, Text);
    InlineFunctionInfo Info;
    InlineFunction(*Call, Info, /*MergeAttributes=*/true);
    Changed = true;
  }
}

/// Inlines one level of calls, and returns whether there were any. A function
/// that may call itself is left, since a call would remain.
bool Inliner::inlineKernelCalls() {
  MapVector<Function *, CallSet> CallsTo;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallInst>(&I);
        Call && !Call->doesNotReturn() && !Call->hasFnAttr(Attribute::Cold) &&
        mayInline(*Call))
      CallsTo[Call->getCalledFunction()].insert(Call);
  uint64_t Before = GrowthLeft;
  for (const auto &[Callee, Calls] : CallsTo)
    if (growthOf(Calls) <= GrowthLeft &&
        (Calls.size() == 1 || any_of(Calls, passesPointer)) &&
        !mayRecurse(*Callee))
      inlineCalls(Calls, "inlined-into-kernel",
                  "call is inlined, so that it is optimized with the kernel");
  return GrowthLeft != Before;
}

bool ptxfold::inlineLeftoverCalls(Module &M, const MachineModel &Model,
                                  bool IntoKernels,
                                  function_ref<void(Function &)> Simplify) {
  bool Changed = false;
  for (Function &F : M) {
    if (F.isDeclaration() || F.hasOptSize() || F.hasOptNone())
      continue;
    Inliner Into{F};
    Into.inlineCalls(chooseBorrowers(F, Model), "inlined-borrower",
                     "call is inlined, so that a variable stays in registers");
    for (bool More = IntoKernels && isKernel(F); More;)
      More = Into.inlineKernelCalls();
    if (Into.Changed)
      Simplify(F);
    Changed |= Into.Changed;
  }
  return Changed;
}
