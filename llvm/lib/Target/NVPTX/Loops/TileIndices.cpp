//===- TileIndices.cpp - Keep a tile's index as ptxas wants it ------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Triton indexes a tile by a loop's counter and a masked thread index:
//
//   %lane = and (shl %tid, 3), 1016
//   loop:
//     %i = or disjoint %counter, %lane
//
// Where ptxas unrolls the loop, it turns the counter's steps into constants
// only if %i is a sum and %lane has its mask. Otherwise it repeats work in each
// copy, and may even read the thread's index again. So the `or` becomes an add,
// by the disjoint-bits rule. The thread's index also loses its range, which
// would let selection delete the mask. That only removes poison.
//
//===----------------------------------------------------------------------===//

#include "Analysis/LoopSummary.h"
#include "Loops/Loops.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::ptxfold;

/// The read of the thread's index that \p Lane masks, or null.
static CallInst *maskedThreadIndex(Value *Lane) {
  if (Value *First; match(Lane, m_DisjointOr(m_Value(First), m_ConstantInt())))
    Lane = First;
  Value *Masked;
  if (!match(Lane, m_And(m_Value(Masked), m_ConstantInt())))
    return nullptr;
  if (Value *Shifted; match(Masked, m_Shl(m_Value(Shifted), m_ConstantInt())))
    Masked = Shifted;
  return match(Masked, m_Intrinsic<Intrinsic::nvvm_read_ptx_sreg_tid_x>())
             ? cast<CallInst>(Masked)
             : nullptr;
}

static bool isMoreThanAName(const Instruction &I) {
  return !isa<BitCastInst, ExtractValueInst, ExtractElementInst,
              InsertElementInst, ShuffleVectorInst>(I);
}

bool ptxfold::keepTileIndices(const LoopInfo &LI, const MachineModel &Model) {
  bool Changed = false;
  for (Loop *L : LI.getLoopsInPreorder()) {
    if (!ptxasWillUnroll(*L, Model, isMoreThanAName))
      continue;
    for (PHINode &Counter : L->getHeader()->phis()) {
      if (!matchInduction(Counter, *L))
        continue;
      for (User *Index :
           SmallSetVector<User *, 8>(from_range, Counter.users())) {
        Value *Lane;
        if (!match(Index, m_c_DisjointOr(m_Specific(&Counter), m_Value(Lane))))
          continue;
        if (CallInst *Thread = maskedThreadIndex(Lane)) {
          Thread->removeRetAttr(Attribute::Range);
          ReplaceInstWithInst(cast<Instruction>(Index),
                              BinaryOperator::CreateAdd(Lane, &Counter));
          Changed = true;
        }
      }
    }
  }
  return Changed;
}
