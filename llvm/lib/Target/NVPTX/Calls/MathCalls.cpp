//===- MathCalls.cpp - Share calls to libdevice ---------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// libdevice's functions are inlined before LLVM learns that they are pure, and
// two inlined copies, with their branches, are never merged. This pass says so
// while they are still calls:
//
//   a * cos(t) + b * cos(t)   =>   c = cos(t), a * c + b * c
//   sin(t), cos(t)            =>   one call, which reduces t once
//   pow(0.5, 12.0)            =>   0x1p-12
//
// It applies to a function of libdevice that takes numbers and returns a float,
// and to the wrappers that only forward to one. A constant is folded only if
// the result is exact, so the host's rounding plays no part.
//
//===----------------------------------------------------------------------===//

#include "Calls/Calls.h"
#include "llvm/ADT/APSInt.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::ptxfold;

static constexpr unsigned MaxExponent = 1024;

/// A function of one block is merged well enough after inlining.
static bool isMathFunction(const Function &F) {
  return F.getName().starts_with("__nv_") && F.hasLocalLinkage() &&
         F.size() > 1 && F.getReturnType()->isFloatingPointTy() &&
         all_of(F.args(), [](const Argument &Arg) {
           return Arg.getType()->isFloatingPointTy() ||
                  Arg.getType()->isIntegerTy();
         });
}

/// Whether the function around \p Call does nothing else.
static bool isForwarded(const CallInst &Call) {
  const Function &F = *Call.getFunction();
  return F.hasExactDefinition() && &F.front().front() == &Call &&
         isa<ReturnInst>(Call.getNextNode()) &&
         is_contained(Call.getNextNode()->operand_values(), &Call) &&
         equal(Call.args(), make_pointer_range(F.args()),
               [](const Value *A, const Value *B) { return A == B; });
}

static std::optional<APFloat> exactPower(const CallInst &Call) {
  const APFloat *Base, *Exponent;
  APSInt Count(16, /*isUnsigned=*/false);
  bool IsExact;
  if (Call.arg_size() != 2 || Call.isStrictFP() ||
      Call.getArgOperand(0)->getType() != Call.getType() ||
      !match(Call.getArgOperand(0), m_APFloat(Base)) ||
      !match(Call.getArgOperand(1), m_APFloat(Exponent)) || !Base->isNormal() ||
      Exponent->convertToInteger(Count, APFloat::rmTowardZero, &IsExact) !=
          APFloat::opOK ||
      Count.abs().ugt(MaxExponent))
    return std::nullopt;
  APFloat Power = APFloat::getOne(Base->getSemantics());
  for (uint64_t Left = Count.abs().getZExtValue(); Left; --Left)
    if ((Count.isNegative()
             ? Power.divide(*Base, APFloat::rmNearestTiesToEven)
             : Power.multiply(*Base, APFloat::rmNearestTiesToEven)) !=
        APFloat::opOK)
      return std::nullopt;
  // A denormal could be flushed.
  return Power.isNormal() ? std::optional(Power) : std::nullopt;
}

static void markPure(CallInst &Call) {
  Call.getCalledFunction()->setNotConvergent();
  Call.setNotConvergent();
  Call.setDoesNotAccessMemory();
  Call.setDoesNotThrow();
  Call.addFnAttr(Attribute::WillReturn);
}

static SmallVector<CallInst *> callsTo(Function &F) {
  SmallVector<CallInst *> Calls;
  for (User *U : F.users())
    if (auto *Call = dyn_cast<CallInst>(U);
        Call && Call->getCalledFunction() == &F && !Call->hasOperandBundles() &&
        !Call->getFunction()->hasOptNone())
      Calls.push_back(Call);
  return Calls;
}

/// For each function, the one of libdevice that it stands for.
using Originals = DenseMap<const Function *, Function *>;

/// Joins the calls of \p Sine and \p Cosine that have one block and one angle.
/// \p Both is made when it is first needed.
static void pairCalls(Function &F, const Originals &Known, Function &Sine,
                      Function &Cosine, std::optional<Function *> &Both) {
  MapVector<std::pair<BasicBlock *, Value *>, std::array<CallInst *, 2>> Angles;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallInst>(&I);
        Call && Call->doesNotAccessMemory() && Call->arg_size() == 1)
      if (Function *Callee = Known.lookup(Call->getCalledFunction());
          Callee == &Sine || Callee == &Cosine)
        Angles[{I.getParent(), Call->getArgOperand(0)}][Callee == &Cosine] =
            Call;

  for (auto &Calls : make_second_range(Angles)) {
    if (is_contained(Calls, nullptr))
      continue;
    if (!Both)
      Both = pairFunctions(Sine, Cosine);
    if (!*Both)
      return;
    IRBuilder<> Builder(Calls[Calls[1]->comesBefore(Calls[0])]);
    CallInst *Pair = Builder.CreateCall(*Both, Calls[0]->getArgOperand(0));
    markPure(*Pair);
    for (auto [Index, Call] : enumerate(Calls))
      Call->replaceAllUsesWith(Builder.CreateExtractValue(Pair, Index));
    for (CallInst *Call : Calls)
      Call->eraseFromParent();
  }
}

static void pairSinesAndCosines(Module &M, ArrayRef<Function *> Callers,
                                const Originals &Known) {
  for (auto [SineName, CosineName] : {std::pair("__nv_sin", "__nv_cos"),
                                      std::pair("__nv_sinf", "__nv_cosf")}) {
    Function *Sine = M.getFunction(SineName);
    Function *Cosine = M.getFunction(CosineName);
    std::optional<Function *> Both;
    if (Sine && Cosine)
      for (Function *F : Callers)
        pairCalls(*F, Known, *Sine, *Cosine, Both);
  }
}

bool ptxfold::shareMathCalls(Module &M, bool PairCalls,
                             function_ref<void(Function &)> EliminateCommon) {
  SmallVector<std::pair<Function *, Function *>> Worklist;
  for (Function &F : M)
    if (isMathFunction(F))
      Worklist.emplace_back(&F, &F);

  bool Changed = false;
  Originals Known;
  SmallSetVector<Function *, 8> Callers, Repeaters;
  while (!Worklist.empty()) {
    auto [F, Original] = Worklist.pop_back_val();
    Known[F] = Original;
    bool IsPower = is_contained({"__nv_pow", "__nv_powf"}, Original->getName());
    MapVector<Function *, SmallVector<CallInst *, 2>> ByCaller;
    for (CallInst *Call : callsTo(*F)) {
      if (isForwarded(*Call)) {
        Worklist.emplace_back(Call->getFunction(), Original);
      } else if (auto Power = IsPower ? exactPower(*Call) : std::nullopt) {
        Call->replaceAllUsesWith(ConstantFP::get(M.getContext(), *Power));
        Call->eraseFromParent();
        Changed = true;
      } else {
        ByCaller[Call->getFunction()].push_back(Call);
      }
    }
    for (auto &[Caller, Calls] : ByCaller) {
      for (CallInst *Call : Calls)
        markPure(*Call);
      if (!Callers.insert(Caller) || Calls.size() > 1)
        Repeaters.insert(Caller);
      Changed = true;
    }
  }
  for (Function *F : Repeaters)
    EliminateCommon(*F);
  if (PairCalls)
    pairSinesAndCosines(M, Repeaters.getArrayRef(), Known);
  return Changed;
}
