//===- AddressProgram.cpp - The statements of a program -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Guards, loops and calls, around groups of accesses.
//
//===----------------------------------------------------------------------===//

#include "AddressProgram.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::generate;

/// A value worth stating a fact about.
Value *AddressProgram::subject() {
  if (Here.Groups.empty() || R.chance(25))
    return Indices.source(Indices.randomWidth());
  return R.chance(75) ? Here.Groups.back().Family.Seed
                      : R.pickFrom(Indices.Pool);
}

Value *AddressProgram::condition() {
  Value *V = Here.Favoured.emplace_back(subject());
  if (R.chance(8)) {
    Value *Pair = Indices.checkedOperation(V);
    Here.Favoured.push_back(B.CreateExtractValue(Pair, 0));
    Value *Overflows = B.CreateExtractValue(Pair, 1);
    return R.chance(70) ? B.CreateNot(Overflows) : Overflows;
  }
  auto Test = [&](Value *Of) {
    if (R.chance(70))
      return Indices.tightComparison(Of, false);
    // This bound would allow any fold, and a value at an edge is far from it.
    Value *Limit = ConstantInt::get(Of->getType(), R.pick({20, 100}));
    return B.CreateICmp(
        R.pick({CmpInst::ICMP_ULT, CmpInst::ICMP_ULT, CmpInst::ICMP_UGE}), Of,
        Limit);
  };
  Value *First = Test(V);
  if (R.chance(5))
    return B.CreateNot(First);
  if (R.chance(65))
    return First;
  Value *Second = Test(R.chance(50) ? V : subject());
  auto Opcode = R.pick({Instruction::And, Instruction::Or});
  return R.chance(50) ? B.CreateBinOp(Opcode, First, Second)
                      : B.CreateLogicalOp(Opcode, First, Second);
}

/// A root that hides where it came from.
void AddressProgram::deriveRoot() {
  Value *First = R.pickFrom(Here.Roots), *Second = R.pickFrom(Here.Roots);
  if (!Accesses.fits(First, 0) || !Accesses.fits(Second, 0))
    return;
  if (R.chance(25))
    return Here.Roots.push_back(Accesses.launder(First));
  if (First->getType() != Second->getType()) {
    First = Accesses.toGeneric(First);
    Second = Accesses.toGeneric(Second);
  }
  Value *Test = Indices.tightComparison(Indices.source(32), false);
  Value *Root = R.chance(50) ? B.CreateSelect(Test, First, Second)
                             : B.emitPhi(Test, First, Second);
  Here.Roots.insert(Here.Roots.end(), 2, Root);
}

void AddressProgram::nested(unsigned Statements) {
  Scope Outer = Here;
  size_t PoolSize = Indices.Pool.size();
  ++Depth;
  resume();
  if (!Here.Groups.empty() && R.chance(75))
    useGroup(Here.Groups.back());
  emitStatements(Statements);
  --Depth;
  Here = std::move(Outer);
  Indices.Pool.resize(PoolSize);
}

void AddressProgram::emitGuard() {
  if (R.chance(60))
    newGroup();
  if (!Here.Groups.empty() && R.chance(40))
    postpone();
  Value *Test = condition();
  auto Guarded = [&] { nested(R.below(2)); };
  auto Other = [&] {
    Here.Waiting.clear();
    AccessesLeft += 2;
    nested(R.below(2));
  };
  if (B.allLanes(Test, [](const Datum &D) { return D.Bits.isZero(); })) {
    R.chance(30) ? B.emitIf(Test, Guarded, Other)
                 : B.emitIf(Test, nullptr, Guarded);
  } else if (R.chance(65)) {
    B.emitIf(Test, Guarded);
  } else if (R.chance(50)) {
    B.emitIf(Test, Guarded, Other);
  } else if (auto *Cmp = dyn_cast<ICmpInst>(Test)) {
    B.emitIf(B.CreateICmp(Cmp->getInversePredicate(), Cmp->getOperand(0),
                          Cmp->getOperand(1)),
             nullptr, Guarded);
  }
  Here.Waiting.clear();
  // The guard's facts end here, and these accesses run in all lanes.
  if (!Here.Groups.empty() && R.chance(50))
    useGroup(Here.Groups.back());
}

/// A test on the induction variable itself that ends the loop after about
/// \p Trips trips, if nothing wraps.
Value *AddressProgram::exitTest(PHINode *Counter, const APInt &Step, int Trips,
                                OpenLoop &Loop) {
  Value *Start = Counter->getIncomingValue(0);
  bool OnNext = R.chance(80);
  APInt Distance = Step * (Trips - !OnNext);
  Value *Limit;
  if ((isa<Constant>(Start) || R.chance(60)) && !B.Lanes.empty()) {
    APInt First = B.valueIn(*R.pickFrom(B.Lanes), Start).Bits;
    Limit = B.constantOrParameter(First + Distance);
  } else {
    Limit =
        BinaryOperator::CreateAdd(Start, B.constantOrParameter(Distance), "",
                                  Loop.Before->getTerminator()->getIterator());
  }
  CmpInst::Predicate Test =
      R.pick({CmpInst::ICMP_NE, CmpInst::ICMP_NE, CmpInst::ICMP_NE,
              CmpInst::ICMP_SLT, CmpInst::ICMP_SLT, CmpInst::ICMP_ULT,
              CmpInst::ICMP_SLE, CmpInst::ICMP_ULE});
  if (Step.isNegative())
    Test = CmpInst::getSwappedPredicate(Test);
  return B.CreateICmp(Test, OnNext ? Counter->getIncomingValue(1) : Counter,
                      Limit);
}

void AddressProgram::emitLoop() {
  unsigned Width = Indices.randomWidth();
  int Trips = R.between(1, B.Lanes.size() > 4 ? 3 : 5);
  APInt Step = R.chance(75) ? wrapped(Width, R.pick({1, 1, 1, 2, 4, 4, -1, -4}))
                            : Indices.randomStride(Width);
  Value *Start = Indices.source(Width);
  if (R.chance(50))
    Start = Indices.nearEdge(Start, 4 * Trips);
  else if (R.chance(40))
    Start = B.getInt(wrapped(Width, R.pick({0, 0, 1, -2})));
  Value *Stride = R.chance(70) ? B.getInt(Step) : B.parameter(Step);
  FlagOdds Odds = B.randomOdds();

  OpenLoop Loop = B.openLoop();
  auto Count = [&](Value *From, Value *By) {
    return B.addRecurrence(Loop, From, [&](Value *V) {
      return B.withFlags(B.CreateAdd(V, By), Odds);
    });
  };
  PHINode *Counter = Count(Start, Stride), *Walker = nullptr;
  if (R.chance(30)) {
    Value *Bytes = B.constantOrParameter(wrapped(32, R.pick({8, 16, 32, -16})));
    Walker = B.addRecurrence(Loop, R.pickFrom(Here.Roots), [&](Value *P) {
      return B.withFlags(B.CreatePtrAdd(P, Bytes), Odds);
    });
  }
  // Unrolling leaves a second counter, which starts at zero.
  PHINode *Tested = R.chance(20) ? Count(B.getIntN(Width, 0), Stride) : Counter;
  if (R.chance(15) ||
      !B.tryEnterLoop(Loop, exitTest(Tested, Step, Trips, Loop))) {
    PHINode *Left =
        Count(B.constantOrParameter(APInt(32, Trips)), B.getInt32(-1));
    [[maybe_unused]] bool Ends =
        B.tryEnterLoop(Loop, B.CreateIsNotNull(Left->getIncomingValue(1)));
    assert(Ends && "a counted loop ends");
  }

  Scope Outer = Here;
  size_t PoolSize = Indices.Pool.size();
  Here.Favoured = {Counter};
  Indices.Pool.insert(Indices.Pool.end(), 2, Counter);
  if (Walker && Accesses.fits(Walker, 0))
    Here.Roots.insert(Here.Roots.end(), Here.Roots.size(), Walker);
  auto Body = [&] {
    useGroup(newGroup());
    emitStatements(R.below(3));
  };
  ++Depth;
  // The exit test comes after the body, before it, or between two.
  bool Rotated = R.chance(75);
  if (Rotated || R.chance(40))
    Body();
  Rotated ? B.closeLoop(Loop) : B.closeLoop(Loop, Body);
  --Depth;
  Here = std::move(Outer);
  Indices.Pool.resize(PoolSize);
  if (R.chance(30))
    Here.Favoured.push_back(Counter->getIncomingValue(R.below(2)));
}

/// The small loop that the back end unrolls, with trips for every remainder.
void AddressProgram::emitStridedLoop() {
  int Trips = R.between(1, 9);
  APInt Step = wrapped(32, R.pick({1, 3, 4, 32, 32, -1, -32}));
  Value *Start = R.chance(40)
                     ? B.threadIndex()
                     : Indices.nearEdge(Indices.source(32), 32 * Trips);
  APInt First = B.valueIn(*R.pickFrom(B.Lanes), Start).Bits;
  Value *Limit = B.parameter(First + Step * Trips);
  CmpInst::Predicate Test = R.pick({CmpInst::ICMP_SLT, CmpInst::ICMP_SLE});
  if (Step.isNegative())
    Test = CmpInst::getSwappedPredicate(Test);

  OpenLoop Loop = B.openLoop();
  PHINode *Counter = B.addRecurrence(Loop, Start, [&](Value *V) {
    return B.withFlags(B.CreateAdd(V, B.getInt(Step)), {90, 30, 0});
  });
  if (!B.tryEnterLoop(Loop,
                      B.CreateICmp(Test, Counter->getIncomingValue(1), Limit)))
    B.tryEnterLoop(Loop, B.getFalse());
  size_t PoolSize = Indices.Pool.size();
  Value *Root = R.pickFrom(Here.Roots);
  Group G{Root, B.getInt32Ty(), Indices.family(Counter, /*Varies=*/true)};
  G.Base = Root;
  for (unsigned Member = R.below(2); Member < 2; ++Member)
    if (Value *Address =
            addressInBounds(G, Indices.member(G.Family, Member), Member))
      Accesses.access(Address, G.Accessed);
  --AccessesLeft;
  B.closeLoop(Loop);
  Indices.Pool.resize(PoolSize);
  if (R.chance(30))
    B.observe(B.settle(Counter->getIncomingValue(R.below(2))));
}

void AddressProgram::emitCall() {
  // A biased root may lie outside its generic window, so it is not passed.
  Scope Outer = Here;
  Here.Groups.clear();
  Here.Waiting.clear();
  InCallee = true;
  B.emitOutlined([&] { nested(R.between(1, 2)); });
  InCallee = false;
  Here = std::move(Outer);
}

void AddressProgram::emitStatements(unsigned Count) {
  for (; Count && AccessesLeft > 0; --Count) {
    unsigned Choice = Depth < 3 ? R.below(100) : R.below(55);
    if (Choice < 8) {
      for (int Runs = 0; Runs < 3; ++Runs)
        emitNeighbours();
      --AccessesLeft;
    } else if (Choice < 32) {
      useGroup(newGroup());
    } else if (Choice < 40) {
      useGroup(Here.Groups.empty() ? newGroup() : R.pickFrom(Here.Groups));
    } else if (Choice < 48) {
      Group &G = newGroup();
      bool Before = R.chance(70);
      if (!Before)
        useGroup(G);
      B.CreateAssumption(B.settle(Indices.tightComparison(subject(), true)));
      if (Before)
        useGroup(G);
    } else if (Choice < 52) {
      deriveRoot();
      useGroup(newGroup());
    } else if (Choice < 55) {
      B.observe(Indices.wideDivision());
      B.observe(Indices.wideDivision());
      for (int Chains = 0; Chains < 3; ++Chains)
        Indices.observeDivisionChain();
    } else if (Choice < 74) {
      emitGuard();
    } else if (Choice < 80 && !B.Lanes.empty() && B.Lanes.size() <= 8) {
      emitStridedLoop();
    } else if (Choice < 96 && B.Lanes.size() <= 16) {
      emitLoop();
    } else if (!InCallee) {
      emitCall();
    }
  }
}

void AddressProgram::emit() {
  // In a large block only the first thread and the last three do the work.
  bool LargeBlock = B.S.threads() > 4;
  for (int Count = R.between(1, 2); Count; --Count) {
    unsigned AddressSpace = R.pick({GenericSpace, GlobalSpace});
    Here.Roots.push_back(B.arenaParameter(AddressSpace, arenaOffset()));
  }
  for (auto [Home, Odds] :
       {std::pair(SharedSpace, 35), {ConstSpace, 15}, {GlobalSpace, 10}})
    if (R.chance(Odds))
      for (int Count = R.between(1, 3); Count; --Count)
        addVariable(Home);
  if (!LargeBlock && R.chance(12))
    addByValParameter();
  if (!LargeBlock && R.chance(12))
    for (int Count = R.between(1, 2); Count; --Count)
      addLocalArray();

  auto Barrier = [&] {
    B.CreateIntrinsic(Intrinsic::nvvm_barrier_cta_sync_aligned_all,
                      {B.getInt32(0)});
  };
  sweep(LocalArrays, LocalWords, /*Fill=*/true, /*Together=*/false);
  sweep(SharedArrays, StaticWords, /*Fill=*/true, /*Together=*/true);
  if (!SharedArrays.empty())
    Barrier();

  AccessesLeft = R.between(3, 12);
  auto Body = [&] {
    if (B.S.smVersion() >= 90 && DL.getPointerSizeInBits(ConstSpace) == 64 &&
        R.chance(8))
      readConstParameter();
    emitStatements(8);
  };
  if (LargeBlock) {
    Value *Rotated = B.CreateAnd(B.CreateAdd(B.threadIndex(), B.getInt32(3)),
                                 B.parameter(APInt(32, B.S.threads() - 1)));
    B.emitIf(B.CreateICmpULT(Rotated, B.getInt32(4)), Body);
  } else {
    Body();
  }

  append_range(SharedArrays, GlobalArrays);
  if (!SharedArrays.empty())
    Barrier();
  sweep(SharedArrays, StaticWords, /*Fill=*/false, /*Together=*/true);
  sweep(LocalArrays, LocalWords, /*Fill=*/false, /*Together=*/false);
}
