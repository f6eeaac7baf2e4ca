//===- Copier.cpp - Copy the trips of a loop ------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Loops/Copier.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"

using namespace llvm;
using namespace llvm::ptxfold;

BasicBlock *ptxfold::prepareToCopy(Loop &L, const LoopAnalyses &Analyses) {
  const auto &[DT, LI, SE, Assumptions, TTI] = Analyses;
  SE.forgetTopmostLoop(&L);
  SE.forgetBlockAndLoopDispositions();
  BasicBlock *Before = L.getLoopPreheader();
  if (!Before)
    Before = InsertPreheaderForLoop(&L, &DT, &LI, /*MSSAU=*/nullptr,
                                    /*PreserveLCSSA=*/false);
  formDedicatedExitBlocks(&L, &DT, &LI, /*MSSAU=*/nullptr,
                          /*PreserveLCSSA=*/false);
  formLCSSA(L, DT, &LI, &SE);
  for (PHINode &Result : L.getExitBlock()->phis())
    SE.forgetValue(&Result);
  SplitBlock(Before, Before->getTerminator(), &DT, &LI);
  return Before;
}

Value *ptxfold::copyOf(Value *V, const ValueToValueMapTy &Map) {
  Value *Copy = Map.lookup(V);
  return Copy ? Copy : V;
}

void ptxfold::allowResuming(const Loop &L, BasicBlock &From) {
  BasicBlock *Preheader = L.getLoopPreheader();
  for (PHINode &Phi : L.getHeader()->phis()) {
    auto *Start =
        PHINode::Create(Phi.getType(), 2, "", Preheader->getFirstNonPHIIt());
    Start->addIncoming(Phi.getIncomingValueForBlock(Preheader), &From);
    Phi.setIncomingValueForBlock(Preheader, Start);
  }
}

static PHINode &startOf(const PHINode &Phi, const Loop &L) {
  return *cast<PHINode>(Phi.getIncomingValueForBlock(L.getLoopPreheader()));
}

TripCopier::TripCopier(const Loop &L, BasicBlock &From, BasicBlock &Top)
    : L(L), End(&Top), Blocks{&Top} {
  for (PHINode &Phi : L.getHeader()->phis()) {
    auto *Copy = PHINode::Create(Phi.getType(), 2, "", Top.getFirstNonPHIIt());
    Copy->addIncoming(startOf(Phi, L).getIncomingValue(0), &From);
    Phis.push_back(Copy);
    State.emplace_back(Copy);
  }
}

void TripCopier::appendTrip() {
  Map.clear();
  SmallVector<BasicBlock *> Copies;
  for (BasicBlock *BB : L.blocks()) {
    Map[BB] = Copies.emplace_back(CloneBasicBlock(BB, Map));
    Copies.back()->insertInto(End->getParent(), L.getLoopPreheader());
  }
  for (auto [Phi, Now] : zip_equal(L.getHeader()->phis(), State)) {
    auto *Copy = cast<PHINode>(Map[&Phi]);
    Map[&Phi] = Now;
    Copy->eraseFromParent();
  }
  auto *Latch = cast<BasicBlock>(Map[L.getLoopLatch()]);
  // The header's copy continues the block in which the last trip ended.
  Map[L.getHeader()] = End;
  remapInstructionsInBlocks(Copies, Map);
  Latch->getTerminator()->eraseFromParent();
  // What restricted pointers promise within one trip does not hold across two.
  SmallVector<MDNode *> Scopes;
  identifyNoAliasScopesToClone(L.getBlocks(), Scopes);
  cloneAndAdaptNoAliasScopes(Scopes, Copies, End->getContext(), "trip");
  for (auto [Phi, Now] : zip_equal(L.getHeader()->phis(), State))
    Now = copyOf(Phi.getIncomingValueForBlock(L.getLoopLatch()));

  BasicBlock *Header = Copies.front();
  End->splice(End->end(), Header);
  End = Latch == Header ? End : Latch;
  append_range(Blocks, drop_begin(Copies));
  Header->eraseFromParent();
}

void TripCopier::addTo(Loop &Home, LoopInfo &LI) const {
  for (BasicBlock *BB : Blocks)
    Home.addBasicBlockToLoop(BB, LI);
}

Loop *TripCopier::closeLoop(LoopInfo &LI) {
  for (auto [Phi, Next] : zip_equal(Phis, State))
    Phi->addIncoming(Next, End);
  Loop *New = LI.AllocateLoop(), *Parent = L.getParentLoop();
  Parent ? Parent->addChildLoop(New) : LI.addTopLevelLoop(New);
  addTo(*New, LI);
  return New;
}

void TripCopier::leaveFrom(BasicBlock &After) const {
  for (PHINode &Result : L.getExitBlock()->phis())
    Result.addIncoming(
        copyOf(Result.getIncomingValueForBlock(L.getLoopLatch())), &After);
}

void TripCopier::resumeFrom(BasicBlock &After) const {
  for (auto [Phi, Next] : zip_equal(L.getHeader()->phis(), State))
    startOf(Phi, L).addIncoming(Next, &After);
}

bool ptxfold::unrollByCount(Loop &L, unsigned Copies, bool InFull,
                            bool CopiesRemainder,
                            const LoopAnalyses &Analyses) {
  const auto &[DT, LI, SE, Assumptions, TTI] = Analyses;
  simplifyLoop(L.getOutermostLoop(), &DT, &LI, &SE, &Assumptions,
               /*MSSAU=*/nullptr, /*PreserveLCSSA=*/false);
  formLCSSARecursively(*L.getOutermostLoop(), DT, &LI, &SE);
  UnrollLoopOptions Options{};
  Options.Count = Copies;
  Options.Runtime = Options.AllowExpensiveTripCount = !InFull;
  Options.UnrollRemainder = CopiesRemainder;
  return UnrollLoop(&L, Options, &LI, &SE, &DT, &Assumptions, &TTI,
                    /*ORE=*/nullptr, /*PreserveLCSSA=*/true) ==
         (InFull ? LoopUnrollResult::FullyUnrolled
                 : LoopUnrollResult::PartiallyUnrolled);
}
