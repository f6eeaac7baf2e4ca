//===- FloatFormats.h - Floating-point values as bits -----------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What the instructions that handle floating-point values share. Each function
// looks at one lane of its type.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_INTERPRETER_FLOATFORMATS_H
#define PTXFOLD_INTERPRETER_FLOATFORMATS_H

#include "Interpreter/Module.h"
#include "llvm/ADT/APFloat.h"

namespace ptxfold {

const llvm::fltSemantics &semanticsOf(Type Ty);
llvm::APFloat toAPFloat(uint64_t Bits, Type Ty);
/// A NaN becomes the one that a GPU produces.
uint64_t toBits(const llvm::APFloat &Value, Type Ty);

/// Exact for every type.
double toDouble(uint64_t Bits, Type Ty);
uint64_t
fromDouble(double Value, Type Ty,
           llvm::RoundingMode Mode = llvm::RoundingMode::NearestTiesToEven);

/// Turns a subnormal number into a zero of the same sign.
uint64_t flushSubnormal(uint64_t Bits, Type Ty);
/// Applies `.ftz`, `.sat` and `.relu` to a result of type Instruction::Ty.
uint64_t finishResult(const Instruction &I, uint64_t Bits);
/// The lesser or greater value. A number is preferred to a NaN, and -0 is less
/// than +0.
uint64_t pickFloat(uint64_t A, uint64_t B, Type Ty, bool Greater);

} // namespace ptxfold

#endif // PTXFOLD_INTERPRETER_FLOATFORMATS_H
