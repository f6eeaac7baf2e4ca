//===- ClassArguments.cpp - Passes a class where it was built -------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// C++ builds an argument of class type once, and the callee uses that object.
// clang passes it `byval` even if it has a copy constructor or a destructor, so
// the callee gets a copy of its bytes. A pointer into the object is then stale,
// and the caller destroys an object that the callee has not moved from.
//
// A plugin cannot change clang's calling convention, so clang/lib/FrontEnd adds
// a variable of each such class. The argument is always a temporary of its own,
// and every device function and call passes its address, as nvcc does:
//
//   @__ptxfold_class_0 = %Cursor undef
//   call @bump(ptr byval(%Cursor) %tmp) => call @bump(ptr "ptxfold-class" %tmp)
//
// nvlink rejects a direct call between the two conventions. LLVM's linker does
// not, so this pass runs again after it, and finds them by that attribute.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Legalize.h"
#include "Support/Annotations.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace llvm::ptxfold;

using TypeSet = SmallPtrSet<Type *, 8>;

static constexpr StringLiteral ByAddress = "ptxfold-class";

static bool isCall(const Use &U) {
  auto *Call = dyn_cast<CallBase>(U.getUser());
  return Call && Call->isCallee(&U);
}

static bool disagree(AttributeSet A, AttributeSet B) {
  return (A.hasAttribute(ByAddress) && B.hasAttribute(Attribute::ByVal)) ||
         (B.hasAttribute(ByAddress) && A.hasAttribute(Attribute::ByVal));
}

static void checkCalls(const Function &Callee) {
  for (const Use &U : make_filter_range(Callee.uses(), isCall)) {
    auto *Call = cast<CallBase>(U.getUser());
    if (any_of(seq(Call->arg_size()), [&](unsigned N) {
          return disagree(Call->getAttributes().getParamAttrs(N),
                          Callee.getAttributes().getParamAttrs(N));
        }))
      Callee.getContext().diagnose(DiagnosticInfoUnsupported(
          *Call->getFunction(),
          "the call and the definition of '" + Callee.getName() +
              "' pass a class with a copy constructor or destructor in "
              "different ways; compile both with this version of PTXFold",
          Call->getDebugLoc()));
  }
}

/// \p Site is a function or a call. Returns the parameters that changed.
template <typename SiteT>
static SmallVector<unsigned> dropByVal(SiteT &Site, const TypeSet &Classes) {
  SmallVector<unsigned> Changed;
  if (Site.getCallingConv() == CallingConv::PTX_Kernel)
    return Changed;
  for (unsigned N : seq(Site.getFunctionType()->getNumParams())) {
    Type *Class = Site.getAttributes().getParamByValType(N);
    if (!Classes.contains(Class))
      continue;
    Site.removeParamAttr(N, Attribute::ByVal);
    Site.addParamAttr(N, Attribute::get(Site.getContext(), ByAddress));
    Site.addDereferenceableParamAttr(
        N, Site.getDataLayout().getTypeAllocSize(Class));
    Changed.push_back(N);
  }
  return Changed;
}

static void passByAddress(CallBase &Call, const TypeSet &Classes) {
  // A tail call may not use its caller's variables, unless they are byval.
  for (unsigned N : dropByVal(Call, Classes))
    if (Call.isTailCall() &&
        !isa<Argument>(getUnderlyingObject(Call.getArgOperand(N))))
      cast<CallInst>(Call).setTailCallKind(CallInst::TCK_None);
}

/// LLVM passes an object's fields in registers where it can prove that this is
/// the same, but only to a function that no other module sees.
static void callLocalCopy(Function &F) {
  if (F.isDeclaration() || F.hasLocalLinkage() || F.isInterposable() ||
      F.hasOptNone() || none_of(F.uses(), isCall))
    return;
  ValueToValueMapTy Map;
  Function *Copy = CloneFunction(&F, Map);
  Copy->setLinkage(GlobalValue::InternalLinkage);
  Copy->setComdat(nullptr);
  F.replaceUsesWithIf(Copy, isCall);
}

static void passByAddress(Module &M, const TypeSet &Classes) {
  SmallVector<Function *> Changed;
  for (Function &F : M) {
    if (!dropByVal(F, Classes).empty())
      Changed.push_back(&F);
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I))
        passByAddress(*Call, Classes);
  }
  for (Function *F : Changed)
    callLocalCopy(*F);
}

bool ptxfold::passClassesByAddress(Module &M) {
  for (const Function &F : M)
    checkCalls(F);

  GlobalVariable *Source = findCUDASourceMarker(M);
  if (!Source)
    return false;
  SmallPtrSet<Constant *, 8> Markers = {Source};
  TypeSet Classes;
  for (GlobalVariable &GV : M.globals())
    if (GV.getName().starts_with("__ptxfold_class_")) {
      Markers.insert(&GV);
      Classes.insert(GV.getValueType());
    }
  passByAddress(M, Classes);

  // From here on the IR is no longer as clang wrote it.
  removeFromUsedLists(M, [&](Constant *C) { return Markers.contains(C); });
  for (Constant *Marker : Markers) {
    Marker->removeDeadConstantUsers();
    if (Marker->use_empty())
      cast<GlobalVariable>(Marker)->eraseFromParent();
  }
  return true;
}
