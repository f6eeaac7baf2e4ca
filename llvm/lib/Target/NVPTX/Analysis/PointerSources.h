//===- PointerSources.h - Pointers with one source ------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A pointer's sources are the parameters, variables, loads and calls that it is
// an offset from. Programs often put __restrict__ on two pointers into one
// array, and nvcc draws no conclusion from that. So PTXFold trusts the
// qualifier only between pointers that have no source in common.
//
// A pointer with other sources than P is also not based on P, in C's sense.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_ANALYSIS_POINTERSOURCES_H
#define PTXFOLD_ANALYSIS_POINTERSOURCES_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"

namespace llvm {
class LoadInst;
class Value;

namespace ptxfold {

/// The answers hold until an address or a use of one changes.
class PointerSources {
public:
  using List = SmallVector<const Value *, 2>;

  List of(const Value *Pointer);
  /// Whether the function may compute \p A and \p B from one pointer.
  bool mayShare(const Value *A, const Value *B);

private:
  bool mayBeCopy(const Value *Copy, const Value *Source);
  bool readDifferentPlaces(const LoadInst &A, const LoadInst &B);
  bool escapes(const Value *Source);

  DenseMap<const Value *, List> Sources;
  DenseMap<const Value *, bool> Escapes;
};

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_ANALYSIS_POINTERSOURCES_H
