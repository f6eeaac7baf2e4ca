//===- SASSExpressions.h - Expressions aimed at ptxas -----------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Adds to the expression trees what ptxas's own simplifications feed on: values
// with several users, known bits, terms that cancel, and comparisons with a
// constant that the value can reach.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_UTILS_GENERATE_SASSEXPRESSIONS_H
#define PTXFOLD_UTILS_GENERATE_SASSEXPRESSIONS_H

#include "ExpressionProgram.h"

namespace ptxfold::generate {

class SASSExpressions final : public ExpressionBuilder {
public:
  /// \p Row points to the thread's four inputs of 8 bytes.
  SASSExpressions(llvm::IRBuilderBase &B, Random &R, llvm::Instruction *Row)
      : ExpressionBuilder(B, R), Row(Row) {}

  llvm::Value *expression(llvm::Type *Ty, unsigned Depth) override;
  llvm::Value *condition(llvm::Type *Ty, unsigned Depth);
  /// Often a number that is special as an integer or in floating point.
  llvm::Constant *constant(llvm::Type *Ty);
  /// \p V behind a `mov`, which ptxas sees through and LLVM does not.
  llvm::Value *hidden(llvm::Value *V);
  llvm::Value *load(llvm::Type *Ty);
  llvm::Value *highProduct(llvm::Value *X, llvm::Value *Y);
  /// Stores \p V in a new array of two, at the low bit of \p Count, and loads
  /// the element \p Index. With a constant count, ptxas needs no memory.
  llvm::Value *throughStack(llvm::Value *V, llvm::Value *Count, unsigned Index);
  /// A value that \p V has for some likely input.
  llvm::Constant *sample(llvm::Value *V);

  /// Values that dominate the insertion point. The last are used most.
  llvm::SmallVector<llvm::Value *> Scope;

private:
  llvm::Value *input(llvm::Type *Ty) override;
  llvm::Value *withKnownBits(llvm::Value *X);
  llvm::Value *chosen(llvm::Type *Ty, unsigned Depth);
  llvm::Value *sum(llvm::Value *X, unsigned Depth);
  llvm::Value *extreme(llvm::Value *X, unsigned Depth);
  llvm::Value *permuted(llvm::Value *X, llvm::Value *Y);
  llvm::Value *intrinsic(llvm::Value *X, llvm::Value *Y);
  llvm::Value *overflow(llvm::Value *X, llvm::Value *Y);
  llvm::Value *toFloat(llvm::Value *X);
  llvm::Value *converted(llvm::Value *X);

  llvm::Instruction *Row;
  llvm::DenseMap<std::pair<llvm::Type *, unsigned>, llvm::Value *> Loads;
  llvm::DenseMap<llvm::Value *, llvm::Constant *> Samples;
};

} // namespace ptxfold::generate

#endif // PTXFOLD_UTILS_GENERATE_SASSEXPRESSIONS_H
