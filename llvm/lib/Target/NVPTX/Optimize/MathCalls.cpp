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
//   pow(0.5, 12.0)            =>   0x1p-12
//
// It applies to a function of libdevice that takes numbers and returns a float,
// and to the wrappers that only forward to one. A power is folded only if the
// result is exact, so the host's rounding plays no part.
//
//===----------------------------------------------------------------------===//

#include "Optimize/Optimize.h"
#include "llvm/ADT/APSInt.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::ptxfold;

static cl::opt<bool>
    Enabled("ptxfold-share-math", cl::init(true),
            cl::desc("Share and fold calls to libdevice before inlining"));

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

bool ptxfold::shareMathCalls(Module &M,
                             function_ref<void(Function &)> EliminateCommon) {
  if (!Enabled)
    return false;
  // Each function to visit, and the function of libdevice that it stands for.
  SmallVector<std::pair<Function *, StringRef>> Worklist;
  for (Function &F : M)
    if (isMathFunction(F))
      Worklist.emplace_back(&F, F.getName());

  bool Changed = false;
  SmallSetVector<Function *, 8> Repeaters;
  while (!Worklist.empty()) {
    auto [F, Name] = Worklist.pop_back_val();
    bool IsPower = Name == "__nv_pow" || Name == "__nv_powf";
    MapVector<Function *, SmallVector<CallInst *, 2>> ByCaller;
    for (CallInst *Call : callsTo(*F)) {
      if (isForwarded(*Call)) {
        Worklist.emplace_back(Call->getFunction(), Name);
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
      if (Calls.size() > 1)
        Repeaters.insert(Caller);
      Changed = true;
    }
  }
  for (Function *F : Repeaters)
    EliminateCommon(*F);
  return Changed;
}
