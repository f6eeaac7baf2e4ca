//===- Magnitudes.cpp - Which magnitudes may be abs -----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// PTX's `abs` needs a workaround if the result for the least integer matters
// (see Workarounds/SignOfAbs.cpp). llvm.abs says whether it does, but ISD::ABS
// does not. An nsw flag carries that fact to selection:
//
//   llvm.abs(x, true)   becomes   smax(x, sub nsw 0, x)
//
//===----------------------------------------------------------------------===//

#include "Transforms/Transforms.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

bool ptxfold::markSafeMagnitudes(Function &F) {
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    Value *X;
    if (!match(&I, m_Intrinsic<Intrinsic::abs>(m_Value(X), m_One())))
      continue;
    IRBuilder<> Builder(&I);
    // Its two readings must agree.
    X = Builder.CreateFreeze(X);
    I.replaceAllUsesWith(Builder.CreateBinaryIntrinsic(
        Intrinsic::smax, X, Builder.CreateNSWNeg(X)));
    I.eraseFromParent();
    Changed = true;
  }
  return Changed;
}
