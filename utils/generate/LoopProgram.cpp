//===- LoopProgram.cpp - Loops over arrays that may overlap ---------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The generator computes each index itself, so it can place an array's bytes
// exactly against those of another. Each thread has its own part of the arena.
//
//===----------------------------------------------------------------------===//

#include "LoopProgram.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::generate;

static constexpr int64_t BytesPerThread = 1 << 16;

namespace {
/// Iteration I accesses the elements First + I * Stride + {0, Neighbor}.
struct Array {
  IntegerType *Element, *Index;
  bool IsSigned, MayWrap = false;
  int64_t First, Stride, Neighbor;
  /// The offset in the arena of element 0.
  int64_t Base = 0;
  Value *Pointer = nullptr, *FirstValue = nullptr, *StrideValue = nullptr;
  /// The trip's first element, if the loop advances a pointer and not an index.
  PHINode *Cursor = nullptr;

  int64_t size() const { return Element->getBitWidth() / 8; }
  /// The offset from Base that an index selects, after it has wrapped.
  int64_t offsetOf(int64_t Exact) const {
    APInt Bits = wrapped(Index->getBitWidth(), Exact);
    return size() * (IsSigned ? Bits.getSExtValue() : Bits.getZExtValue());
  }
};

/// To[...] = From[...] op Other[...] op the result of the statement before.
struct Statement {
  struct Operand {
    unsigned Number;
    bool IsNeighbor;
  };
  Operand To;
  SmallVector<Operand, 3> From;
  Instruction::BinaryOps Operation;
  bool Chains;
};

class LoopProgram {
public:
  explicit LoopProgram(ProgramBuilder &B)
      : B(B), R(B.R), Copies(R.pick({1, 1, 2, 4})),
        Trips(R.chance(25) ? R.between(0, 3) : R.between(4, 20)) {}

  void emit();

private:
  Array chooseArray();
  std::pair<int64_t, int64_t> bytesOf(const Array &A) const;
  void place(Array &A, const Array *Other);
  void addParameters(Array &A);
  void chooseStatements();
  Value *addressOf(Statement::Operand Op, Value *Iteration);
  Value *emitStatement(const Statement &S, Value *Iteration, Value *Before);
  Value *emitLoop(Value *Initial);

  int64_t lastIteration() const {
    return std::max<int64_t>(Trips * Copies - 1, 0);
  }

  ProgramBuilder &B;
  Random &R;
  /// The loop is already unrolled, with Copies iterations in each trip.
  int64_t Copies, Trips;
  /// The iteration within the trip that is being emitted.
  int64_t Copy = 0;
  SmallVector<Array, 4> Arrays;
  SmallVector<Statement, 2> Statements;
};
} // namespace

Array LoopProgram::chooseArray() {
  Array A;
  A.Element = B.getIntNTy(R.pick({8, 8, 16, 32, 32, 32, 64}));
  A.Index = B.getIntNTy(R.chance(75) ? 32 : 64);
  A.IsSigned = A.Index->getBitWidth() == 64 || R.chance(60);
  A.Stride = R.pick({0, 0, 0, 1, 1, 1, 1, -1, -1, 2, -3, 7});
  A.Neighbor = R.pick({0, 0, 0, 0, 1, -1, 2});
  A.First = R.pick({0, 0, 0, 1, 4, 1000});
  int64_t Travel = A.Stride * lastIteration();
  int64_t Low = std::min<int64_t>(Travel, 0) + std::min<int64_t>(A.Neighbor, 0);
  int64_t High =
      std::max<int64_t>(Travel, 0) + std::max<int64_t>(A.Neighbor, 0);
  if (!A.IsSigned)
    A.First -= Low;
  // The extreme index is the limit of its type, or just past it.
  if (A.Index->getBitWidth() < B.Mem.layout().getPointerSizeInBits() &&
      R.chance(A.Stride ? 30 : 5)) {
    int64_t Least = A.IsSigned ? INT32_MIN : 0,
            Excess = R.pick({0, 1, 1, 1, 5});
    A.First = R.chance(A.Stride < 0 ? 90 : 10)
                  ? Least - Low - Excess
                  : Least + UINT32_MAX - High + Excess;
    A.MayWrap = true;
  }
  return A;
}

/// The bounds of the bytes that \p A touches, as offsets from its base, if no
/// index wraps after the first.
std::pair<int64_t, int64_t> LoopProgram::bytesOf(const Array &A) const {
  int64_t Travel = A.Stride * lastIteration(), Start = A.offsetOf(A.First);
  auto [Low, High] =
      std::minmax({int64_t(0), A.Neighbor, Travel, Travel + A.Neighbor});
  return {Start + Low * A.size(), Start + (High + 1) * A.size()};
}

void LoopProgram::place(Array &A, const Array *Other) {
  auto [Low, High] = bytesOf(A);
  if (!Other) {
    int64_t Skew = R.chance(70) ? 0 : R.below(16);
    A.Base = B.Mem.arena().Size / 2 + Arrays.size() * 8192 + Skew -
             A.offsetOf(A.First);
  } else {
    auto [OtherLow, OtherHigh] = bytesOf(*Other);
    int64_t Shared = R.pick<int64_t>({0, 0, 1, 1, A.size(), R.between(0, 40)});
    A.Base = Other->Base + (R.chance(50) ? OtherHigh - Shared - Low
                                         : OtherLow + Shared - High);
  }
  A.Base &= -A.size();
}

void LoopProgram::addParameters(Array &A) {
  Value *Thread = B.CreateZExt(B.threadIndex(), B.getInt64Ty());
  A.Pointer = B.CreatePtrAdd(
      B.arenaParameter(R.pick({GenericSpace, GlobalSpace}), A.Base),
      B.CreateMul(Thread, B.constantOrParameter(wrapped(64, BytesPerThread))));
  unsigned Width = A.Index->getBitWidth();
  A.FirstValue = B.constantOrParameter(wrapped(Width, A.First));
  APInt Stride = wrapped(Width, A.Stride);
  A.StrideValue = R.chance(80) ? B.getInt(Stride) : B.parameter(Stride);
}

void LoopProgram::chooseStatements() {
  auto Any = [&] {
    return Statement::Operand{unsigned(R.below(Arrays.size())), R.chance(50)};
  };
  for (unsigned N = R.pick({1, 1, 2, 3}); N--;) {
    Statement S = {
        Any(),
        {},
        R.pick({Instruction::Add, Instruction::Sub, Instruction::Xor}),
        R.chance(50)};
    if (R.chance(60))
      S.From.push_back(S.To);
    for (unsigned Operands = R.between(1, 3); Operands--;)
      S.From.push_back(Any());
    Statements.push_back(std::move(S));
  }
}

Value *LoopProgram::addressOf(Statement::Operand Op, Value *Iteration) {
  const Array &A = Arrays[Op.Number];
  if (A.Cursor) {
    int64_t Offset = Copy * A.Stride + (Op.IsNeighbor ? A.Neighbor : 0);
    return B.CreateGEP(A.Element, A.Cursor, B.getInt64(Offset));
  }
  bool NoSignedWrap = A.IsSigned && !A.MayWrap && R.chance(70);
  auto Add = [&](Value *X, Value *Y) {
    return B.CreateAdd(X, Y, "", /*HasNUW=*/false, NoSignedWrap);
  };
  Value *Index =
      Add(B.CreateMul(B.CreateSExt(Iteration, A.Index), A.StrideValue, "",
                      /*HasNUW=*/false, NoSignedWrap),
          A.FirstValue);
  if (Op.IsNeighbor)
    Index = Add(Index, ConstantInt::getSigned(A.Index, A.Neighbor));
  return B.CreateGEP(A.Element, A.Pointer,
                     B.CreateIntCast(Index, B.getInt64Ty(), A.IsSigned));
}

Value *LoopProgram::emitStatement(const Statement &S, Value *Iteration,
                                  Value *Before) {
  Value *Result = S.Chains ? Before : Iteration;
  for (Statement::Operand Op : S.From) {
    Value *Loaded =
        B.CreateLoad(Arrays[Op.Number].Element, addressOf(Op, Iteration));
    Result = B.CreateBinOp(S.Operation, B.CreateMul(Result, B.getInt32(3)),
                           B.CreateZExtOrTrunc(Loaded, B.getInt32Ty()));
  }
  B.CreateStore(B.CreateSExtOrTrunc(Result, Arrays[S.To.Number].Element),
                addressOf(S.To, Iteration));
  return B.CreateAdd(Result, Before);
}

/// Returns a sum of \p Initial and all that the loop stores.
Value *LoopProgram::emitLoop(Value *Initial) {
  APInt Count = wrapped(32, Trips * Copies);
  Value *End = R.chance(80) ? B.parameter(Count) : B.getInt(Count);
  BasicBlock *Before = B.GetInsertBlock(), *Body = B.newBlock("loop");
  BasicBlock *After = B.newBlock("done");
  for (Array &A : Arrays) {
    A.Cursor = nullptr;
    if (!A.IsSigned || A.MayWrap || R.chance(80))
      continue;
    A.Cursor = PHINode::Create(A.Pointer->getType(), 2, "", Body);
    A.Cursor->addIncoming(B.CreateGEP(A.Element, A.Pointer, A.FirstValue),
                          Before);
  }
  B.CreateCondBr(B.CreateICmpSGT(End, B.getInt32(0)), Body, After);

  B.SetInsertPoint(Body);
  PHINode *Counter = B.CreatePHI(B.getInt32Ty(), 2);
  PHINode *Carried = B.CreatePHI(B.getInt32Ty(), 2);
  Value *Sum = Carried;
  for (Copy = 0; Copy != Copies; ++Copy) {
    Value *Iteration = B.CreateNSWAdd(Counter, B.getInt32(Copy));
    for (const Statement &S : Statements)
      Sum = emitStatement(S, Iteration, Sum);
  }
  for (Array &A : Arrays)
    if (A.Cursor)
      A.Cursor->addIncoming(
          B.CreateGEP(A.Element, A.Cursor, B.getInt64(Copies * A.Stride)),
          Body);
  Value *Next = B.CreateNSWAdd(Counter, B.getInt32(Copies));
  B.CreateCondBr(
      B.CreateICmp(R.pick({CmpInst::ICMP_NE, CmpInst::ICMP_SLT}), Next, End),
      Body, After);
  Counter->addIncoming(B.getInt32(0), Before);
  Counter->addIncoming(Next, Body);
  Carried->addIncoming(Initial, Before);
  Carried->addIncoming(Sum, Body);

  B.SetInsertPoint(After);
  PHINode *Final = B.CreatePHI(B.getInt32Ty(), 2);
  Final->addIncoming(Initial, Before);
  Final->addIncoming(R.chance(80) ? Sum : Carried, Body);
  return Final;
}

void LoopProgram::emit() {
  for (unsigned N = R.between(2, 4); N--;) {
    Array A = chooseArray();
    place(A, !Arrays.empty() && R.chance(45) ? &R.pickFrom(Arrays) : nullptr);
    addParameters(A);
    Arrays.push_back(A);
  }
  chooseStatements();
  if (R.chance(75)) {
    for (unsigned N = R.pick({1, 1, 2}); N--;)
      B.Checksum = emitLoop(B.Checksum);
    return;
  }

  // An outer loop moves one array, so the guards may differ between its trips.
  BasicBlock *Before = B.GetInsertBlock(), *Outer = B.newBlock("outer");
  B.CreateBr(Outer);
  B.SetInsertPoint(Outer);
  PHINode *Row = B.CreatePHI(B.getInt64Ty(), 2);
  PHINode *Carried = B.CreatePHI(B.getInt32Ty(), 2);
  Array &Moved = R.pickFrom(Arrays);
  Moved.Pointer = B.CreateGEP(Moved.Element, Moved.Pointer, Row);
  B.Checksum = emitLoop(Carried);
  int64_t Step = R.pick({1, -1, 16});
  Value *Next = B.CreateAdd(Row, B.getInt64(Step));
  Row->addIncoming(B.getInt64(0), Before);
  Row->addIncoming(Next, B.GetInsertBlock());
  Carried->addIncoming(B.getInt32(1), Before);
  Carried->addIncoming(B.Checksum, B.GetInsertBlock());
  BasicBlock *After = B.newBlock("end");
  B.CreateCondBr(B.CreateICmpNE(Next, B.parameter(wrapped(64, 3 * Step))),
                 Outer, After);
  B.SetInsertPoint(After);
}

void generate::emitLoopProgram(ProgramBuilder &B) { LoopProgram(B).emit(); }
