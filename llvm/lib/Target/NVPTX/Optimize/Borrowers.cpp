//===- Borrowers.cpp - Inlining that puts variables in registers ----------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LLVM's inliner leaves a large function with several callers as a call, and a
// variable whose address it is lent then lives in local memory:
//
//   State s = ...; stir(s); stir(s);   =>   two copies of stir, on registers
//
// This pass runs after the inliner. It inlines all the calls that borrow a
// variable or none of them, and only if every access to the variable, in the
// callees too, is at a constant offset. Both the variables and the added code
// have a budget.
//
//===----------------------------------------------------------------------===//

#include "Optimize/Optimize.h"
#include "Support/RewriteRemark.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace llvm::ptxfold;

static cl::opt<unsigned> MaxGrowth(
    "ptxfold-inline-budget", cl::init(8192),
    cl::desc("How many IR instructions a function may inline to keep its "
             "variables in registers"));

/// 48 registers are what array promotion allows a block of 1,024 threads.
static constexpr uint64_t MaxBytes = 48 * 4;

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

static CallSet chooseCalls(Function &F) {
  CallSet Chosen;
  uint64_t BytesLeft = MaxBytes;
  for (Instruction &I : F.getEntryBlock()) {
    auto *Variable = dyn_cast<AllocaInst>(&I);
    if (!Variable || !Variable->isStaticAlloca())
      continue;
    uint64_t Bytes =
        Variable->getAllocationSize(F.getDataLayout())->getKnownMinValue();
    CallSet With = Chosen;
    if (Bytes > BytesLeft || !isPromotable(*Variable, &With) ||
        growthOf(With) > MaxGrowth)
      continue;
    BytesLeft -= Bytes;
    Chosen = std::move(With);
  }
  return Chosen;
}

bool ptxfold::inlineBorrowers(Module &M,
                              function_ref<void(Function &)> Promote) {
  bool Changed = false;
  for (Function &F : M) {
    if (F.isDeclaration() || F.hasOptSize() || F.hasOptNone())
      continue;
    CallSet Calls = chooseCalls(F);
    for (CallInst *Call : Calls) {
      remarkOnRewrite(*Call, "inlined-borrower",
                      "call is inlined, so that a variable stays in registers");
      InlineFunctionInfo Info;
      InlineFunction(*Call, Info, /*MergeAttributes=*/true);
    }
    if (!Calls.empty()) {
      Promote(F);
      Changed = true;
    }
  }
  return Changed;
}
