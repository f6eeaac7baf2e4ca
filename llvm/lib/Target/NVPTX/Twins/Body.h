//===- Body.h - One block of a kernel, as a function ------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TWINS_BODY_H
#define PTXFOLD_TWINS_BODY_H

#include "Twins/Twins.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/Function.h"
#include "llvm/Support/Error.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

namespace llvm {
class CallInst;

namespace ptxfold {

struct FunctionEraser {
  void operator()(Function *F) const { F->eraseFromParent(); }
};
/// A function that stays in the module only until it has been inlined.
using ScratchFunction = std::unique_ptr<Function, FunctionEraser>;

/// Copies \p F to the end of its module, with \p Extra more i32 parameters.
/// \p Map may already say which variables the copy uses in place of \p F's.
ScratchFunction copyFunction(const Function &F, unsigned Extra,
                             ValueToValueMapTy &Map);
void inlineCall(CallInst &Call);

/// These follow the kernel's parameters in a body, and take the place of
/// blockIdx.x, gridDim.x and blockDim.x.
enum class Coordinate { Block, GridWidth, BlockWidth };
inline Argument *argumentFor(const Function &Body, Coordinate Which) {
  return Body.getArg(Body.arg_size() - 3 + static_cast<unsigned>(Which));
}

/// What one block of \p Kernel does, with all its callees inlined. The error
/// says why there is no such function.
Expected<ScratchFunction> makeBody(const Function &Kernel,
                                   const TwinContext &Context);

/// The instructions of \p F, apart from those that usually cost nothing.
unsigned sizeOf(const Function &F);

/// Whether \p I is a load of anything but a by-value parameter of \p Kernel, or
/// reads memory in another way. \p I belongs to a body.
bool readsData(const Instruction &I, const Function &Kernel);

/// Some values, and all that is computed from them.
class Dependents {
public:
  void add(const Value *V);
  bool contains(const Value *V) const { return Found.contains(V); }

private:
  SmallPtrSet<const Value *, 32> Found;
};

/// The blocks on the paths from \p From to \p To, without \p To. \p From is one
/// of them only if it is in a cycle. A null \p To ends no path.
SmallVector<BasicBlock *> blocksBetween(BasicBlock &From, const BasicBlock *To);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_TWINS_BODY_H
