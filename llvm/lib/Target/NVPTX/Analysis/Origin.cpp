//===- Origin.cpp - Where a generic pointer comes from --------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A search backwards that assumes nothing of a cycle but what enters it. It is
// bounded, so that asking about every pointer takes linear time.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Origin.h"
#include "Intrinsics/IntrinsicTable.h"
#include "Support/PointerOperand.h"
#include "Support/Signature.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace llvm::ptxfold;

static constexpr size_t MaxValuesTraced = 256;

using Trail = SmallSetVector<const Value *, 16>;

bool ptxfold::isGenericPointer(const Value &V) {
  return V.getType()->isPointerTy() &&
         V.getType()->getPointerAddressSpace() == Space::Generic;
}

unsigned ptxfold::spaceOfObject(const Value &Pointer) {
  const Value *Object =
      Pointer.getType()->getPointerAddressSpace() == Space::Generic
          ? getUnderlyingObjectAggressive(&Pointer)
          : &Pointer;
  auto *Parameter = dyn_cast<Argument>(Object);
  return isa<AllocaInst>(Object) ? Space::Local
         : Parameter && Parameter->hasByValAttr()
             ? Space::Param
             : Object->getType()->getPointerAddressSpace();
}

Use *ptxfold::genericAddressOf(Instruction &I) {
  SmallVector<int, 1> Arguments;
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (!isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(I) &&
      !(Call && is_contained(addressArguments(*Call), 0) &&
        collectGenericPointerArguments(Call->getIntrinsicID(), Arguments)))
    return nullptr;
  Use &Address = I.getOperandUse(pointerOperandIndex(I));
  return isGenericPointer(*Address) ? &Address : nullptr;
}

/// Whether the host passed \p V to a CUDA kernel, as it is. OpenCL's kernels
/// say their pointers' spaces themselves.
static bool comesFromHost(const Value *V) {
  while (isa<ExtractValueInst, IntToPtrInst>(V))
    V = cast<Instruction>(V)->getOperand(0);
  const Function *F = nullptr;
  if (auto *Arg = dyn_cast<Argument>(V))
    F = Arg->getParent();
  else if (auto *Load = dyn_cast<LoadInst>(V);
           Load && (Load->getPointerAddressSpace() == Space::Param ||
                    getUnderlyingObject(Load->getPointerOperand())
                            ->getType()
                            ->getPointerAddressSpace() == Space::Param))
    F = Load->getFunction();
  return F && isKernel(*F) &&
         F->getParent()->getTargetTriple().getOS() != Triple::NVCL;
}

unsigned ptxfold::spaceAtSource(const Value &Pointer) {
  auto *Arg = dyn_cast<Argument>(&Pointer);
  if (isa<AllocaInst>(Pointer) || (Arg && Arg->hasByValAttr()))
    return Space::Local;
  return comesFromHost(&Pointer) ? Space::Global : Space::Generic;
}

/// Adds the pointers that \p V is one of, or an offset from. False if they are
/// not all in sight.
static bool addInputs(const Value &V, Trail &Values) {
  if (auto *GEP = dyn_cast<GEPOperator>(&V)) {
    Values.insert(GEP->getPointerOperand());
  } else if (auto *Select = dyn_cast<SelectInst>(&V)) {
    Values.insert_range(drop_begin(Select->operand_values()));
  } else if (auto *Phi = dyn_cast<PHINode>(&V)) {
    Values.insert_range(Phi->operand_values());
  } else if (auto *Arg = dyn_cast<Argument>(&V)) {
    const Function &F = *Arg->getParent();
    if (!F.hasLocalLinkage() || isKernel(F) || F.hasAddressTaken())
      return false;
    for (const User *U : F.users())
      if (auto *Call = dyn_cast<CallBase>(U);
          Call && Call->getCalledFunction() == &F)
        Values.insert(Call->getArgOperand(Arg->getArgNo()));
  } else if (auto *Call = dyn_cast<CallBase>(&V)) {
    const Function *Callee = Call->getCalledFunction();
    if (!Callee || !Callee->hasExactDefinition())
      return false;
    for (const BasicBlock &BB : *Callee)
      if (auto *Return = dyn_cast<ReturnInst>(BB.getTerminator()))
        Values.insert(Return->getReturnValue());
  } else {
    return isa<UndefValue, ConstantPointerNull>(V);
  }
  return true;
}

/// A parameter's address means nothing in another function, so it is left out.
static unsigned spaceOf(const Value &V) {
  auto *Cast = dyn_cast<AddrSpaceCastOperator>(&V);
  if (!Cast)
    return spaceAtSource(V);
  unsigned AS = Cast->getSrcAddressSpace();
  return AS == Space::Param || spaceQualifier(AS).empty() ? Space::Generic : AS;
}

Origin::Origin(const Value &Pointer) {
  assert(isGenericPointer(Pointer) && "the type gives the space");
  unsigned Found = Space::Generic;
  Trail Values;
  Values.insert(&Pointer);
  for (size_t N = 0; N != Values.size(); ++N) {
    const Value &V = *Values[N];
    auto *GEP = dyn_cast<GEPOperator>(&V);
    MayStray |= isa<ConstantPointerNull>(V) || (GEP && !GEP->isInBounds());

    unsigned Here = spaceOf(V);
    if (Here == Space::Generic) {
      if (addInputs(V, Values) && Values.size() <= MaxValuesTraced)
        continue;
      DeadEnd = &V;
      return;
    }
    if (Found != Space::Generic && Found != Here) {
      Conflict = std::minmax(Found, Here);
      return;
    }
    Found = Here;
  }
  AS = Found;
}
