//===- Executor.cpp - Step through IR, tracking poison --------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Semantics.cpp says where poison arises. This file says where it is undefined
// behaviour.
//
//===----------------------------------------------------------------------===//

#include "Executor.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::generate;

void Executor::reject(const Twine &Why) {
  if (Problem.empty())
    Problem = Why.str();
}

const Datum &Executor::valueOf(const Value *V) {
  const auto *C = dyn_cast<Constant>(V);
  if (!C)
    return Stack->back().Values[V];
  auto [Entry, IsNew] = Constants.try_emplace(C);
  if (IsNew)
    Entry->second = evaluateConstant(*C, Mem);
  return Entry->second;
}

const Datum &Executor::definedValueOf(const Value *V) {
  const Datum &D = valueOf(V);
  if (D.isPoison() || D.hasUndefinedPart())
    reject("use of poison");
  return D;
}

void Executor::define(const Value &V, Datum D,
                      const std::optional<ConstantRange> &Range) {
  D.Undefined |= Range && (D.Composite || !Range->contains(D.Bits));
  Stack->back().Values[&V] = std::move(D);
}

/// A scalar dividend may be poison, unless the division could then overflow.
static bool isUndefinedDivision(const Instruction &I, const Datum &Dividend,
                                const Datum &Divisor, const Datum &Result) {
  if (Divisor.isPoison())
    return true;
  if (Dividend.Composite || !Dividend.isPoison())
    return Dividend.isPoison() || Result.hasUndefinedPart();
  bool Signed =
      I.getOpcode() == Instruction::SDiv || I.getOpcode() == Instruction::SRem;
  return Divisor.Bits.isZero() || (Signed && Divisor.Bits.isAllOnes());
}

void Executor::compute(const Instruction &I) {
  SmallVector<Datum, 3> Operands;
  const auto *Call = dyn_cast<CallInst>(&I);
  for (const Value *V : Call ? Call->args() : I.operands())
    Operands.push_back(valueOf(V));
  Datum D = evaluate(I, Operands, Mem);
  if (I.isIntDivRem() && isUndefinedDivision(I, Operands[0], Operands[1], D))
    reject("undefined division");
  define(I, std::move(D));
}

void Executor::jump(const BasicBlock *To) {
  SmallVector<Datum, 4> Incoming;
  for (const PHINode &Phi : To->phis())
    Incoming.push_back(
        valueOf(Phi.getIncomingValueForBlock(Current->getParent())));
  for (auto [Phi, D] : zip(To->phis(), Incoming))
    define(Phi, std::move(D));
  Stack->back().Next = &*To->getFirstNonPHIIt();
}

void Executor::leave(const Value *Result) {
  Datum D = Result ? valueOf(Result) : Datum();
  Stack->pop_back();
  if (!Stack->empty())
    define(*Stack->back().Next->getPrevNode(), std::move(D));
}

void Executor::interpret(const Instruction &I) {
  if (isa<BinaryOperator, CastInst, GetElementPtrInst>(I))
    return compute(I);
  if (const auto *Branch = dyn_cast<BranchInst>(&I))
    return jump(Branch->getSuccessor(
        Branch->isConditional() &&
        definedValueOf(Branch->getCondition()).Bits.isZero()));
  if (const auto *Switch = dyn_cast<SwitchInst>(&I)) {
    const APInt &Key = definedValueOf(Switch->getCondition()).Bits;
    return jump(Switch->findCaseValue(ConstantInt::get(I.getContext(), Key))
                    ->getCaseSuccessor());
  }
  if (const auto *Return = dyn_cast<ReturnInst>(&I))
    return leave(Return->getReturnValue());
  if (isa<AssumeInst>(I)) {
    if (definedValueOf(I.getOperand(0)).Bits.isZero())
      reject("false assumption");
    return;
  }
  if (I.isTerminator() || I.mayReadOrWriteMemory() || I.mayHaveSideEffects())
    return reject("unsupported instruction");
  compute(I);
}
