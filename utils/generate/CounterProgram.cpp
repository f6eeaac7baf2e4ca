//===- CounterProgram.cpp - Loops with awkward counters -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The generator runs each counter itself, and keeps it only if the loop ends
// soon in every thread. Only the elements that the source reads are mapped, so
// a trip too many faults or changes the sum.
//
//===----------------------------------------------------------------------===//

#include "CounterProgram.h"
#include "llvm/Analysis/LoopInfo.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::generate;

static constexpr unsigned MaxTrips = 24;

namespace {
/// do { ... } while (Repeats(extension of the tested value, Bound));
struct Counter {
  /// Thread T starts at First + T * Spread.
  APInt First, Spread, Step, Bound;
  CmpInst::Predicate Repeats;
  bool SignExtends = false, TestsNext = true, IsRemainder = false;
  bool WrapsSigned = false, WrapsUnsigned = false;

  bool tryRun(unsigned Threads);
};

class CounterProgram {
public:
  explicit CounterProgram(ProgramBuilder &B) : B(B), R(B.R) {}

  void emit();

private:
  Counter guessCounter();
  Counter remainderCounter();
  Value *branch(Value *Condition, function_ref<Value *()> Then,
                function_ref<Value *()> Else);
  Value *emitLoad(Value *Index);
  Value *emitChain(Value *Sum, Value *Loaded);
  Value *emitStatement(Value *Index, Value *Sum, unsigned Depth);
  Value *emitLoop(Value *Initial, bool IsNested);

  ProgramBuilder &B;
  Random &R;
  Value *Input = nullptr, *Output = nullptr;
  SmallVector<Value *, 3> Options;
  /// The input is marked as invariant, so its loads may pass stores.
  bool IsInvariant = false;
};
} // namespace

/// Whether the loop ends within MaxTrips in all threads. Notes if it wraps.
bool Counter::tryRun(unsigned Threads) {
  for (unsigned Thread = 0; Thread != Threads; ++Thread) {
    APInt Now = First + Spread * Thread;
    for (unsigned Trip = 1;; ++Trip) {
      bool Signed, Unsigned;
      APInt Next = Now.sadd_ov(Step, Signed);
      Next = Now.uadd_ov(Step, Unsigned);
      WrapsSigned |= Signed;
      WrapsUnsigned |= Unsigned;
      const APInt &Tested = TestsNext ? Next : Now;
      unsigned Width = Bound.getBitWidth();
      if (!ICmpInst::compare(SignExtends ? Tested.sext(Width)
                                         : Tested.zext(Width),
                             Bound, Repeats))
        break;
      if (Trip == MaxTrips)
        return false;
      Now = Next;
    }
  }
  return true;
}

Counter CounterProgram::guessCounter() {
  unsigned Width = R.pick({32, 32, 32, 64});
  APInt Greatest = APInt::getSignedMaxValue(Width);
  Counter C;
  C.Step = R.chance(65) ? wrapped(Width, R.pick({1, 2, 3, 32, 1000, 0, -1, -7}))
                        : R.pick({Greatest.udiv(3), Greatest.udiv(3) * 2,
                                  Greatest.udiv(5), Greatest}) +
                              wrapped(Width, R.between(-1, 2));
  C.Spread = R.pick({APInt(Width, 0), APInt(Width, 1), C.Step});
  // Either end of the counter's travel is at or near a limit of its type.
  APInt Travel = C.Step * R.below(14) + wrapped(Width, R.pick({-1, 0, 0, 1}));
  APInt Edge = R.pick({APInt(Width, 0), Greatest + 1, APInt(Width, 5000)}) +
               wrapped(Width, R.between(-3, 3)) +
               C.Step * wrapped(Width, R.pick({0, 0, -1, -2, -3}));
  C.First = R.chance(50) ? Edge : Edge - Travel;
  C.Bound = C.First + Travel;
  C.SignExtends = R.chance(50);
  if (Width == 32 && R.chance(30))
    C.Bound =
        (R.chance(50) ? C.Bound.sext(64) : C.Bound.zext(64)) +
        wrapped(64, R.pick<int64_t>({0, 0, 0, 0, 1LL << 32, -(1LL << 32)}));
  C.Repeats = R.pick({CmpInst::ICMP_SLT, CmpInst::ICMP_SLT, CmpInst::ICMP_ULT,
                      CmpInst::ICMP_ULT, CmpInst::ICMP_SLE, CmpInst::ICMP_ULE,
                      CmpInst::ICMP_NE, CmpInst::ICMP_SGT});
  C.TestsNext = R.chance(80);
  return C;
}

/// The counter of the loop that LLVM's unroller leaves for the last trips.
Counter CounterProgram::remainderCounter() {
  Counter C;
  C.First = C.Spread = APInt(32, 0);
  C.Step = APInt(32, 1);
  C.Bound = APInt(32, R.between(1, 7));
  C.Repeats = CmpInst::ICMP_NE;
  C.IsRemainder = true;
  return C;
}

Value *CounterProgram::branch(Value *Condition, function_ref<Value *()> Then,
                              function_ref<Value *()> Else) {
  BasicBlock *Arms[] = {B.newBlock("then"), B.newBlock("else")};
  B.CreateCondBr(Condition, Arms[0], Arms[1]);
  BasicBlock *Join = B.newBlock("join");
  PHINode *Result = PHINode::Create(B.getInt32Ty(), 2, "", Join);
  for (BasicBlock *Arm : Arms) {
    B.SetInsertPoint(Arm);
    Value *Yielded = Arm == Arms[0] ? Then() : Else();
    Result->addIncoming(Yielded, B.GetInsertBlock());
    B.CreateBr(Join);
  }
  B.SetInsertPoint(Join);
  return Result;
}

Value *CounterProgram::emitLoad(Value *Index) {
  Index = B.CreateTrunc(Index, B.getInt32Ty());
  if (B.Mem.layout().getPointerSizeInBits() == 32)
    Index = B.CreateAnd(Index, 0xFFFF);
  LoadInst *Load = B.CreateLoad(
      B.getInt32Ty(),
      B.CreateGEP(B.getInt32Ty(), Input,
                  B.CreateIntCast(Index, B.getInt64Ty(), R.chance(50))));
  if (IsInvariant)
    Load->setMetadata(LLVMContext::MD_invariant_load,
                      MDNode::get(B.getContext(), {}));
  return Load;
}

/// An else-if chain with one join. An arm may be poison, or divide by zero,
/// where it is not taken.
Value *CounterProgram::emitChain(Value *Sum, Value *Loaded) {
  BasicBlock *Join = B.newBlock("join");
  PHINode *Result = PHINode::Create(B.getInt32Ty(), 3, "", Join);
  for (unsigned Bit = R.between(2, 3); Bit; --Bit) {
    Value *Masked = B.CreateAnd(Loaded, 1 << Bit);
    BasicBlock *Arm = R.chance(80) ? B.newBlock("arm") : Join,
               *Next = B.newBlock("chain");
    B.CreateCondBr(B.CreateIsNotNull(Masked), Arm, Next);
    Value *Yielded = Masked;
    if (Arm != Join) {
      B.SetInsertPoint(Arm);
      Yielded = R.chance(20) ? B.CreateUDiv(Sum, Masked)
                             : B.CreateNUWSub(Masked, B.getInt32(1));
      B.CreateBr(Join);
    }
    Result->addIncoming(Yielded, B.GetInsertBlock());
    B.SetInsertPoint(Next);
  }
  Result->addIncoming(B.CreateNot(Sum), B.GetInsertBlock());
  B.CreateBr(Join);
  B.SetInsertPoint(Join);
  return B.CreateAdd(Result, Sum);
}

Value *CounterProgram::emitStatement(Value *Index, Value *Sum, unsigned Depth) {
  auto Nested = [&] { return emitStatement(Index, Sum, Depth + 1); };
  switch (R.below(Depth == 2 ? 3 : 7)) {
  case 0:
    return B.CreateXor(B.CreateMul(Sum, B.getInt32(3)), emitLoad(Index));
  case 1:
    B.CreateStore(Sum,
                  B.CreateGEP(B.getInt32Ty(), Output, B.CreateAnd(Index, 15)));
    return Sum;
  case 2:
    return B.CreateSelect(R.pickFrom(Options), Sum, B.CreateNot(Sum));
  case 3:
    return emitChain(Sum, emitLoad(Index));
  case 4:
    return branch(B.CreateTrunc(Sum, B.getInt1Ty()), Nested, Nested);
  default:
    return branch(R.pickFrom(Options), Nested, Nested);
  }
}

/// Returns a sum of \p Initial, of all that the loop loads, and of its counter.
Value *CounterProgram::emitLoop(Value *Initial, bool IsNested) {
  Counter C;
  do
    C = IsNested && R.chance(50) ? remainderCounter() : guessCounter();
  while (!C.tryRun(B.S.threads()));
  Value *Step = B.getInt(C.Step), *Start = B.getInt(C.First), *Bound;
  if (C.IsRemainder) {
    Bound = B.CreateAnd(B.parameter(C.Bound + 8 * R.below(9)),
                        C.Bound.ugt(3) ? 7 : R.pick({3, 7}));
    // The unroller enters a remainder only if trips are left.
    B.CreateAssumption(B.CreateIsNotNull(Bound));
  } else {
    Step = R.chance(70) ? B.parameter(C.Step) : Step;
    Bound = R.chance(80) ? B.parameter(C.Bound) : B.getInt(C.Bound);
    Value *Offset = B.CreateMul(B.CreateZExt(B.threadIndex(), Start->getType()),
                                B.getInt(C.Spread));
    Start = B.CreateAdd(B.constantOrParameter(C.First), Offset);
  }

  BasicBlock *Before = B.GetInsertBlock(), *Header = B.newBlock("loop");
  B.CreateBr(Header);
  B.SetInsertPoint(Header);
  PHINode *Index = B.CreatePHI(Start->getType(), 2);
  PHINode *Carried = B.CreatePHI(B.getInt32Ty(), 2);
  Value *Scaled = B.CreateMul(Carried, B.getInt32(5));
  Value *Sum = B.CreateAdd(Scaled, emitLoad(Index));
  for (unsigned N = R.pick({0, 0, 1, 1, 2}); N--;)
    Sum = emitStatement(Index, Sum, 0);

  bool Flags = R.chance(70);
  Value *Next = B.CreateAdd(Index, Step, "", Flags && !C.WrapsUnsigned,
                            Flags && !C.WrapsSigned);
  Value *Tested = B.CreateIntCast(C.TestsNext ? Next : Index, Bound->getType(),
                                  C.SignExtends);
  bool Inverted = R.chance(30);
  auto *Test = cast<ICmpInst>(B.CreateICmp(
      Inverted ? CmpInst::getInversePredicate(C.Repeats) : C.Repeats, Tested,
      Bound));
  if (R.chance(20))
    Test->swapOperands();
  BasicBlock *After = B.newBlock("done");
  BranchInst *Latch = B.CreateCondBr(Test, Inverted ? After : Header,
                                     Inverted ? Header : After);
  // These are the marks that the planner has LLVM's unroller leave.
  auto Mark = [&](StringRef Name) {
    return MDNode::get(B.getContext(), MDString::get(B.getContext(), Name));
  };
  if (C.IsRemainder)
    Latch->setMetadata(
        LLVMContext::MD_loop,
        makePostTransformationMetadata(
            B.getContext(), nullptr, {},
            {Mark("llvm.loop.unroll.disable"), Mark("ptxfold.remainder")}));
  Index->addIncoming(Start, Before);
  Index->addIncoming(Next, B.GetInsertBlock());
  Carried->addIncoming(Initial, Before);
  Carried->addIncoming(Sum, B.GetInsertBlock());

  B.SetInsertPoint(After);
  Value *Last =
      B.CreateTrunc(R.pick<Value *>({Index, Next, Carried}), B.getInt32Ty());
  return B.CreateAdd(Sum, Last);
}

void CounterProgram::emit() {
  Input = B.arenaParameter(R.pick({GenericSpace, GlobalSpace}),
                           B.Mem.arena().Size / 2);
  Value *Outputs = B.arenaParameter(GlobalSpace, B.Mem.arena().Size / 4);
  Output =
      B.CreatePtrAdd(Outputs, B.CreateMul(B.threadIndex(), B.getInt32(64)));
  IsInvariant = R.chance(60);
  for (unsigned N = R.between(1, 3); N--;)
    Options.push_back(B.CreateIsNotNull(
        R.chance(85) ? B.parameter(APInt(32, R.below(2))) : B.threadIndex()));
  if (R.chance(65)) {
    for (unsigned N = R.pick({1, 1, 2}); N--;)
      B.Checksum = emitLoop(B.Checksum, /*IsNested=*/false);
    return;
  }

  BasicBlock *Before = B.GetInsertBlock(), *Outer = B.newBlock("outer");
  B.CreateBr(Outer);
  B.SetInsertPoint(Outer);
  PHINode *Round = B.CreatePHI(B.getInt32Ty(), 2);
  PHINode *Carried = B.CreatePHI(B.getInt32Ty(), 2);
  if (R.chance(40))
    Options.push_back(B.CreateIsNull(Round));
  B.Checksum = emitLoop(Carried, /*IsNested=*/true);
  Value *Next = B.CreateAdd(Round, B.getInt32(1));
  Round->addIncoming(B.getInt32(0), Before);
  Round->addIncoming(Next, B.GetInsertBlock());
  Carried->addIncoming(B.getInt32(1), Before);
  Carried->addIncoming(B.Checksum, B.GetInsertBlock());
  BasicBlock *After = B.newBlock("end");
  B.CreateCondBr(B.CreateICmpNE(Next, B.parameter(APInt(32, 2))), Outer, After);
  B.SetInsertPoint(After);
}

void generate::emitCounterProgram(ProgramBuilder &B) {
  CounterProgram(B).emit();
}
