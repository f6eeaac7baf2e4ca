//===- Twins.cpp - Kernels that do the work of several blocks -------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Twins/Twins.h"
#include "Analysis/AssemblyText.h"
#include "PTXFold/Twins.h"
#include "Support/Annotations.h"
#include "Support/MachineModel.h"
#include "Twins/Body.h"
#include "Twins/Interleave.h"
#include "Twins/Obstacles.h"
#include "Twins/Products.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace llvm::ptxfold;
using namespace llvm::twins;

static cl::opt<bool> MakeTwins(
    "ptxfold-twins",
    cl::desc("Give each small kernel a twin that merges several blocks"));

namespace {
enum Forced : unsigned { Chosen, Two = 2, Four = 4, Eight = 8 };
} // namespace
static cl::opt<Forced>
    ForcedCopies("ptxfold-twin-copies", cl::Hidden,
                 cl::desc("Merge this many blocks, unless they have loops"),
                 cl::values(clEnumValN(Two, "2", ""), clEnumValN(Four, "4", ""),
                            clEnumValN(Eight, "8", "")));

namespace {
struct Plan {
  const TwinKind *Kind = nullptr;
  ScratchFunction Body;
  /// Null if the copies only run in turn.
  ScratchFunction Interleaved;
  unsigned BytesInFlight = 0;
};
} // namespace

static const TwinKind &LoopKind = *std::rbegin(TwinKinds);

static const TwinKind *kindWith(unsigned Copies) {
  return find_if(TwinKinds,
                 [&](const TwinKind &Kind) { return Kind.Copies == Copies; });
}

/// Fails if not even two copies fit.
static Error interleave(Interleaver &Steps, Plan &P,
                        const MachineModel &Model) {
  unsigned Widest = 1, Bytes = 0, Registers = 0;
  for (const LoadInst *Load : Steps.loads()) {
    unsigned Size = P.Body->getDataLayout().getTypeStoreSize(Load->getType());
    Widest = std::max(Widest, Size);
    Bytes += Size;
    Registers +=
        divideCeil(Size, std::min<uint64_t>(Load->getAlign().value(), 4));
  }
  unsigned Copies =
      std::clamp(bit_floor(Model.TwinArrayBytes / Widest), 2U, 8U);
  while (Copies * Registers > Model.MaxTwinLoadRegisters ||
         Copies * sizeOf(*P.Body) > 2 * Model.MaxTwinSize)
    Copies /= 2;
  if (ForcedCopies)
    Copies = ForcedCopies;
  if (Copies < 2)
    return createStringError("each thread has many loads in flight already");
  P.Kind = kindWith(Copies);
  P.BytesInFlight = Copies * Bytes;
  P.Interleaved = Steps.emit(Copies);
  return Error::success();
}

static Expected<Plan> choose(const Function &Kernel,
                             const TwinContext &Context) {
  Plan P;
  if (Error Failure = checkSignature(Kernel, Context.Target))
    return Failure;
  if (Error Failure = makeBody(Kernel, Context).moveInto(P.Body))
    return Failure;
  if (Error Failure = checkBody(*P.Body, Kernel))
    return Failure;
  // Such a kernel is launched with one block, or along another dimension.
  if (argumentFor(*P.Body, Coordinate::Block)->use_empty())
    return createStringError("it does not read blockIdx.x");
  LoopInfo LI{DominatorTree(*P.Body)};
  if (!all_of(LI, [](const Loop *L) { return L->isInnermost(); }))
    return createStringError("it has nested loops");

  std::optional<Interleaver> Steps;
  // Copies in turn share one stack frame.
  if (!threadsCooperate(*P.Body) &&
      none_of(P.Body->getEntryBlock(), IsaPred<AllocaInst>))
    Steps = Interleaver::prepare(*P.Body, Kernel);
  if (!Steps || Steps->loads().empty())
    P.Kind = LI.empty() || Steps ? kindWith(ForcedCopies ? ForcedCopies : Four)
                                 : &LoopKind;
  else if (Error Failure = interleave(*Steps, P, Context.Model))
    return Failure;
  return P;
}

namespace {
class TwinWriter {
public:
  TwinWriter(Function &Twin, const Plan &P);
  void write();

private:
  /// Returns from the twin if \p Condition holds and the copies could run in
  /// step. Ends in the block for when it does not hold.
  void tryInterleaved(Value *Condition, Value *First, Value *BlockWidth);
  void writeInterleaved();
  void writeTurns();
  Value *firstBlock(Value *Block);
  CallInst *call(Function &Callee, Value *Block, Value *BlockWidth);

  Function &Twin;
  const Plan &P;
  IRBuilder<> Builder;
  Value *Block, *GridWidth, *BlockWidth;
  BasicBlock *Turns, *Exit;
  SmallVector<CallInst *> Calls;
};
} // namespace

TwinWriter::TwinWriter(Function &Twin, const Plan &P)
    : Twin(Twin), P(P),
      Builder(BasicBlock::Create(Twin.getContext(), "entry", &Twin)),
      GridWidth(Twin.getArg(Twin.arg_size() - 1)),
      Turns(BasicBlock::Create(Twin.getContext(), "turns", &Twin)),
      Exit(BasicBlock::Create(Twin.getContext(), "exit", &Twin)) {
  if (DISubprogram *Source = Twin.getSubprogram())
    Builder.SetCurrentDebugLocation(
        DILocation::get(Twin.getContext(), Source->getLine(), 0, Source));
  Block = Builder.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_ctaid_x, {});
  BlockWidth =
      Builder.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_ntid_x, {});
}

/// It is a block of the kernel's grid, which has fewer than 2^31.
Value *TwinWriter::firstBlock(Value *Own) {
  return Builder.CreateShl(Own, Log2_32(P.Kind->Copies), "", /*HasNUW=*/true,
                           /*HasNSW=*/true);
}

CallInst *TwinWriter::call(Function &Callee, Value *First, Value *Width) {
  SmallVector<Value *> Arguments(make_pointer_range(drop_end(Twin.args())));
  append_values(Arguments, First, GridWidth, Width);
  return Calls.emplace_back(Builder.CreateCall(&Callee, Arguments));
}

void TwinWriter::tryInterleaved(Value *Condition, Value *First, Value *Width) {
  LLVMContext &Context = Twin.getContext();
  auto *Then = BasicBlock::Create(Context, "interleaved", &Twin, Turns);
  auto *Else = BasicBlock::Create(Context, "", &Twin, Turns);
  Builder.CreateCondBr(Condition, Then, Else);
  Builder.SetInsertPoint(Then);
  Builder.CreateCondBr(call(*P.Interleaved, First, Width), Exit, Turns);
  Builder.SetInsertPoint(Else);
}

static bool readsThreadRow(const Instruction &I) {
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  return Call && Call->getIntrinsicID() == Intrinsic::nvvm_read_ptx_sreg_tid_y;
}

void TwinWriter::writeInterleaved() {
  unsigned Copies = P.Kind->Copies;
  Value *AllExist = Builder.CreateICmpULT(
      Block, Builder.CreateLShr(GridWidth, Log2_32(Copies)));
  if (mayDecideFloats({argumentFor(*P.Body, Coordinate::Block),
                       argumentFor(*P.Body, Coordinate::BlockWidth)})) {
    // No compiler knows that this is zero, and so none knows any copy's index.
    Value *Zero = Builder.CreateBinaryIntrinsic(Intrinsic::smin, GridWidth,
                                                Builder.getInt32(0));
    return tryInterleaved(AllExist, Builder.CreateAdd(firstBlock(Block), Zero),
                          BlockWidth);
  }
  bool ReadsWidth =
      !argumentFor(*P.Interleaved, Coordinate::BlockWidth)->use_empty();
  if (!ReadsWidth || none_of(instructions(*P.Interleaved), readsThreadRow)) {
    // With a known width and an index that cannot wrap, the copies' addresses
    // differ by constants. The mask shows the address planner that range.
    constexpr unsigned UsualWidth = 256;
    constexpr uint64_t MaxWidth = 1024;
    unsigned Width = std::clamp<uint64_t>(
        launchBound(Twin, "nvvm.reqntid")
            .value_or(launchBound(Twin, "nvvm.maxntid").value_or(UsualWidth)),
        1, MaxWidth);
    unsigned Limit = bit_floor((1U << 30) / Copies / Width);
    Value *Fits = Builder.CreateAnd(
        AllExist, Builder.CreateICmpULT(Block, Builder.getInt32(Limit)));
    if (ReadsWidth)
      Fits = Builder.CreateAnd(
          Fits, Builder.CreateICmpEQ(BlockWidth, Builder.getInt32(Width)));
    tryInterleaved(Fits, firstBlock(Builder.CreateAnd(Block, Limit - 1)),
                   Builder.getInt32(Width));
  }
  if (ReadsWidth)
    tryInterleaved(AllExist, firstBlock(Block), BlockWidth);
}

void TwinWriter::writeTurns() {
  LLVMContext &Context = Twin.getContext();
  Builder.SetInsertPoint(Turns);
  Value *First = firstBlock(Block);
  Value *End = Builder.CreateBinaryIntrinsic(
      Intrinsic::umin, GridWidth,
      Builder.CreateNUWAdd(First, Builder.getInt32(P.Kind->Copies)));
  auto *Turn = BasicBlock::Create(Context, "turn", &Twin, Exit);
  Builder.CreateBr(Turn);

  Builder.SetInsertPoint(Turn);
  PHINode *Current = Builder.CreatePHI(First->getType(), 2);
  call(*P.Body, Current, BlockWidth);
  // The next copy must not overwrite shared memory that this one still reads.
  if (threadsCooperate(*P.Body)) {
    Builder.CreateIntrinsic(Intrinsic::nvvm_barrier_cta_sync_aligned_all,
                            Builder.getInt32(0));
    Twin.setConvergent();
    Twin.removeFnAttr(Attribute::NoSync);
    Twin.removeFnAttr(Attribute::Memory);
  }
  Value *Next = Builder.CreateAdd(Current, Builder.getInt32(1), "",
                                  /*HasNUW=*/true, /*HasNSW=*/true);
  Current->addIncoming(First, Turns);
  Current->addIncoming(Next, Turn);
  MDNode *Rolled = MDNode::getDistinct(
      Context,
      {nullptr,
       MDNode::get(Context,
                   MDString::get(Context, "llvm.loop.unroll.disable"))});
  Rolled->replaceOperandWith(0, Rolled);
  Builder.CreateCondBr(Builder.CreateICmpULT(Next, End), Turn, Exit)
      ->setMetadata(LLVMContext::MD_loop, Rolled);
}

void TwinWriter::write() {
  if (P.Interleaved)
    writeInterleaved();
  Builder.CreateBr(Turns);
  writeTurns();
  Builder.SetInsertPoint(Exit);
  Builder.CreateRetVoid();
  for (CallInst *Call : Calls)
    inlineCall(*Call);
}

/// A kernel without blocks, with \p Kernel's attributes and source.
static ScratchFunction declareTwin(const Function &Kernel) {
  ValueToValueMapTy Map;
  ScratchFunction Twin = copyFunction(Kernel, /*Extra=*/1, Map);
  DISubprogram *Source = Twin->getSubprogram();
  Twin->dropAllReferences();
  Twin->setSubprogram(Source);
  Twin->addFnAttr(TwinAttribute, "false");
  return Twin;
}

/// How a kernel's shared arrays are laid out depends on who else uses them, so
/// the twin gets its own.
static void copySharedVariables(Function &Twin) {
  Module &M = *Twin.getParent();
  ValueToValueMapTy Map;
  for (GlobalVariable *GV : sharedVariablesOf(Twin)) {
    if (GV->isDeclaration() || mentions(assemblyOf(M), GV->getName()))
      continue;
    auto *Copy =
        new GlobalVariable(M, GV->getValueType(), /*isConstant=*/false,
                           GlobalValue::InternalLinkage, GV->getInitializer(),
                           GV->getName() + "_twin", nullptr,
                           GlobalValue::NotThreadLocal, GV->getAddressSpace());
    Copy->setAlignment(M.getDataLayout().getPreferredAlign(GV));
    Map[GV] = Copy;
  }
  for (Instruction &I : instructions(Twin))
    RemapInstruction(&I, Map, RF_NoModuleLevelChanges | RF_IgnoreMissingLocals);
}

static Expected<Plan> addTwin(Function &Kernel, const TwinContext &Context) {
  Expected<Plan> P = choose(Kernel, Context);
  if (!P)
    return P.takeError();
  std::string Name = twinName(Kernel.getName(), *P->Kind);
  if (Kernel.getParent()->getNamedValue(Name))
    return createStringError("the name '" + Twine(Name) + "' is taken");
  ScratchFunction Twin = declareTwin(Kernel);
  // Some bounds come from annotations, which name the kernel.
  if (cantFail(kernelDirectives(*Twin, Context.Target)) !=
      cantFail(kernelDirectives(Kernel, Context.Target)))
    return createStringError("its launch bounds cannot be copied");
  Twin->setName(Name);
  TwinWriter(*Twin, *P).write();
  copySharedVariables(*Twin);
  Context.Tidy(*Twin.release());
  return P;
}

static OptimizationRemark describe(const Function &Kernel, const Plan &P) {
  OptimizationRemark Remark("ptxfold-twins",
                            P.Interleaved ? "InterleavedTwin" : "TwinInTurn",
                            &Kernel);
  Remark << "the twin of '" << ore::NV("Kernel", Kernel.getName())
         << "' merges " << ore::NV("Copies", P.Kind->Copies) << " blocks";
  if (P.Interleaved)
    Remark << ", interleaved with " << ore::NV("Bytes", P.BytesInFlight)
           << " bytes in flight";
  else
    Remark << (P.Kind == &LoopKind ? " with loops, in turn" : ", in turn");
  return Remark;
}

static bool asksForTwin(const Function &F) {
  Attribute Own = F.getFnAttribute(TwinAttribute);
  return F.getCallingConv() == CallingConv::PTX_Kernel && !F.isDeclaration() &&
         (Own.isValid() ? Own.getValueAsString() == "true" : MakeTwins);
}

bool ptxfold::makeTwins(Module &M, const TwinContext &Context) {
  SmallVector<Function *> Kernels(
      make_pointer_range(make_filter_range(M, asksForTwin)));
  for (Function *Kernel : Kernels) {
    OptimizationRemarkEmitter Remarks(Kernel, /*BFI=*/nullptr);
    if (Expected<Plan> P = addTwin(*Kernel, Context))
      Remarks.emit(describe(*Kernel, *P));
    else
      Remarks.emit(OptimizationRemarkMissed("ptxfold-twins", "NoTwin", Kernel)
                   << "no twin for '" << ore::NV("Kernel", Kernel->getName())
                   << "': " << ore::NV("Rule", toString(P.takeError())));
  }
  return !Kernels.empty();
}
