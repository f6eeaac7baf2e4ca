//===- Body.cpp - One block of a kernel, as a function --------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Twins/Body.h"
#include "Analysis/AssemblyText.h"
#include "Support/Annotations.h"
#include "Support/MachineModel.h"
#include "Twins/Products.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace llvm::ptxfold;

ScratchFunction ptxfold::copyFunction(const Function &F, unsigned Extra,
                                      ValueToValueMapTy &Map) {
  SmallVector<Type *> Types(F.getFunctionType()->params());
  Types.append(Extra, Type::getInt32Ty(F.getContext()));
  ScratchFunction Copy(Function::Create(
      FunctionType::get(F.getReturnType(), Types, /*isVarArg=*/false),
      F.getLinkage(), "", const_cast<Module *>(F.getParent())));
  for (auto [Old, New] : zip(F.args(), Copy->args()))
    Map[&Old] = &New;
  SmallVector<ReturnInst *> Returns;
  CloneFunctionInto(Copy.get(), &F, Map,
                    CloneFunctionChangeType::LocalChangesOnly, Returns);
  return Copy;
}

void ptxfold::inlineCall(CallInst &Call) {
  InlineFunctionInfo Info;
  if (InlineResult Result = InlineFunction(Call, Info); !Result.isSuccess())
    reportFatalInternalError(Result.getFailureReason());
}

unsigned ptxfold::sizeOf(const Function &F) {
  unsigned Size = 0;
  for (const Instruction &I : instructions(F))
    if (const InlineAsm *Assembly = assemblyIn(I))
      Size += countInstructions(*Assembly);
    else if (!isa<PHINode, FreezeInst, BitCastInst, AddrSpaceCastInst,
                  ExtractValueInst>(I) &&
             !isAssumeLikeIntrinsic(&I))
      ++Size;
  return Size;
}

bool ptxfold::readsData(const Instruction &I, const Function &Kernel) {
  if (auto *Load = dyn_cast<LoadInst>(&I)) {
    auto *Source =
        dyn_cast<Argument>(getUnderlyingObject(Load->getPointerOperand()));
    return !Source || !Kernel.getArg(Source->getArgNo())->hasByValAttr();
  }
  return I.mayReadFromMemory();
}

void Dependents::add(const Value *V) {
  for (SmallVector<const Value *> Worklist = {V}; !Worklist.empty();)
    if (const Value *Next = Worklist.pop_back_val(); Found.insert(Next).second)
      append_range(Worklist, Next->users());
}

SmallVector<BasicBlock *> ptxfold::blocksBetween(BasicBlock &From,
                                                 const BasicBlock *To) {
  SetVector<BasicBlock *, SmallVector<BasicBlock *>> Found;
  auto AddSuccessors = [&](BasicBlock *Block) {
    for (BasicBlock *Next : successors(Block))
      if (Next != To)
        Found.insert(Next);
  };
  AddSuccessors(&From);
  for (size_t N = 0; N != Found.size(); ++N)
    AddSuccessors(Found[N]);
  return Found.takeVector();
}

static Error tooMuchWork() {
  return createStringError("each thread has much work");
}

/// A copy of \p F that rounds as \p F does wherever it is inlined.
static Expected<ScratchFunction> prepareCopy(const Function &F, unsigned Extra,
                                             const TwinContext &Context) {
  // Simplifying seldom halves a function.
  if (sizeOf(F) > 2 * Context.Model.MaxTwinSize)
    return tooMuchWork();
  ValueToValueMapTy Map;
  ScratchFunction Copy = copyFunction(F, Extra, Map);
  Copy->setCallingConv(CallingConv::C);
  // The inliner would turn these into scopes, which barriers do not end.
  for (Argument &Parameter : Copy->args())
    Parameter.removeAttr(Attribute::NoAlias);
  Context.Simplify(*Copy);
  if (Error Failure = fuseProducts(*Copy, Context.TM))
    return Failure;
  return Copy;
}

static CallInst *findInlinableCall(Function &F) {
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallInst>(&I))
      if (Function *Callee = Call->getCalledFunction();
          Callee && !Callee->isDeclaration() && !Callee->isInterposable() &&
          !Callee->isVarArg() && !Callee->hasOptNone() &&
          !Callee->hasPersonalityFn() && !Callee->hasGC() &&
          !Call->hasOperandBundles() && !Call->isMustTailCall() &&
          Callee->getDenormalModeRaw() == F.getDenormalModeRaw() &&
          Callee->getDenormalModeF32Raw() == F.getDenormalModeF32Raw())
        return Call;
  return nullptr;
}

static bool computesWithFloats(const Instruction &I) {
  auto IsFloat = [](const Value *V) {
    return V->getType()->isFPOrFPVectorTy();
  };
  return assemblyIn(I) || IsFloat(&I) || any_of(I.operand_values(), IsFloat);
}

/// The limit on the calls also ends a recursion.
static Error inlineCallees(Function &Body, const TwinContext &Context) {
  unsigned Calls = 0;
  while (CallInst *Call = findInlinableCall(Body)) {
    if (++Calls + sizeOf(Body) > Context.Model.MaxTwinSize)
      return tooMuchWork();
    // Its operands could become constants, and its products meet our sums.
    if (any_of(instructions(*Call->getCalledFunction()), computesWithFloats))
      return createStringError("a callee that is not inlined has floats");
    Expected<ScratchFunction> Callee =
        prepareCopy(*Call->getCalledFunction(), /*Extra=*/0, Context);
    if (!Callee)
      return Callee.takeError();
    Call->setCalledFunction(Callee->get());
    inlineCall(*Call);
  }
  if (!Calls)
    return Error::success();
  Context.Simplify(Body);
  return checkNothingFuses(Body, Context.TM);
}

static void replaceCoordinates(Function &Body) {
  constexpr std::pair<Intrinsic::ID, Coordinate> Registers[] = {
      {Intrinsic::nvvm_read_ptx_sreg_ctaid_x, Coordinate::Block},
      {Intrinsic::nvvm_read_ptx_sreg_nctaid_x, Coordinate::GridWidth},
      {Intrinsic::nvvm_read_ptx_sreg_ntid_x, Coordinate::BlockWidth}};
  for (Instruction &I : make_early_inc_range(instructions(Body)))
    if (auto *Call = dyn_cast<IntrinsicInst>(&I))
      for (auto [ID, Which] : Registers)
        if (Call->getIntrinsicID() == ID) {
          Call->replaceAllUsesWith(argumentFor(Body, Which));
          Call->eraseFromParent();
          break;
        }
}

Expected<ScratchFunction> ptxfold::makeBody(const Function &Kernel,
                                            const TwinContext &Context) {
  // All copies read the twin's own parameters.
  for (const Argument &Parameter : Kernel.args())
    if (Parameter.hasByValAttr() && !isGridConstant(Parameter) &&
        !Parameter.onlyReadsMemory())
      return createStringError("it may write a parameter");
  Expected<ScratchFunction> Body = prepareCopy(Kernel, /*Extra=*/3, Context);
  if (!Body)
    return Body;
  for (Argument &Parameter : (*Body)->args())
    Parameter.removeAttr(Attribute::ByVal);
  if (Error Failure = inlineCallees(**Body, Context))
    return Failure;
  if (sizeOf(**Body) > Context.Model.MaxTwinSize)
    return tooMuchWork();
  replaceCoordinates(**Body);
  return Body;
}
