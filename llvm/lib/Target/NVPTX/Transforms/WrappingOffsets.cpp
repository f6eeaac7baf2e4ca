//===- WrappingOffsets.cpp - Offsets hidden from the DAG combiner ---------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The DAG combiner takes p + sext(x + 2) and p + sext(x + 5) to be three bytes
// apart even if the adds wrap, and forwards, merges and reorders accesses on
// that belief. A move, which ptxas deletes, hides such a sum from it.
//
// test/Generated/regressions.test runs an example of this fault of LLVM 22.
//
//===----------------------------------------------------------------------===//

#include "Transforms/Transforms.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;
using namespace llvm::ptxfold;

/// Whether the DAG of \p Block can see arithmetic in \p V that may wrap.
static bool showsWrapping(Value *V, const BasicBlock *Block,
                          unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 6;
  auto *I = dyn_cast<Instruction>(V);
  if (!I || I->getParent() != Block ||
      !isa<BinaryOperator, CastInst, SelectInst, FreezeInst>(I))
    return false;
  bool Exact = isa<SExtInst, ZExtInst>(I) ||
               (isa<OverflowingBinaryOperator>(I) && I->hasNoSignedWrap());
  return !Exact || Depth == MaxDepth ||
         any_of(I->operand_values(), [&](Value *Operand) {
           return showsWrapping(Operand, Block, Depth + 1);
         });
}

/// \p Offset is added, unscaled, to an integer or a pointer of \p Width bits.
static bool hideIfWrapping(Use &Offset, unsigned Width) {
  auto *Sum = cast<Instruction>(Offset.getUser());
  Value *Narrow = Offset;
  if (auto *Extension = dyn_cast<SExtInst>(Narrow);
      Extension && Extension->getParent() == Sum->getParent())
    Narrow = Extension->getOperand(0);
  unsigned NarrowWidth = Narrow->getType()->getScalarSizeInBits();
  if (NarrowWidth >= Width || !showsWrapping(Narrow, Sum->getParent()))
    return false;

  IRBuilder<> Builder(Sum);
  bool Fits = NarrowWidth <= 32;
  Value *Hidden = Builder.CreateIntrinsic(
      Fits ? Intrinsic::nvvm_move_i32 : Intrinsic::nvvm_move_i64,
      Builder.CreateSExt(Narrow, Builder.getIntNTy(Fits ? 32 : 64)));
  Offset.set(Builder.CreateSExt(Hidden, Builder.getIntNTy(Width)));
  return true;
}

bool ptxfold::hideWrappingOffsets(Function &F) {
  const DataLayout &DL = F.getDataLayout();
  bool Changed = false;
  for (Instruction &I : instructions(F)) {
    Type *Ty = I.getType();
    if (isa<GetElementPtrInst>(I) && Ty->isPointerTy()) {
      gep_type_iterator Level = gep_type_begin(I);
      for (Use &Index : drop_begin(I.operands())) {
        if (Level.isSequential() && Level.getSequentialElementStride(DL) == 1)
          Changed |= hideIfWrapping(Index, DL.getIndexTypeSizeInBits(Ty));
        ++Level;
      }
    } else if (I.getOpcode() == Instruction::Add &&
               (Ty->isIntegerTy(32) || Ty->isIntegerTy(64))) {
      for (Use &Term : I.operands())
        Changed |= hideIfWrapping(Term, Ty->getIntegerBitWidth());
    }
  }
  return Changed;
}
