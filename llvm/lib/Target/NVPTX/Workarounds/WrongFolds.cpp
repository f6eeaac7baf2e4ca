//===- WrongFolds.cpp - Keeps intrinsics from InstCombine -----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Symptom: InstCombine merges two calls of `ldexp` by adding their exponents,
// although the sum can wrap and a denormal is then rounded only once. It also
// takes the product of sign-extended booleans to be 0 or 1, but an odd number
// of them can give -1.
//
// Seen in: LLVM 22.1.
//
// Test: test/Workarounds/wrong-folds.ll.
//
// Neither pattern can arise after these rewrites, which add no instruction:
//
//   ldexp(%x, %n)               =>   ldexp(arithmetic.fence(%x), %n)
//   reduce.mul(<3 x i32> %v)    =>   %v[0] * %v[1] * %v[2]
//
//===----------------------------------------------------------------------===//

#include "Legalize/ReplaceIntrinsics.h"
#include "Workarounds/Workarounds.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

static Value *fenceScaling(IRBuilder<> &Builder, IntrinsicInst &Call) {
  Value *X = Call.getArgOperand(0);
  if (isa<Constant>(X) || match(X, m_Intrinsic<Intrinsic::arithmetic_fence>()))
    return nullptr;
  return Builder.CreateLdexp(Builder.CreateArithmeticFence(X, X->getType()),
                             Call.getArgOperand(1), &Call);
}

static Value *multiplyOddLanes(IRBuilder<> &Builder, Value *Vector) {
  auto *Ty = dyn_cast<FixedVectorType>(Vector->getType());
  if (!Ty || Ty->getNumElements() % 2 == 0)
    return nullptr;
  Value *Product = Builder.CreateExtractElement(Vector, uint64_t(0));
  for (uint64_t Lane : seq(1U, Ty->getNumElements()))
    Product =
        Builder.CreateMul(Product, Builder.CreateExtractElement(Vector, Lane));
  return Product;
}

static Value *avoidFold(IRBuilder<> &Builder, IntrinsicInst &Call) {
  switch (Call.getIntrinsicID()) {
  case Intrinsic::ldexp:
    return fenceScaling(Builder, Call);
  case Intrinsic::vector_reduce_mul:
    return multiplyOddLanes(Builder, Call.getArgOperand(0));
  default:
    return nullptr;
  }
}

bool ptxfold::avoidWrongFolds(Function &F) {
  return replaceIntrinsics(F, avoidFold);
}

/// LLVM's loop idiom pass counts the trips of a loop over set bits in the type
/// of its counter, and takes that number to be positive. 64 fits in a byte.
/// Test: test/Optimize/bit-loops.cu.
bool ptxfold::mayMiscountBits(const Function &F) {
  return any_of(F, [](const BasicBlock &BB) {
    return any_of(BB.phis(), [](const PHINode &Phi) {
      unsigned Bits = Phi.getType()->getScalarSizeInBits();
      return Bits > 64 ||
             (Bits < 8 && any_of(Phi.users(), IsaPred<AddOperator>));
    });
  });
}
