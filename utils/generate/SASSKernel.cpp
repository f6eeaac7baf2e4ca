//===- SASSKernel.cpp - Kernels for the SASS check ------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Control flow tells ptxas things that the back end has not used. A branch
// gives a value or a range to what it tests, a phi merges constants, and a loop
// that ptxas unrolls in full has a constant counter in each copy.
//
//===----------------------------------------------------------------------===//

#include "SASSKernel.h"
#include "VeiledBugs.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::generate;

namespace {
class KernelBuilder {
public:
  KernelBuilder(IRBuilderBase &B, Random &R, Instruction *In, Value *Out)
      : B(B), R(R), In(In), Out(Out), E(B, R, In), HasKnownBug(R.chance(25)),
        Ty(HasKnownBug ? B.getInt32Ty() : E.randomType()) {}

  void emit();

private:
  BasicBlock *newBlock() {
    return BasicBlock::Create(B.getContext(), "", In->getFunction());
  }
  Value *define(unsigned Depth);
  void store(Value *V);
  Value *region(unsigned Nesting);
  Value *merge(ArrayRef<BasicBlock *> Arms, BasicBlock *Join, unsigned Nesting);
  Value *key();
  Value *branch(unsigned Nesting);
  Value *multiway(unsigned Nesting);
  Value *tripCount();
  Value *veiledBug(PHINode *Count, Value *Stepped, Value *Origin);
  Value *loop(unsigned Nesting);

  IRBuilderBase &B;
  Random &R;
  Instruction *In;
  Value *Out;
  SASSExpressions E;
  bool HasKnownBug;
  /// The type of most values.
  Type *Ty;
  bool HasLoop = false;
  unsigned Stores = 0;
};
} // namespace

Value *KernelBuilder::define(unsigned Depth) {
  return E.Scope.emplace_back(E.expression(Ty, Depth));
}

/// The first slot is kept for the kernel's result.
void KernelBuilder::store(Value *V) {
  V = E.forStoring(V);
  B.CreateStore(V, B.CreateConstGEP1_32(B.getInt64Ty(), Out, 1 + Stores++ % 3));
}

/// Emits the code that \p Arms start, and merges their results in \p Join. An
/// arm that is \p Join itself stands for an edge from the current block.
Value *KernelBuilder::merge(ArrayRef<BasicBlock *> Arms, BasicBlock *Join,
                            unsigned Nesting) {
  BasicBlock *From = B.GetInsertBlock();
  PHINode *Phi = PHINode::Create(Ty, Arms.size(), "", Join);
  unsigned ConstantOdds = R.pick({10, 40, 100});
  size_t Visible = E.Scope.size();
  for (BasicBlock *Arm : Arms) {
    Value *Result = R.chance(ConstantOdds) ? E.constant(Ty) : nullptr;
    if (Arm == Join) {
      B.SetInsertPoint(From->getTerminator());
      Phi->addIncoming(Result ? Result : E.expression(Ty, 0), From);
      continue;
    }
    B.SetInsertPoint(Arm);
    // A store keeps the branch from becoming a select.
    if (R.chance(55))
      store(E.expression(Ty, R.below(3)));
    Result = Result ? Result : region(Nesting);
    Phi->addIncoming(Result, B.GetInsertBlock());
    B.CreateBr(Join);
    E.Scope.truncate(Visible);
  }
  B.SetInsertPoint(Join);
  return Phi;
}

/// A value for a branch to fix, and with it others that are computed from it.
Value *KernelBuilder::key() {
  Value *Key = E.expression(Ty->getScalarType(), R.pick({0, 0, 1}));
  E.Scope.push_back(Key);
  if (R.chance(50))
    E.Scope.push_back(R.chance(60) ? B.CreateNot(Key) : B.CreateNeg(Key));
  else if (R.chance(60))
    define(1);
  return Key;
}

Value *KernelBuilder::branch(unsigned Nesting) {
  Value *Test;
  if (R.chance(25)) {
    Value *Key = key();
    Test = B.CreateICmpEQ(Key, R.chance(70) ? E.constant(Key->getType())
                                            : E.expression(Key->getType(), 0));
  } else {
    Test = E.condition(Ty, R.pick({0, 0, 1, 2}));
  }
  BasicBlock *Then = newBlock(), *Join = newBlock();
  BasicBlock *Else = R.chance(50) ? newBlock() : Join;
  B.CreateCondBr(Test, Then, Else);
  return merge({Then, Else}, Join, Nesting);
}

Value *KernelBuilder::multiway(unsigned Nesting) {
  Value *Key = key();
  BasicBlock *Join = newBlock();
  SmallVector<BasicBlock *> Arms = {R.chance(70) ? newBlock() : Join};
  SwitchInst *Switch = B.CreateSwitch(Key, Arms[0]);
  // Enough consecutive cases make a jump table.
  bool IsDense = R.chance(50);
  int64_t First = R.between(-2, 1);
  for (int64_t Case : seq<int64_t>(IsDense ? R.between(2, 6) : 2)) {
    auto *Label = cast<ConstantInt>(
        IsDense ? ConstantInt::getSigned(Key->getType(), First + Case)
                : E.constant(Key->getType()));
    if (Switch->findCaseValue(Label) == Switch->case_default())
      Switch->addCase(Label, Arms.emplace_back(newBlock()));
  }
  return merge(Arms, Join, Arms.size() > 3 ? 0 : Nesting);
}

Value *KernelBuilder::veiledBug(PHINode *Count, Value *Stepped, Value *Origin) {
  SmallVector<Value *> Zeros = {Count};
  if (R.chance(25))
    Zeros.push_back(B.CreateSub(Stepped, Origin));
  if (R.chance(25))
    Zeros.push_back(E.hidden(B.getInt32(0)));
  auto Emit = [&] {
    return emitVeiledBug(B, R, E, Zeros,
                         B.CreateConstGEP1_32(B.getInt64Ty(), Out, 1));
  };
  if (R.chance(85))
    return Emit();

  // A branch shows that an input is zero.
  Zeros = {B.CreateLoad(Ty, B.CreateConstGEP1_32(Ty, In, 7))};
  BasicBlock *From = B.GetInsertBlock(), *Then = newBlock(), *Join = newBlock();
  B.CreateCondBr(B.CreateIsNull(Zeros[0]), Then, Join);
  B.SetInsertPoint(Then);
  PHINode *Result = PHINode::Create(Ty, 2, "", Join);
  Value *Found = Emit();
  Result->addIncoming(Count, From);
  Result->addIncoming(Found, B.GetInsertBlock());
  B.CreateBr(Join);
  B.SetInsertPoint(Join);
  return Result;
}

/// LLVM leaves loops of 32 to 64 trips to ptxas. Shorter ones are quicker to
/// check, and reach ptxas where the middle end does not run.
Value *KernelBuilder::tripCount() {
  if (R.chance(85))
    return B.getInt32(R.chance(45) ? R.between(32, 64) : R.between(2, 6));
  return B.CreateAdd(B.CreateAnd(E.expression(B.getInt32Ty(), 0), 15),
                     B.getInt32(1));
}

Value *KernelBuilder::loop(unsigned Nesting) {
  HasLoop = true;
  Value *Trips = tripCount();
  Value *Start = R.chance(40) ? E.constant(Ty) : E.expression(Ty, 0);
  Value *Origin = R.chance(60) ? E.constant(Ty) : E.expression(Ty, 0);
  BasicBlock *Before = B.GetInsertBlock(), *Header = newBlock();
  B.CreateBr(Header);
  B.SetInsertPoint(Header);
  PHINode *Count = B.CreatePHI(B.getInt32Ty(), 2), *Total = B.CreatePHI(Ty, 2),
          *Stepped = B.CreatePHI(Ty, 2);
  size_t Visible = E.Scope.size();
  E.Scope.append({Origin, Total});
  if (R.chance(50))
    E.Scope.push_back(B.CreateLoad(
        Ty, B.CreateGEP(B.getInt64Ty(), In, B.CreateAnd(Count, 3))));
  E.Scope.append({Stepped, Count});

  if (R.chance(10)) {
    Value *Stored = E.expression(Ty, 1);
    E.Scope.push_back(E.throughStack(Stored, Count, R.below(2)));
  }

  Value *Next = HasKnownBug ? veiledBug(Count, Stepped, Origin)
                            : region(R.chance(25) ? Nesting : 0);
  BasicBlock *Exit = newBlock();
  PHINode *Result = PHINode::Create(Ty, 2, "", Exit);
  if (!HasKnownBug && R.chance(20)) {
    Value *Stops = E.condition(Ty, R.below(2));
    Result->addIncoming(R.chance(30) ? E.constant(Ty) : E.expression(Ty, 0),
                        B.GetInsertBlock());
    BasicBlock *Latch = newBlock();
    B.CreateCondBr(Stops, Exit, Latch);
    B.SetInsertPoint(Latch);
  }
  // Each trip must leave a trace, since only the first may be wrong.
  if (!HasKnownBug && R.chance(30))
    Next = B.CreateBinaryIntrinsic(R.pick({Intrinsic::smin, Intrinsic::smax}),
                                   Total, Next);
  else
    Next = R.chance(60) ? B.CreateAdd(Total, Next) : B.CreateXor(Total, Next);
  Value *NextStepped = B.CreateAdd(Stepped, E.constant(Ty));
  Value *NextCount = B.CreateAdd(Count, B.getInt32(1));
  for (auto [Phi, First, Later] : {std::tuple<PHINode *, Value *, Value *>(
                                       Count, B.getInt32(0), NextCount),
                                   {Total, Start, Next},
                                   {Stepped, Origin, NextStepped}}) {
    Phi->addIncoming(First, Before);
    Phi->addIncoming(Later, B.GetInsertBlock());
  }
  Result->addIncoming(Next, B.GetInsertBlock());
  auto Predicate =
      R.pick({CmpInst::ICMP_NE, CmpInst::ICMP_SLT, CmpInst::ICMP_ULT});
  B.CreateCondBr(B.CreateICmp(Predicate, NextCount, Trips), Header, Exit);
  B.SetInsertPoint(Exit);
  E.Scope.truncate(Visible);
  return Result;
}

/// Code that has at most \p Nesting levels of control flow, and its result.
Value *KernelBuilder::region(unsigned Nesting) {
  if (R.chance(35))
    define(R.between(1, 2));
  unsigned Choice = Nesting ? R.below(100) : 100;
  if (Choice >= 75)
    return E.expression(Ty, R.between(1, 2));
  unsigned Inner = R.chance(25) ? Nesting - 1 : 0;
  Value *Result = Choice < 25 && !HasLoop ? loop(Nesting - 1)
                  : Choice < 55           ? branch(Inner)
                                          : multiway(Inner);
  E.Scope.push_back(Result);
  if (R.chance(50))
    return Result;
  Value *Later = E.expression(Ty, R.between(1, 2));
  store(Result);
  return Later;
}

void KernelBuilder::emit() {
  Value *Result = HasKnownBug    ? loop(0)
                  : R.chance(15) ? E.expression(Ty, R.between(2, 4))
                                 : region(2);
  B.CreateStore(E.forStoring(Result), Out);
  B.CreateRetVoid();
}

void generate::addSASSKernel(Module &M, const Twine &Name, Random &R) {
  IRBuilder<NoFolder> B(M.getContext());
  Type *Pointer = B.getPtrTy(GlobalSpace);
  Function *Kernel = Function::Create(
      FunctionType::get(B.getVoidTy(), {Pointer, Pointer}, false),
      GlobalValue::ExternalLinkage, Name, M);
  Kernel->setCallingConv(CallingConv::PTX_Kernel);
  B.SetInsertPoint(BasicBlock::Create(M.getContext(), "", Kernel));
  Value *Row = B.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_ctaid_x, {});
  // ptxas has other instructions for values that a whole warp shares.
  if (R.chance(70))
    Row = B.CreateAdd(
        Row, B.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_tid_x, {}));
  Type *RowType = ArrayType::get(B.getInt64Ty(), 4);
  Value *Out = B.CreateGEP(RowType, Kernel->getArg(1), Row);
  auto *In = cast<Instruction>(B.CreateGEP(RowType, Kernel->getArg(0), Row));
  KernelBuilder(B, R, In, Out).emit();
}
