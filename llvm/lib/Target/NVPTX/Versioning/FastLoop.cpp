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

#include "Versioning/FastLoop.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Local.h"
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

class FastLoopEmitter {
public:
  FastLoopEmitter(Loop &L, const Footprint &Touched, const Guards &G,
                  ArrayRef<WideStream> Wide, unsigned Copies)
      : L(L), Source(*L.getHeader()), Touched(Touched), G(G), Wide(Wide),
        Copies(Copies), Builder(Source.getContext()), Before(newBlock("entry")),
        Body(newBlock("loop")), After(newBlock("exit")) {}

  BasicBlock *emit(LoopInfo &LI);

private:
  void findVariables();
  void emitAddresses(unsigned Number);
  Instruction *emitAccess(const Instruction &Model, Place At, BasicBlock *In);
  void emitLoads();
  void emitCopy(unsigned Copy);
  void emitStores();
  void emitBranches();
  void addToLoops(LoopInfo &LI);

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
  Value *copyOf(Value *V) const { return Latest.lookup_or(V, V); }
  Value *nextValueOf(const PHINode &Phi) const {
    return copyOf(Phi.getIncomingValueForBlock(&Source));
  }
  PHINode &startOf(const PHINode &Phi) const {
    return *cast<PHINode>(Phi.getIncomingValueForBlock(L.getLoopPreheader()));
  }

  Loop &L;
  BasicBlock &Source;
  const Footprint &Touched;
  const Guards &G;
  ArrayRef<WideStream> Wide;
  unsigned Copies;
  IRBuilder<> Builder;
  BasicBlock *Before, *Body, *After;
  std::map<Place, Variable> Variables;
  /// The latest copy of each value of the source.
  DenseMap<Value *, Value *> Latest;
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

void FastLoopEmitter::emitCopy(unsigned Copy) {
  for (Instruction &I : make_range(Source.getFirstNonPHIIt(),
                                   Source.getTerminator()->getIterator())) {
    if (const auto *Entry = Touched.Places.find(&I);
        Entry != Touched.Places.end()) {
      Variable &V = Variables[placeIn(Copy, Entry->second)];
      if (auto *Store = dyn_cast<StoreInst>(&I))
        V.Current = copyOf(Store->getValueOperand());
      else
        Latest[&I] = V.Current;
    } else if (!isa<AssumeInst>(I)) {
      Instruction *New = I.clone();
      New->insertInto(Body, Body->end());
      for (Use &Operand : New->operands())
        Operand = copyOf(Operand);
      Latest[&I] = New;
    }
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

void FastLoopEmitter::emitBranches() {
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
  for (PHINode &Phi : Exit->phis())
    Phi.addIncoming(nextValueOf(Phi), After);
  if (Copies == 1 || Covered == G.Trips) {
    Builder.CreateBr(Exit);
    return;
  }
  for (PHINode &Phi : Source.phis())
    startOf(Phi).addIncoming(nextValueOf(Phi), After);
  Builder.CreateCondBr(Builder.CreateICmpEQ(Covered, G.Trips), Exit,
                       L.getLoopPreheader());
}

void FastLoopEmitter::addToLoops(LoopInfo &LI) {
  Loop *Fast = LI.AllocateLoop();
  if (Loop *Parent = L.getParentLoop()) {
    Parent->addChildLoop(Fast);
    Parent->addBasicBlockToLoop(Before, LI);
    Parent->addBasicBlockToLoop(After, LI);
  } else {
    LI.addTopLevelLoop(Fast);
  }
  Fast->addBasicBlockToLoop(Body, LI);
  Fast->setLoopID(L.getLoopID());
  // Loads would not pass stores in the copies that ptxas makes.
  if (Touched.storesInEachTrip())
    Fast->setLoopAlreadyUnrolled();
}

BasicBlock *FastLoopEmitter::emit(LoopInfo &LI) {
  findVariables();
  for (unsigned Number = 0; Number != Touched.Streams.size(); ++Number)
    emitAddresses(Number);
  emitLoads();

  SmallVector<PHINode *> Phis;
  for (PHINode &Phi : Source.phis())
    Latest[&Phi] = Phis.emplace_back(newPhi(startOf(Phi).getIncomingValue(0)));
  emitCopy(0);
  for (unsigned Copy = 1; Copy != Copies; ++Copy) {
    // All phis take their next values at once.
    SmallVector<Value *> Next;
    for (PHINode &Phi : Source.phis())
      Next.push_back(nextValueOf(Phi));
    for (auto [Phi, V] : zip(Source.phis(), Next))
      Latest[&Phi] = V;
    emitCopy(Copy);
  }
  for (auto [Phi, New] : zip(Source.phis(), Phis))
    New->addIncoming(nextValueOf(Phi), Body);

  emitStores();
  emitBranches();
  addToLoops(LI);

  // The source's addresses and exit test are no longer used.
  for (Instruction &I : make_early_inc_range(reverse(*Body)))
    if (isInstructionTriviallyDead(&I))
      I.eraseFromParent();
  return Before;
}

BasicBlock *ptxfold::emitFastLoop(Loop &L, LoopInfo &LI,
                                  const Footprint &Touched, const Guards &G,
                                  ArrayRef<WideStream> Wide, unsigned Copies) {
  return FastLoopEmitter(L, Touched, G, Wide, Copies).emit(LI);
}
