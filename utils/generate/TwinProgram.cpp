//===- TwinProgram.cpp - Kernels whose whole grid runs, for twins ---------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "TwinProgram.h"
#include "PTXFold/Twins.h"
#include "TwinChecker.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::generate;

namespace {
/// The kernel's parameters.
enum Parameter { Input, Cells, Results, Totals, Count, Number, Factor, Pair };

class TwinProgram {
public:
  TwinProgram(Function &Kernel, const Settings &S, Random &R)
      : Kernel(Kernel), M(*Kernel.getParent()), S(S), R(R),
        B(BasicBlock::Create(Kernel.getContext(), "", &Kernel)),
        Cooperates(R.chance(25)) {}

  void emit();

private:
  Value *arg(Parameter Which) { return Kernel.getArg(Which); }
  Value *coordinate(Intrinsic::ID X, unsigned Axis = 0) {
    return B.CreateIntrinsic(X + Axis, {});
  }
  Value *thread() { return coordinate(Intrinsic::nvvm_read_ptx_sreg_tid_x); }
  Value *block();
  Value *width();
  Value *linear(Intrinsic::ID Index, Intrinsic::ID Size, Value *Outer,
                unsigned FirstAxis);
  Value *get(AllocaInst *Slot) {
    return B.CreateLoad(Slot->getAllocatedType(), Slot);
  }
  void mix(Value *V);
  Value *element(Parameter Array, Type *Ty, Value *At);
  Value *anyIndex();
  Value *anyFloat();
  Value *condition(bool &IsUniform);
  BasicBlock *newBlock() {
    return BasicBlock::Create(M.getContext(), "", &Kernel);
  }

  void emitLoad();
  void emitUpdate();
  void emitCopy();
  void emitArithmetic();
  void emitLocalArray();
  void emitExchange();
  void emitReturnUnless(Value *Condition);
  void emitBranch();
  void emitLoop();
  void emitStep();
  void emitSteps(unsigned Most);
  void emitItem();

  Function &Kernel;
  Module &M;
  const Settings &S;
  Random &R;
  IRBuilder<> B;
  const bool Cooperates;
  AllocaInst *Sum = nullptr, *Real = nullptr, *Table = nullptr;
  GlobalVariable *Shared = nullptr;
  /// Which cell of a row is this thread's. Each y and z has a row of its own.
  Value *Index = nullptr, *Row = nullptr;
  bool IsSigned = true, IsDivergent = false, SomeReturned = false;
  unsigned Depth = 0;
};
} // namespace

/// A callee must see the source's block too.
Value *TwinProgram::block() {
  if (R.chance(90))
    return coordinate(Intrinsic::nvvm_read_ptx_sreg_ctaid_x);
  Function *Helper =
      Function::Create(FunctionType::get(B.getInt32Ty(), false),
                       GlobalValue::InternalLinkage, "helper", M);
  Helper->addFnAttr(Attribute::NoInline);
  IRBuilder<> Inner(BasicBlock::Create(M.getContext(), "", Helper));
  Inner.CreateRet(
      Inner.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_ctaid_x, {}));
  return B.CreateCall(Helper);
}

Value *TwinProgram::width() {
  return R.chance(25) ? B.getInt32(S.Block[0])
                      : coordinate(Intrinsic::nvvm_read_ptx_sreg_ntid_x);
}

/// Appends the coordinates from \p FirstAxis on to \p Outer, as digits.
Value *TwinProgram::linear(Intrinsic::ID Index, Intrinsic::ID Size,
                           Value *Outer, unsigned FirstAxis) {
  const Extent &E =
      Index == Intrinsic::nvvm_read_ptx_sreg_tid_x ? S.Block : S.Grid;
  for (unsigned Axis = 2; Axis + 1 > FirstAxis; --Axis)
    if (E[Axis] > 1)
      Outer = B.CreateAdd(B.CreateMul(Outer, coordinate(Size, Axis)),
                          coordinate(Index, Axis));
  return Outer;
}

void TwinProgram::mix(Value *V) {
  if (V->getType()->isVectorTy())
    V = B.CreateXor(B.CreateExtractElement(V, uint64_t(0)),
                    B.CreateExtractElement(V, 3));
  B.CreateStore(B.CreateAdd(B.CreateMul(get(Sum), B.getInt32(31)),
                            B.CreateSExtOrTrunc(V, B.getInt32Ty())),
                Sum);
}

Value *TwinProgram::element(Parameter Array, Type *Ty, Value *At) {
  Value *Start = B.CreatePtrAdd(arg(Array), Row);
  return B.CreateGEP(Ty, Start, B.CreateIntCast(At, B.getInt64Ty(), IsSigned));
}

Value *TwinProgram::anyIndex() {
  switch (R.below(10)) {
  case 0:
    return B.CreateAdd(Index, B.getInt32(R.pick<uint32_t>({1, 2, S.Block[0]})));
  case 1:
    return B.CreateSDiv(Index, arg(Number));
  case 2:
    return B.CreateAnd(get(Sum), 63);
  case 3:
    return R.chance(50) ? block() : thread();
  case 4:
    return R.chance(50) ? arg(Number)
                        : coordinate(Intrinsic::nvvm_read_ptx_sreg_nctaid_x);
  default:
    return Index;
  }
}

void TwinProgram::emitLoad() {
  Type *Ty = R.chance(8) ? FixedVectorType::get(B.getInt32Ty(), 4)
                         : cast<Type>(B.getIntNTy(R.pick({8, 16, 32, 32, 64})));
  mix(B.CreateLoad(Ty, element(Input, Ty, anyIndex())));
}

void TwinProgram::emitUpdate() {
  Value *Cell = element(Cells, B.getInt32Ty(), Index);
  if (R.chance(70))
    mix(B.CreateLoad(B.getInt32Ty(), Cell));
  B.CreateStore(get(Sum), Cell);
}

/// A result has four words. The kernel's last step writes the first two.
static Type *resultType(IRBuilderBase &B) {
  return ArrayType::get(B.getInt32Ty(), 4);
}

void TwinProgram::emitCopy() {
  Align Known(R.pick({1, 4}));
  B.CreateMemCpy(
      B.CreatePtrAdd(element(Results, resultType(B), Index), B.getInt64(8)),
      Known, element(Input, resultType(B), anyIndex()), Known,
      R.pick({3, 6, 8}));
}

/// Its products are inexact, so it shows which of them were fused.
Value *TwinProgram::anyFloat() {
  switch (R.below(12)) {
  case 8:
    return B.CreateFNeg(anyFloat());
  case 9: {
    Value *Left = anyFloat();
    return B.CreateBinOp(R.pick({Instruction::FMul, Instruction::FDiv}), Left,
                         anyFloat());
  }
  case 10: {
    // In a twin, these could be constants.
    Value *One = R.chance(50) ? B.CreateUDiv(width(), B.getInt32(S.Block[0]))
                              : B.CreateAnd(block(), 1);
    return R.chance(50) ? B.CreateUIToFP(One, B.getFloatTy())
                        : B.CreateSelect(B.CreateIsNull(One),
                                         ConstantFP::get(B.getFloatTy(), -1),
                                         ConstantFP::get(B.getFloatTy(), 1));
  }
  case 0:
  case 1:
    return arg(Factor);
  case 2:
    return ConstantFP::get(B.getFloatTy(), R.pick({2.0, -2.0, 0.3, -1.7, 0.5}));
  case 3:
    return B.CreateSIToFP(R.chance(50) ? thread() : get(Sum), B.getFloatTy());
  default:
    Value *Integer = B.CreateLoad(B.getInt32Ty(),
                                  element(Input, B.getInt32Ty(), anyIndex()));
    return B.CreateSIToFP(Integer, B.getFloatTy());
  }
}

void TwinProgram::emitArithmetic() {
  auto Product = [&] {
    Value *Left = anyFloat();
    Value *Both = B.CreateFMul(Left, anyFloat());
    return R.chance(3) ? B.CreateFNeg(Both) : Both;
  };
  Value *First = Product();
  Value *Second = R.chance(35) ? Product() : get(Real);
  if (R.chance(50))
    std::swap(First, Second);
  Value *Result =
      R.chance(50) ? B.CreateFAdd(First, Second) : B.CreateFSub(First, Second);
  if (R.chance(4))
    Result = B.CreateFAdd(Result, First);
  B.CreateStore(Result, Real);
  mix(B.CreateBitCast(Result, B.getInt32Ty()));
}

void TwinProgram::emitLocalArray() {
  auto Entry = [&](Value *Of) {
    return B.CreateGEP(B.getInt32Ty(), Table, B.CreateAnd(Of, 3));
  };
  if (!Table) {
    IRBuilderBase::InsertPointGuard Guard(B);
    B.SetInsertPoint(Sum);
    Table = B.CreateAlloca(resultType(B));
    B.CreateMemSet(Table, B.getInt8(1), 16, Align(4));
  }
  B.CreateStore(get(Sum), Entry(block()));
  mix(B.CreateLoad(B.getInt32Ty(), Entry(thread())));
}

void TwinProgram::emitExchange() {
  using namespace Intrinsic;
  if (S.smVersion() >= 70 && S.threads() % 32 == 0 && !SomeReturned &&
      R.chance(40))
    return mix(
        B.CreateIntrinsic(nvvm_shfl_sync_bfly_i32,
                          {B.getInt32(-1), get(Sum),
                           B.getInt32(R.between(1, 31)), B.getInt32(31)}));
  auto Barrier = [&] {
    B.CreateIntrinsic(nvvm_barrier_cta_sync_aligned_all, B.getInt32(0));
  };
  // Only the barrier that ends a copy guards the first write of the next.
  if (Shared || Depth)
    Barrier();
  if (!Shared) {
    bool IsDynamic = R.chance(30) && S.threads() * 4 <= DynamicSharedBytes;
    Type *Ty = ArrayType::get(B.getInt32Ty(), IsDynamic ? 0 : S.threads());
    Shared = new GlobalVariable(
        M, Ty, /*isConstant=*/false,
        IsDynamic ? GlobalValue::ExternalLinkage : GlobalValue::InternalLinkage,
        IsDynamic ? nullptr : UndefValue::get(Ty), "tile", nullptr,
        GlobalValue::NotThreadLocal, SharedSpace);
    Shared->setAlignment(Align(4));
  }
  Value *Own = linear(nvvm_read_ptx_sreg_tid_x, nvvm_read_ptx_sreg_ntid_x,
                      B.getInt32(0), /*FirstAxis=*/0);
  auto Cell = [&](Value *At) {
    return B.CreateGEP(B.getInt32Ty(),
                       B.CreateAddrSpaceCast(Shared, B.getPtrTy()), At);
  };
  B.CreateStore(get(Sum), Cell(Own));
  Barrier();
  // The cell of a thread that has returned holds nothing.
  mix(B.CreateLoad(B.getInt32Ty(),
                   Cell(SomeReturned
                            ? Own
                            : B.CreateSub(B.getInt32(S.threads() - 1), Own))));
}

Value *TwinProgram::condition(bool &IsUniform) {
  unsigned Kind = R.below(6);
  IsUniform = Kind < 3;
  switch (Kind) {
  case 0:
    return B.CreateICmpUGT(arg(Number), B.getInt32(2));
  case 1:
    return B.CreateIsNotNull(
        B.CreateURem(block(), B.getInt32(R.between(2, 5))));
  case 2:
    return B.CreateICmpNE(B.CreateAdd(block(), B.getInt32(1)),
                          coordinate(Intrinsic::nvvm_read_ptx_sreg_nctaid_x));
  case 3:
    return B.CreateICmpSLT(Index, arg(Count));
  case 4:
    return B.CreateIsNotNull(thread());
  default:
    return B.CreateIsNotNull(B.CreateAnd(get(Sum), 6));
  }
}

void TwinProgram::emitReturnUnless(Value *Condition) {
  BasicBlock *Rest = newBlock(), *Return = newBlock();
  B.CreateCondBr(Condition, Rest, Return);
  ReturnInst::Create(M.getContext(), Return);
  B.SetInsertPoint(Rest);
}

/// With two conditions, both can lead to the second arm.
void TwinProgram::emitBranch() {
  BasicBlock *Else = newBlock(), *Join = newBlock();
  bool WasDivergent = IsDivergent;
  for (unsigned Left = R.pick({1, 1, 2}); Left; --Left) {
    bool IsUniform = false;
    Value *Condition = condition(IsUniform);
    IsDivergent |= !IsUniform;
    BasicBlock *Then = newBlock();
    B.CreateCondBr(Condition, Then, Else);
    B.SetInsertPoint(Then);
  }
  emitSteps(2);
  B.CreateBr(Join);
  B.SetInsertPoint(Else);
  if (R.chance(40))
    emitSteps(1);
  B.CreateBr(Join);
  B.SetInsertPoint(Join);
  IsDivergent = WasDivergent;
}

void TwinProgram::emitLoop() {
  bool WasDivergent = IsDivergent, IsUniform = R.chance(60);
  IsDivergent |= !IsUniform;
  Value *Trips = IsUniform ? arg(Number) : B.CreateAnd(Index, 3);
  BasicBlock *Before = B.GetInsertBlock(), *Header = newBlock();
  B.CreateBr(Header);
  B.SetInsertPoint(Header);
  PHINode *Trip = B.CreatePHI(B.getInt32Ty(), 2);
  emitSteps(1);
  Value *Next = B.CreateAdd(Trip, B.getInt32(1));
  Trip->addIncoming(B.getInt32(0), Before);
  Trip->addIncoming(Next, B.GetInsertBlock());
  BasicBlock *After = newBlock();
  B.CreateCondBr(B.CreateICmpULT(Next, Trips), Header, After);
  B.SetInsertPoint(After);
  IsDivergent = WasDivergent;
}

void TwinProgram::emitStep() {
  if (Cooperates && !IsDivergent && R.chance(45))
    return emitExchange();
  unsigned Kind = R.below(Depth < 2 ? 100 : 75);
  if (Kind < 22)
    return emitLoad();
  if (Kind < 40)
    return emitUpdate();
  if (Kind < 58)
    return emitArithmetic();
  if (Kind < 62)
    return emitCopy();
  if (Kind < 65)
    return emitLocalArray();
  if (Kind < 69)
    return mix(
        B.CreateLoad(B.getInt32Ty(), B.CreateGEP(B.getInt32Ty(), arg(Pair),
                                                 B.CreateAnd(anyIndex(), 1))));
  if (Kind < 75) {
    B.CreateAtomicRMW(AtomicRMWInst::Add, arg(Totals),
                      R.chance(50) ? get(Sum) : arg(Number), Align(4),
                      AtomicOrdering::Monotonic);
    return;
  }
  // A thread that returned in a loop would miss an earlier step's next trip.
  if (Kind < 81 && !(Cooperates && Depth)) {
    bool IsUniform = false;
    emitReturnUnless(condition(IsUniform));
    SomeReturned |= !IsUniform;
    return;
  }
  ++Depth;
  if (Kind < 96)
    emitBranch();
  else
    emitLoop();
  --Depth;
}

void TwinProgram::emitSteps(unsigned Most) {
  for (unsigned Left = R.between(1, Most); Left; --Left)
    emitStep();
}

void TwinProgram::emitItem() {
  if (R.chance(70))
    emitLoad();
  emitSteps(3);
  B.CreateStore(get(Sum), element(Results, resultType(B), Index));
}

void TwinProgram::emit() {
  using namespace Intrinsic;
  B.setFastMathFlags([&] {
    FastMathFlags Flags;
    Flags.setAllowContract(R.chance(85));
    return Flags;
  }());
  Sum = B.CreateAlloca(B.getInt32Ty());
  Real = B.CreateAlloca(B.getFloatTy());
  IsSigned = R.chance(70);
  Value *Rows = linear(nvvm_read_ptx_sreg_ctaid_x, nvvm_read_ptx_sreg_nctaid_x,
                       B.getInt32(0), /*FirstAxis=*/1);
  Rows = linear(nvvm_read_ptx_sreg_tid_x, nvvm_read_ptx_sreg_ntid_x, Rows,
                /*FirstAxis=*/1);
  Row = B.CreateShl(B.CreateZExt(Rows, B.getInt64Ty()), TwinRowBits);
  Value *Block = block();
  Index = B.CreateAdd(B.CreateMul(Block, width()), thread());
  B.CreateStore(Index, Sum);
  B.CreateStore(arg(Factor), Real);

  bool IsBounded = R.chance(Cooperates ? 8 : 75);
  if (IsBounded) {
    emitReturnUnless(B.CreateICmpSLT(Index, arg(Count)));
    SomeReturned = true;
  }
  if (!IsBounded || Cooperates || !runsWholeGrid(S) || R.chance(75)) {
    emitItem();
  } else {
    BasicBlock *Before = B.GetInsertBlock(), *Header = newBlock();
    B.CreateBr(Header);
    B.SetInsertPoint(Header);
    PHINode *Current = B.CreatePHI(B.getInt32Ty(), 2);
    Current->addIncoming(std::exchange(Index, Current), Before);
    emitItem();
    Value *Next = B.CreateAdd(
        Current, B.CreateMul(coordinate(nvvm_read_ptx_sreg_nctaid_x), width()));
    Current->addIncoming(Next, B.GetInsertBlock());
    BasicBlock *After = newBlock();
    B.CreateCondBr(B.CreateICmpSLT(Next, arg(Count)), Header, After);
    B.SetInsertPoint(After);
  }
  B.CreateRetVoid();
}

static void chooseLaunch(Settings &S, Random &R) {
  S.Block = R.chance(3) ? Extent{256, 1, 1}
                        : R.pick<Extent>({{1, 1, 1},
                                          {2, 1, 1},
                                          {3, 1, 1},
                                          {4, 1, 1},
                                          {4, 1, 1},
                                          {32, 1, 1},
                                          {2, 2, 1},
                                          {3, 1, 2}});
  S.Grid = R.pick<Extent>({{1, 1, 1}, {1, 1, 1}, {1, 2, 1}, {1, 2, 2}});
  S.Grid[0] = R.between(1, S.Block[0] < 32 ? 27 : 10);
  if (S.Block[0] < 256 && R.chance(80))
    return;
  // One block of the twin, near where an index wraps or a limit is reached.
  uint64_t Edge = (uint64_t(1) << R.between(29, 32)) / S.Block[0];
  S.BlockIndex[0] =
      std::min<uint64_t>(R.chance(30) ? R.below(20) + 9 : Edge, INT32_MAX - 9) +
      R.between(-9, 8);
  S.Grid[0] = R.chance(70) ? INT32_MAX : std::max(S.BlockIndex[0] + 1, 100U);
}

void generate::emitTwinProgram(Module &M, Settings &S, Random &R) {
  chooseLaunch(S, R);
  IRBuilder<> B(M.getContext());
  Type *Pointer = B.getPtrTy(), *Word = B.getInt32Ty();
  Function *Kernel =
      Function::Create(FunctionType::get(B.getVoidTy(),
                                         {Pointer, Pointer, Pointer, Pointer,
                                          Word, Word, B.getFloatTy(), Pointer},
                                         false),
                       GlobalValue::ExternalLinkage, Settings::KernelName, M);
  Kernel->setCallingConv(CallingConv::PTX_Kernel);
  Kernel->setConvergent();
  Kernel->addFnAttr(llvm::twins::TwinAttribute, "true");
  // The twin has a version for this width.
  if (S.Block[0] < 256 && R.chance(60))
    Kernel->addFnAttr("nvvm.maxntid", utostr(S.threads()));
  S.attachTo(*Kernel);

  bool IsRestricted = R.chance(50);
  for (Parameter Array : {Input, Cells, Results, Totals}) {
    setArgumentBytes(*Kernel->getArg(Array), APInt(64, twinArray(Array)));
    if (IsRestricted)
      Kernel->addParamAttr(Array, Attribute::NoAlias);
  }
  uint64_t Items = uint64_t(S.Block[0]) * S.Grid[0];
  if (runsWholeGrid(S))
    Items = R.chance(50) ? Items : R.below(Items * R.pick({1, 1, 3}) + 1);
  setArgumentBytes(*Kernel->getArg(Count),
                   APInt(32, std::min<uint64_t>(Items, INT32_MAX)));
  setArgumentBytes(*Kernel->getArg(Number), APInt(32, R.between(1, 5)));
  setArgumentBytes(*Kernel->getArg(Factor),
                   APInt::floatToBits(float(R.between(1, 99)) / 7));
  llvm::Argument &ByValue = *Kernel->getArg(Pair);
  ByValue.addAttr(
      Attribute::getWithByValType(M.getContext(), ArrayType::get(Word, 2)));
  ByValue.addAttr(Attribute::getWithAlignment(M.getContext(), Align(4)));
  ByValue.addAttr(Attribute::ReadOnly);
  setArgumentBytes(ByValue, R.bits(64));
  TwinProgram(*Kernel, S, R).emit();
}
