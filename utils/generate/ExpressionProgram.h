//===- ExpressionProgram.h - Dense integer expressions ----------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Trees of integer operations that are defined for all inputs, such as
//
//   smax(abs(a), trunc(0 - b)) >> (c & 15)
//
// No intermediate value is stored, so both the back end and ptxas are free to
// fuse the operations.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_UTILS_GENERATE_EXPRESSIONPROGRAM_H
#define PTXFOLD_UTILS_GENERATE_EXPRESSIONPROGRAM_H

#include "ProgramBuilder.h"

namespace ptxfold::generate {

/// Builds the trees. A subclass supplies their leaves.
class ExpressionBuilder {
public:
  ExpressionBuilder(llvm::IRBuilderBase &B, Random &R) : B(B), R(R) {}
  virtual ~ExpressionBuilder() = default;

  llvm::Type *randomType();
  virtual llvm::Value *expression(llvm::Type *Ty, unsigned Depth);
  /// \p V or one of its lanes, often extended to 64 bits.
  llvm::Value *forStoring(llvm::Value *V);

protected:
  virtual llvm::Value *input(llvm::Type *Ty) = 0;
  /// A constant, or an expression of less than \p Depth levels.
  llvm::Value *operand(llvm::Type *Ty, unsigned Depth);

  llvm::IRBuilderBase &B;
  Random &R;

private:
  llvm::Type *packedType() {
    return llvm::FixedVectorType::get(B.getInt16Ty(), 2);
  }
  llvm::Value *resized(llvm::Type *Ty, unsigned Depth);
  llvm::Value *magnitude(llvm::Value *X);
  llvm::Value *unary(llvm::Value *X);
  llvm::Value *binary(llvm::Value *X, llvm::Value *Y);
  llvm::Value *ternary(llvm::Value *X, llvm::Value *Y, unsigned Depth);
};

/// Evaluates expressions in each thread, on inputs that the program holds.
void emitExpressionProgram(ProgramBuilder &B);

} // namespace ptxfold::generate

#endif // PTXFOLD_UTILS_GENERATE_EXPRESSIONPROGRAM_H
