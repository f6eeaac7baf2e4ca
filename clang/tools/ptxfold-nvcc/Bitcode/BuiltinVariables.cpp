//===- BuiltinVariables.cpp - threadIdx and its relatives -----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bitcode/BuiltinVariables.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;
using namespace ptxfold;

static Value *makeCopy(Function &F, Type *Ty, ArrayRef<Intrinsic::ID> Fields) {
  IRBuilder<> Builder(&F.getEntryBlock(), F.getEntryBlock().begin());
  Value *Copy = Builder.CreateAlloca(Ty);
  for (auto [Index, Field] : enumerate(Fields))
    Builder.CreateStore(Builder.CreateIntrinsic(Field, {}),
                        Builder.CreateStructGEP(Ty, Copy, Index));
  return Copy;
}

static void define(Module &M, StringRef Name, ArrayRef<Intrinsic::ID> Fields) {
  GlobalVariable *GV = M.getNamedGlobal(Name);
  if (!GV)
    return;
  convertUsersOfConstantsToInstructions(GV);
  SmallDenseMap<Function *, Value *> Copies;
  for (Use &U : make_early_inc_range(GV->uses()))
    if (auto *I = dyn_cast<Instruction>(U.getUser())) {
      Value *&Copy = Copies[I->getFunction()];
      if (!Copy)
        Copy = makeCopy(*I->getFunction(), GV->getValueType(), Fields);
      U.set(Copy);
    }
}

void nvcc::defineBuiltinVariables(Module &M) {
  using namespace Intrinsic;
  define(M, "threadIdx",
         {nvvm_read_ptx_sreg_tid_x, nvvm_read_ptx_sreg_tid_y,
          nvvm_read_ptx_sreg_tid_z});
  define(M, "blockIdx",
         {nvvm_read_ptx_sreg_ctaid_x, nvvm_read_ptx_sreg_ctaid_y,
          nvvm_read_ptx_sreg_ctaid_z});
  define(M, "blockDim",
         {nvvm_read_ptx_sreg_ntid_x, nvvm_read_ptx_sreg_ntid_y,
          nvvm_read_ptx_sreg_ntid_z});
  define(M, "gridDim",
         {nvvm_read_ptx_sreg_nctaid_x, nvvm_read_ptx_sreg_nctaid_y,
          nvvm_read_ptx_sreg_nctaid_z});
}
