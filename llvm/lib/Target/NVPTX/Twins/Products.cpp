//===- Products.cpp - The same rounding in a twin and its kernel ----------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Twins/Products.h"
#include "Analysis/AssemblyText.h"
#include "Support/FloatModes.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/CodeGen/SelectionDAG.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::ptxfold;
using namespace llvm::PatternMatch;

static bool mayContract(const Instruction &I, const TargetMachine &TM) {
  return allowsContraction(TM, I.hasAllowContract());
}

/// Whether \p I is assembly with one of these floating-point instructions, and
/// leaves its rounding open.
static bool hasUnrounded(const Instruction &I, ArrayRef<StringRef> Names) {
  const InlineAsm *Assembly = assemblyIn(I);
  return Assembly &&
         any_of(statementsOf(*Assembly), [&](const AsmStatement &S) {
           return is_contained(Names, S.name()) && !S.Opcode.contains(".r") &&
                  (S.Opcode.contains(".f") || S.Opcode.contains(".bf"));
         });
}

static bool isSum(const Instruction &I, const TargetMachine &TM) {
  return is_contained({Instruction::FAdd, Instruction::FSub}, I.getOpcode()) &&
         mayContract(I, TM);
}

/// Selection turns this into a sum, which is exact.
static bool isDoubling(const Value *V) {
  return match(V, m_c_FMul(m_Value(),
                           m_CombineOr(m_SpecificFP(2.0), m_SpecificFP(-2.0))));
}

/// Whether the last machine instruction of \p I may be a multiplication.
static bool endsInProduct(const Instruction &I, const TargetMachine &TM) {
  if (I.getOpcode() == Instruction::FMul)
    return mayContract(I, TM) && !isDoubling(&I);
  if (const APFloat *Divisor; I.getOpcode() == Instruction::FDiv)
    return (match(I.getOperand(1), m_APFloat(Divisor)) &&
            Divisor->getExactInverse(nullptr)) ||
           (!I.getType()->getScalarType()->isDoubleTy() &&
            !match(I.getOperand(0), m_FPOne()) &&
            divisionPrecision(I.hasApproxFunc()) < Precision::IEEE);
  if (auto *Call = dyn_cast<IntrinsicInst>(&I)) {
    StringRef Name = Call->getCalledFunction()->getName();
    return is_contained({Intrinsic::log, Intrinsic::log10, Intrinsic::ldexp,
                         Intrinsic::powi, Intrinsic::vector_reduce_fmul},
                        Call->getIntrinsicID()) ||
           Name.starts_with("llvm.nvvm.div.approx") ||
           Name.starts_with("llvm.nvvm.div.full");
  }
  return hasUnrounded(I, {"mul", "div"});
}

/// Whether \p I may turn out to be a copy of an operand, or of its negation. A
/// shuffle does if all lanes have the same value.
static bool mayForward(const Instruction &I) {
  if (const InlineAsm *Assembly = assemblyIn(I))
    return any_of(statementsOf(*Assembly), [](const AsmStatement &S) {
      return !is_contained({"cvt", "fma", "mul", "div"}, S.name());
    });
  if (auto *Call = dyn_cast<IntrinsicInst>(&I))
    return Call->isConvergent() ||
           is_contained<Intrinsic::ID>(
               {Intrinsic::fabs, Intrinsic::copysign, Intrinsic::canonicalize,
                Intrinsic::nvvm_fabs, Intrinsic::nvvm_move_float,
                Intrinsic::nvvm_move_double},
               Call->getIntrinsicID());
  return isa<PHINode, SelectInst, FreezeInst, BitCastInst, UnaryOperator,
             ExtractElementInst, InsertElementInst, ShuffleVectorInst,
             ExtractValueInst, InsertValueInst, TruncInst, ZExtInst>(I) ||
         I.isBitwiseLogicOp() || I.isShift();
}

/// Whether a sum uses \p Product, perhaps through copies.
static bool reachesSum(const Instruction &Product, const TargetMachine &TM) {
  SmallSetVector<const Instruction *, 8> Copies;
  Copies.insert(&Product);
  for (size_t N = 0; N != Copies.size(); ++N)
    for (const User *U : Copies[N]->users()) {
      const auto &I = *cast<Instruction>(U);
      if (isSum(I, TM) || hasUnrounded(I, {"add", "sub"}) ||
          match(&I, m_Intrinsic<Intrinsic::vector_reduce_fadd>()))
        return true;
      if (mayForward(I))
        Copies.insert(&I);
    }
  return false;
}

Error ptxfold::checkNothingFuses(const Function &F, const TargetMachine &TM) {
  for (const Instruction &I : instructions(F)) {
    // With these, selection regroups by what else is in the block.
    if (isa<FPMathOperator>(I) &&
        (I.hasAllowReassoc() || I.hasAllowReciprocal() || I.hasNoInfs()))
      return createStringError("fast math could round it differently");
    if (endsInProduct(I, TM) && reachesSum(I, TM))
      return createStringError("ptxas chooses whether to fuse a product");
  }
  return Error::success();
}

static const Value *withoutSign(Value *V) {
  if (Value *Negated; match(V, m_FNeg(m_Value(Negated))))
    return withoutSign(Negated);
  if (const APFloat *Number; match(V, m_APFloat(Number)))
    return ConstantFP::get(V->getType(), abs(*Number));
  return V;
}

/// Selection moves signs, and may then merge \p Product with another.
static bool hasLookalike(const Instruction &Product) {
  auto FactorsOf = [](const Instruction &I) {
    const Value *Left = withoutSign(I.getOperand(0)),
                *Right = withoutSign(I.getOperand(1));
    return std::pair(std::min(Left, Right), std::max(Left, Right));
  };
  return any_of(*Product.getParent(), [&](const Instruction &Other) {
    return &Other != &Product && Other.getOpcode() == Instruction::FMul &&
           FactorsOf(Other) == FactorsOf(Product);
  });
}

/// \p Operand, if it is a product that nothing else uses, beside its sum.
static Instruction *ownProduct(Value *Operand, const Instruction &Sum,
                               const TargetMachine &TM) {
  auto *I = dyn_cast<Instruction>(Operand);
  return I && I->getOpcode() == Instruction::FMul && endsInProduct(*I, TM) &&
                 I->hasOneUse() && I->getParent() == Sum.getParent()
             ? I
             : nullptr;
}

/// Whether selection may find a negation in \p V that it would like to move.
static bool mayHoldNegation(const Value *V, unsigned Depth = 0) {
  if (isa<UnaryOperator>(V) || match(V, m_SpecificFP(-1.0)) ||
      match(V, m_FNegNSZ(m_Value())))
    return true;
  auto *I = dyn_cast<Instruction>(V);
  if (!I || isa<PHINode>(I) || !I->getType()->isFPOrFPVectorTy() ||
      Depth > SelectionDAG::MaxRecursionDepth)
    return false;
  return isa<BitCastInst>(I) ||
         (isa<FPMathOperator>(I) && I->hasNoSignedZeros()) ||
         match(I, m_CopySign(m_Value(), m_Value())) ||
         any_of(I->operand_values(), [&](const Value *Operand) {
           return mayHoldNegation(Operand, Depth + 1);
         });
}

/// Of two products, selection fuses the first. It may swap them to be rid of a
/// negation, and what it makes of a doubling depends on the order of its work.
static bool isOrderCertain(const Instruction &Sum) {
  auto IsProduct = [](const Value *V) {
    return match(V, m_FMul(m_Value(), m_Value()));
  };
  auto IsPlain = [](const Value *V) {
    return !isDoubling(V) && !mayHoldNegation(V);
  };
  return none_of(Sum.operand_values(), IsaPred<UnaryOperator>) &&
         (!all_of(Sum.operand_values(), IsProduct) ||
          all_of(Sum.operand_values(), IsPlain));
}

static void fuse(Instruction &Sum, Instruction &Product) {
  IRBuilder<> Builder(&Sum);
  Builder.setFastMathFlags(Sum.getFastMathFlags());
  bool IsFirst = Sum.getOperand(0) == &Product;
  Value *Factor = Product.getOperand(0), *Addend = Sum.getOperand(IsFirst);
  if (Value *&Negated = IsFirst ? Addend : Factor;
      Sum.getOpcode() == Instruction::FSub)
    Negated = Builder.CreateFNeg(Negated);
  Sum.replaceAllUsesWith(
      Builder.CreateFMA(Factor, Product.getOperand(1), Addend));
  Sum.eraseFromParent();
  Product.eraseFromParent();
}

Error ptxfold::fuseProducts(Function &F, const TargetMachine &TM) {
  const TargetLowering &Lowering = *TM.getSubtargetImpl(F)->getTargetLowering();
  // Nothing is changed until all is chosen, since a fusion adds negations.
  SmallVector<std::pair<Instruction *, Instruction *>> Fusions;
  for (Instruction &Sum : instructions(F)) {
    Type *Lane = Sum.getType()->getScalarType();
    if (!isSum(Sum, TM) || !(Lane->isFloatTy() || Lane->isDoubleTy()) ||
        Sum.hasAllowReassoc() || !isOrderCertain(Sum))
      continue;
    Instruction *Product = ownProduct(Sum.getOperand(0), Sum, TM);
    // A shared product may come first.
    if (!Product && !Lowering.enableAggressiveFMAFusion(MVT::f32))
      Product = ownProduct(Sum.getOperand(1), Sum, TM);
    if (Product && !hasLookalike(*Product))
      Fusions.emplace_back(&Sum, Product);
  }
  for (auto [Sum, Product] : Fusions)
    fuse(*Sum, *Product);
  return checkNothingFuses(F, TM);
}

static bool mayReadConstant(const LoadInst &Load) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Load.getPointerOperand(), Objects);
  return any_of(Objects, [](const Value *Object) {
    auto *GV = dyn_cast<GlobalVariable>(Object);
    return GV && GV->isConstant();
  });
}

bool ptxfold::mayDecideFloats(ArrayRef<const Value *> Integers) {
  SmallSetVector<const Value *, 32> Reached(from_range, Integers);
  for (size_t N = 0; N != Reached.size(); ++N) {
    const Value *V = Reached[N];
    if (V->getType()->isFPOrFPVectorTy() ||
        (isa<CallInst>(V) && cast<CallInst>(V)->isInlineAsm()))
      return true;
    // A branch that folds may leave a phi with a constant.
    if (auto *Branch = dyn_cast<Instruction>(V);
        Branch && Branch->isTerminator())
      for (const Instruction &I : instructions(Branch->getFunction()))
        if (isa<PHINode>(I) && any_of(I.operand_values(), IsaPred<Constant>))
          Reached.insert(&I);
    for (const User *U : V->users())
      if (auto *Load = dyn_cast<LoadInst>(U); !Load || mayReadConstant(*Load))
        Reached.insert(U);
  }
  return false;
}
