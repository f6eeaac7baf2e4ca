//===- FunctionPairs.cpp - One function for two that begin alike ----------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// libdevice's sin and cos begin with the same range reduction. It has branches,
// so LLVM never merges the two copies.
//
//   sin(x): head; tail1          both(x): head; tail1; tail2
//   cos(x): head; tail2    =>
//
// The head is the blocks that are the same in both functions, instruction for
// instruction, and the phis that follow them. Each tail therefore starts from
// the values that it had before, and gives the same bits.
//
//===----------------------------------------------------------------------===//

#include "Calls/Calls.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

/// For each value of the second function, the one at its place in the first.
using Counterparts = DenseMap<const Value *, const Value *>;

static Counterparts matchByPosition(const Function &A, const Function &B) {
  Counterparts Places;
  for (auto [First, Second] : zip_equal(A.args(), B.args()))
    Places[&Second] = &First;
  for (auto [First, Second] : zip(A, B)) {
    Places[&Second] = &First;
    for (auto [I, J] : zip(First, Second))
      Places[&J] = &I;
  }
  return Places;
}

template <typename RangeT>
static bool isSameCode(const RangeT &First, const RangeT &Second,
                       const Counterparts &Places) {
  auto IsSameValue = [&](const Value *X, const Value *Y) {
    return X == Places.lookup_or(Y, Y);
  };
  return equal(First, Second, [&](const Instruction &I, const Instruction &J) {
    auto *Phi = dyn_cast<PHINode>(&I);
    return I.isSameOperationAs(&J) && I.hasSameSubclassOptionalData(&J) &&
           equal(I.operand_values(), J.operand_values(), IsSameValue) &&
           (!Phi ||
            equal(Phi->blocks(), cast<PHINode>(J).blocks(), IsSameValue));
  });
}

/// Whether control enters the blocks from \p Start on only at \p Start, once,
/// and leaves them by the function's only return. They must not write memory,
/// which the other tail could read.
static bool isTail(const BasicBlock &Start) {
  const Function &F = *Start.getParent();
  auto Blocks = make_pointer_range(make_range(Start.getIterator(), F.end()));
  SmallPtrSet<const BasicBlock *, 8> Tail(from_range, Blocks);
  for (const BasicBlock &BB : F)
    for (const BasicBlock *Next : successors(&BB))
      if (Tail.contains(&BB) != (Tail.contains(Next) && Next != &Start))
        return false;
  return all_of(instructions(F), [&](const Instruction &I) {
    return isa<ReturnInst>(I) == (&I == F.back().getTerminator()) &&
           !(Tail.contains(I.getParent()) && I.mayWriteToMemory());
  });
}

/// Copies \p A, and then \p B from its block \p Tail on, into \p Both.
static void copyBodies(const Function &A, const BasicBlock &Tail,
                       const Counterparts &Places, Function &Both) {
  const Function &B = *Tail.getParent();
  ValueToValueMapTy Copies;
  SmallVector<BasicBlock *> Blocks;
  auto Copy = [&](const BasicBlock &BB) {
    Copies[&BB] = Blocks.emplace_back(CloneBasicBlock(&BB, Copies, "", &Both));
  };
  for (auto [Old, New] : zip_equal(A.args(), Both.args()))
    Copies[&Old] = &New;
  for_each(A, Copy);
  BasicBlock *Middle = Blocks.back();
  for_each(make_range(Tail.getIterator(), B.end()), Copy);

  auto Share = [&](const Value &V) {
    Value *Shared = Copies.lookup(Places.at(&V));
    Copies[&V] = Shared;
  };
  for_each(B.args(), Share);
  for (const BasicBlock &BB : make_range(B.begin(), Tail.getIterator()))
    for_each(BB, Share);
  for_each(Tail.phis(), Share);
  BasicBlock *SecondTail = Middle->getNextNode();
  while (isa<PHINode>(SecondTail->front()))
    SecondTail->front().eraseFromParent();
  remapInstructionsInBlocks(Blocks, Copies);

  Instruction *Returns[] = {Middle->getTerminator(),
                            Both.back().getTerminator()};
  IRBuilder<>(Returns[0]).CreateBr(SecondTail);
  Value *Results[] = {Returns[0]->getOperand(0), Returns[1]->getOperand(0)};
  IRBuilder<>(Returns[1]).CreateAggregateRet(Results, 2);
  for (Instruction *Return : Returns)
    Return->eraseFromParent();
}

Function *ptxfold::pairFunctions(Function &A, Function &B) {
  if (A.getFunctionType() != B.getFunctionType() ||
      A.getAttributes() != B.getAttributes() || A.getSubprogram() ||
      B.getSubprogram())
    return nullptr;
  Counterparts Places = matchByPosition(A, B);
  auto [TailA, TailB] =
      std::mismatch(A.begin(), A.end(), B.begin(), B.end(),
                    [&](const BasicBlock &First, const BasicBlock &Second) {
                      return isSameCode(First, Second, Places);
                    });
  if (TailA == A.begin() || TailA == A.end() || TailB == B.end() ||
      !isSameCode(TailA->phis(), TailB->phis(), Places) || !isTail(*TailA) ||
      !isTail(*TailB))
    return nullptr;

  Type *Result = A.getReturnType();
  Function *Both = Function::Create(
      FunctionType::get(StructType::get(Result, Result),
                        A.getFunctionType()->params(), /*isVarArg=*/false),
      GlobalValue::InternalLinkage, A.getName() + B.getName(), A.getParent());
  Both->setAttributes(A.getAttributes().removeAttributesAtIndex(
      A.getContext(), AttributeList::ReturnIndex));
  copyBodies(A, *TailB, Places, *Both);
  return Both;
}
