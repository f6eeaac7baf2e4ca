//===- Executor.h - Step through IR, tracking poison ------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The values and the control flow of one thread. A user fetches each
// instruction, gives a meaning to those that have side effects, and passes the
// others to interpret(). The oracle and the exhaustive check of address rules
// both do so.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_UTILS_GENERATE_EXECUTOR_H
#define PTXFOLD_UTILS_GENERATE_EXECUTOR_H

#include "Semantics.h"
#include "llvm/IR/ConstantRange.h"

namespace ptxfold::generate {

struct Frame {
  const llvm::Instruction *Next;
  llvm::DenseMap<const llvm::Value *, Datum> Values{};
};

class Executor {
protected:
  Executor(const llvm::DataLayout &DL, unsigned Placement)
      : Mem(DL, Placement) {}

  bool isRunning() const { return !Stack->empty() && Problem.empty(); }
  /// Steps over the next instruction, and returns it.
  const llvm::Instruction &fetch() {
    Current = Stack->back().Next;
    Stack->back().Next = Current->getNextNode();
    return *Current;
  }
  /// Executes a branch, a return, an assumption or an instruction without side
  /// effects, and rejects anything else.
  void interpret(const llvm::Instruction &I);

  /// Stops the run, because it is undefined or cannot be modelled.
  void reject(const llvm::Twine &Why);

  /// The reference is valid until the next value is defined or looked up.
  const Datum &valueOf(const llvm::Value *V);
  /// The value of an operand for which poison is undefined behaviour.
  const Datum &definedValueOf(const llvm::Value *V);
  /// The value is poison if it is outside \p Range.
  void define(const llvm::Value &V, Datum D,
              const std::optional<llvm::ConstantRange> &Range = {});

  Memory Mem;
  /// The call stack of the running thread.
  std::vector<Frame> *Stack = nullptr;
  const llvm::Instruction *Current = nullptr;
  /// The first reason that was given to reject().
  std::string Problem;

private:
  void compute(const llvm::Instruction &I);
  void jump(const llvm::BasicBlock *To);
  void leave(const llvm::Value *Result);

  llvm::DenseMap<const llvm::Value *, Datum> Constants;
};

} // namespace ptxfold::generate

#endif // PTXFOLD_UTILS_GENERATE_EXECUTOR_H
