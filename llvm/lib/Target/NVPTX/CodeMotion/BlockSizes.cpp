//===- BlockSizes.cpp - Read a block's size before its index --------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// In `ctaid * ntid + tid`, ptxas keeps the factor that is read first in a
// uniform register. The order decides between these, which are equally long:
//
//   ctaid first:  S2UR ctaid; LDC ntid
//   ntid first:   S2R ctaid;  ULDC ntid
//
// On an H200, short kernels that took the first form in more dimensions than
// nvcc's did were slower, so this pass always asks for the second.
//
//===----------------------------------------------------------------------===//

#include "CodeMotion/CodeMotion.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;

static constexpr std::pair<Intrinsic::ID, Intrinsic::ID> Dimensions[] = {
    {Intrinsic::nvvm_read_ptx_sreg_ctaid_x,
     Intrinsic::nvvm_read_ptx_sreg_ntid_x},
    {Intrinsic::nvvm_read_ptx_sreg_ctaid_y,
     Intrinsic::nvvm_read_ptx_sreg_ntid_y},
    {Intrinsic::nvvm_read_ptx_sreg_ctaid_z,
     Intrinsic::nvvm_read_ptx_sreg_ntid_z}};

bool ptxfold::readBlockSizesFirst(Function &F) {
  bool Changed = false;
  for (BasicBlock &BB : F) {
    std::array<Instruction *, std::size(Dimensions)> Indices = {};
    for (Instruction &I : make_early_inc_range(BB)) {
      auto *Read = dyn_cast<IntrinsicInst>(&I);
      if (!Read)
        continue;
      for (auto [IDs, Index] : zip_equal(Dimensions, Indices)) {
        if (Read->getIntrinsicID() == IDs.first && !Index)
          Index = Read;
        if (Read->getIntrinsicID() == IDs.second && Index) {
          Read->moveBefore(Index->getIterator());
          Changed = true;
        }
      }
    }
  }
  return Changed;
}
