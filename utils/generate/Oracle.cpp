//===- Oracle.cpp - Run a program's IR on the host ------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each thread in turn runs to its next barrier. That order is as good as any,
// because a program with a data race is rejected.
//
//===----------------------------------------------------------------------===//

#include "Oracle.h"
#include "AsmAccesses.h"
#include "Executor.h"
#include "InlineAssembly.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstVisitor.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::generate;

namespace {

class Oracle : Executor, public InstVisitor<Oracle> {
public:
  Oracle(const Module &M, const Settings &S, unsigned Placement,
         OracleLimits Limits)
      : Executor(M.getDataLayout(), Placement), M(M), S(S),
        DL(M.getDataLayout()), Limits(Limits) {}

  Expected<ExpectedMemory> run();

  void visitInstruction(const Instruction &I) { interpret(I); }
  /// Only barriers order the accesses of different threads here.
  void visitFenceInst(const FenceInst &) {}
  void visitAllocaInst(const AllocaInst &I);
  void visitLoadInst(const LoadInst &I);
  void visitStoreInst(const StoreInst &I);
  void visitAtomicRMWInst(const AtomicRMWInst &I);
  void visitAtomicCmpXchgInst(const AtomicCmpXchgInst &I);
  void visitIntrinsicInst(const IntrinsicInst &I);
  void visitCallInst(const CallInst &I);

private:
  static constexpr unsigned DepthLimit = 16;
  static constexpr uint64_t SizeLimit = 1 << 16;

  void placeSymbols();
  std::vector<Frame> startThread(const Function &Kernel);
  const Instruction *runToBarrier();

  std::optional<uint64_t> access(const Datum &Pointer, unsigned AS,
                                 uint64_t Size, Align A, AccessKind Kind);
  std::optional<uint64_t> access(const Value *Pointer, uint64_t Size, Align A,
                                 AccessKind Kind);
  std::optional<uint64_t> atomicAccess(const Value *Pointer, Type *Ty, Align A,
                                       AccessKind Kind);
  template <typename Fill> void fill(const Fill &I);
  void transfer(const CallInst &I, uint64_t Size, Align To, Align From);
  void runAsm(const CallInst &I);
  void runStatements(const CallInst &I, ArrayRef<AsmStatement> Statements);
  void runArithmetic(const CallInst &I);

  const Module &M;
  const Settings &S;
  const DataLayout &DL;
  unsigned Thread = 0, Steps = 0;
  OracleLimits Limits;
};

} // namespace

std::optional<uint64_t> Oracle::access(const Datum &Pointer, unsigned AS,
                                       uint64_t Size, Align A,
                                       AccessKind Kind) {
  const Object *O = Pointer.Base;
  uint64_t Address = Pointer.address();
  // A kernel's const pointer argument points to global memory that is
  // read-only.
  if (AS == ConstSpace && O == &Mem.arena() && Kind == Read)
    return access(Pointer, GlobalSpace, Size, A, ReadInvariant);
  if (!O || Size > SizeLimit || !O->contains(Address, Size))
    reject("access out of bounds");
  else if (AS != GenericSpace && homeOf(AS) != O->Home)
    reject("access in the wrong space");
  else if (A > O->Alignment || !isAligned(A, Address))
    reject("misaligned access");
  else if ((Kind == Write || Kind == Accumulate) && !O->Writable)
    reject("write to a constant");
  else if (!Mem.claim({{Address, Size, Thread, Kind}}))
    reject("data race");
  return Problem.empty() ? std::optional(Address) : std::nullopt;
}

std::optional<uint64_t> Oracle::access(const Value *Pointer, uint64_t Size,
                                       Align A, AccessKind Kind) {
  return access(definedValueOf(Pointer),
                Pointer->getType()->getPointerAddressSpace(), Size, A, Kind);
}

std::optional<uint64_t> Oracle::atomicAccess(const Value *Pointer, Type *Ty,
                                             Align A, AccessKind Kind) {
  const Object *O = valueOf(Pointer).Base;
  if (!Ty->isIntegerTy() || !O ||
      (O->Home != GlobalSpace && O->Home != SharedSpace))
    reject("unsupported atomic operation");
  return access(Pointer, DL.getTypeStoreSize(Ty), A, Kind);
}

void Oracle::visitAllocaInst(const AllocaInst &I) {
  std::optional<TypeSize> Size = I.getAllocationSize(DL);
  if (!Size || *Size > SizeLimit)
    return reject("unsupported allocation");
  define(I, Datum::pointerTo(Mem.place(*Size, I.getAlign(), LocalSpace),
                             I.getType(), Mem));
}

void Oracle::visitLoadInst(const LoadInst &I) {
  bool Invariant = I.hasMetadata(LLVMContext::MD_invariant_load);
  std::optional<ConstantRange> Range;
  if (const MDNode *Node = I.getMetadata(LLVMContext::MD_range))
    Range = getConstantRangeFromMetadata(*Node);
  if (auto Address =
          access(I.getPointerOperand(), DL.getTypeStoreSize(I.getType()),
                 I.getAlign(), Invariant ? ReadInvariant : Read))
    define(I, loadValue(Mem, *Address, I.getType()), Range);
}

void Oracle::visitStoreInst(const StoreInst &I) {
  Type *Ty = I.getValueOperand()->getType();
  if (const Object *Base = valueOf(I.getValueOperand()).Base;
      !Limits.StoresAddresses && Base && Base != &Mem.arena() &&
      valueOf(I.getPointerOperand()).Base == &Mem.arena())
    return reject("store of a variable's address");
  if (auto Address = access(I.getPointerOperand(), DL.getTypeStoreSize(Ty),
                            I.getAlign(), Write))
    if (!storeValue(Mem, *Address, valueOf(I.getValueOperand()), Ty))
      reject("store of poison or an unspecified NaN");
}

static std::optional<APInt> combine(AtomicRMWInst::BinOp Operation,
                                    const APInt &Old, const APInt &V) {
  switch (Operation) {
  case AtomicRMWInst::Xchg:
    return V;
  case AtomicRMWInst::Add:
    return Old + V;
  case AtomicRMWInst::Sub:
    return Old - V;
  case AtomicRMWInst::And:
    return Old & V;
  case AtomicRMWInst::Nand:
    return ~(Old & V);
  case AtomicRMWInst::Or:
    return Old | V;
  case AtomicRMWInst::Xor:
    return Old ^ V;
  case AtomicRMWInst::Max:
    return APIntOps::smax(Old, V);
  case AtomicRMWInst::Min:
    return APIntOps::smin(Old, V);
  case AtomicRMWInst::UMax:
    return APIntOps::umax(Old, V);
  case AtomicRMWInst::UMin:
    return APIntOps::umin(Old, V);
  case AtomicRMWInst::UIncWrap:
    return Old.uge(V) ? APInt::getZero(V.getBitWidth()) : Old + 1;
  case AtomicRMWInst::UDecWrap:
    return Old.isZero() || Old.ugt(V) ? V : Old - 1;
  default:
    return std::nullopt;
  }
}

void Oracle::visitAtomicRMWInst(const AtomicRMWInst &I) {
  bool Commutes = I.getOperation() == AtomicRMWInst::Add && I.use_empty() &&
                  I.getType()->isIntegerTy(32);
  Datum Operand = definedValueOf(I.getValOperand());
  auto Address = atomicAccess(I.getPointerOperand(), I.getType(), I.getAlign(),
                              Commutes ? Accumulate : Write);
  if (!Address)
    return;
  Datum Old = loadValue(Mem, *Address, I.getType());
  std::optional<APInt> New = combine(I.getOperation(), Old.Bits, Operand.Bits);
  if (Old.Undefined || !New)
    return reject("undefined or unsupported atomic operation");
  Mem.write(*Address, *New);
  define(I, Old);
}

void Oracle::visitAtomicCmpXchgInst(const AtomicCmpXchgInst &I) {
  Type *Ty = I.getCompareOperand()->getType();
  Datum Wanted = definedValueOf(I.getCompareOperand());
  Datum New = definedValueOf(I.getNewValOperand());
  auto Address = atomicAccess(I.getPointerOperand(), Ty, I.getAlign(), Write);
  if (!Address)
    return;
  Datum Old = loadValue(Mem, *Address, Ty);
  if (Old.Undefined || I.isWeak())
    return reject("undefined or weak exchange");
  bool Equal = Old.Bits == Wanted.Bits;
  if (Equal)
    Mem.write(*Address, New.Bits);
  define(I, {APInt(),
             ConstantStruct::get(cast<StructType>(I.getType()),
                                 ConstantInt::get(Ty, Old.Bits),
                                 ConstantInt::getBool(I.getContext(), Equal))});
}

/// Stores copies of a byte, or of a pattern.
template <typename Fill> void Oracle::fill(const Fill &I) {
  Type *Ty = I.getValue()->getType();
  uint64_t Stride = DL.getTypeAllocSize(Ty);
  uint64_t Size =
      Stride * definedValueOf(I.getLength()).Bits.getLimitedValue(UINT32_MAX);
  Datum Pattern = definedValueOf(I.getValue());
  if (auto To =
          access(I.getRawDest(), Size, I.getDestAlign().valueOrOne(), Write))
    for (uint64_t Offset = 0; Offset < Size; Offset += Stride)
      if (!storeValue(Mem, *To + Offset, Pattern, Ty))
        return reject("store of an unspecified NaN");
}

/// Copies to the call's first argument from its second.
void Oracle::transfer(const CallInst &I, uint64_t Size, Align To, Align From) {
  auto Target = access(I.getArgOperand(0), Size, To, Write);
  auto Source = access(I.getArgOperand(1), Size, From, Read);
  if (!Target || !Source)
    return;
  if (!isa<AnyMemMoveInst>(I) && AbsoluteDifference(*Target, *Source) < Size)
    return reject("overlapping copy");
  Mem.copy(*Target, *Source, Size);
}

void Oracle::visitIntrinsicInst(const IntrinsicInst &I) {
  if (auto Register = S.specialRegister(I.getIntrinsicID(), Thread))
    return define(I, Datum::integer(APInt(32, *Register)), I.getRange());
  if (const auto *Set = dyn_cast<AnyMemSetInst>(&I))
    return fill(*Set);
  if (const auto *Set = dyn_cast<MemSetPatternInst>(&I))
    return fill(*Set);
  if (const auto *Copy = dyn_cast<AnyMemTransferInst>(&I))
    return transfer(I, definedValueOf(Copy->getLength()).Bits.getLimitedValue(),
                    Copy->getDestAlign().valueOrOne(),
                    Copy->getSourceAlign().valueOrOne());
  auto CopyAsync = [&](unsigned Size) {
    const auto *Wait = dyn_cast<IntrinsicInst>(I.getNextNode());
    if (!Wait || Wait->getIntrinsicID() != Intrinsic::nvvm_cp_async_wait_all)
      reject("a copy that is not awaited at once");
    transfer(I, Size, Align(Size), Align(Size));
  };
  switch (I.getIntrinsicID()) {
  case Intrinsic::nvvm_cp_async_ca_shared_global_4:
    return CopyAsync(4);
  case Intrinsic::nvvm_cp_async_ca_shared_global_8:
    return CopyAsync(8);
  case Intrinsic::nvvm_cp_async_ca_shared_global_16:
    return CopyAsync(16);
  case Intrinsic::nvvm_cp_async_wait_all:
    return;
  case Intrinsic::launder_invariant_group:
    return define(I, valueOf(I.getArgOperand(0)));
  default:
    return visitInstruction(I);
  }
}

void Oracle::runStatements(const CallInst &I,
                           ArrayRef<AsmStatement> Statements) {
  Type *Ty = I.getType();
  Datum Result = Datum::undefined(Ty, Mem);
  for (const AsmStatement &Next : Statements) {
    if (Next.Guard && definedValueOf(Next.Guard).Bits.isOne() == Next.IsNegated)
      continue;
    if (Next.Does == AsmStatement::Move) {
      Result = fromBytes(APInt(DL.getTypeSizeInBits(Ty), Next.Number), Ty, Mem);
      continue;
    }
    if (Next.Does == AsmStatement::CreatePolicy) {
      Result = Datum::undefined(Ty, Mem);
      continue;
    }
    Datum Pointer = definedValueOf(Next.Address);
    Pointer.Bits += Next.Number;
    auto Address =
        access(Pointer, GlobalSpace, 4, Align(4), Next.Stored ? Write : Read);
    if (!Address)
      return;
    if (!Next.Stored)
      Result = loadValue(Mem, *Address, Ty);
    else if (!storeValue(Mem, *Address, valueOf(Next.Stored),
                         Next.Stored->getType()))
      reject("store of poison or an unspecified NaN");
  }
  define(I, std::move(Result));
}

void Oracle::runArithmetic(const CallInst &I) {
  SmallVector<APInt> Operands;
  for (const Value *Operand : I.args())
    if (auto Bytes = toBytes(definedValueOf(Operand), Operand->getType(), Mem))
      Operands.push_back(*Bytes);
  std::optional<APInt> Result = Operands.size() == I.arg_size()
                                    ? computeAssembly(I, Operands)
                                    : std::nullopt;
  if (!Result)
    return reject("unsupported inline asm");
  Datum D = fromBytes(*Result, I.getType(), Mem);
  // PTX leaves the bits of a NaN open.
  D.Undefined |= D.Composite && D.Composite->isNaN();
  define(I, std::move(D));
}

void Oracle::runAsm(const CallInst &I) {
  StringRef Text = cast<InlineAsm>(I.getCalledOperand())->getAsmString();
  const AsmAccess *Form =
      find_if(AsmAccesses, [&](const AsmAccess &A) { return A.Text == Text; });
  if (Form == std::end(AsmAccesses)) {
    auto Statements = parseStatements(I);
    return Statements ? runStatements(I, *Statements) : runArithmetic(I);
  }
  if (I.arg_size() != 1U + Form->IsStore ||
      !I.getOperand(Form->IsStore)->getType()->isIntOrPtrTy())
    return reject("unsupported inline asm");
  Datum Pointer = definedValueOf(I.getArgOperand(0));
  Pointer.Bits += Form->Offset;
  auto Address =
      access(Pointer, Form->Home, 4, Align(4), Form->IsStore ? Write : Read);
  if (!Address)
    return;
  if (Form->IsStore)
    return Mem.write(*Address,
                     definedValueOf(I.getArgOperand(1)).Bits.zextOrTrunc(32));
  Datum D = loadValue(Mem, *Address, I.getType());
  if (Form->ShowsAddress)
    D.Bits ^= *Address;
  define(I, std::move(D));
}

void Oracle::visitCallInst(const CallInst &I) {
  if (I.isInlineAsm())
    return runAsm(I);
  // These only mark a scope. The choice of inputs keeps its promise.
  if (I.getCalledOperand()->getName().starts_with("__ptxfold_restrict"))
    return;
  Datum Target = definedValueOf(I.getCalledOperand());
  auto Callee = find_if(
      M, [&](const Function &F) { return Mem.objectOf(F) == Target.Base; });
  if (Callee == M.end() || Callee->isDeclaration() || Callee->isVarArg() ||
      Callee->getFunctionType() != I.getFunctionType() ||
      Callee->getCallingConv() != I.getCallingConv() ||
      Stack->size() == DepthLimit)
    return reject("invalid call");

  Frame Entered{&Callee->getEntryBlock().front()};
  for (const Argument &A : Callee->args()) {
    unsigned N = A.getArgNo();
    auto Convention = [&](AttributeList Of) {
      return Of.getParamAttrs(N).removeAttribute(M.getContext(),
                                                 Attribute::NoAlias);
    };
    if (Convention(I.getAttributes()) != Convention(Callee->getAttributes()))
      return reject("caller and callee disagree on an argument");
    Datum D = valueOf(I.getArgOperand(N));
    if (A.hasByValAttr()) {
      uint64_t Size = DL.getTypeAllocSize(A.getParamByValType());
      // Without an attribute, the target may assume the type's own alignment.
      Align Alignment =
          A.getParamAlign().value_or(DL.getABITypeAlign(A.getParamByValType()));
      const Object &Copy = Mem.place(Size, Alignment, LocalSpace);
      if (auto From = access(I.getArgOperand(N), Size, Alignment, Read))
        Mem.copy(Copy.Begin, *From, Size);
      D = Datum::pointerTo(Copy, A.getType(), Mem);
    }
    Entered.Values[&A] = std::move(D);
  }
  Stack->push_back(std::move(Entered));
}

void Oracle::placeSymbols() {
  for (const Function &F : M)
    Mem.place(F);
  for (const GlobalVariable &GV : M.globals()) {
    const Object &O = Mem.place(GV);
    if (O.Home == SharedSpace)
      continue;
    if (!GV.hasInitializer() || O.Size > SizeLimit ||
        !storeValue(Mem, O.Begin, evaluateConstant(*GV.getInitializer(), Mem),
                    GV.getValueType()))
      reject("@" + GV.getName() + " has no usable initializer");
  }
}

std::vector<Frame> Oracle::startThread(const Function &Kernel) {
  std::vector<Frame> Frames(1, {&Kernel.getEntryBlock().front()});
  Stack = &Frames;
  for (const Argument &A : Kernel.args()) {
    APInt Bytes = argumentBytes(A);
    if (A.hasByValAttr()) {
      const Object &Copy = Mem.place(
          Bytes.getBitWidth() / 8, A.getParamAlign().valueOrOne(), LocalSpace);
      Mem.write(Copy.Begin, Bytes);
      define(A, Datum::pointerTo(Copy, A.getType(), Mem));
    } else if (A.getType()->isAggregateType()) {
      reject("unsupported aggregate parameter");
    } else {
      define(A, fromBytes(Bytes, A.getType(), Mem), A.getRange());
    }
  }
  return Frames;
}

/// Returns the barrier at which the thread stops, or null at its end.
const Instruction *Oracle::runToBarrier() {
  while (isRunning()) {
    fetch();
    if (++Steps > Limits.Steps)
      reject("too many steps");
    if (const auto *Call = dyn_cast<IntrinsicInst>(Current))
      if (Call->getIntrinsicID() ==
          Intrinsic::nvvm_barrier_cta_sync_aligned_all) {
        if (!definedValueOf(Call->getArgOperand(0)).Bits.isZero())
          reject("unsupported barrier");
        return Current;
      }
    visit(const_cast<Instruction &>(*Current));
  }
  return nullptr;
}

Expected<ExpectedMemory> Oracle::run() {
  placeSymbols();
  std::vector<std::vector<Frame>> Threads;
  while (Threads.size() < S.threads())
    Threads.push_back(startThread(*M.getFunction(Settings::KernelName)));

  if (!Problem.empty())
    return createStringError(Twine(Problem));

  const Instruction *Barrier = nullptr;
  do {
    for (Thread = 0; Thread < Threads.size(); ++Thread) {
      Stack = &Threads[Thread];
      const Instruction *Reached = runToBarrier();
      if (Thread > 0 && Reached != Barrier)
        reject("divergent barrier");
      if (!Problem.empty())
        return createStringError(
            formatv("{0} in thread {1}:{2}", Problem, Thread, *Current));
      Barrier = Reached;
    }
    Mem.synchronize();
  } while (Barrier);

  ExpectedMemory Result;
  for (uint64_t Address : Mem.arenaLines()) {
    ExpectedLine &Line = Result.emplace_back(ExpectedLine{Address, {}});
    for (auto [I, Byte] : enumerate(Line.Bytes))
      if (std::optional<APInt> Bits = Mem.read(Address + I, 1))
        Byte = Bits->getZExtValue();
  }
  return Result;
}

Expected<ExpectedMemory> generate::runOracle(const Module &M, const Settings &S,
                                             unsigned Placement,
                                             OracleLimits Limits) {
  return Oracle(M, S, Placement, Limits).run();
}

Expected<ExpectedMemory> generate::runOracleTwice(const Module &M,
                                                  const Settings &S,
                                                  OracleLimits Limits) {
  Expected<ExpectedMemory> Lines = runOracle(M, S, /*Placement=*/1, Limits);
  if (Lines &&
      expectedToOptional(runOracle(M, S, /*Placement=*/2, Limits)) != *Lines)
    return createStringError("the result depends on a variable's address");
  return Lines;
}
