//===- WindowCasts.cpp - Casts that stay inside their window --------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// infer-address-spaces turns cast(p) + n into cast(p + n) even where the result
// stays generic. If p + n is outside its object it may be outside the space's
// window too, and then the cast loses its high bits.
//
// test/Generated/regressions.test runs an example of this fault of LLVM 22.
//
//===----------------------------------------------------------------------===//

#include "Support/AddressSpaces.h"
#include "Transforms/Transforms.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/ValueHandle.h"

using namespace llvm;
using namespace llvm::ptxfold;

/// The pointers that the source itself casts. They are inside the window, and
/// the arithmetic before them wraps at their own width.
using CastPointers = SmallPtrSet<Value *, 16>;

static bool mayBeOutsideObject(Value *Pointer, const CastPointers &Inside,
                               SmallPtrSetImpl<Value *> &Seen) {
  if (Inside.contains(Pointer) || !Seen.insert(Pointer).second)
    return false;
  if (auto *GEP = dyn_cast<GEPOperator>(Pointer))
    return !GEP->isInBounds();
  return isa<PHINode, SelectInst>(Pointer) &&
         any_of(cast<User>(Pointer)->operand_values(), [&](Value *Operand) {
           return mayBeOutsideObject(Operand, Inside, Seen);
         });
}

/// Computes \p Pointer again as a generic pointer, casting only what is inside
/// its object.
static Value *asGeneric(Value *Pointer, Instruction &Anywhere,
                        const CastPointers &Inside,
                        DenseMap<Value *, Value *> &Done) {
  if (Value *Earlier = Done.lookup(Pointer))
    return Earlier;
  Type *Generic = PointerType::get(Pointer->getContext(), Space::Generic);
  SmallPtrSet<Value *, 8> Seen;
  bool Outside = mayBeOutsideObject(Pointer, Inside, Seen);
  if (auto *C = dyn_cast<Constant>(Pointer)) {
    if (!Outside)
      return ConstantExpr::getAddrSpaceCast(C, Generic);
    SmallVector<Value *> Indices(cast<GEPOperator>(C)->indices());
    return ConstantExpr::getGetElementPtr(
        cast<GEPOperator>(C)->getSourceElementType(),
        cast<Constant>(asGeneric(C->getOperand(0), Anywhere, Inside, Done)),
        Indices);
  }

  auto *I = dyn_cast<Instruction>(Pointer);
  if (!Outside)
    return Done[Pointer] = new AddrSpaceCastInst(
               Pointer, Generic, "",
               I ? *I->getInsertionPointAfterDef()
                 : Anywhere.getFunction()->getEntryBlock().begin());
  Instruction *Copy = I->clone();
  Copy->mutateType(Generic);
  Copy->insertAfter(I);
  Done[Pointer] = Copy;
  for (Use &Operand : Copy->operands())
    if (Operand->getType()->isPointerTy())
      Operand.set(asGeneric(Operand, Anywhere, Inside, Done));
  return Copy;
}

void ptxfold::keepCastsInsideWindows(Function &F, function_ref<void()> Infer) {
  SmallVector<WeakVH> Written;
  for (Instruction &I : instructions(F))
    if (isa<AddrSpaceCastInst>(I))
      Written.emplace_back(I.getOperand(0));
  Infer();
  CastPointers Inside(llvm::from_range, Written);

  SmallVector<Use *> Unsafe;
  for (Instruction &I : instructions(F))
    for (Use &U : I.operands()) {
      auto *Cast = dyn_cast<AddrSpaceCastOperator>(U.get());
      SmallPtrSet<Value *, 8> Seen;
      if (Cast && Cast->getType()->isPointerTy() &&
          Cast->getDestAddressSpace() == Space::Generic &&
          hasNarrowAddresses(Cast->getSrcAddressSpace()) &&
          mayBeOutsideObject(Cast->getPointerOperand(), Inside, Seen))
        Unsafe.push_back(&U);
    }
  DenseMap<Value *, Value *> Done;
  for (Use *U : Unsafe)
    U->set(asGeneric(cast<User>(U->get())->getOperand(0),
                     *cast<Instruction>(U->getUser()), Inside, Done));
}
