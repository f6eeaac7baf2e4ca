//===- Interleave.cpp - Copies of a body that run in step -----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Twins/Interleave.h"
#include "Twins/Products.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/CodeExtractor.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace llvm::ptxfold;

/// The function returns i1 from the start, and has one return.
Interleaver::Interleaver(const Function &Body, const Function &Kernel)
    : Kernel(&Kernel) {
  ValueToValueMapTy Map;
  ScratchFunction Copy = copyFunction(Body, /*Extra=*/0, Map);
  LLVMContext &Context = Body.getContext();
  F.reset(Function::Create(FunctionType::get(Type::getInt1Ty(Context),
                                             Body.getFunctionType()->params(),
                                             /*isVarArg=*/false),
                           Copy->getLinkage(), "", Copy->getParent()));
  F->setAttributes(Copy->getAttributes());
  F->setSubprogram(Copy->getSubprogram());
  F->stealArgumentListFrom(*Copy);
  F->splice(F->end(), Copy.get());

  BasicBlock *Done = BasicBlock::Create(Context, "done", F.get());
  for (BasicBlock &Block : *F)
    if (auto *Return = dyn_cast_or_null<ReturnInst>(Block.getTerminator()))
      ReplaceInstWithInst(Return, BranchInst::Create(Done));
  ReturnInst::Create(Context, ConstantInt::getTrue(Context), Done);
  EliminateUnreachableBlocks(*F);
}

/// Makes \p Branch always go to \p Taken, and returns an assumption that it
/// would have.
static AssumeInst *assumeTaken(BranchInst &Branch, const BasicBlock *Taken) {
  IRBuilder<> Builder(&Branch);
  bool Wanted = Branch.getSuccessor(0) == Taken;
  Value *Condition = Branch.getCondition();
  CallInst *Test = Builder.CreateAssumption(
      Wanted ? Condition : Builder.CreateNot(Condition));
  Branch.setCondition(Builder.getInt1(Wanted));
  ConstantFoldTerminator(Branch.getParent());
  return cast<AssumeInst>(Test);
}

/// Moves what computes \p V up to \p Place, if that is safe.
static bool hoist(Value *V, Instruction &Place, const DominatorTree &DT,
                  const Function &Kernel) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || DT.dominates(I, &Place))
    return true;
  if (isa<PHINode>(I) || readsData(*I, Kernel) ||
      !isSafeToSpeculativelyExecute(I) ||
      !all_of(I->operand_values(), [&](Value *Operand) {
        return hoist(Operand, Place, DT, Kernel);
      }))
    return false;
  I->moveBefore(Place.getIterator());
  I->dropUBImplyingAttrsAndMetadata();
  return true;
}

/// Returns whether no cycle is left.
bool Interleaver::leaveLoopAtOnce() {
  DominatorTree DT(*F);
  LoopInfo LI(DT);
  if (const Loop *L = LI.empty() ? nullptr : *LI.begin()) {
    Dependents OnGrid;
    OnGrid.add(argumentFor(*F, Coordinate::GridWidth));
    // An unrolled loop has a test after each copy, and the first one counts.
    BranchInst *First = nullptr;
    for (BasicBlock *Block : L->blocks())
      if (auto *Exit = dyn_cast<BranchInst>(Block->getTerminator());
          Exit && L->isLoopExiting(Block) && OnGrid.contains(Exit) &&
          (!First || DT.dominates(Block, First->getParent())))
        First = Exit;
    if (!First || !L->getLoopLatch() ||
        !DT.dominates(First->getParent(), L->getLoopLatch()))
      return false;

    // The first trip must not know more than the others.
    BasicBlock *Header = L->getHeader();
    for (const PHINode &Phi : Header->phis())
      if (any_of(Phi.operand_values(), IsaPred<Constant>) &&
          mayDecideFloats(&Phi))
        return false;
    AssumeInst *Test = assumeTaken(
        *First, First->getSuccessor(L->contains(First->getSuccessor(0))));
    EliminateUnreachableBlocks(*F);
    if (Header->getUniquePredecessor())
      FoldSingleEntryPHINodes(Header);
    Test->moveBefore(Header->getFirstInsertionPt());
    DT.recalculate(*F);
    if (!hoist(Test->getArgOperand(0), *Test, DT, *Kernel))
      return false;
    // The trip may have ended before it came to this test.
    Test->setArgOperand(0,
                        IRBuilder<>(Test).CreateFreeze(Test->getArgOperand(0)));
    Tests.push_back(Test);
  }
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> Backedges;
  FindFunctionBackedges(*F, Backedges);
  return Backedges.empty();
}

static bool onlyReturns(const BasicBlock *Block) {
  while (Block->size() == 1 && Block->getUniqueSuccessor())
    Block = Block->getUniqueSuccessor();
  return isa<ReturnInst>(Block->front());
}

/// Returns whether every test precedes the first side effect. Copies seldom
/// agree on a test of loaded data, so that stays a branch.
bool Interleaver::findTests() {
  Dependents OnData;
  for (const Instruction &I : instructions(*F))
    if (readsData(I, *Kernel))
      OnData.add(&I);
  AssumeInst *Pending = Tests.empty() ? nullptr : Tests.front();
  for (BasicBlock *Block = &F->getEntryBlock(); Block;
       Block = Block->getUniqueSuccessor()) {
    for (Instruction &I : *Block) {
      if (&I == Pending)
        Pending = nullptr;
      if (I.mayHaveSideEffects() && !isAssumeLikeIntrinsic(&I))
        return !Pending;
    }
    auto *Branch = dyn_cast<BranchInst>(Block->getTerminator());
    if (!Branch || !Branch->isConditional() || OnData.contains(Branch))
      continue;
    for (unsigned Way : {0, 1})
      if (onlyReturns(Branch->getSuccessor(1 - Way))) {
        Tests.push_back(assumeTaken(*Branch, Branch->getSuccessor(Way)));
        break;
      }
  }
  return !Pending;
}

/// Outlined code returns its values in stack slots, of which each copy has its
/// own. An update must happen once for each copy.
Dependents Interleaver::findVarying() const {
  Dependents Varying;
  Varying.add(argumentFor(*F, Coordinate::Block));
  for (const Instruction &I : instructions(*F))
    if (auto *Call = dyn_cast<CallInst>(&I);
        isa<AllocaInst, AtomicRMWInst>(I) ||
        (Call && !Call->isInlineAsm() && !isa<IntrinsicInst>(Call)))
      Varying.add(&I);
  return Varying;
}

/// The blocks of the smallest region with one entry and one exit that holds
/// the branch of \p Fork, or none if an arm does not return.
static SmallVector<BasicBlock *> splitOffRegion(BasicBlock *Fork) {
  DominatorTree DT(*Fork->getParent());
  PostDominatorTree PDT(*Fork->getParent());
  for (BasicBlock *Join = PDT[Fork]->getIDom()->getBlock(); Join;) {
    SmallVector<BasicBlock *> Blocks = blocksBetween(*Fork, Join);
    if (all_of(Blocks, [&](BasicBlock *B) { return DT.dominates(Fork, B); })) {
      Blocks.insert(Blocks.begin(), SplitBlock(Fork, Fork->getTerminator()));
      return Blocks;
    }
    Fork = DT[Fork]->getIDom()->getBlock();
    Join = PDT.findNearestCommonDominator(Join, Fork);
  }
  return {};
}

/// Returns whether all branches that remain go the same way in every copy.
bool Interleaver::outlineBranches() {
  while (true) {
    Dependents Varying = findVarying();
    ReversePostOrderTraversal<Function *> Order(F.get());
    auto Fork = find_if(Order, [&](BasicBlock *Block) {
      return Varying.contains(Block->getTerminator());
    });
    if (Fork == Order.end())
      return true;
    SmallVector<BasicBlock *> Region = splitOffRegion(*Fork);
    if (Region.empty())
      return false;
    Function *Arms =
        CodeExtractor(Region).extractCodeRegion(CodeExtractorAnalysisCache(*F));
    if (!Arms)
      return false;
    Outlined.emplace_back(Arms);
  }
}

/// The copy of a small structure becomes a load and a store, so that the other
/// copies' loads can come between them.
static void splitSmallCopies(Function &F) {
  constexpr uint64_t MaxBytes = 32;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Copy = dyn_cast<MemTransferInst>(&I);
    auto *Length = Copy ? dyn_cast<ConstantInt>(Copy->getLength()) : nullptr;
    if (!Length || Length->isZero() || Length->getValue().ugt(MaxBytes))
      continue;
    Align From = Copy->getSourceAlign().valueOrOne(),
          To = Copy->getDestAlign().valueOrOne();
    uint64_t Bytes = Length->getZExtValue();
    uint64_t Lane =
        commonAlignment(std::min({From, To, Align(4)}), Bytes).value();
    IRBuilder<> Builder(Copy);
    Type *Ty = FixedVectorType::get(Builder.getIntNTy(8 * Lane), Bytes / Lane);
    Builder.CreateAlignedStore(
        Builder.CreateAlignedLoad(Ty, Copy->getRawSource(), From),
        Copy->getRawDest(), To);
    Copy->eraseFromParent();
  }
}

std::optional<Interleaver> Interleaver::prepare(const Function &Body,
                                                const Function &Kernel) {
  Interleaver Result(Body, Kernel);
  splitSmallCopies(*Result.F);
  if (!Result.leaveLoopAtOnce() || !Result.findTests())
    return std::nullopt;
  EliminateUnreachableBlocks(*Result.F);
  if (!Result.outlineBranches())
    return std::nullopt;
  Dependents Varying = Result.findVarying();
  for (Instruction &I : instructions(*Result.F))
    if (auto *Load = dyn_cast<LoadInst>(&I);
        Load && Varying.contains(Load) && readsData(I, Kernel) &&
        !isa<AllocaInst>(getUnderlyingObject(Load->getPointerOperand())))
      Result.Loads.push_back(Load);
  return Result;
}

ScratchFunction Interleaver::emit(unsigned Copies) {
  Dependents Varying = findVarying();
  SmallVector<Instruction *> Repeated;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(F.get()))
    for (Instruction &I : *Block)
      if (Varying.contains(&I) && !is_contained(Tests, &I))
        Repeated.push_back(&I);

  // The instructions that are there become the first copy.
  std::vector<ValueToValueMapTy> Others(Copies - 1);
  IRBuilder<> Builder(&*F->getEntryBlock().begin());
  Argument *First = argumentFor(*F, Coordinate::Block);
  for (auto [N, Map] : enumerate(Others))
    Map[First] = Builder.CreateAdd(First, Builder.getInt32(N + 1));
  for (Instruction *I : Repeated)
    for (ValueToValueMapTy &Map : reverse(Others)) {
      Instruction *Copy = I->clone();
      Copy->insertAfter(I);
      RemapInstruction(Copy, Map,
                       RF_NoModuleLevelChanges | RF_IgnoreMissingLocals);
      Map[I] = Copy;
    }

  for (AssumeInst *Test : Tests) {
    Builder.SetInsertPoint(Test);
    Value *Own = Test->getArgOperand(0), *All = Own;
    for (ValueToValueMapTy &Map : Others)
      if (Value *Other = Map.lookup(Own))
        All = Builder.CreateAnd(All, Other);
    Instruction *Failed =
        SplitBlockAndInsertIfElse(All, Test, /*Unreachable=*/true);
    ReplaceInstWithInst(
        Failed, ReturnInst::Create(F->getContext(), Builder.getFalse()));
    Test->eraseFromParent();
  }

  for (; !Outlined.empty(); Outlined.pop_back())
    for (User *Call : make_early_inc_range(Outlined.back()->users()))
      inlineCall(*cast<CallInst>(Call));
  SmallVector<AllocaInst *> Slots;
  for (Instruction &I : F->getEntryBlock())
    if (auto *Slot = dyn_cast<AllocaInst>(&I); Slot && isAllocaPromotable(Slot))
      Slots.push_back(Slot);
  DominatorTree DT(*F);
  PromoteMemToReg(Slots, DT);
  return std::move(F);
}
