//===- PointerDifferences.cpp - A difference is cut to 32 bits ------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Symptom: with short pointers, InstSimplify works out the constant distance
// between two generic pointers at the width of the space that they were cast
// from. So p and p + 2^32 compare equal. Most passes call it.
//
// Seen in: LLVM 22.1.
//
// Test: test/Workarounds/pointer-differences.ll.
//
// For code generation, a generic pointer that may have left its object is made
// opaque where it is compared or turned into an integer:
//
//   %q = ptradd %p, 4294967296         %q = ptradd %p, 4294967296
//   icmp eq %q, %p               =>    %o = llvm.nvvm.move.ptr(%q)
//                                      icmp eq %o, %p
//
// The middle end finds new uses through memory and calls, so there the pointer
// is opaque from its definition on. Code generation first undoes that.
//
//===----------------------------------------------------------------------===//

#include "Legalize/ReplaceIntrinsics.h"
#include "Support/AddressSpaces.h"
#include "Support/Signature.h"
#include "Workarounds/Workarounds.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;
using namespace llvm::ptxfold;

/// Tells the middle end's copies from those that the program makes.
static constexpr StringLiteral StrayAttribute = "ptxfold-stray";

static bool hasShortPointers(const Function &F) {
  const DataLayout &DL = F.getDataLayout();
  return DL.getIndexSizeInBits(Space::Shared) !=
         DL.getIndexSizeInBits(Space::Generic);
}

/// Whether \p V may be a generic pointer that has left an object whose own
/// pointers are short.
static bool mayStray(const Value &V) {
  auto *GEP = dyn_cast<GEPOperator>(&V);
  if (V.getType() != PointerType::get(V.getContext(), Space::Generic) ||
      (GEP ? GEP->isInBounds() : !isa<IntToPtrInst>(V)))
    return false;
  const Value *Base = &V;
  SmallPtrSet<const Value *, 8> Seen;
  while (isa<GEPOperator>(Base) && Seen.insert(Base).second)
    Base = cast<GEPOperator>(Base)->getPointerOperand();
  if (auto *Parameter = dyn_cast<Argument>(Base))
    return !isKernel(*Parameter->getParent());
  return !isa<AllocaInst, GlobalVariable>(Base);
}

/// Turns the constant addresses that are far from their object into
/// instructions. The near ones may have to stay constants, for assembly.
static bool expandStrayConstants(Function &F) {
  SmallSetVector<ConstantExpr *, 16> Expressions;
  auto AddOperands = [&](User &U) {
    for (Value *Operand : U.operand_values())
      if (auto *Expression = dyn_cast<ConstantExpr>(Operand))
        Expressions.insert(Expression);
  };
  for_each(instructions(F), AddOperands);
  SmallVector<Constant *> Far;
  for (size_t N = 0; N != Expressions.size(); ++N) {
    ConstantExpr *Expression = Expressions[N];
    AddOperands(*Expression);
    if (APInt Offset(64, 0);
        mayStray(*Expression) &&
        !(cast<GEPOperator>(Expression)
              ->accumulateConstantOffset(F.getDataLayout(), Offset) &&
          Offset.isSignedIntN(24)))
      Far.push_back(Expression);
  }
  return convertUsersOfConstantsToInstructions(
      Far, &F, /*RemoveDeadConstants=*/false, /*IncludeSelf=*/true);
}

bool ptxfold::hideStrayPointers(Function &F) {
  if (!hasShortPointers(F))
    return false;
  bool Changed = expandStrayConstants(F);
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (!mayStray(I))
      continue;
    CallInst *Copy =
        IRBuilder<>(I.getNextNode())
            .CreateIntrinsic(I.getType(), Intrinsic::nvvm_move_ptr, {&I});
    Copy->addFnAttr(Attribute::get(F.getContext(), StrayAttribute));
    I.replaceUsesWithIf(Copy, [&](Use &U) { return U.getUser() != Copy; });
    Changed = true;
  }
  return Changed;
}

bool ptxfold::revealStrayPointers(Function &F) {
  return replaceIntrinsics(F, [](IRBuilder<> &, IntrinsicInst &Call) {
    return Call.hasFnAttr(StrayAttribute) ? Call.getArgOperand(0) : nullptr;
  });
}

bool ptxfold::hidePointerDifferences(Function &F) {
  if (!hasShortPointers(F))
    return false;
  Type *Generic = PointerType::get(F.getContext(), Space::Generic);
  bool Changed = false;
  for (Instruction &I : instructions(F)) {
    if (!isa<ICmpInst, PtrToIntInst, PtrToAddrInst>(I))
      continue;
    for (Use &Pointer : I.operands())
      if (Pointer->getType() == Generic &&
          isa<GEPOperator>(Pointer->stripInBoundsOffsets())) {
        Pointer.set(IRBuilder<>(&I).CreateIntrinsic(
            Generic, Intrinsic::nvvm_move_ptr, Pointer.get()));
        Changed = true;
      }
  }
  return Changed;
}
