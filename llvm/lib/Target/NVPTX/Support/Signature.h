//===- Signature.h - How values cross a call ------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Caller, callee and prototype all take their declarations from here. That
// keeps them consistent with each other, with stock LLVM and with nvcc.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_SUPPORT_SIGNATURE_H
#define PTXFOLD_SUPPORT_SIGNATURE_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Alignment.h"
#include <string>

namespace llvm {
class Argument;
class CallBase;
class Function;
class GlobalValue;
class GlobalVariable;

namespace ptxfold {

/// One `.param` variable. It holds the value as memory would.
struct ParamSlot {
  /// In bytes. An empty type has no variable, except in a kernel.
  uint64_t Size = 0;
  Align Alignment;
  /// Whether it is declared as `.b32 x` rather than `.align 4 .b8 x[4]`. An
  /// integer is extended to fill a scalar slot.
  bool IsScalar = false;
};

struct Signature {
  ParamSlot Result;
  SmallVector<ParamSlot> Params;

  Signature() = default;
  explicit Signature(const Function &F);
  /// Uses the callee's signature if the call is direct.
  explicit Signature(const CallBase &Call);
};

/// The function or alias that \p Call can name, or null if the call has to go
/// through a pointer and a prototype.
const GlobalValue *directCallee(const CallBase &Call);

bool isKernel(const Function &F);

constexpr char ResultName[] = "func_retval0";
std::string parameterName(const Function &F, unsigned Index);

/// A variable in the parameter space that stands for the byval or image
/// argument \p Arg. As a constant, its address folds into accesses in any
/// block.
GlobalVariable *createParameterVariable(Argument &Arg);

/// The parameter that \p GV stands for; empty for any other global.
StringRef parameterNameOf(const GlobalValue &GV);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_SUPPORT_SIGNATURE_H
