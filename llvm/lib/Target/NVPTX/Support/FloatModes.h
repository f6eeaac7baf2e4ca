//===- FloatModes.h - Floating-point precision options --------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_SUPPORT_FLOATMODES_H
#define PTXFOLD_SUPPORT_FLOATMODES_H

#include "llvm/ADT/APFloat.h"

namespace llvm {
class Function;
class TargetMachine;

namespace ptxfold {

/// The precision of f32 division, numbered as in -nvptx-prec-divf32.
enum class Precision { Approximate, TwoUlp, IEEE, IEEEWithDenormals };

/// \p MayApproximate is the operation's afn flag, which the options override.
Precision divisionPrecision(bool MayApproximate);
bool approximatesSquareRoot(bool MayApproximate);

bool flushesDenormals(const Function &F, const fltSemantics &Type);

/// Whether -nvptx-fma-level=0 forbids fusing a multiply and an add.
bool forbidsContraction();

/// Whether ptxas may fuse an operation, given its contract flag.
bool allowsContraction(const TargetMachine &TM, bool HasContractFlag);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_SUPPORT_FLOATMODES_H
