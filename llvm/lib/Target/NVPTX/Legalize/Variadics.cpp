//===- Variadics.cpp - Passes variadic arguments in a buffer --------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LLVM's expand-variadics does the work:
//
//   call void (i32, ...) @f(i32 1, double 2.0)
//     =>   call void @f(i32 1, ptr %va)
//
// That pass aborts on anything but a plain call with the C convention that
// matches its callee, so every variadic call is first put in that form. The
// module must have passed checkModule and checkInstructions.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Legalize.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/IPO/ExpandVariadics.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

static const Function *variadicCallee(const CallBase &Call) {
  auto *Callee = dyn_cast<Function>(
      Call.getCalledOperand()->stripPointerCastsAndAliases());
  return Callee && Callee->isVarArg() ? Callee : nullptr;
}

/// The expansion knows only the va_lists that are in the generic space.
static void useGenericLists(IntrinsicInst &Call) {
  IRBuilder<> Builder(&Call);
  SmallVector<Value *, 2> Lists;
  for (Value *List : Call.args())
    Lists.push_back(Builder.CreateAddrSpaceCast(List, Builder.getPtrTy()));
  Builder.CreateIntrinsic(Call.getIntrinsicID(), Builder.getPtrTy(), Lists);
  Call.eraseFromParent();
}

/// A musttail call forwards its function's variadic arguments. Here that means
/// passing the pointer to their buffer.
static CallInst *forwardBuffer(CallInst &Call) {
  IRBuilder<> Builder(&Call);
  Type *PointerTy = Builder.getPtrTy();
  Value *List = Builder.CreateAlloca(PointerTy);
  Builder.CreateIntrinsic(Intrinsic::vastart, PointerTy, List);
  SmallVector<Value *> Arguments(Call.args());
  Arguments.truncate(Call.getFunctionType()->getNumParams());
  Arguments.push_back(Builder.CreateLoad(PointerTy, List));
  SmallVector<Type *> Types(Call.getFunctionType()->params());
  Types.push_back(PointerTy);
  CallInst *Fixed =
      Builder.CreateCall(FunctionType::get(Call.getType(), Types, false),
                         Call.getCalledOperand(), Arguments);
  Fixed->setAttributes(Call.getAttributes().removeParamAttributes(
      Call.getContext(), Types.size() - 1));
  Call.replaceAllUsesWith(Fixed);
  Call.eraseFromParent();
  return Fixed;
}

/// C may call a variadic function without its prototype. The callee then tells
/// which arguments are variadic, provided that the others fit.
static void adoptParametersOfCallee(CallInst &Call) {
  const Function *Callee = variadicCallee(Call);
  if (Callee && Callee->arg_size() <= Call.arg_size() &&
      all_of(Callee->args(), [&](const Argument &Arg) {
        return Arg.getType() == Call.getArgOperand(Arg.getArgNo())->getType();
      }))
    Call.mutateFunctionType(FunctionType::get(
        Call.getType(), Callee->getFunctionType()->params(), true));
}

/// Returns a call that the expansion accepts once its callee is hidden.
static CallInst *makePlainCall(CallBase &Original) {
  auto *Invoke = dyn_cast<InvokeInst>(&Original);
  // Nothing unwinds on a GPU.
  CallInst *Call = Invoke ? changeToCall(Invoke) : cast<CallInst>(&Original);
  Call->setCallingConv(CallingConv::C);
  if (Call->isMustTailCall() && Call->getFunctionType()->isVarArg())
    return forwardBuffer(*Call);
  Call->setTailCallKind(CallInst::TCK_None);
  adoptParametersOfCallee(*Call);
  return Call;
}

static bool isVariadic(const CallBase &Call) {
  // A function that is not variadic takes all its arguments as fixed ones.
  return variadicCallee(Call) ||
         (Call.getFunctionType()->isVarArg() &&
          !isa<Function>(
              Call.getCalledOperand()->stripPointerCastsAndAliases()));
}

bool ptxfold::lowerVariadics(Module &M) {
  SmallVector<CallBase *> Calls;
  for (Function &F : M) {
    // PTX has one convention for all device functions.
    if (F.isVarArg())
      F.setCallingConv(CallingConv::C);
    for (Instruction &I : make_early_inc_range(instructions(F)))
      if (isa<VAStartInst, VACopyInst, VAEndInst>(I))
        useGenericLists(cast<IntrinsicInst>(I));
      else if (auto *Call = dyn_cast<CallBase>(&I);
               Call && !isa<IntrinsicInst>(Call) && isVariadic(*Call))
        Calls.push_back(Call);
  }

  // An indirect call is expanded by its own type, whatever the callee's is.
  SmallVector<Instruction *> HiddenCallees;
  for (CallBase *Original : Calls) {
    CallInst *Call = makePlainCall(*Original);
    HiddenCallees.push_back(
        new FreezeInst(Call->getCalledOperand(), "", Call->getIterator()));
    Call->setCalledOperand(HiddenCallees.back());
  }
  ModuleAnalysisManager Unused;
  bool Changed = !ExpandVariadicsPass(ExpandVariadicsMode::Lowering)
                      .run(M, Unused)
                      .areAllPreserved();
  for (Instruction *Hidden : HiddenCallees) {
    Hidden->replaceAllUsesWith(Hidden->getOperand(0));
    Hidden->eraseFromParent();
  }
  return Changed || !Calls.empty();
}
