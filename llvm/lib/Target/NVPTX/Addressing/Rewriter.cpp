//===- Rewriter.cpp - From choices to IR ----------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Places steps from users to operands, then emits them from operands to users.
// The control flow graph does not change.
//
//===----------------------------------------------------------------------===//

#include "Addressing/Rewriter.h"
#include "Analysis/Hoisting.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::ptxfold;

namespace {

class Rewriter {
public:
  Rewriter(const RecipeBook &Book, const DominatorTree &DT, const LoopInfo &LI)
      : Book(Book), DT(DT), LI(LI), Builder(DT.getRoot()->getContext()),
        Places(Book.steps().size()), Values(Book.steps().size()) {}

  void need(const Step &S, Instruction *At);
  void placeSteps();
  void emitSteps();
  Value *emitOperand(const Access &Site, const Choice &C);

private:
  Value *emit(const Step &S);
  Value *emitMulAdd(const Step &S, Value *Addend);
  Value *emitRecurrence(const Step &S);
  Value *emitAdd(Value *Base, Value *Offset);
  Value *asInteger(Value *V, unsigned Width);
  Value *integer(const Step &S) { return asInteger(Values[S.Id], S.Width); }

  const RecipeBook &Book;
  const DominatorTree &DT;
  const LoopInfo &LI;
  IRBuilder<> Builder;
  /// By step: the instruction that it goes before; null if it is not needed.
  std::vector<Instruction *> Places;
  std::vector<Value *> Values;
};

} // namespace

void Rewriter::need(const Step &S, Instruction *At) {
  Instruction *&Place = Places[S.Id];
  Place = Place ? DT.findNearestCommonDominator(Place, At) : At;
}

void Rewriter::placeSteps() {
  for (const Step *S : reverse(Book.steps())) {
    Instruction *&Place = Places[S->Id];
    if (!Place)
      continue;
    if (S->Kind == Step::Recurrence)
      Place = S->Cycle->getLoopPredecessor()->getTerminator();
    else
      Place = hoistOutOfLoops(Place, DT, LI, [&](const Loop &L) {
        return !L.contains(S->Earliest);
      });
    for (const Step *Operand : S->operands())
      if (Operand)
        need(*Operand, Place);
  }
}

void Rewriter::emitSteps() {
  for (const Step *S : Book.steps()) {
    if (Instruction *Place = Places[S->Id]) {
      Builder.SetInsertPoint(Place);
      Values[S->Id] = emit(*S);
    }
  }
}

Value *Rewriter::asInteger(Value *V, unsigned Width) {
  Type *Ty = Builder.getIntNTy(Width);
  return V->getType()->isPointerTy() ? Builder.CreatePtrToInt(V, Ty)
                                     : Builder.CreateZExtOrTrunc(V, Ty);
}

Value *Rewriter::emit(const Step &S) {
  Type *Ty = Builder.getIntNTy(S.Width);
  switch (S.Kind) {
  case Step::Constant:
    return ConstantInt::getSigned(Ty, S.Number);
  case Step::Given:
    if (S.IsPointer)
      return S.Existing;
    // As a constant, a symbol's address would be made again in every block.
    if (isa<GlobalValue>(S.Existing))
      return Builder.Insert(new PtrToIntInst(S.Existing, Ty));
    return asInteger(S.Existing, S.Width);
  case Step::Operation:
    if (S.isExtension())
      return Builder.CreateCast(Instruction::CastOps(S.Opcode), integer(*S.X),
                                Ty);
    if (S.Opcode == Instruction::UDiv && isPowerOf2_64(S.Y->Number))
      return Builder.CreateLShr(integer(*S.X), Log2_64(S.Y->Number));
    return Builder.CreateBinOp(Instruction::BinaryOps(S.Opcode), integer(*S.X),
                               integer(*S.Y));
  case Step::MulAdd:
    return emitMulAdd(S, S.Z ? Values[S.Z->Id] : nullptr);
  case Step::Recurrence:
    return emitRecurrence(S);
  }
  llvm_unreachable("unknown kind of step");
}

Value *Rewriter::emitAdd(Value *Base, Value *Offset) {
  return Base->getType()->isPointerTy() ? Builder.CreatePtrAdd(Base, Offset)
                                        : Builder.CreateAdd(Base, Offset);
}

Value *Rewriter::emitMulAdd(const Step &S, Value *Addend) {
  // Selection sees one block at a time, and must see the extensions.
  auto Factor = [&](const Step &F) {
    return S.isWideProduct() ? emit(F) : integer(F);
  };
  Value *Product = Factor(*S.X);
  if (S.Y && S.Y->Kind == Step::Constant && isPowerOf2_64(S.Y->Number) &&
      S.Y->Number > 0)
    Product = Builder.CreateShl(Product, Log2_64(S.Y->Number));
  else if (S.Y)
    Product = Builder.CreateMul(Product, Factor(*S.Y));
  return Addend ? emitAdd(Addend, Product) : Product;
}

Value *Rewriter::emitRecurrence(const Step &S) {
  BasicBlock *Header = S.Cycle->getHeader(), *Latch = S.Cycle->getLoopLatch();
  Value *Start = Values[S.Z->Id];
  PHINode *Phi = PHINode::Create(Start->getType(), 2, "base", Header->begin());
  Builder.SetInsertPoint(Latch->getTerminator());
  Value *Next = emitMulAdd(S, Phi);
  for (BasicBlock *From : predecessors(Header))
    Phi->addIncoming(From == Latch ? Next : Start, From);
  return Phi;
}

Value *Rewriter::emitOperand(const Access &Site, const Choice &C) {
  Builder.SetInsertPoint(&Site.instruction());
  Type *Ty = (*Site.Operand)->getType();
  Value *Result = Values[C.Base->Id];
  // A symbol or a stack slot stays a pointer, for selection to fold.
  if (C.Base->Kind == Step::Given && C.Base->Existing->getType() == Ty &&
      isa<Constant, AllocaInst, Argument>(
          C.Base->Existing->stripPointerCasts()))
    Result = C.Base->Existing;
  const DataLayout &DL = Site.instruction().getDataLayout();
  if (C.Offset)
    Result = emitAdd(
        Result, ConstantInt::getSigned(
                    Builder.getIntNTy(DL.getTypeSizeInBits(Result->getType())),
                    C.Offset));
  if (Result->getType() == Ty)
    return Result;
  return Builder.CreateBitOrPointerCast(
      asInteger(Result, DL.getTypeSizeInBits(Ty)), Ty);
}

void ptxfold::rewriteAddresses(ArrayRef<Address> Addresses,
                               ArrayRef<Choice> Choices, const RecipeBook &Book,
                               const DominatorTree &DT, const LoopInfo &LI) {
  Rewriter Writer(Book, DT, LI);
  for (auto [A, C] : zip_equal(Addresses, Choices))
    if (C.Base)
      Writer.need(*C.Base, &A.Site.instruction());
  Writer.placeSteps();
  Writer.emitSteps();
  for (auto [A, C] : zip_equal(Addresses, Choices))
    if (C.Base)
      A.Site.Operand->set(Writer.emitOperand(A.Site, C));
}
