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
// The argument is always a temporary of its own, so passing its address is
// right for any class. `byval` stays for a type whose temporaries are only
// filled and read, since nothing can then know their addresses:
//
//   call @Cursor(ptr %tmp)                  call @Cursor(ptr %tmp)
//   call @bump(ptr byval(%Cursor) %tmp) =>  call @bump(ptr %tmp)
//
// A function that other modules can call keeps its prototype, and this module
// calls a copy. The IR must come straight from clang.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Legalize.h"
#include "Support/Annotations.h"
#include "Support/Signature.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace llvm::ptxfold;

using TypeSet = SmallPtrSet<Type *, 8>;

static bool showsAddress(const Use &U) {
  const User *By = U.getUser();
  if (isa<GetElementPtrInst, PHINode>(By))
    return isa<PHINode>(By) || any_of(By->uses(), showsAddress);
  if (auto *Call = dyn_cast<CallBase>(By))
    return !isa<MemIntrinsic, LifetimeIntrinsic>(Call) &&
           !(Call->isArgOperand(&U) && Call->isByValArgument(U.getOperandNo()));
  return !isa<LoadInst>(By) && !(isa<StoreInst>(By) && U.getOperandNo() == 1);
}

static SmallVector<CallBase *> findCallsByValue(Module &M) {
  SmallVector<CallBase *> Calls;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I);
          Call && Call->getAttributes().hasAttrSomewhere(Attribute::ByVal))
        Calls.push_back(Call);
  return Calls;
}

static TypeSet findClassesWithIdentity(Module &M) {
  TypeSet Classes;
  for (const CallBase *Call : findCallsByValue(M))
    for (const Use &Object : Call->args())
      if (Type *Class = Call->getParamByValType(Object.getOperandNo());
          Class && isa<Instruction, Argument>(Object) &&
          any_of(Object->uses(), showsAddress))
        Classes.insert(Class);
  return Classes;
}

/// \p Site is a function or a call.
template <typename SiteT>
static void dropByVal(SiteT &Site, const TypeSet &Classes) {
  for (unsigned N : seq(Site.getFunctionType()->getNumParams()))
    if (Classes.contains(Site.getParamByValType(N)))
      Site.removeParamAttr(N, Attribute::ByVal);
}

static bool isInUsedList(const User &Holder) {
  return any_of(Holder.users(), [](const User *List) {
    return isa<GlobalVariable>(List) && List->getName().starts_with("llvm.");
  });
}

static void passByAddress(Module &M, const TypeSet &Classes,
                          bool IsWholeProgram) {
  // A call through a pointer can change only if all its callees can.
  bool ChangesPointers = IsWholeProgram;
  SmallVector<Function *> Callees;
  for (Function &F : M) {
    if (isKernel(F) || none_of(F.args(), [&](const Argument &A) {
          return Classes.contains(A.getParamByValType());
        }))
      continue;
    if (F.isDeclaration() || (F.isInterposable() && !IsWholeProgram))
      ChangesPointers &= !F.hasAddressTaken();
    else
      Callees.push_back(&F);
  }

  SmallDenseMap<const Function *, Function *> ByAddress;
  for (Function *F : Callees) {
    Function *Version = F;
    if (!F->hasLocalLinkage() || (!ChangesPointers && F->hasAddressTaken())) {
      ValueToValueMapTy Map;
      Version = CloneFunction(F, Map);
      Version->setLinkage(GlobalValue::InternalLinkage);
      Version->setComdat(nullptr);
    }
    dropByVal(*Version, Classes);
    ByAddress[F] = Version;
  }
  for (CallBase *Call : findCallsByValue(M)) {
    Function *Version = ByAddress.lookup(Call->getCalledFunction());
    if (Version)
      Call->setCalledFunction(Version);
    if (Version || (ChangesPointers && Call->isIndirectCall()))
      dropByVal(*Call, Classes);
  }
  for (Function *F : Callees)
    if (Function *Version = ByAddress.lookup(F);
        ChangesPointers && Version != F)
      F->replaceUsesWithIf(Version, [](Use &U) {
        return !isa<GlobalAlias>(U.getUser()) && !isInUsedList(*U.getUser());
      });
}

bool ptxfold::passClassesByAddress(Module &M) {
  GlobalVariable *Marker = findCUDASourceMarker(M);
  if (!Marker)
    return false;
  if (TypeSet Classes = findClassesWithIdentity(M); !Classes.empty())
    passByAddress(M, Classes,
                  Marker->hasInitializer() &&
                      Marker->getInitializer()->isNullValue());

  // From here on the IR is no longer as clang wrote it.
  removeFromUsedLists(M, [&](Constant *Used) { return Used == Marker; });
  Marker->removeDeadConstantUsers();
  if (Marker->use_empty())
    Marker->eraseFromParent();
  return true;
}
