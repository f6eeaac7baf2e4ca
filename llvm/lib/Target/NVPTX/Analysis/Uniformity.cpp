//===- Uniformity.cpp - Values that ptxas keeps once a warp ---------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Control dependence is ignored, so only costs may depend on this.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Uniformity.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;

static bool visit(const Value *V, SmallPtrSetImpl<const Value *> &Seen,
                  bool ThroughLoads) {
  constexpr unsigned MaxValues = 24;
  if (isa<Constant, Argument>(V) || !Seen.insert(V).second)
    return true;
  if (auto *Call = dyn_cast<IntrinsicInst>(V); Call && Call->arg_empty())
    return !is_contained({Intrinsic::nvvm_read_ptx_sreg_tid_x,
                          Intrinsic::nvvm_read_ptx_sreg_tid_y,
                          Intrinsic::nvvm_read_ptx_sreg_tid_z,
                          Intrinsic::nvvm_read_ptx_sreg_laneid},
                         Call->getIntrinsicID());
  return Seen.size() < MaxValues &&
         (isa<PHINode, BinaryOperator, CastInst>(V) ||
          (ThroughLoads &&
           isa<CmpInst, SelectInst, FreezeInst, LoadInst, GetElementPtrInst>(
               V))) &&
         all_of(
             cast<User>(V)->operand_values(),
             [&](const Value *Operand) {
               return visit(Operand, Seen, ThroughLoads);
             });
}

bool ptxfold::looksUniform(const Value *V, bool ThroughLoads) {
  SmallPtrSet<const Value *, 16> Seen;
  return visit(V, Seen, ThroughLoads);
}
