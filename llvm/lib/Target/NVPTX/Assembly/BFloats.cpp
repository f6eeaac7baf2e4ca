//===- BFloats.cpp - Convert bfloats by shifts and masks ------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A bfloat is the high half of a float, so one that lies in the high half of a
// word needs only a mask. ptxas would move it down and up again, both for
// Triton's extension and for the assembly of cuda_bf16.h. These give the same
// bits:
//
//   fpext(high bfloat of %word)      =>   %word & 0xffff0000
//   asm "cvt.f32.bf16 $0, $1;"(%h)   =>   zext(%h) << 16, or that mask
//
//===----------------------------------------------------------------------===//

#include "Analysis/AssemblyText.h"
#include "Assembly/Assembly.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::ptxfold;

/// The i32 whose high half is \p Lane of \p V, if there is one.
static Value *wordWithHighHalf(Value *V, uint64_t Lane) {
  constexpr unsigned MaxShuffles = 8;
  for (unsigned Step = 0; Step != MaxShuffles; ++Step) {
    Value *Left, *Right;
    uint64_t Index;
    ArrayRef<int> Mask;
    if (match(V, m_BitCast(m_Value(Left))))
      return Lane == 1 && Left->getType()->isIntegerTy(32) ? Left : nullptr;
    if (match(V, m_ExtractElt(m_Value(Left), m_ConstantInt(Index)))) {
      std::tie(V, Lane) = std::pair(Left, Index);
    } else if (match(V, m_InsertElt(m_Value(Left), m_Value(Right),
                                    m_ConstantInt(Index)))) {
      std::tie(V, Lane) =
          Index == Lane ? std::pair(Right, uint64_t(0)) : std::pair(Left, Lane);
    } else if (match(V,
                     m_Shuffle(m_Value(Left), m_Value(Right), m_Mask(Mask))) &&
               Lane < Mask.size() && Mask[Lane] != PoisonMaskElem) {
      unsigned Count = cast<FixedVectorType>(Left->getType())->getNumElements();
      V = unsigned(Mask[Lane]) < Count ? Left : Right;
      Lane = Mask[Lane] % Count;
    } else {
      break;
    }
  }
  return nullptr;
}

static Value *extendHighHalves(FPExtInst &Extension) {
  Value *Narrow = Extension.getOperand(0);
  if (!Narrow->getType()->getScalarType()->isBFloatTy() ||
      !Extension.getType()->getScalarType()->isFloatTy())
    return nullptr;
  auto *Vector = dyn_cast<FixedVectorType>(Extension.getType());
  IRBuilder<> Builder(&Extension);
  Value *Result = &Extension;
  for (unsigned Lane : seq(Vector ? Vector->getNumElements() : 1)) {
    Value *Word = wordWithHighHalf(Narrow, Lane);
    if (!Word)
      continue;
    Value *Float = Builder.CreateBitCast(Builder.CreateAnd(Word, 0xffff0000),
                                         Builder.getFloatTy());
    if (!Vector)
      return Float;
    if (Result == &Extension)
      Result = Builder.CreateFPExt(Narrow, Vector);
    Result = Builder.CreateInsertElement(Result, Float, Lane);
  }
  return Result == &Extension ? nullptr : Result;
}

/// The word that has the i16 \p Half above 16 zeros.
static Value *asHighHalf(Value *Half, IRBuilder<> &Builder) {
  Value *Vector;
  uint64_t Lane;
  unsigned Lanes = 0;
  if (match(Half, m_ExtractElt(m_Value(Vector), m_ConstantInt(Lane))))
    Lanes = cast<FixedVectorType>(Vector->getType())->getNumElements();
  if (!Lanes || Lanes % 2 || Lane % 2 == 0)
    return Builder.CreateShl(Builder.CreateZExt(Half, Builder.getInt32Ty()),
                             16);
  // The other half of the word may be poison.
  Value *Words = Builder.CreateBitCast(
      Builder.CreateFreeze(Vector),
      FixedVectorType::get(Builder.getInt32Ty(), Lanes / 2));
  return Builder.CreateAnd(Builder.CreateExtractElement(Words, Lane / 2),
                           0xffff0000);
}

static Value *shiftBFloat(CallInst &Call) {
  auto &Assembly = *cast<InlineAsm>(Call.getCalledOperand());
  auto Statements = statementsOf(Assembly);
  auto Is = [&](StringRef Opcode, StringRef Operands) {
    return Statements[0].Opcode == Opcode &&
           Statements[0].hasOperands(Operands);
  };
  if (Assembly.hasSideEffects() || Assembly.getConstraintString() != "=f,h" ||
      !Call.getType()->isFloatTy() ||
      !Call.getArgOperand(0)->getType()->isIntegerTy(16) ||
      Statements.size() != 1 || !Statements[0].Guard.empty() ||
      !(Is("cvt.f32.bf16", "$0,$1") || Is("mov.b32", "$0,{0,$1}")))
    return nullptr;
  IRBuilder<> Builder(&Call);
  return Builder.CreateBitCast(asHighHalf(Call.getArgOperand(0), Builder),
                               Call.getType());
}

static Value *convert(Instruction &I) {
  if (auto *Extension = dyn_cast<FPExtInst>(&I))
    return extendHighHalves(*Extension);
  return isa<CallInst>(I) && assemblyIn(I) ? shiftBFloat(cast<CallInst>(I))
                                           : nullptr;
}

bool ptxfold::shiftBFloats(Function &F) {
  SmallVector<WeakTrackingVH> Replaced;
  for (Instruction &I : instructions(F))
    if (Value *Result = I.use_empty() ? nullptr : convert(I)) {
      I.replaceAllUsesWith(Result);
      Replaced.push_back(&I);
    }
  bool Changed = !Replaced.empty();
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Replaced);
  return Changed;
}
