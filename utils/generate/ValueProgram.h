//===- ValueProgram.h - Programs of arbitrary operations --------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Arithmetic at odd widths, floating point, vectors, conversions, aggregates,
// calls, copies and atomics. An operation is tried and kept only if its result
// is defined in every thread, and every result is stored for comparison.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_UTILS_GENERATE_VALUEPROGRAM_H
#define PTXFOLD_UTILS_GENERATE_VALUEPROGRAM_H

#include "ProgramBuilder.h"

namespace ptxfold::generate {

class ValueProgram {
public:
  explicit ValueProgram(ProgramBuilder &B) : B(B), R(B.R), DL(B.Mem.layout()) {}

  void emit();

private:
  static constexpr unsigned BytesPerThread = 1 << 13;

  // ValueProgram.cpp
  llvm::Type *integerType();
  llvm::Type *floatType();
  llvm::Type *vectorOf(llvm::Type *Element);
  llvm::Type *maybeVector(llvm::Type *Element);
  llvm::Type *anyType();
  llvm::Type *aggregateType(unsigned Depth);

  llvm::APInt randomNaN(llvm::Type *Scalar);
  llvm::APInt interestingBits(llvm::Type *Scalar);
  llvm::Constant *constant(llvm::Type *Ty);
  llvm::Value *input(llvm::Type *Ty);
  llvm::Value *operand(llvm::Type *Ty);
  llvm::Value *recent(llvm::function_ref<bool(llvm::Type *)> Wanted,
                      llvm::Type *Otherwise);
  llvm::Value *withoutNaN(llvm::Value *V);
  llvm::Value *condition();
  llvm::Value *slot(uint64_t Size, llvm::Align Alignment);
  llvm::Value *sameAs(llvm::Value *Copy, llvm::Value *Original);

  llvm::Value *integerOperation();
  llvm::Value *integerIntrinsic();
  llvm::Value *floatOperation();
  llvm::Value *signOperation();
  llvm::Value *conversion();
  llvm::Value *choice();
  llvm::Value *vectorOperation();
  llvm::Value *maskedOperation();
  llvm::Value *throughMemory(llvm::Value *V);
  llvm::Value *throughCall(llvm::Value *V);
  void emitSwitch();
  void keep(llvm::Value *V);

  // ValueMemory.cpp
  void emitTransfer(llvm::Value *To, llvm::Value *From, llvm::Align Alignment,
                    uint64_t Size, bool MayOverlap);
  void emitFill(llvm::Value *To, llvm::Align Alignment, uint64_t Size,
                llvm::Value *Pattern);
  void emitCopy();
  void emitLargeCopy();
  void emitAtomic();
  void emitAtomicLoad(llvm::Value *Pointer, llvm::Align Alignment);
  void emitAtomicLoadOfConstant();
  void useCopy(llvm::Value *Copy, unsigned Words, llvm::Align Alignment,
               unsigned Depth);
  void emitByValue();

  ProgramBuilder &B;
  Random &R;
  const llvm::DataLayout &DL;
  std::vector<llvm::Value *> Pool;
  /// The thread's own part of the arena.
  llvm::Value *Buffer = nullptr;
  uint64_t BytesUsed = 0;
};

} // namespace ptxfold::generate

#endif // PTXFOLD_UTILS_GENERATE_VALUEPROGRAM_H
