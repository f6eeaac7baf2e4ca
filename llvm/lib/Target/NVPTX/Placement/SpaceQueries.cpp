//===- SpaceQueries.cpp - OpenCL's address space conversions --------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// clang writes to_global, to_local and to_private as calls to functions that no
// library defines. Each gives its argument as a pointer into one space, or null
// if it points elsewhere:
//
//   to_local(p)   =>   isspacep.shared(p) ? cvta.to.shared(p) : null
//
// An access through null is undefined, so accesses take the cast alone, and
// offsets fold through it.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Origin.h"
#include "Placement/Placement.h"
#include "Support/PointerOperand.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::ptxfold;

namespace {
struct Query {
  StringLiteral Name;
  unsigned AS;
  Intrinsic::ID Test;
};
} // namespace

static constexpr Query Queries[] = {
    {"__to_global", Space::Global, Intrinsic::nvvm_isspacep_global},
    {"__to_local", Space::Shared, Intrinsic::nvvm_isspacep_shared},
    {"__to_private", Space::Local, Intrinsic::nvvm_isspacep_local}};

static bool isOnlyDereferenced(const Use &U) {
  const User *I = U.getUser();
  if (isa<GetElementPtrInst>(I))
    return all_of(I->uses(), isOnlyDereferenced);
  return isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(I) &&
         U.getOperandNo() == pointerOperandIndex(*I);
}

static Value *liesInSpace(IRBuilder<> &Builder, Value *Pointer,
                          const Query &Q) {
  // A cluster's window holds the shared memory of this block and of others.
  if (Origin From(*Pointer); From.isExact() && From.AS != Space::SharedCluster)
    return Builder.getInt1(From.AS == Q.AS);
  // An object lies in one space, so one test serves all its fields.
  for (auto *GEP = dyn_cast<GEPOperator>(Pointer); GEP && GEP->isInBounds();
       GEP = dyn_cast<GEPOperator>(Pointer))
    Pointer = GEP->getPointerOperand();
  return Builder.CreateIntrinsic(Q.Test, Pointer);
}

/// Zero is a valid address in shared memory, so for OpenCL clang writes a null
/// pointer in any space as the cast of a generic null.
static Constant *nullPointer(Type *Ty, const Module &M) {
  if (Ty->getPointerAddressSpace() == Space::Global ||
      !M.getNamedMetadata("opencl.ocl.version"))
    return Constant::getNullValue(Ty);
  return ConstantExpr::getPointerBitCastOrAddrSpaceCast(
      ConstantPointerNull::get(PointerType::getUnqual(M.getContext())), Ty);
}

static bool isNull(const Value *V) {
  return isa<ConstantPointerNull>(V->stripPointerCasts());
}

/// Null is not in the shared or local window, so for those the test itself
/// answers a comparison with it.
static void answerNullTests(CallInst &Call, Value *Inside) {
  for (User *U : make_early_inc_range(Call.users())) {
    auto *Compare = dyn_cast<ICmpInst>(U);
    if (!Compare || !Compare->isEquality() ||
        none_of(Compare->operand_values(), isNull))
      continue;
    Compare->replaceAllUsesWith(Compare->getPredicate() == ICmpInst::ICMP_NE
                                    ? Inside
                                    : IRBuilder<>(Compare).CreateNot(Inside));
    Compare->eraseFromParent();
  }
}

static void lower(CallInst &Call, const Query &Q) {
  IRBuilder<> Builder(&Call);
  Value *Pointer =
      Builder.CreateAddrSpaceCast(Call.getArgOperand(0), Builder.getPtrTy());
  Value *Inside = liesInSpace(Builder, Pointer, Q);
  if (Q.AS != Space::Global)
    answerNullTests(Call, Inside);

  // Private pointers are generic ones to clang.
  Value *Cast = Builder.CreateAddrSpaceCast(
      Builder.CreateAddrSpaceCast(Pointer, Builder.getPtrTy(Q.AS)),
      Call.getType());
  Value *Null = nullPointer(Call.getType(), *Call.getModule());
  Call.replaceUsesWithIf(Cast, isOnlyDereferenced);
  Value *Result = Builder.CreateSelect(Inside, Cast, Null);
  Call.replaceAllUsesWith(Result);
  Call.eraseFromParent();
  if (auto *Select = dyn_cast<SelectInst>(Result);
      Select && isa<Constant>(Inside))
    replaceAndRecursivelySimplify(
        Select, cast<Constant>(Inside)->isOneValue() ? Cast : Null);
  else
    RecursivelyDeleteTriviallyDeadInstructions(Result);
}

void ptxfold::lowerSpaceQueries(Module &M) {
  SmallSetVector<Function *, 8> Changed;
  for (const Query &Q : Queries) {
    Function *Callee = M.getFunction(Q.Name);
    if (!Callee || !Callee->isDeclaration() || Callee->arg_size() != 1 ||
        !Callee->getArg(0)->getType()->isPointerTy() ||
        !Callee->getReturnType()->isPointerTy())
      continue;
    for (WeakVH U : SmallVector<WeakVH>(Callee->users()))
      if (auto *Call = dyn_cast_or_null<CallInst>(U);
          Call && Call->getCalledFunction() == Callee) {
        Changed.insert(Call->getFunction());
        lower(*Call, Q);
      }
  }
  // This also folds the branches on what was decided.
  for (Function *F : Changed)
    removeUnreachableBlocks(*F);
}
