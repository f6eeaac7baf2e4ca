//===- RestrictBarriers.cpp - Keeps accesses between barriers -------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Symptom: LLVM takes `noalias` to mean that no other thread uses the memory
// either, so it moves, merges and deletes accesses across a barrier. In CUDA
// and OpenCL, the threads of a block share what a restricted pointer points to.
//
// Seen in: LLVM 22.1.
//
// Test: test/Workarounds/restrict-barriers.cu.
//
// Whatever may synchronize stands between two marks that read and write such
// memory. The pointers stay `noalias`, so nothing is lost between barriers:
//
//                                 store %p
//   store %p                      call asm "" (%p) memory(argmem: readwrite)
//   call @barrier()         =>    call @barrier()
//   load %p                       call asm "" (%p) memory(argmem: readwrite)
//                                 load %p
//
// Inlining brings barriers into a function and makes old marks needless, so all
// marks are made anew after it. They never reach the PTX.
//
// A kernel's pointer that is only read needs no mark, since nothing may then
// write its memory. A device function's does: its caller may be a writer.
//
//===----------------------------------------------------------------------===//

#include "Analysis/AssemblyText.h"
#include "Support/AddressSpaces.h"
#include "Support/Signature.h"
#include "Workarounds/Workarounds.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace llvm::ptxfold;

/// A directive counts as no instruction in the cost model.
static constexpr StringLiteral MarkText = ".pragma \"ptxfold restrict\";";

static bool isMark(const Instruction &I) {
  InlineAsm *Asm = ptxfold::assemblyIn(I);
  return Asm && Asm->getAsmString() == MarkText;
}

/// Whether \p I may order this thread's accesses with those of another.
static bool maySynchronize(const Instruction &I) {
  if (auto *Call = dyn_cast<CallBase>(&I))
    return !Call->hasFnAttr(Attribute::NoSync) && !Call->doesNotReturn() &&
           !Call->onlyAccessesInaccessibleMemory() && !isa<MemIntrinsic>(Call);
  if (auto *Load = dyn_cast<LoadInst>(&I))
    return isStrongerThanMonotonic(Load->getOrdering());
  if (auto *Store = dyn_cast<StoreInst>(&I))
    return isStrongerThanMonotonic(Store->getOrdering());
  if (auto *Update = dyn_cast<AtomicRMWInst>(&I))
    return isStrongerThanMonotonic(Update->getOrdering());
  if (auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I))
    return isStrongerThanMonotonic(Exchange->getMergedOrdering());
  return isa<FenceInst>(I);
}

static bool isOnlyRead(const Argument &Pointer) {
  SmallSetVector<const Value *, 16> Addresses;
  Addresses.insert(&Pointer);
  for (size_t N = 0; N != Addresses.size(); ++N)
    for (const Use &U : Addresses[N]->uses()) {
      auto *I = cast<Instruction>(U.getUser());
      auto *Call = dyn_cast<CallBase>(I);
      if (isa<GetElementPtrInst, AddrSpaceCastInst, PHINode, SelectInst>(I))
        Addresses.insert(I);
      else if (Call ? !Call->isDataOperand(&U) ||
                          !Call->doesNotCapture(U.getOperandNo()) ||
                          !Call->onlyReadsMemory(U.getOperandNo())
                    : !isa<LoadInst, ICmpInst>(I) || I->mayWriteToMemory())
        return false;
    }
  return true;
}

/// Returns the restricted parameters of \p F whose memory other threads may
/// write, and makes each parameter's attributes say whether it is one.
static SmallVector<Argument *> findWrittenParameters(Function &F) {
  SmallVector<Argument *> Written;
  for (Argument &A : F.args()) {
    if (!A.hasNoAliasAttr() || A.hasStructRetAttr() || A.hasByValAttr() ||
        A.use_empty() || A.getType()->getPointerAddressSpace() == Space::Const)
      continue;
    if (isKernel(F) && A.onlyReadsMemory())
      continue;
    A.removeAttr(Attribute::WriteOnly);
    if (isKernel(F) && isOnlyRead(A)) {
      A.addAttr(Attribute::ReadOnly);
      continue;
    }
    // With noalias, this would say that the memory never changes.
    A.removeAttr(Attribute::ReadOnly);
    Written.push_back(&A);
  }
  return Written;
}

/// Returns what may synchronize in \p F. Each loses its alias scopes, by which
/// the inliner says that it does not touch a callee's restricted memory.
static SmallVector<Instruction *> findBarriers(Function &F) {
  SmallVector<Instruction *> Barriers;
  for (Instruction &I : make_filter_range(instructions(F), maySynchronize)) {
    I.setMetadata(LLVMContext::MD_noalias, nullptr);
    I.setMetadata(LLVMContext::MD_alias_scope, nullptr);
    Barriers.push_back(&I);
  }
  return Barriers;
}

static void insertMark(ArrayRef<Argument *> Pointers, Instruction &Before) {
  SmallVector<Value *> Operands(Pointers);
  SmallVector<Type *> Types;
  SmallVector<StringRef> Constraints;
  for (const Value *Pointer : Pointers) {
    Types.push_back(Pointer->getType());
    Constraints.push_back("l");
  }
  IRBuilder<> Builder(&Before);
  CallInst *Mark = Builder.CreateCall(
      InlineAsm::get(FunctionType::get(Builder.getVoidTy(), Types, false),
                     MarkText, join(Constraints, ","),
                     /*hasSideEffects=*/true),
      Operands);
  Mark->setOnlyAccessesArgMemory();
  Mark->setDoesNotThrow();
  Mark->addFnAttr(Attribute::WillReturn);
  for (unsigned N = 0; N != Operands.size(); ++N)
    Mark->addParamAttr(N, Attribute::getWithCaptureInfo(Builder.getContext(),
                                                        CaptureInfo::none()));
}

bool ptxfold::unmarkBarriers(Function &F) {
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (isMark(I)) {
      I.eraseFromParent();
      Changed = true;
    }
  return Changed;
}

bool ptxfold::markBarriers(Function &F) {
  bool Changed = unmarkBarriers(F);
  SmallVector<Instruction *> Barriers = findBarriers(F);
  if (Barriers.empty())
    return Changed;
  SmallVector<Argument *> Written = findWrittenParameters(F);
  if (Written.empty())
    return true;
  for (Instruction *Barrier : Barriers) {
    insertMark(Written, *Barrier);
    if (auto *Invoke = dyn_cast<InvokeInst>(Barrier))
      insertMark(Written, *Invoke->getNormalDest()->getFirstInsertionPt());
    else if (!Barrier->isTerminator() &&
             Barrier != Barrier->getParent()->getTerminatingMustTailCall())
      insertMark(Written, *Barrier->getNextNode());
  }
  return true;
}

bool ptxfold::unrestrictAtBarriers(Function &F) {
  bool Changed = unmarkBarriers(F);
  if (findBarriers(F).empty())
    return Changed;
  for (Argument *A : findWrittenParameters(F))
    A->removeAttr(Attribute::NoAlias);
  return true;
}
