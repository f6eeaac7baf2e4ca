//===- FastLoop.cpp - A loop whose streams do not overlap -----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Behind the guards, two places are the same memory only if they are equal or
// neither is written. So each place becomes a variable. It is loaded at the top
// of the trip and stored at the bottom, or outside the loop if it never moves:
//
//                                   s = *y;
//   for (...) {                     for (...) {
//     *y += a[i];                     a0 = a[i], a1 = a[i + 1];
//     b[i] = *y;           =>         s0 = s + a0, s = s0 + a1;
//   }                                 b[i] = s0, b[i + 1] = s;
//                                   }
//                                   *y = s;
//
// Only places that the source loads are loaded, and only those that it stores
// are stored. ptxas does not know what the guards have shown, so the order of
// the instructions is what lets loads pass stores.
//
//===----------------------------------------------------------------------===//

#include "Loops/Copier.h"
#include "Loops/Plan.h"
#include "Support/RewriteRemark.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include <map>

using namespace llvm;
using namespace llvm::ptxfold;

namespace {
/// What one trip of the fast loop does with a place.
struct Variable {
  /// The first access, if it is a load, and the last store.
  const Instruction *Load = nullptr, *Store = nullptr;
  Value *Address = nullptr, *Current = nullptr;
  /// Carries the value between trips, if the place never moves.
  PHINode *Carried = nullptr;
};

/// Builds a version of a loop for when its guards hold. It ends at the loop's
/// exit, or at its preheader if trips are left over.
class FastLoopEmitter {
public:
  FastLoopEmitter(Loop &L, const LoopPlan &Plan, const Guards &G,
                  ArrayRef<WideStream> Wide)
      : L(L), Source(*L.getHeader()), Touched(*Plan.Touched), G(G), Wide(Wide),
        Copies(Plan.Copies), StopsPtxas(Plan.StopsPtxas),
        Builder(Source.getContext()), Before(newBlock("entry")),
        Body(newBlock("loop")), After(newBlock("exit")) {}

  /// Returns the first block.
  BasicBlock *emit(LoopInfo &LI);

private:
  void findVariables();
  void emitAddresses(unsigned Number);
  Instruction *emitAccess(const Instruction &Model, Place At, BasicBlock *In);
  void emitLoads();
  void emitTrip(TripCopier &Trips, unsigned Copy);
  void emitStores();
  void emitBranches(const TripCopier &Trips);

  BasicBlock *newBlock(StringRef Part) {
    return BasicBlock::Create(Source.getContext(),
                              (Wide.empty() ? "fast." : "wide.") + Part,
                              Source.getParent(), L.getLoopPreheader());
  }
  PHINode *newPhi(Value *Initial) {
    PHINode *Phi = PHINode::Create(Initial->getType(), 2, "", Body->begin());
    Phi->addIncoming(Initial, Before);
    return Phi;
  }
  Place placeIn(unsigned Copy, Place First) const {
    return {First.first,
            First.second + Copy * Touched.Streams[First.first].PerTrip};
  }
  bool isInvariant(Place At) const {
    return Touched.Streams[At.first].isInvariant();
  }

  Loop &L;
  BasicBlock &Source;
  const Footprint &Touched;
  const Guards &G;
  ArrayRef<WideStream> Wide;
  unsigned Copies;
  bool StopsPtxas;
  IRBuilder<> Builder;
  BasicBlock *Before, *Body, *After;
  std::map<Place, Variable> Variables;
};
} // namespace

void FastLoopEmitter::findVariables() {
  for (unsigned Copy = 0; Copy != Copies; ++Copy)
    for (auto [Access, First] : Touched.Places) {
      auto [Entry, IsNew] = Variables.try_emplace(placeIn(Copy, First));
      if (isa<StoreInst>(Access))
        Entry->second.Store = Access;
      else if (IsNew)
        Entry->second.Load = Access;
    }
}

/// Each address is a step from the one before, so that a stride that is not a
/// constant needs one register, and not one for each of its multiples.
void FastLoopEmitter::emitAddresses(unsigned Number) {
  const Stream &S = Touched.Streams[Number];
  PHINode *Pointer = S.isInvariant() ? nullptr : newPhi(G.Starts[Number]);
  Value *Address = Pointer ? Pointer : G.Starts[Number];
  int64_t Position = 0;
  auto MoveTo = [&](int64_t Next) {
    if (Next == Position)
      return Address;
    Builder.SetInsertPoint(Before);
    Value *Step =
        Builder.CreateMul(G.Units[Number], Builder.getInt64(Next - Position));
    Builder.SetInsertPoint(Pointer ? Body : Before);
    Position = Next;
    return Address = Builder.CreatePtrAdd(Address, Step);
  };
  for (auto &[At, V] : Variables)
    if (At.first == Number)
      V.Address = MoveTo(At.second);
  if (Pointer)
    Pointer->addIncoming(MoveTo(Copies * S.PerTrip), Body);
}

Instruction *FastLoopEmitter::emitAccess(const Instruction &Model, Place At,
                                         BasicBlock *In) {
  Align Alignment = getLoadStoreAlignment(&Model);
  for (const WideStream &W : Wide)
    if (W.Number == At.first)
      Alignment = std::max(
          Alignment, commonAlignment(Align(WideBytes), W.Phase + At.second));
  Instruction *Access = Model.clone();
  Access->insertInto(In, In->end());
  Access->setOperand(isa<StoreInst>(Access), Variables[At].Address);
  setLoadStoreAlignment(Access, Alignment);
  return Access;
}

/// The loads keep their order, so that the first to arrive is the first needed.
void FastLoopEmitter::emitLoads() {
  for (unsigned Copy = 0; Copy != Copies; ++Copy)
    for (Place First : make_second_range(Touched.Places)) {
      Place At = placeIn(Copy, First);
      Variable &V = Variables[At];
      if (!V.Load || V.Current)
        continue;
      V.Current = emitAccess(*V.Load, At, isInvariant(At) ? Before : Body);
      if (isInvariant(At) && V.Store)
        V.Current = V.Carried = newPhi(V.Current);
    }
}

/// Appends a trip, and replaces its global accesses with variables.
void FastLoopEmitter::emitTrip(TripCopier &Trips, unsigned Copy) {
  Trips.appendTrip();
  for (auto [Access, First] : Touched.Places) {
    Variable &V = Variables[placeIn(Copy, First)];
    auto *New =
        cast<Instruction>(Trips.copyOf(const_cast<Instruction *>(Access)));
    if (auto *Store = dyn_cast<StoreInst>(New))
      V.Current = Store->getValueOperand();
    else
      New->replaceAllUsesWith(V.Current);
    New->eraseFromParent();
  }
}

void FastLoopEmitter::emitStores() {
  for (auto &[At, V] : Variables) {
    if (V.Store)
      emitAccess(*V.Store, At, isInvariant(At) ? After : Body)
          ->setOperand(0, V.Current);
    if (V.Carried)
      V.Carried->addIncoming(V.Current, Body);
  }
}

void FastLoopEmitter::emitBranches(const TripCopier &Trips) {
  Builder.SetCurrentDebugLocation(Source.getTerminator()->getDebugLoc());
  Builder.SetInsertPoint(Before);
  Value *Covered = Builder.CreateAnd(G.Trips, ~(Copies - 1));
  Builder.CreateBr(Body);

  Builder.SetInsertPoint(Body);
  PHINode *Counter = newPhi(Builder.getInt32(0));
  Value *Next = Builder.CreateAdd(Counter, Builder.getInt32(Copies));
  Counter->addIncoming(Next, Body);
  Builder.CreateCondBr(Builder.CreateICmpNE(Next, Covered), Body, After);

  Builder.SetInsertPoint(After);
  BasicBlock *Exit = L.getExitBlock();
  Trips.leaveFrom(*After);
  if (Copies == 1 || Covered == G.Trips) {
    Builder.CreateBr(Exit);
    return;
  }
  Trips.resumeFrom(*After);
  Builder.CreateCondBr(Builder.CreateICmpEQ(Covered, G.Trips), Exit,
                       L.getLoopPreheader());
}

BasicBlock *FastLoopEmitter::emit(LoopInfo &LI) {
  findVariables();
  for (unsigned Number = 0; Number != Touched.Streams.size(); ++Number)
    emitAddresses(Number);
  emitLoads();

  TripCopier Trips(L, *Before, *Body);
  for (unsigned Copy = 0; Copy != Copies; ++Copy)
    emitTrip(Trips, Copy);
  emitStores();
  emitBranches(Trips);

  Loop *Fast = Trips.closeLoop(LI);
  Fast->setLoopID(L.getLoopID());
  if (StopsPtxas)
    Fast->setLoopAlreadyUnrolled();
  if (Loop *Parent = L.getParentLoop()) {
    Parent->addBasicBlockToLoop(Before, LI);
    Parent->addBasicBlockToLoop(After, LI);
  }
  // The source's addresses and exit test are no longer used.
  for (Instruction &I : make_early_inc_range(reverse(*Body)))
    if (isa<AssumeInst>(I) || isInstructionTriviallyDead(&I))
      I.eraseFromParent();
  return Before;
}

static void remarkOnGuards(const Loop &L, const LoopPlan &Plan) {
  const Instruction &At = *L.getHeader()->getTerminator();
  remarkOnRewrite(At, "no-overlap",
                  "loop has a faster version for pointers that do not overlap");
  if (!Plan.Touched->Indices.empty())
    remarkOnRewrite(
        At, "no-wrap",
        "the faster version has 64-bit addresses for indices that do not wrap");
  if (!Plan.Wide.empty())
    remarkOnRewrite(At, "aligned",
                    "loop has a version with 16-byte accesses for aligned "
                    "pointers");
}

void ptxfold::addVersions(Loop &L, const LoopPlan &Plan,
                          const LoopAnalyses &Analyses) {
  remarkOnGuards(L, Plan);
  const auto &[DT, LI, SE, Assumptions, TTI] = Analyses;
  if (!L.getLoopPreheader())
    SplitEdge(L.getLoopPredecessor(), L.getHeader(), &DT, &LI);
  formDedicatedExitBlocks(&L, &DT, &LI, /*MSSAU=*/nullptr,
                          /*PreserveLCSSA=*/false);
  Guards G = emitGuards(L, *Plan.Touched, Plan.Wide, Plan.Copies, SE);
  formLCSSA(L, DT, &LI, &SE);

  // The loop as written starts afresh, or where a fast loop has stopped.
  BasicBlock *Guard = L.getLoopPreheader();
  BasicBlock *Choice =
      SplitBlock(Guard, Guard->getTerminator(), &DT, &LI, nullptr, "disjoint");
  BasicBlock *Slow =
      SplitBlock(Choice, Choice->getTerminator(), &DT, &LI, nullptr, "slow");
  allowResuming(L, *Guard);

  BasicBlock *Fast = FastLoopEmitter(L, Plan, G, {}).emit(LI);
  BasicBlock *Widened =
      G.Aligned ? FastLoopEmitter(L, Plan, G, Plan.Wide).emit(LI) : nullptr;
  ReplaceInstWithInst(Choice->getTerminator(),
                      Widened ? BranchInst::Create(Widened, Fast, G.Aligned)
                              : BranchInst::Create(Fast));
  ReplaceInstWithInst(Guard->getTerminator(),
                      BranchInst::Create(Choice, Slow, G.Disjoint));
  L.setLoopAlreadyUnrolled();

  SE.forgetAllLoops();
  DT.recalculate(*Guard->getParent());
  for (BasicBlock *First : {Fast, Widened})
    if (First)
      DeleteDeadPHIs(First->getSingleSuccessor());
  for (Instruction &I : make_early_inc_range(reverse(*Guard)))
    if (isInstructionTriviallyDead(&I))
      I.eraseFromParent();
}
