//===- Obstacles.cpp - What could tell that blocks were merged ------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Twins/Obstacles.h"
#include "Analysis/AssemblyText.h"
#include "PTXFold/Twins.h"
#include "Support/AddressSpaces.h"
#include "Support/Annotations.h"
#include "Twins/Body.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::ptxfold;
using namespace llvm::twins;

static Error refuse(const Twine &Why) { return createStringError(Why); }

Error ptxfold::checkSignature(const Function &Kernel,
                              const SubtargetDesc &Target) {
  if (const DISubprogram *Source = Kernel.getSubprogram();
      Kernel.hasOptNone() || (Source && Source->getUnit()->getEmissionKind() ==
                                            DICompileUnit::FullDebug))
    return refuse("it is compiled for a debugger");
  Expected<std::string> Directives = kernelDirectives(Kernel, Target);
  if (!Directives)
    return Directives.takeError();
  if (StringRef(*Directives).contains("cluster"))
    return refuse("it is launched in clusters");
  for (StringRef Kind : {"rdoimage", "wroimage", "rdwrimage", "sampler"})
    if (!annotations(Kernel, Kind).empty())
      return refuse("it takes an image or a sampler");

  // Every GPU takes this many bytes of parameters.
  constexpr uint64_t MaxBytes = 4096;
  const DataLayout &DL = Kernel.getDataLayout();
  uint64_t Bytes = 0;
  for (const Argument &Parameter : Kernel.args()) {
    Type *Ty = Parameter.hasByValAttr() ? Parameter.getParamByValType()
                                        : Parameter.getType();
    Align Alignment = std::max(DL.getABITypeAlign(Ty),
                               Parameter.getParamAlign().valueOrOne());
    Bytes = alignTo(Bytes, Alignment) + DL.getTypeAllocSize(Ty);
  }
  if (Bytes + sizeof(uint32_t) > MaxBytes ||
      Kernel.arg_size() >= MaxTwinParameters)
    return refuse("it has no room for another parameter");
  return Error::success();
}

/// The name of the NVVM intrinsic that \p I calls, without its prefix.
static StringRef nvvmName(const Instruction &I) {
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  StringRef Name = Call ? Call->getCalledFunction()->getName() : "";
  return Name.consume_front("llvm.nvvm.") ? Name : "";
}

static bool startsWithAny(StringRef Name, ArrayRef<StringRef> Prefixes) {
  return any_of(Prefixes, [&](StringRef P) { return Name.starts_with(P); });
}

/// A barrier for the whole block, or an exchange between named lanes.
static bool synchronizes(const Instruction &I) {
  StringRef Name = nvvmName(I);
  return (Name.starts_with("barrier.cta.") && Name.ends_with(".all")) ||
         (Name.starts_with("vote.") && Name.ends_with(".sync")) ||
         startsWithAny(Name, {"bar.warp.sync", "shfl.sync.", "match.any.sync.",
                              "match.all.sync.", "redux.sync."});
}

static bool readsThreadIndex(const Instruction &I) {
  return startsWithAny(nvvmName(I),
                       {"read.ptx.sreg.tid.", "read.ptx.sreg.lane"});
}

static Error checkCall(const CallBase &Call) {
  if (Call.isInlineAsm())
    return isArithmeticAssembly(Call)
               ? Error::success()
               : refuse("it has assembly that is not plain arithmetic");
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || !Callee->isIntrinsic())
    return refuse("it calls " + (Callee ? "'" + Callee->getName() + "'"
                                        : Twine("through a pointer")));
  StringRef Name = nvvmName(Call);
  bool IsHarmless;
  if (Name.consume_front("read.ptx.sreg."))
    IsHarmless = startsWithAny(Name, {"tid.", "ntid.", "ctaid.", "nctaid.",
                                      "lane", "warpsize", "dynamic_smem_size"});
  else if (Name.contains("cluster") || Name.starts_with("mapa"))
    IsHarmless = false;
  else
    IsHarmless = synchronizes(Call) || isAssumeLikeIntrinsic(&Call) ||
                 isa<MemIntrinsic>(Call) ||
                 Callee->getIntrinsicID() == Intrinsic::trap ||
                 startsWithAny(Name, {"tex.", "tld4.", "ldu."}) ||
                 (Call.doesNotAccessMemory() && !Call.isConvergent() &&
                  !Call.mayHaveSideEffects());
  return IsHarmless ? Error::success() : refuse("it uses " + Callee->getName());
}

/// Such updates give the same bytes in any order, and no thread learns of
/// another's progress from them.
static bool isBlindUpdate(const Instruction &I) {
  using RMW = AtomicRMWInst;
  auto *Update = dyn_cast<RMW>(&I);
  return Update && Update->use_empty() &&
         Update->getOrdering() == AtomicOrdering::Monotonic &&
         is_contained({RMW::Add, RMW::Sub, RMW::And, RMW::Or, RMW::Xor,
                       RMW::Min, RMW::Max, RMW::UMin, RMW::UMax},
                      Update->getOperation());
}

static Error checkInstruction(const Instruction &I) {
  if (I.isVolatile())
    return refuse("it has a volatile access");
  if (I.isAtomic() && !isBlindUpdate(I))
    return refuse("it has a fence, or an atomic whose order matters");
  if (auto *Slot = dyn_cast<AllocaInst>(&I); Slot && !Slot->isStaticAlloca())
    return refuse("its stack frame has no fixed size");
  if (I.isTerminator() &&
      !isa<BranchInst, SwitchInst, ReturnInst, UnreachableInst>(I))
    return refuse(Twine("it has the instruction ") + I.getOpcodeName());
  auto *Call = dyn_cast<CallBase>(&I);
  return Call ? checkCall(*Call) : Error::success();
}

/// A barrier does not wait for a thread that has returned, but in a twin that
/// thread goes on to the next copy.
///
/// UniformityInfo speaks of a warp, whose lanes all see one load's value. The
/// warps of a block need not.
static bool maySkipBarrier(Function &Body, const Function &Kernel) {
  Dependents Divergent;
  for (const Instruction &I : instructions(Body))
    if (readsThreadIndex(I) || readsData(I, Kernel) || isa<AllocaInst>(I))
      Divergent.add(&I);
  PostDominatorTree PDT(Body);
  SmallPtrSet<BasicBlock *, 8> Done;
  for (size_t Before = -1; std::exchange(Before, Done.size()) != Done.size();)
    for (BasicBlock &Fork : Body) {
      if (!Divergent.contains(Fork.getTerminator()) || succ_size(&Fork) < 2 ||
          !Done.insert(&Fork).second)
        continue;
      BasicBlock *Join = PDT[&Fork]->getIDom()->getBlock();
      for (BasicBlock *Block : blocksBetween(Fork, Join))
        for (const Instruction &I : *Block) {
          if (synchronizes(I))
            return true;
          Divergent.add(&I);
        }
      if (Join)
        for (const PHINode &Phi : Join->phis())
          Divergent.add(&Phi);
    }
  return false;
}

Error ptxfold::checkBody(Function &Body, const Function &Kernel) {
  for (const Instruction &I : instructions(Body))
    if (Error Failure = checkInstruction(I))
      return Failure;
  if (any_of(instructions(Body), synchronizes) && maySkipBarrier(Body, Kernel))
    return refuse("some threads may skip a barrier or a warp operation");
  return Error::success();
}

static void addSharedVariables(Value *V, SharedVariables &Found) {
  if (auto *GV = dyn_cast<GlobalVariable>(V)) {
    if (GV->getAddressSpace() == Space::Shared)
      Found.insert(GV);
  } else if (isa<ConstantExpr, ConstantAggregate>(V)) {
    for (Value *Part : cast<User>(V)->operand_values())
      addSharedVariables(Part, Found);
  }
}

SharedVariables ptxfold::sharedVariablesOf(Function &F) {
  SharedVariables Found;
  for (Instruction &I : instructions(F))
    for (Value *Operand : I.operand_values())
      addSharedVariables(Operand, Found);
  return Found;
}

bool ptxfold::threadsCooperate(Function &Body) {
  // OpenCL passes shared memory as a parameter.
  auto IsShared = [](const Value *V) {
    auto *Pointer = dyn_cast<PointerType>(V->getType()->getScalarType());
    return Pointer && is_contained({Space::Shared, Space::SharedCluster},
                                   Pointer->getAddressSpace());
  };
  return !sharedVariablesOf(Body).empty() ||
         any_of(instructions(Body), [&](const Instruction &I) {
           return synchronizes(I) || any_of(I.operand_values(), IsShared);
         });
}
