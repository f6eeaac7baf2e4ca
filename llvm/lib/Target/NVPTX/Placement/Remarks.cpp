//===- Remarks.cpp - Remarks on memory placement --------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Missed-optimization remarks on generic accesses, and on arrays left in local
// memory. test/Placement/remarks.cu applies each fix, and checks that it works.
//
//===----------------------------------------------------------------------===//

#include "Analysis/LocalArrays.h"
#include "Analysis/Origin.h"
#include "Placement/Placement.h"
#include "Support/Signature.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::ptxfold;

static constexpr char PassName[] = "ptxfold";

namespace {
struct Cause {
  StringRef Name;
  std::string Text;
};
} // namespace

static void remark(const Instruction &I, const Twine &What, const Cause &Why) {
  OptimizationRemarkEmitter(I.getFunction(), /*BFI=*/nullptr)
      .emit(OptimizationRemarkMissed(PassName, Why.Name, &I)
            << What.str() << ": " << Why.Text << " ("
            << ore::NV("Rule", Why.Name) << ")");
}

static Cause causeOf(const Origin &From) {
  if (auto [A, B] = From.Conflict; A != B)
    return {"mixed-spaces",
            ("the pointer may be into " + spaceQualifier(A).drop_front() +
             " or " + spaceQualifier(B).drop_front() +
             " memory; choose between the values instead of the pointers, or "
             "inline the function")
                .str()};
  if (auto *Arg = dyn_cast_or_null<Argument>(From.DeadEnd);
      Arg && !Arg->getParent()->hasLocalLinkage() &&
      !isKernel(*Arg->getParent()))
    return {"unknown-callers", "other files may call this function; make it "
                               "static, or inline it"};
  return {"unknown-space",
          "the pointer's state space is not known here; state it with "
          "__builtin_assume(__isGlobal(p)), or __isShared"};
}

void ptxfold::remarkOnGenericAccesses(Function &F) {
  if (!OptimizationRemarkEmitter::allowExtraAnalysis(F, PassName))
    return;
  for (Instruction &I : instructions(F))
    if (Use *Address = genericAddressOf(I))
      remark(I, "generic access", causeOf(Origin(**Address)));
}

static bool isCopyOfParameter(const AllocaInst &Array) {
  return any_of(Array.users(), [](const User *U) {
    auto *Copy = dyn_cast<MemCpyInst>(U);
    return Copy && Copy->getSourceAddressSpace() == Space::Param;
  });
}

static Cause causeOf(Obstacle Worst, const AllocaInst &Array) {
  switch (Worst) {
  case Obstacle::Loops:
    return {"rolled-loop", "a loop that indexes it is not unrolled; give each "
                           "such loop #pragma unroll"};
  case Obstacle::VariableIndex:
    return {"variable-index",
            "its index is known only at run time; pick the element in an "
            "unrolled loop, or make the array __shared__"};
  case Obstacle::UnboundedLoop:
    return {"unbounded-loop",
            "a loop that indexes it has no constant bound; loop to the array's "
            "size, and test the real bound inside"};
  case Obstacle::Volatile:
    return {"volatile-array", "it is volatile or atomic; use plain accesses"};
  case Obstacle::Escapes:
    if (isCopyOfParameter(Array))
      return {"copied-parameter",
              "it is a copy of a parameter whose address is passed on; declare "
              "the parameter const __grid_constant__"};
    return {"address-escapes", "its address is stored or passed to a call; "
                               "inline the function that receives it"};
  case Obstacle::None:
    break;
  }
  llvm_unreachable("nothing to remark on");
}

static bool holdsArray(Type *Ty) {
  return Ty->isArrayTy() || any_of(Ty->subtypes(), holdsArray);
}

void ptxfold::remarkOnLocalArrays(Function &F) {
  if (!OptimizationRemarkEmitter::allowExtraAnalysis(F, PassName))
    return;
  TargetLibraryInfoImpl Library(F.getParent()->getTargetTriple());
  TargetLibraryInfo TLI(Library);
  AssumptionCache AC(F);
  DominatorTree DT(F);
  LoopInfo LI(DT);
  ScalarEvolution SE(F, TLI, AC, DT, LI);
  for (Instruction &I : F.getEntryBlock()) {
    auto *Array = dyn_cast<AllocaInst>(&I);
    if (!Array || !Array->isStaticAlloca())
      continue;
    // Many temporaries exist only to be passed to a call.
    bool IsArray = holdsArray(Array->getAllocatedType());
    if (ArrayUses Uses(*Array, LI, SE);
        Uses.Culprit && (IsArray || Uses.Worst != Obstacle::Escapes))
      remark(*Uses.Culprit,
             (IsArray ? "array of " : "variable of ") +
                 Twine(Array->getAllocationSize(F.getDataLayout())
                           ->getKnownMinValue()) +
                 " bytes left in local memory",
             causeOf(Uses.Worst, *Array));
  }
}
