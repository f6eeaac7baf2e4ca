//===- TeamProgram.cpp - Threads that share memory ------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "TeamProgram.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::generate;

namespace {
/// An array with one word for each thread.
struct Array {
  /// Generic pointers, which all have the same address.
  SmallVector<Value *, 3> Names;
  bool IsWritable = true;
};

/// Writes the body of one function.
class Team {
public:
  Team(Function &F, const Settings &S, Random &R, unsigned Depth)
      : M(*F.getParent()), S(S), R(R), Depth(Depth),
        B(BasicBlock::Create(F.getContext(), "", &F)),
        Sum(B.CreateAlloca(B.getInt32Ty())),
        Thread(B.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_tid_x, {})) {
    F.setConvergent();
    B.CreateStore(Thread, Sum);
  }

  void emitKernel(Function &Kernel);

private:
  Value *sum() { return B.CreateLoad(B.getInt32Ty(), Sum); }
  void addToSum(Value *V) {
    B.CreateStore(B.CreateAdd(B.CreateMul(sum(), B.getInt32(31)), V), Sum);
  }
  Value *cellOf(const Array &A, unsigned Distance);
  Value *addShared(bool IsDynamic);
  Function *addHelper(Type *Result, ArrayRef<Type *> Parameters);
  void emitBarrier();
  void emitInterval();
  void emitLoop();
  void emitCall();
  void emitSteps();

  Module &M;
  const Settings &S;
  Random &R;
  unsigned Depth;
  IRBuilder<> B;
  Value *Sum, *Thread;
  SmallVector<Array> Arrays;
};
} // namespace

/// The cell of the thread \p Distance further on.
Value *Team::cellOf(const Array &A, unsigned Distance) {
  Value *Index = Thread;
  if (Distance)
    Index = B.CreateURem(B.CreateAdd(Thread, B.getInt32(Distance)),
                         B.getInt32(S.threads()));
  return B.CreateInBoundsGEP(B.getInt32Ty(), R.pickFrom(A.Names), Index);
}

Value *Team::addShared(bool IsDynamic) {
  Type *Ty = ArrayType::get(B.getInt32Ty(), IsDynamic ? 0 : S.threads());
  auto *GV = new GlobalVariable(M, Ty, /*isConstant=*/false,
                                IsDynamic ? GlobalValue::ExternalLinkage
                                          : GlobalValue::InternalLinkage,
                                IsDynamic ? nullptr : UndefValue::get(Ty),
                                "cells" + Twine(M.global_size()), nullptr,
                                GlobalValue::NotThreadLocal, SharedSpace);
  GV->setAlignment(Align(4));
  return B.CreateAddrSpaceCast(GV, B.getPtrTy());
}

Function *Team::addHelper(Type *Result, ArrayRef<Type *> Parameters) {
  Function *Helper =
      Function::Create(FunctionType::get(Result, Parameters, false),
                       GlobalValue::InternalLinkage, "helper", M);
  Helper->setConvergent();
  if (R.chance(25))
    Helper->addFnAttr(Attribute::NoInline);
  return Helper;
}

void Team::emitBarrier() {
  IRBuilderBase::InsertPointGuard Guard(B);
  if (R.chance(20)) {
    Function *Wait = addHelper(B.getVoidTy(), {});
    B.CreateCall(Wait);
    B.SetInsertPoint(BasicBlock::Create(M.getContext(), "", Wait));
    B.SetInsertPoint(B.CreateRetVoid());
  }
  B.CreateIntrinsic(Intrinsic::nvvm_barrier_cta_sync_aligned_all,
                    B.getInt32(0));
}

void Team::emitInterval() {
  // For each array, how far a thread is from the cell that it owns.
  SmallVector<std::optional<unsigned>> Owned;
  for (const Array &A : Arrays)
    Owned.push_back(A.IsWritable && R.chance(60)
                        ? std::optional<unsigned>(R.below(2))
                        : std::nullopt);
  for (unsigned Left = R.between(1, 5); Left; --Left) {
    size_t N = R.below(Arrays.size());
    Value *Cell = cellOf(Arrays[N], Owned[N].value_or(R.below(3)));
    if (!Owned[N] || R.chance(40))
      addToSum(B.CreateLoad(B.getInt32Ty(), Cell));
    else if (R.chance(85))
      B.CreateStore(sum(), Cell);
    else
      addToSum(B.CreateAtomicRMW(AtomicRMWInst::Add, Cell, sum(), Align(4),
                                 AtomicOrdering::Monotonic));
  }
  emitBarrier();
}

void Team::emitLoop() {
  Value *Trips =
      R.chance(50)
          ? cast<Value>(B.getInt32(R.between(2, 5)))
          : B.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_nctaid_x, {});
  BasicBlock *Before = B.GetInsertBlock();
  auto *Header = BasicBlock::Create(M.getContext(), "", Before->getParent());
  B.CreateBr(Header);
  B.SetInsertPoint(Header);
  PHINode *Trip = B.CreatePHI(B.getInt32Ty(), 2);
  ++Depth;
  emitSteps();
  --Depth;
  Value *Next = B.CreateNSWAdd(Trip, B.getInt32(1));
  Trip->addIncoming(B.getInt32(0), Before);
  Trip->addIncoming(Next, B.GetInsertBlock());
  auto *After = BasicBlock::Create(M.getContext(), "", Before->getParent());
  B.CreateCondBr(B.CreateICmpSLT(Next, Trips), Header, After);
  B.SetInsertPoint(After);
}

/// The helper has one name for each array, so any may be restricted.
void Team::emitCall() {
  SmallVector<Value *> Arguments;
  for (const Array &A : Arrays)
    Arguments.push_back(R.pickFrom(A.Names));
  Function *Helper = addHelper(
      B.getInt32Ty(), SmallVector<Type *>(Arrays.size(), B.getPtrTy()));
  addToSum(B.CreateCall(Helper, Arguments));
  Team Inner(*Helper, S, R, Depth + 1);
  for (auto [Parameter, A] : zip(Helper->args(), Arrays)) {
    if (R.chance(70))
      Parameter.addAttr(Attribute::NoAlias);
    Inner.Arrays.push_back({{&Parameter}, A.IsWritable && R.chance(80)});
  }
  Inner.emitSteps();
  Inner.B.CreateRet(Inner.sum());
}

void Team::emitSteps() {
  for (unsigned Left = R.between(1, 3); Left; --Left)
    if (Depth == 2 || R.chance(60))
      emitInterval();
    else if (R.chance(50))
      emitLoop();
    else
      emitCall();
}

/// The first parameter takes the sums, and the others are arrays.
void Team::emitKernel(Function &Kernel) {
  for (Argument &A : Kernel.args()) {
    setArgumentBytes(A, APInt(64, Memory(M.getDataLayout(), 0).arena().Begin +
                                      (A.getArgNo() << 12)));
    if (R.chance(70))
      A.addAttr(Attribute::NoAlias);
    if (A.getArgNo())
      Arrays.push_back({{&A}, R.chance(75)});
  }
  for (bool IsDynamic : {false, true}) {
    if (R.chance(40))
      continue;
    Array &Shared = Arrays.emplace_back(Array{{addShared(IsDynamic)}});
    if (IsDynamic)
      Shared.Names.push_back(addShared(IsDynamic));
    if (S.smVersion() >= 90 && R.chance(50))
      Shared.Names.push_back(B.CreateIntrinsic(
          Intrinsic::nvvm_mapa, {Shared.Names.front(), B.getInt32(0)}));
    B.CreateStore(Thread, cellOf(Shared, 0));
  }
  emitBarrier();
  emitSteps();
  emitSteps();
  B.CreateStore(sum(), cellOf({{Kernel.getArg(0)}}, 0));
  B.CreateRetVoid();
}

void generate::emitTeamProgram(Module &M, const Settings &S, Random &R) {
  LLVMContext &Context = M.getContext();
  SmallVector<Type *> Parameters(R.between(2, 4),
                                 PointerType::get(Context, GenericSpace));
  Function *Kernel = Function::Create(
      FunctionType::get(Type::getVoidTy(Context), Parameters, false),
      GlobalValue::ExternalLinkage, Settings::KernelName, M);
  Kernel->setCallingConv(CallingConv::PTX_Kernel);
  S.attachTo(*Kernel);
  Team(*Kernel, S, R, /*Depth=*/0).emitKernel(*Kernel);
}
