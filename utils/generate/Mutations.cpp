//===- Mutations.cpp - One small change to a function ---------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Mutations.h"
#include "Subjects.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::generate;

namespace {
/// Each public member returns false if it finds nothing to change.
class Mutator {
public:
  Mutator(Function &F, Random &R) : F(F), R(R), DT(F), B(F.getContext()) {}

  bool changeOpcode();
  bool changeOperand();
  bool swapOperands();
  bool changeConstant();
  bool changeFlag();
  bool changeAccess();
  bool changeWidth();
  bool changePredicate();
  bool addUse();
  bool addUseAfterLoop();
  bool addEdge();
  bool addStore();
  bool addBarrier();

private:
  template <typename T = Instruction>
  T *pick(function_ref<bool(T &)> Fits = [](T &) { return true; });
  Instruction *pickAccess() {
    return pick<Instruction>(
        [](Instruction &I) { return isa<LoadInst, StoreInst>(I); });
  }
  Use *pickOperand(function_ref<bool(Use &)> Fits);
  Value *pickAvailable(Type *Ty, const Use &U);
  bool moveAfter(Instruction *Defined);
  bool addEdge(BasicBlock &From, BasicBlock &To);
  void repairUses();

  Function &F;
  Random &R;
  DominatorTree DT;
  IRBuilder<NoFolder> B;
};
} // namespace

template <typename T> T *Mutator::pick(function_ref<bool(T &)> Fits) {
  SmallVector<T *> Found;
  for (Instruction &I : instructions(F))
    if (auto *Match = dyn_cast<T>(&I); Match && Fits(*Match))
      Found.push_back(Match);
  return Found.empty() ? nullptr : R.pickFrom(Found);
}

Use *Mutator::pickOperand(function_ref<bool(Use &)> Fits) {
  SmallVector<Use *> Found;
  for (Instruction &I : instructions(F))
    for (Use &U : I.operands())
      if (!isa<BasicBlock, Function>(U.get()) && !isa<AllocaInst>(I) &&
          (isa<PHINode>(I) ||
           (isa<CallBase>(I) && cast<CallBase>(I).isArgOperand(&U)) ||
           canReplaceOperandWithVariable(&I, U.getOperandNo())) &&
          Fits(U))
        Found.push_back(&U);
  return Found.empty() ? nullptr : R.pickFrom(Found);
}

/// Another value that \p U could have.
Value *Mutator::pickAvailable(Type *Ty, const Use &U) {
  SmallVector<Value *> Found;
  auto Consider = [&](Value &V) {
    if (V.getType() == Ty && &V != U.get() && DT.dominates(&V, U))
      Found.push_back(&V);
  };
  for_each(F.args(), Consider);
  for_each(instructions(F), Consider);
  return Found.empty() ? nullptr : R.pickFrom(Found);
}

/// Puts the builder anywhere that \p Defined dominates.
bool Mutator::moveAfter(Instruction *Defined) {
  Instruction *Place = pick<Instruction>([&](Instruction &I) {
    return !isa<PHINode, AllocaInst>(I) &&
           (!Defined || DT.dominates(Defined, &I));
  });
  if (Place)
    B.SetInsertPoint(Place);
  return Place;
}

static bool replaceWith(Instruction &Old, Value *New) {
  Old.replaceAllUsesWith(New);
  Old.eraseFromParent();
  return true;
}

bool Mutator::changeOpcode() {
  using I = Instruction;
  Instruction *Old = pick<Instruction>([](Instruction &Any) {
    return isa<BinaryOperator, ZExtInst, SExtInst, MinMaxIntrinsic>(Any);
  });
  if (!Old)
    return false;
  B.SetInsertPoint(Old);
  Value *Left = Old->getOperand(0);
  if (isa<CastInst>(Old))
    return replaceWith(
        *Old, B.CreateIntCast(Left, Old->getType(), isa<ZExtInst>(Old)));
  if (isa<MinMaxIntrinsic>(Old))
    return replaceWith(*Old, B.CreateBinaryIntrinsic(
                                 R.pick({Intrinsic::smin, Intrinsic::smax,
                                         Intrinsic::umin, Intrinsic::umax}),
                                 Left, Old->getOperand(1)));
  I::BinaryOps Opcode =
      Old->getType()->isFPOrFPVectorTy()
          ? R.pick({I::FAdd, I::FSub, I::FMul, I::FDiv})
          : R.pick({I::Add, I::Add, I::Sub, I::Sub, I::Mul, I::And, I::Or,
                    I::Xor, I::Shl, I::LShr, I::AShr, I::UDiv, I::SDiv, I::URem,
                    I::SRem});
  if (Opcode == Old->getOpcode())
    return false;
  auto *New =
      cast<Instruction>(B.CreateBinOp(Opcode, Left, Old->getOperand(1)));
  New->copyIRFlags(Old);
  return replaceWith(*Old, New);
}

bool Mutator::changeOperand() {
  Use *U = pickOperand([](Use &) { return true; });
  if (!U)
    return false;
  Type *Ty = U->get()->getType();
  Value *New =
      Ty->isIntOrIntVectorTy() && R.chance(15)
          ? ConstantInt::get(Ty, R.interestingBits(Ty->getScalarSizeInBits()))
          : pickAvailable(Ty, *U);
  if (New)
    U->set(New);
  return New;
}

bool Mutator::swapOperands() {
  Instruction *I = pick<Instruction>([](Instruction &Any) {
    return isa<BinaryOperator, CmpInst, SelectInst, ShuffleVectorInst>(Any);
  });
  if (I)
    I->getOperandUse(I->getNumOperands() - 1)
        .swap(I->getOperandUse(I->getNumOperands() - 2));
  return I;
}

bool Mutator::changeConstant() {
  Use *U =
      pickOperand([](Use &Any) { return isa<ConstantInt, ConstantFP>(Any); });
  if (!U)
    return false;
  Type *Ty = U->get()->getType();
  if (auto *Float = dyn_cast<ConstantFP>(U->get())) {
    U->set(R.chance(50) ? ConstantFP::get(Ty, -Float->getValue())
                        : ConstantFP::get(Ty, R.pick({0.0, 0.5, 1.0, 2.0})));
    return true;
  }
  APInt Old = cast<ConstantInt>(U->get())->getValue();
  U->set(ConstantInt::get(
      Ty, R.pick({Old + 1, Old - 1, Old + Old, Old.ashr(1), -Old, ~Old,
                  R.interestingBits(Old.getBitWidth())})));
  return true;
}

bool Mutator::changeFlag() {
  Instruction *I = pick<Instruction>([](Instruction &Any) {
    return isa<OverflowingBinaryOperator, PossiblyExactOperator,
               PossiblyDisjointInst, ZExtInst, TruncInst, GetElementPtrInst,
               ICmpInst>(Any);
  });
  if (!I)
    return false;
  if (auto *GEP = dyn_cast<GetElementPtrInst>(I))
    GEP->setNoWrapFlags(GEP->isInBounds() ? GEPNoWrapFlags::none()
                                          : GEPNoWrapFlags::inBounds());
  else if (auto *Or = dyn_cast<PossiblyDisjointInst>(I))
    Or->setIsDisjoint(!Or->isDisjoint());
  else if (auto *Compare = dyn_cast<ICmpInst>(I))
    Compare->setSameSign(!Compare->hasSameSign());
  else if (isa<ZExtInst>(I))
    I->setNonNeg(!I->hasNonNeg());
  else if (isa<PossiblyExactOperator>(I))
    I->setIsExact(!I->isExact());
  else if (R.chance(50))
    I->setHasNoSignedWrap(!I->hasNoSignedWrap());
  else
    I->setHasNoUnsignedWrap(!I->hasNoUnsignedWrap());
  return true;
}

bool Mutator::changeAccess() {
  Instruction *I = pickAccess();
  if (!I)
    return false;
  if (R.chance(70))
    setLoadStoreAlignment(I, Align(1 << R.below(5)));
  else if (auto *Load = dyn_cast<LoadInst>(I))
    Load->setVolatile(!Load->isVolatile());
  else
    cast<StoreInst>(I)->setVolatile(!I->isVolatile());
  return true;
}

/// Passes an integer through a narrower type, or changes an element's size.
bool Mutator::changeWidth() {
  Use *U = pickOperand([](Use &Any) {
    return Any->getType()->isIntegerTy() && !isa<Constant>(Any) &&
           Any->getType()->getIntegerBitWidth() > 8;
  });
  if (!U)
    return false;
  Type *Ty = U->get()->getType();
  if (auto *GEP = dyn_cast<GetElementPtrInst>(U->getUser());
      GEP && GEP->getNumIndices() == 1 && R.chance(50)) {
    GEP->setSourceElementType(B.getIntNTy(8 << R.below(4)));
    GEP->setResultElementType(GEP->getSourceElementType());
    return true;
  }
  auto *Phi = dyn_cast<PHINode>(U->getUser());
  B.SetInsertPoint(Phi ? Phi->getIncomingBlock(*U)->getTerminator()
                       : cast<Instruction>(U->getUser()));
  Type *Narrow = B.getIntNTy(R.pick({8U, Ty->getIntegerBitWidth() / 2}));
  U->set(B.CreateIntCast(B.CreateTrunc(U->get(), Narrow), Ty, R.chance(50)));
  return true;
}

bool Mutator::changePredicate() {
  auto *Compare = pick<CmpInst>();
  if (!Compare)
    return false;
  Compare->setPredicate(CmpInst::Predicate(
      Compare->isIntPredicate()
          ? R.between(CmpInst::FIRST_ICMP_PREDICATE,
                      CmpInst::LAST_ICMP_PREDICATE)
          : R.between(CmpInst::FCMP_OEQ, CmpInst::FCMP_UNE)));
  return true;
}

static bool isObservable(const Instruction &I) {
  Type *Ty = I.getType();
  return Ty->isIntOrIntVectorTy() || Ty->isFPOrFPVectorTy() ||
         (Ty->isPointerTy() && !isa<AllocaInst>(I));
}

bool Mutator::addUse() {
  Instruction *I = pick<Instruction>(isObservable);
  if (!I || !moveAfter(I))
    return false;
  observe(B, I, /*Slot=*/1);
  return true;
}

/// Where a value no longer dominates a use, the other paths bring zero.
void Mutator::repairUses() {
  DT.recalculate(F);
  SmallVector<Use *> Broken;
  for (Instruction &I : instructions(F))
    for (Use &U : I.uses())
      if (!DT.dominates(&I, U))
        Broken.push_back(&U);
  for (Use *U : Broken) {
    auto *I = cast<Instruction>(U->get());
    SSAUpdater Updater;
    Updater.Initialize(I->getType(), "");
    Updater.AddAvailableValue(&F.getEntryBlock(),
                              Constant::getNullValue(I->getType()));
    Updater.AddAvailableValue(I->getParent(), I);
    Updater.RewriteUse(*U);
  }
}

/// \p To may be a successor of \p From already.
bool Mutator::addEdge(BasicBlock &From, BasicBlock &To) {
  if (To.isEntryBlock())
    return false;
  auto *Jump = dyn_cast<BranchInst>(From.getTerminator());
  BasicBlock *Usual = Jump && Jump->isUnconditional()
                          ? Jump->getSuccessor(0)
                          : From.splitBasicBlock(From.getTerminator());
  From.getTerminator()->eraseFromParent();
  B.SetInsertPoint(&From);
  Value *Key = B.CreateAnd(loadUnknown(B, B.getInt32Ty(), R), 3);
  unsigned Edges = R.pick({1, 1, 2});
  if (Edges == 1 && Usual != &To) {
    B.CreateCondBr(B.CreateIsNull(Key), &To, Usual);
  } else {
    SwitchInst *Switch = B.CreateSwitch(Key, Usual);
    for (unsigned Case : seq(Edges))
      Switch->addCase(B.getInt32(2 * Case), &To);
  }
  for (PHINode &Phi : To.phis()) {
    Value *Like = Phi.getIncomingValue(
        Usual == &To ? Phi.getBasicBlockIndex(&From)
                     : R.below(Phi.getNumIncomingValues()));
    for (unsigned Edge = 0; Edge != Edges; ++Edge)
      Phi.addIncoming(Like, &From);
  }
  repairUses();
  return true;
}

bool Mutator::addEdge() {
  SmallVector<BasicBlock *> Blocks(make_pointer_range(F));
  size_t To = R.below(Blocks.size());
  return To && addEdge(*Blocks[R.below(To)], *Blocks[To]);
}

bool Mutator::addUseAfterLoop() {
  LoopInfo LI(DT);
  Instruction *I = pick<Instruction>([&](Instruction &Any) {
    return isObservable(Any) && LI.getLoopFor(Any.getParent());
  });
  if (!I)
    return false;
  Loop &L = *LI.getLoopFor(I->getParent());
  SmallVector<BasicBlock *> Exits;
  L.getUniqueExitBlocks(Exits);
  if (Exits.empty())
    return false;
  BasicBlock &Exit = *R.pickFrom(Exits);
  B.SetInsertPoint(Exit.getFirstInsertionPt());
  Value *Used = I;
  if (R.chance(50)) {
    PHINode *Phi = PHINode::Create(I->getType(), 2, "", Exit.begin());
    for (BasicBlock *From : predecessors(&Exit))
      Phi->addIncoming(I, From);
    Used = Phi;
  }
  observe(B, Used, /*Slot=*/1);
  // A phi with one value is soon folded, unless the loop can be skipped.
  if (BasicBlock *Before = L.getLoopPredecessor(); Before && R.chance(50))
    return addEdge(*Before, Exit);
  repairUses();
  return true;
}

bool Mutator::addStore() {
  Instruction *Access = pickAccess();
  if (!Access)
    return false;
  Value *Pointer = getLoadStorePointerOperand(Access);
  Type *Ty = R.chance(75) ? getLoadStoreType(Access) : B.getInt8Ty();
  if (!moveAfter(dyn_cast<Instruction>(Pointer)))
    return false;
  if (R.chance(30))
    Pointer = B.CreateGEP(Ty, Pointer, B.getInt64(R.pick({-1, 1, 2})));
  const DataLayout &DL = F.getDataLayout();
  B.CreateAlignedStore(
      R.chance(50) ? Constant::getNullValue(Ty) : loadUnknown(B, Ty, R),
      Pointer,
      commonAlignment(getLoadStoreAlignment(Access), DL.getTypeAllocSize(Ty)));
  return true;
}

bool Mutator::addBarrier() {
  if (!moveAfter(nullptr))
    return false;
  if (R.chance(25)) {
    B.CreateFence(AtomicOrdering::AcquireRelease);
    return true;
  }
  B.CreateIntrinsic(Intrinsic::nvvm_barrier_cta_sync_aligned_all,
                    B.getInt32(0));
  for (Function &Caller : F.getParent()->getFunctionDefs())
    Caller.setConvergent();
  return true;
}

std::optional<StringRef> generate::mutate(Function &F, Random &R) {
  static constexpr std::pair<StringLiteral, bool (Mutator::*)()> Kinds[] = {
      {"an opcode", &Mutator::changeOpcode},
      {"an operand", &Mutator::changeOperand},
      {"an operand", &Mutator::changeOperand},
      {"the order of operands", &Mutator::swapOperands},
      {"a constant", &Mutator::changeConstant},
      {"a constant", &Mutator::changeConstant},
      {"a flag", &Mutator::changeFlag},
      {"the form of an access", &Mutator::changeAccess},
      {"a width", &Mutator::changeWidth},
      {"a predicate", &Mutator::changePredicate},
      {"another use", &Mutator::addUse},
      {"a use after a loop", &Mutator::addUseAfterLoop},
      {"another edge", &Mutator::addEdge},
      {"another store", &Mutator::addStore},
      {"a barrier or fence", &Mutator::addBarrier}};
  auto [Name, Change] = R.pickFrom(Kinds);
  if (!(Mutator(F, R).*Change)())
    return std::nullopt;
  return Name;
}

std::string generate::mutateType(StringRef Text, Random &R) {
  auto [Old, New] =
      R.pick<std::pair<StringRef, StringRef>>({{"i32", "i64"},
                                               {"i32", "i16"},
                                               {"i32", "i8"},
                                               {"i64", "i32"},
                                               {"i16", "i8"},
                                               {"i8", "i16"},
                                               {"float", "double"},
                                               {"float", "half"},
                                               {"double", "float"}});
  std::string Result;
  for (StringRef Line : split(Text, '\n')) {
    // The verifier would not notice if these had the wrong types.
    bool IsFixed = Line.starts_with("target ") || Line.contains(" asm ") ||
                   Line.contains("@llvm.nvvm.") || Line.contains("@__nv_");
    while (!Line.empty()) {
      StringRef Word = Line.take_while(
          [](char C) { return isAlnum(C) || StringRef("%@_.").contains(C); });
      if (Word.empty())
        Word = Line.take_front();
      Result += !IsFixed && Word == Old ? New : Word;
      Line = Line.drop_front(Word.size());
    }
    Result += '\n';
  }
  return Result;
}
