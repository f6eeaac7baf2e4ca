//===- Fusion.cpp - Keeps which products fuse into which sums -------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Instruction selection fuses a product into a sum of the same block. A pass
// that moves code, or that splits or merges blocks, would thus change a
// result's last bit, and Triton's users compare bits.
//
// So each sum first notes which of its operands are products of its own block.
// After those passes, such a product that has left the block is computed again
// beside the sum. One that has entered it goes behind a fence:
//
//   a:  %p = fmul %u, %v              %p = fmul %u, %v
//   b:  %q = fmul %x, %y      =>      %q = fmul %x, %y
//       fadd %p, %q                   fadd arithmetic.fence(%p), %q
//
//===----------------------------------------------------------------------===//

#include "CodeMotion/CodeMotion.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::ptxfold;

/// Holds a bit for each operand of a sum.
static constexpr StringLiteral NoteKind = "ptxfold.products";

namespace {
enum class Product { None, Near, Far };
} // namespace

static Product productIn(const Use &Operand) {
  const BasicBlock *Home = cast<Instruction>(Operand.getUser())->getParent();
  bool IsNear = true;
  for (auto *I = dyn_cast<Instruction>(Operand); I;
       I = dyn_cast<Instruction>(I->getOperand(0))) {
    IsNear &= I->getParent() == Home;
    if (I->getOpcode() == Instruction::FMul)
      return IsNear ? Product::Near : Product::Far;
    if (I->getOpcode() != Instruction::FNeg)
      break;
  }
  return Product::None;
}

bool ptxfold::noteFusion(Function &F) {
  Type *MaskTy = Type::getInt8Ty(F.getContext());
  bool Changed = false;
  for (Instruction &Sum : instructions(F)) {
    if (!is_contained({Instruction::FAdd, Instruction::FSub}, Sum.getOpcode()))
      continue;
    unsigned Mask = 0;
    for (const Use &Operand : Sum.operands())
      if (productIn(Operand) == Product::Near)
        Mask |= 1 << Operand.getOperandNo();
    Sum.setMetadata(NoteKind, MDNode::get(F.getContext(),
                                          ConstantAsMetadata::get(
                                              ConstantInt::get(MaskTy, Mask))));
    Changed = true;
  }
  return Changed;
}

static bool wasNear(const Use &Operand) {
  MDNode *Note = cast<Instruction>(Operand.getUser())->getMetadata(NoteKind);
  return Note && mdconst::extract<ConstantInt>(Note->getOperand(0))
                     ->getValue()[Operand.getOperandNo()];
}

bool ptxfold::isFusedProduct(const Instruction &I) {
  return I.getOpcode() == Instruction::FMul && any_of(I.uses(), wasNear);
}

/// Copies the product in \p Operand, and its negations, to before their user.
static void repeatProduct(Use &Operand) {
  Instruction *Copy = cast<Instruction>(Operand)->clone();
  Copy->insertBefore(cast<Instruction>(Operand.getUser())->getIterator());
  Operand.set(Copy);
  if (Copy->getOpcode() == Instruction::FNeg)
    repeatProduct(Copy->getOperandUse(0));
}

bool ptxfold::restoreFusion(Function &F) {
  SmallVector<WeakTrackingVH> Repeated;
  bool Changed = false;
  for (Instruction &Sum : instructions(F)) {
    if (!Sum.getMetadata(NoteKind))
      continue;
    for (Use &Operand : Sum.operands()) {
      Product Now = productIn(Operand);
      if (Now == Product::Far && wasNear(Operand)) {
        Repeated.push_back(Operand.get());
        repeatProduct(Operand);
      } else if (Now == Product::Near && !wasNear(Operand)) {
        Operand.set(
            IRBuilder<>(&Sum).CreateArithmeticFence(Operand, Sum.getType()));
      }
    }
    Sum.setMetadata(NoteKind, nullptr);
    Changed = true;
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Repeated);
  return Changed;
}
