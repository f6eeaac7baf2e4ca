//===- ProgramBuilder.cpp - Build IR whose values are known ---------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Values are computed on demand from their operands, and cached in the lane.
//
//===----------------------------------------------------------------------===//

#include "ProgramBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Transforms/Utils/CodeExtractor.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::generate;

APInt Random::bits(unsigned Width) {
  SmallVector<uint64_t, 2> Words(APInt::getNumWords(Width));
  for (uint64_t &Word : Words)
    Word = Engine();
  return APInt(Width, Words);
}

APInt Random::interestingBits(unsigned Width) {
  if (chance(30))
    return bits(Width);
  APInt Edge = pick({APInt::getZero(Width), APInt::getSignedMinValue(Width),
                     APInt::getOneBitSet(Width, below(Width))});
  return Edge + wrapped(Width, pick({-2, -1, 0, 0, 1, 2}));
}

ProgramBuilder::ProgramBuilder(Random &R, Module &M, const Settings &S)
    : IRBuilder(M.getContext()), R(R), M(M), S(S),
      Mem(M.getDataLayout(), /*Placement=*/0), Checksum(getInt32(1)),
      Draft(Function::Create(FunctionType::get(getVoidTy(), false),
                             GlobalValue::ExternalLinkage, "", M)),
      AllLanes(1) {
  for (unsigned Thread = 0; Thread < S.threads(); ++Thread)
    Lanes.push_back(&AllLanes.emplace_back(Lane{&AllLanes.front(), Thread}));
  SetInsertPoint(newBlock("entry"));

  ThreadIndex = specialRegister(Intrinsic::nvvm_read_ptx_sreg_tid_x);
  auto AddDimension = [&](Intrinsic::ID ID, unsigned Size, unsigned Scale) {
    if (Size > 1)
      ThreadIndex = CreateAdd(ThreadIndex,
                              CreateMul(specialRegister(ID), getInt32(Scale)));
  };
  AddDimension(Intrinsic::nvvm_read_ptx_sreg_tid_y, S.Block[1], S.Block[0]);
  AddDimension(Intrinsic::nvvm_read_ptx_sreg_tid_z, S.Block[2],
               S.Block[0] * S.Block[1]);
}

BasicBlock *ProgramBuilder::newBlock(const Twine &Name) {
  return BasicBlock::Create(Context, Name, Draft);
}

Datum ProgramBuilder::valueIn(Lane &L, const Value *V) {
  if (const auto *C = dyn_cast<Constant>(V))
    return evaluateConstant(*C, Mem);
  for (Lane *Scope = &L; Scope; Scope = Scope->Outer)
    if (auto Found = Scope->Known.find(V); Found != Scope->Known.end())
      return Found->second;

  const auto *I = cast<Instruction>(V);
  assert(!isa<PHINode>(I) && !I->mayReadOrWriteMemory() && "never bound");
  const auto *Call = dyn_cast<CallInst>(I);
  if (Call)
    if (auto Register = S.specialRegister(Call->getIntrinsicID(), L.Thread))
      return Datum::integer(APInt(32, *Register));
  SmallVector<Datum, 3> Operands;
  for (const Value *Operand : Call ? Call->args() : I->operands())
    Operands.push_back(valueIn(L, Operand));
  return L.Known[V] = evaluate(*I, Operands, Mem);
}

void ProgramBuilder::bind(const Value *V, function_ref<Datum(Lane &)> Yield) {
  for (Lane *L : Lanes) {
    Datum D = Yield(*L);
    L->Known[V] = std::move(D);
  }
}

bool ProgramBuilder::allLanes(const Value *V,
                              function_ref<bool(const Datum &)> Test) {
  return all_of(Lanes, [&](Lane *L) { return Test(valueIn(*L, V)); });
}

static void drop(const BrokenFlag &Flag) {
  auto *I = const_cast<Instruction *>(Flag.Owner);
  if (auto *GEP = dyn_cast<GetElementPtrInst>(I)) {
    GEPNoWrapFlags Flags = GEP->getNoWrapFlags();
    GEP->setNoWrapFlags(Flag.Which == BrokenFlag::InBounds
                            ? Flags.withoutNoUnsignedSignedWrap()
                            : Flags.withoutNoUnsignedWrap());
  } else if (Flag.Which == BrokenFlag::SignedWrap) {
    I->setHasNoSignedWrap(false);
  } else if (Flag.Which == BrokenFlag::UnsignedWrap) {
    I->setHasNoUnsignedWrap(false);
  } else {
    I->dropPoisonGeneratingFlags();
  }
}

Value *ProgramBuilder::settle(Value *V) {
  for (Lane *L : Lanes)
    for_each(valueIn(*L, V).Broken, drop);
  return V;
}

FlagOdds ProgramBuilder::randomOdds() {
  return {R.pick({0U, 50U, 100U, 100U}), R.pick({0U, 0U, 50U, 100U}),
          R.pick({0U, 50U, 100U, 100U})};
}

Value *ProgramBuilder::withFlags(Value *V, const FlagOdds &Odds) {
  auto *I = cast<Instruction>(V);
  bool Signed = R.chance(Odds.Signed), Unsigned = R.chance(Odds.Unsigned);
  bool Other = R.chance(Odds.Other);
  if (auto *GEP = dyn_cast<GetElementPtrInst>(I)) {
    GEPNoWrapFlags Flags;
    if (Other)
      Flags = R.chance(90) ? GEPNoWrapFlags::inBounds()
                           : GEPNoWrapFlags::noUnsignedSignedWrap();
    if (Unsigned)
      Flags |= GEPNoWrapFlags::noUnsignedWrap();
    GEP->setNoWrapFlags(Flags);
  } else if (isa<OverflowingBinaryOperator, TruncInst>(I)) {
    I->setHasNoSignedWrap(Signed);
    I->setHasNoUnsignedWrap(Unsigned);
  } else if (auto *Or = dyn_cast<PossiblyDisjointInst>(I)) {
    Or->setIsDisjoint(Other);
  } else if (auto *Cmp = dyn_cast<ICmpInst>(I)) {
    Cmp->setSameSign(Other && Signed && Unsigned);
  } else if (isa<ZExtInst>(I)) {
    I->setNonNeg(Other);
  } else if (isa<PossiblyExactOperator>(I)) {
    I->setIsExact(Other);
  }
  return V;
}

Value *ProgramBuilder::parameter(Type *Ty, const APInt &Bytes,
                                 ArrayRef<Attribute> Attributes) {
  Parameters.push_back({std::make_unique<Argument>(Ty), Bytes,
                        SmallVector<Attribute, 2>(Attributes)});
  Argument *A = Parameters.back().StandIn.get();
  AllLanes.front().Known[A] = fromBytes(Bytes, Ty, Mem);
  return A;
}

Value *ProgramBuilder::parameter(const APInt &Integer) {
  unsigned Width = Integer.getBitWidth(), Whole = bit_ceil(Width);
  Value *V = parameter(getIntNTy(Whole), Integer.zext(Whole));
  // Stock LLVM cannot declare a kernel parameter of an odd width.
  return Width == Whole ? V
                        : new TruncInst(V, getIntNTy(Width), "",
                                        Draft->getEntryBlock().begin());
}

Value *ProgramBuilder::byValParameter(Type *Ty, const APInt &Bytes,
                                      Align Alignment) {
  return parameter(getPtrTy(), Bytes,
                   {Attribute::getWithByValType(Context, Ty),
                    Attribute::getWithAlignment(Context, Alignment)});
}

Value *ProgramBuilder::arenaParameter(unsigned AddressSpace, uint64_t Offset) {
  return parameter(getPtrTy(AddressSpace),
                   APInt(64, Mem.arena().Begin + Offset));
}

Value *ProgramBuilder::resultBuffer() {
  constexpr uint64_t Size = ResultBytes / 32;
  assert(ResultBuffers * Size < ResultBytes && "out of result buffers");
  return arenaParameter(R.pick({GenericSpace, GlobalSpace}),
                        ResultBuffers++ * Size);
}

Value *ProgramBuilder::constantOrParameter(const APInt &Integer) {
  return R.chance(50) ? getInt(Integer) : parameter(Integer);
}

Value *ProgramBuilder::length(uint64_t Size) {
  unsigned Needed = std::max(bit_width(Size), 8);
  unsigned Width = R.pick({Needed, bit_ceil(Needed), 32U, 64U, 64U});
  return constantOrParameter(APInt(R.chance(3) ? 128 : Width, Size));
}

Value *ProgramBuilder::specialRegister(Intrinsic::ID ID) {
  return CreateIntrinsic(ID, {});
}

AllocaInst *ProgramBuilder::stackSlot(Type *Ty, Align Alignment) {
  return new AllocaInst(Ty, GenericSpace, nullptr, Alignment, "",
                        Draft->getEntryBlock().begin());
}

void ProgramBuilder::observe(Value *V) {
  if (auto *Vector = dyn_cast<FixedVectorType>(V->getType())) {
    observe(CreateExtractElement(V, Vector->getNumElements() - 1));
    V = CreateExtractElement(V, R.below(Vector->getNumElements() - 1));
  }
  if (V->getType()->isIntegerTy(64))
    observe(CreateTrunc(CreateLShr(V, 29), getInt32Ty()));
  V = CreateIntCast(V, getInt32Ty(), /*isSigned=*/R.chance(50));
  Checksum = CreateBinOp(
      R.pick({Instruction::Add, Instruction::Sub, Instruction::Xor}), V,
      Checksum);
}

void ProgramBuilder::emitIf(Value *Condition, Body Then, Body Else) {
  settle(Condition);
  std::vector<Lane *> Entering = Lanes;
  BasicBlock *Before = GetInsertBlock();
  Value *ChecksumBefore = Checksum;
  struct Arm {
    BasicBlock *First, *Last;
    Value *Checksum;
  };
  auto EmitArm = [&](bool Taken, Body Emit) -> Arm {
    if (!Emit)
      return {nullptr, Before, ChecksumBefore};
    Lanes.clear();
    for (Lane *L : Entering)
      if (valueIn(*L, Condition).Bits.isOne() == Taken)
        Lanes.push_back(L);
    Checksum = ChecksumBefore;
    BasicBlock *First = newBlock(Taken ? "then" : "else");
    SetInsertPoint(First);
    Emit();
    return {First, GetInsertBlock(), Checksum};
  };
  Arm Arms[] = {EmitArm(true, Then), EmitArm(false, Else)};

  BasicBlock *After = newBlock("join");
  SetInsertPoint(After);
  PHINode *Merged = CreatePHI(getInt32Ty(), 2);
  for (Arm &A : Arms) {
    Merged->addIncoming(A.Checksum, A.Last);
    if (A.First)
      BranchInst::Create(After, A.Last);
    else
      A.First = After;
  }
  BranchInst::Create(Arms[0].First, Arms[1].First, Condition, Before);
  Checksum = Merged;
  Lanes = Entering;
}

Value *ProgramBuilder::emitPhi(Value *Condition, Value *IfTrue,
                               Value *IfFalse) {
  BasicBlock *Before = GetInsertBlock(), *Taken = nullptr;
  emitIf(Condition, [&] { Taken = GetInsertBlock(); });
  PHINode *Phi = CreatePHI(IfTrue->getType(), 2);
  Phi->addIncoming(IfTrue, Taken);
  Phi->addIncoming(IfFalse, Before);
  bind(Phi, [&](Lane &L) {
    return valueIn(L, valueIn(L, Condition).Bits.isOne() ? IfTrue : IfFalse);
  });
  return Phi;
}

void ProgramBuilder::emitOutlined(Body Emit, GetElementPtrInst *ByValue) {
  auto StartBlock = [&](StringRef Name) {
    BasicBlock *Block = newBlock(Name);
    CreateBr(Block);
    SetInsertPoint(Block);
    return Block;
  };
  BasicBlock *First = StartBlock("callee");
  Emit();
  Regions.push_back({{}, ByValue});
  for (BasicBlock &Block : make_range(First->getIterator(), Draft->end()))
    Regions.back().Blocks.push_back(&Block);
  StartBlock("returned");
}

OpenLoop ProgramBuilder::openLoop() {
  OpenLoop Loop{GetInsertBlock(), newBlock("loop"), newBlock("latch")};
  CreateBr(Loop.Header);
  SetInsertPoint(Loop.Latch);
  return Loop;
}

PHINode *ProgramBuilder::addRecurrence(OpenLoop &Loop, Value *Start,
                                       function_ref<Value *(Value *)> Step) {
  PHINode *Phi = PHINode::Create(Start->getType(), 2, "", Loop.Header);
  Phi->addIncoming(Start, Loop.Before);
  Phi->addIncoming(Step(Phi), Loop.Latch);
  return Loop.Recurrences.emplace_back(Phi);
}

bool ProgramBuilder::tryEnterLoop(OpenLoop &Loop, Value *Continue) {
  constexpr unsigned MostTrips = 10;
  std::vector<Lane *> Iterations, Last;
  for (Lane *Outer : Lanes) {
    Lane *Previous = Outer;
    unsigned Trips = 0;
    do {
      if (++Trips > MostTrips)
        return false;
      Lane &Next = AllLanes.emplace_back(Lane{Outer, Outer->Thread});
      for (PHINode *Phi : Loop.Recurrences)
        Next.Known[Phi] = valueIn(*Previous, Phi->getIncomingValue(Trips > 1));
      Iterations.push_back(Previous = &Next);
    } while (valueIn(*Previous, Continue).Bits.isOne());
    Last.push_back(Previous);
  }
  Lanes = std::move(Iterations);
  Loop.LastIterations = std::move(Last);
  Loop.Continue = settle(Continue);
  SetInsertPoint(Loop.Header);
  Loop.Checksum = CreatePHI(getInt32Ty(), 2);
  Loop.Checksum->addIncoming(Checksum, Loop.Before);
  Checksum = Loop.Checksum;
  return true;
}

void ProgramBuilder::closeLoop(OpenLoop &Loop, Body Tail) {
  CreateBr(Loop.Latch);
  Loop.Latch->moveAfter(GetInsertBlock());
  SetInsertPoint(Loop.Latch);
  Value *ChecksumAtExit = Checksum;
  BasicBlock *Again = Loop.Header;
  if (Tail) {
    erase_if(Lanes,
             [&](Lane *L) { return is_contained(Loop.LastIterations, L); });
    SetInsertPoint(Again = newBlock("again"));
    Tail();
    CreateBr(Loop.Header);
    Loop.Header->replacePhiUsesWith(Loop.Latch, GetInsertBlock());
  }
  Loop.Checksum->addIncoming(Checksum, GetInsertBlock());
  Checksum = ChecksumAtExit;
  BasicBlock *After = newBlock("done");
  BranchInst::Create(Again, After, Loop.Continue, Loop.Latch);
  SetInsertPoint(After);
  Lanes.clear();
  for (Lane *Last : Loop.LastIterations) {
    for (PHINode *Phi : Loop.Recurrences)
      Last->Outer->Known[Phi] = valueIn(*Last, Phi);
    Lanes.push_back(Last->Outer);
  }
}

Function *ProgramBuilder::createKernel() {
  erase_if(Parameters, [](Parameter &P) { return P.StandIn->use_empty(); });
  // An empty parameter must not shift the others.
  if (R.chance(2)) {
    byValParameter(ArrayType::get(getInt32Ty(), 0), APInt(8, 0), Align(4));
    std::rotate(Parameters.begin() + R.below(Parameters.size()),
                Parameters.end() - 1, Parameters.end());
  }
  SmallVector<Type *> Types;
  for (Parameter &P : Parameters)
    Types.push_back(P.StandIn->getType());
  Function *Kernel =
      Function::Create(FunctionType::get(getVoidTy(), Types, false),
                       GlobalValue::ExternalLinkage, Settings::KernelName, M);
  Kernel->setCallingConv(CallingConv::PTX_Kernel);
  Kernel->splice(Kernel->end(), Draft);
  Draft->eraseFromParent();
  for (auto [A, P] : zip(Kernel->args(), Parameters)) {
    P.StandIn->replaceAllUsesWith(&A);
    A.setName("a" + Twine(A.getArgNo()));
    setArgumentBytes(A, P.Bytes);
    for (Attribute Attr : P.Attributes)
      A.addAttr(Attr);
  }
  return Kernel;
}

void ProgramBuilder::outline(const Region &Part) {
  Function &Caller = *Part.Blocks.front()->getParent();
  Function *Callee = CodeExtractor(Part.Blocks)
                         .extractCodeRegion(CodeExtractorAnalysisCache(Caller));
  Callee->setName("part");
  Callee->addFnAttr(Attribute::NoInline);
  if (R.chance(25))
    Callee->setLinkage(GlobalValue::ExternalLinkage);
  for (Instruction &I : make_early_inc_range(instructions(Caller)))
    if (I.isLifetimeStartOrEnd())
      I.eraseFromParent();

  auto *ByValue = cast_or_null<GetElementPtrInst>(Part.ByValue);
  if (!ByValue)
    return;
  Type *Ty = ByValue->getSourceElementType();
  AttrBuilder Attributes(Context);
  Attributes.addByValAttr(Ty).addAlignmentAttr(
      Mem.layout().getABITypeAlign(Ty));
  Callee->addParamAttrs(ByValue->use_begin()->getOperandNo(), Attributes);
  cast<CallInst>(ByValue->user_back())
      ->setAttributes(Callee->getAttributes().removeFnAttributes(Context));
}

void ProgramBuilder::finish() {
  CreateStore(Checksum, CreateGEP(getInt32Ty(), resultBuffer(), ThreadIndex));
  CreateRetVoid();
  // Attempts that did not fit leave dead instructions behind.
  for (BasicBlock &Block : reverse(*Draft))
    for (Instruction &I : make_early_inc_range(reverse(Block)))
      if (isInstructionTriviallyDead(&I))
        I.eraseFromParent();

  Function *Kernel = createKernel();
  for (const Region &Part : reverse(Regions))
    outline(Part);
  S.attachTo(*Kernel);
  if (R.chance(20))
    Kernel->addFnAttr("nvvm.reqntid",
                      Kernel->getFnAttribute("test-block").getValueAsString());
  else if (R.chance(30))
    Kernel->addFnAttr("nvvm.maxntid", std::to_string(S.threads()));
}
