//===- UnionResults.h - Returning every byte of a union ---------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// clang gives a union the IR type of one member, and returns a value of that
// type. Where the member has padding, the other members lose their bytes:
//
//   union { struct { char Tag; int Value; } Parts; char Bytes[8]; }
//
//   define { { i8, i32 } } @f()     =>   define { [2 x i32] } @f()
//
// The size and the alignment stay, so the PTX declares the same result.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_NVCC_UNIONRESULTS_H
#define PTXFOLD_NVCC_UNIONRESULTS_H

#include "llvm/IR/Module.h"

namespace ptxfold::nvcc {

/// \p M must be as clang wrote it, with each result going through memory.
void returnWholeUnions(llvm::Module &M);

} // namespace ptxfold::nvcc

#endif // PTXFOLD_NVCC_UNIONRESULTS_H
