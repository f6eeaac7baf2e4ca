//===- ConstrainedFloat.cpp - Strict floating point -----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A GPU raises no floating-point exceptions and has no dynamic rounding mode,
// so a constrained operation becomes the plain one:
//
//   constrained.fadd(%a, %b, ...)   =>   fadd %a, %b
//
//===----------------------------------------------------------------------===//

#include "Legalize/Legalize.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

static Value *plainOperation(ConstrainedFPIntrinsic &Call) {
  IRBuilder<> Builder(&Call);
  SmallVector<Value *, 3> Operands(
      Call.arg_begin(), Call.arg_begin() + Call.getNonMetadataArgCount());
  if (auto *Compare = dyn_cast<ConstrainedFPCmpIntrinsic>(&Call))
    return Builder.CreateFCmp(Compare->getPredicate(), Operands[0],
                              Operands[1]);

  unsigned Opcode = 0;
  switch (Call.getIntrinsicID()) {
#define INSTRUCTION(NAME, ARGUMENTS, ROUNDS, INTRINSIC)                        \
  case Intrinsic::INTRINSIC:                                                   \
    Opcode = Instruction::NAME;                                                \
    break;
#define FUNCTION(NAME, ARGUMENTS, ROUNDS, INTRINSIC)                           \
  case Intrinsic::INTRINSIC:                                                   \
    return Builder.CreateIntrinsic(Call.getType(), Intrinsic::NAME, Operands);
#define CMP_INSTRUCTION(...)
#include "llvm/IR/ConstrainedOps.def"
  default:
    llvm_unreachable("not a constrained operation");
  }
  return Instruction::isCast(Opcode)
             ? Builder.CreateCast(static_cast<Instruction::CastOps>(Opcode),
                                  Operands[0], Call.getType())
             : Builder.CreateNAryOp(Opcode, Operands);
}

void ptxfold::unconstrainFloatingPoint(Function &F) {

  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (auto *Call = dyn_cast<ConstrainedFPIntrinsic>(&I)) {
      Call->replaceAllUsesWith(plainOperation(*Call));
      Call->eraseFromParent();
    }
}
