//===- NarrowDivisions.cpp - 64-bit division of 32-bit numbers ------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Indices are often split by a size_t. The machine has no divider: a 64-bit
// division is a subroutine, and a 32-bit one some twenty instructions.
//
//   udiv i64 (zext i32 %i), (zext i32 %n)    becomes    zext (udiv i32 %i, %n)
//
// Signed divisions are narrowed only if both operands are non-negative, or if
// the one quotient that does not fit, INT_MIN / -1, is excluded.
//
//===----------------------------------------------------------------------===//

#include "Analysis/RangeFacts.h"
#include "Arithmetic/Arithmetic.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace llvm::ptxfold;

/// Whether the 32-bit division is signed; nothing if it would be wrong.
static std::optional<bool> narrowSignedness(Instruction &Division,
                                            RangeFacts &Ranges) {
  ConstantRange A = Ranges.rangeOf(Division.getOperand(0));
  ConstantRange B = Ranges.rangeOf(Division.getOperand(1));
  if (A.getActiveBits() <= 32 && B.getActiveBits() <= 32)
    return false;
  bool Signed = Division.getOpcode() == Instruction::SDiv ||
                Division.getOpcode() == Instruction::SRem;
  bool MayOverflow = A.contains(APInt(64, INT32_MIN, /*isSigned=*/true)) &&
                     B.contains(APInt::getAllOnes(64));
  if (Signed && !MayOverflow && A.getMinSignedBits() <= 32 &&
      B.getMinSignedBits() <= 32)
    return true;
  return std::nullopt;
}

static void narrow(Instruction &Division, bool Signed) {
  IRBuilder<> Builder(&Division);
  Value *A = Builder.CreateTrunc(Division.getOperand(0), Builder.getInt32Ty());
  Value *B = Builder.CreateTrunc(Division.getOperand(1), Builder.getInt32Ty());
  bool Quotient = Division.getOpcode() == Instruction::SDiv ||
                  Division.getOpcode() == Instruction::UDiv;
  Instruction::BinaryOps Opcode =
      Quotient ? (Signed ? Instruction::SDiv : Instruction::UDiv)
               : (Signed ? Instruction::SRem : Instruction::URem);
  Division.replaceAllUsesWith(Builder.CreateIntCast(
      Builder.CreateBinOp(Opcode, A, B), Division.getType(), Signed));
  Division.eraseFromParent();
}

bool ptxfold::narrowDivisions(Function &F, const LoopAnalyses &Analyses) {
  auto IsWide = [](const Instruction &I) {
    return I.isIntDivRem() && I.getType()->isIntegerTy(64);
  };
  if (none_of(instructions(F), IsWide))
    return false;
  RangeFacts Ranges(Analyses.LI, Analyses.SE);
  SmallVector<std::pair<Instruction *, bool>> Narrowable;
  for (const DomTreeNode *Block : depth_first(Analyses.DT.getRootNode())) {
    Ranges.enter(*Block);
    for (Instruction &I : *Block->getBlock()) {
      if (IsWide(I))
        if (std::optional<bool> Signed = narrowSignedness(I, Ranges))
          Narrowable.emplace_back(&I, *Signed);
      Ranges.pass(I);
    }
  }
  for (auto [Division, Signed] : Narrowable)
    narrow(*Division, Signed);
  return !Narrowable.empty();
}
