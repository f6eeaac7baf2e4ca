//===- CheckInstructions.cpp - Diagnose unselectable IR -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Instruction selection can fail only by crashing. This pass therefore reports
// everything that it would fail on, with the function, the source line and the
// fix.
//
//===----------------------------------------------------------------------===//

#include "Intrinsics/IntrinsicTable.h"
#include "Legalize/Legalize.h"
#include "Support/MemoryModel.h"
#include "Support/Signature.h"
#include "Support/StockOptions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace llvm::ptxfold;

/// The reason that something cannot be compiled, or empty if it can be.
using Diagnostic = std::string;

/// An fp128 can be moved, and its sign changed.
static bool computesInQuadPrecision(const Instruction &I) {
  auto IsQuad = [](const Value *V) {
    return V->getType()->getScalarType()->isFP128Ty();
  };
  if (!IsQuad(&I) && none_of(I.operands(), IsQuad))
    return false;
  if (auto *Call = dyn_cast<IntrinsicInst>(&I))
    return Call->doesNotAccessMemory() &&
           !is_contained(
               {Intrinsic::fabs, Intrinsic::copysign, Intrinsic::is_fpclass},
               Call->getIntrinsicID());
  if (auto *RMW = dyn_cast<AtomicRMWInst>(&I))
    return RMW->isFloatingPointOperation();
  return isa<BinaryOperator, FCmpInst>(I) ||
         (isa<CastInst>(I) && !isa<BitCastInst>(I));
}

static Diagnostic checkMath(const IntrinsicInst &Call,
                            const SubtargetDesc &Target) {
  bool IsSingle = Call.getType()->getScalarSizeInBits() <= 32;
  bool Approximates =
      IsSingle && isa<FPMathOperator>(Call) && Call.hasApproxFunc();
  bool HasInstruction = false;
  switch (Call.getIntrinsicID()) {
  case Intrinsic::exp2:
    HasInstruction = IsSingle;
    break;
  case Intrinsic::log2:
    HasInstruction =
        Approximates || (IsSingle && stockFlag("nvptx-approx-log2f32"));
    break;
  case Intrinsic::sin:
  case Intrinsic::cos:
    HasInstruction = Approximates;
    break;
  case Intrinsic::tanh:
    HasInstruction = Approximates && Target.has(75, 70);
    break;
  case Intrinsic::powi:
    HasInstruction = isa<ConstantInt>(Call.getArgOperand(1)) &&
                     !Call.getFunction()->hasOptSize();
    break;
  case Intrinsic::acos:
  case Intrinsic::asin:
  case Intrinsic::atan:
  case Intrinsic::atan2:
  case Intrinsic::cosh:
  case Intrinsic::exp:
  case Intrinsic::exp10:
  case Intrinsic::log:
  case Intrinsic::log10:
  case Intrinsic::modf:
  case Intrinsic::pow:
  case Intrinsic::sincos:
  case Intrinsic::sincospi:
  case Intrinsic::sinh:
  case Intrinsic::tan:
    break;
  default:
    return "";
  }
  return HasInstruction ? ""
                        : "has no PTX instruction; link libdevice and call its "
                          "__nv_* function";
}

/// Whether \p Call needs a runtime, a real stack, a floating-point environment,
/// scalable vectors, or a pass of another target or of a host's linker.
static bool needsAnotherMachine(const IntrinsicInst &Call) {
  // clang-format off
  static constexpr StringLiteral Families[] = {
      "addressofreturnaddress", "adjust.trampoline", "alloc.token.id", "asan.",
      "call.preallocated", "callbr.", "clear_cache", "coro.", "eh.",
      "experimental.deoptimize", "experimental.gc.",
      "experimental.get.vector.length", "experimental.guard",
      "experimental.patchpoint", "experimental.stackmap", "fptrunc.round", "gc",
      "get.fpenv", "get.fpmode", "hwasan.", "icall.", "init.trampoline",
      "instrprof.", "localaddress", "localescape", "localrecover",
      "loop.decrement", "objc.", "preserve.", "protected.field.ptr", "ptrauth.",
      "public.type.test", "read_register", "read_volatile_register",
      "reloc.none", "reset.fpenv", "reset.fpmode", "seh.", "set.fpenv",
      "set.fpmode", "set.loop.", "set.rounding", "sponentry", "stackaddress",
      "stackguard", "stackprotector", "start.loop.", "swift.", "test.set.loop.",
      "test.start.loop.", "thread.pointer", "type.", "vscale", "write_register",
      "xray."};
  // clang-format on
  StringRef Name =
      Call.getCalledFunction()->getName().drop_front(strlen("llvm."));
  auto *Memory = dyn_cast<AnyMemIntrinsic>(&Call);
  return (Memory && Memory->isAtomic()) ||
         any_of(Families,
                [&](StringRef Family) { return Name.starts_with(Family); });
}

static Diagnostic checkIntrinsic(const IntrinsicInst &Call,
                                 const SubtargetDesc &Target) {
  Intrinsic::ID ID = Call.getIntrinsicID();
  if (Call.getCalledFunction()->getName().starts_with("llvm.nvvm.") &&
      ID != Intrinsic::not_intrinsic)
    return whyUnavailable(Call, Target).value_or("");
  if (ID == Intrinsic::not_intrinsic)
    return "is not an intrinsic of this LLVM";
  if (Intrinsic::isTargetIntrinsic(ID) || needsAnotherMachine(Call))
    return "is not supported on NVIDIA GPUs";
  if ((ID == Intrinsic::stacksave || ID == Intrinsic::stackrestore) &&
      !Target.hasDynamicStack())
    return "needs sm_52 and PTX 7.3";
  return checkMath(Call, Target);
}

static Diagnostic checkSignature(const Signature &Slots, bool OfKernel) {
  // These are ptxas's limit for a kernel's parameters, and a thread's limit of
  // local memory.
  constexpr uint64_t MaxKernelBytes = 32764, MaxCallBytes = 512 << 10;
  auto IsOveraligned = [](ParamSlot Slot) { return Slot.Alignment > 128; };
  if (IsOveraligned(Slots.Result) || any_of(Slots.Params, IsOveraligned))
    return "a parameter cannot be aligned to more than 128 bytes; pass a "
           "pointer";
  uint64_t Size = Slots.Result.Size;
  for (ParamSlot Slot : Slots.Params)
    Size = SaturatingAdd(alignTo(Size, Slot.Alignment), Slot.Size);
  uint64_t Limit = OfKernel ? MaxKernelBytes : MaxCallBytes;
  if (Size <= Limit)
    return "";
  return "parameters of " + std::to_string(Size) +
         " bytes are over the limit of " + std::to_string(Limit) +
         "; pass a pointer";
}

/// Offsets into the frame are 32-bit immediates.
static Diagnostic checkFrame(const Function &F) {
  uint64_t Size = 0;
  for (const Instruction &I : instructions(F))
    if (auto *Alloca = dyn_cast<AllocaInst>(&I))
      if (auto Bytes = Alloca->getAllocationSize(F.getDataLayout()))
        Size = SaturatingAdd(alignTo(Size, Alloca->getAlign()),
                             Bytes->getKnownMinValue());
  return isUInt<31>(Size)
             ? ""
             : "the stack frame is over the limit of 2 GiB; use global memory";
}

static Diagnostic checkBundles(const CallBase &Call) {
  if (!Call.hasOperandBundles() || isa<AssumeInst>(Call))
    return "";
  std::string Tag;
  raw_string_ostream OS(Tag);
  printEscapedString(Call.getOperandBundleAt(0).getTagName(), OS);
  return "the operand bundle \"" + Tag + "\" is not supported on NVIDIA GPUs";
}

/// LLVM passes an "X" or "p" operand on as it is, and cannot split one that
/// does not fit in a register.
static Diagnostic checkInlineAsm(const CallBase &Call, const InlineAsm &Asm) {
  unsigned Next = 0;
  for (const InlineAsm::ConstraintInfo &Info : Asm.ParseConstraints()) {
    if (!Info.hasArg())
      continue;
    Type *Ty = Call.getArgOperand(Next++)->getType();
    if ((is_contained(Info.Codes, "X") || is_contained(Info.Codes, "p")) &&
        (!Ty->isSingleValueType() || Ty->isVectorTy() ||
         Ty->getScalarSizeInBits() > 64))
      return "an \"X\" or \"p\" operand of inline assembly must be a scalar "
             "of at most 64 bits";
  }
  return "";
}

static Diagnostic checkCall(const CallBase &Call, const SubtargetDesc &Target) {
  if (auto *Intrinsic = dyn_cast<IntrinsicInst>(&Call)) {
    Diagnostic Why = checkIntrinsic(*Intrinsic, Target);
    return Why.empty() ? checkBundles(Call)
                       : Call.getCalledFunction()->getName().str() + " " + Why;
  }
  if (Diagnostic Why = checkBundles(Call); !Why.empty())
    return Why;
  if (auto *Asm = dyn_cast<InlineAsm>(Call.getCalledOperand()))
    return checkInlineAsm(Call, *Asm);
  auto *Callee = dyn_cast<Function>(Call.getCalledOperand());
  if (Callee && isKernel(*Callee))
    return "'" + Callee->getName().str() +
           "' is another module's kernel, which can be launched but not called";
  return checkSignature(Signature(Call), /*OfKernel=*/false);
}

static Diagnostic checkAtomic(const Instruction &I,
                              const SubtargetDesc &Target) {
  std::optional<MemoryScope> Scope =
      memoryScope(I.getContext(), *getAtomicSyncScopeID(&I));
  if (!Scope)
    return "PTX has no such memory scope; use \"singlethread\", \"block\", "
           "\"cluster\", \"device\" or none";
  if (Scope == MemoryScope::Cluster && !Target.hasClusters())
    return "the cluster scope needs sm_90 and PTX 7.8";
  if (isa<FenceInst>(I))
    return "";

  uint64_t Size = I.getDataLayout().getTypeStoreSize(I.getAccessType());
  Align Alignment = isa<AtomicRMWInst>(I) ? cast<AtomicRMWInst>(I).getAlign()
                    : isa<AtomicCmpXchgInst>(I)
                        ? cast<AtomicCmpXchgInst>(I).getAlign()
                        : getLoadStoreAlignment(&I);
  if (Size > 16)
    return "PTX has no atomics wider than 128 bits";
  if (Size == 16 && !Target.hasWideAtomics())
    return "a 128-bit atomic needs sm_90 and PTX 8.3";
  return Alignment < Size ? "an atomic must be aligned to its size" : "";
}

static const Value *writtenPointer(const Instruction &I) {
  if (auto *Fill = dyn_cast<AnyMemIntrinsic>(&I))
    return Fill->getRawDest();
  if (auto *Fill = dyn_cast<MemSetPatternInst>(&I))
    return Fill->getRawDest();
  if (auto *Store = dyn_cast<StoreInst>(&I))
    return Store->getPointerOperand();
  return isa<AtomicRMWInst, AtomicCmpXchgInst, VAArgInst, VAStartInst,
             VACopyInst>(I)
             ? I.getOperand(0)
             : nullptr;
}

static Diagnostic checkInstruction(const Instruction &I,
                                   const SubtargetDesc &Target) {
  if (any_of(I.operand_values(), IsaPred<BlockAddress>))
    return "PTX cannot take the address of a label";
  if (computesInQuadPrecision(I))
    return "PTX has no fp128 arithmetic; use double";
  if (isa<IndirectBrInst, CallBrInst>(I))
    return "PTX has no computed goto or asm goto; use a switch";
  if (isa<FuncletPadInst, CatchSwitchInst>(I))
    return "PTX has no exceptions";
  if (auto *Alloca = dyn_cast<AllocaInst>(&I))
    if (!Target.hasDynamicStack() && needsDynamicStack(*Alloca))
      return isa<ConstantInt>(Alloca->getArraySize())
                 ? "an alloca in a loop, whose address may outlive its "
                   "iteration, needs sm_52 and PTX 7.3"
                 : "an alloca of variable size needs sm_52 and PTX 7.3";
  if (const Value *Written = writtenPointer(I)) {
    unsigned AS = Written->getType()->getPointerAddressSpace();
    if (AS == Space::Const || AS == Space::Param)
      return AS == Space::Const ? "constant memory cannot be written"
                                : "parameter memory cannot be written";
  }
  if (I.isAtomic())
    return checkAtomic(I, Target);
  auto *Call = dyn_cast<CallBase>(&I);
  return Call ? checkCall(*Call, Target) : "";
}

void ptxfold::checkInstructions(const Function &F,
                                const SubtargetDesc &Target) {
  Diagnostic Previous;
  auto Report = [&](const Diagnostic &Why, const DiagnosticLocation &Where) {
    if (!Why.empty() && Why != std::exchange(Previous, Why))
      F.getContext().diagnose(DiagnosticInfoUnsupported(F, Why, Where));
  };
  Report(checkSignature(Signature(F), isKernel(F)), F.getSubprogram());
  Report(checkFrame(F), F.getSubprogram());
  for (const Instruction &I : instructions(F))
    if (Diagnostic Why = checkInstruction(I, Target); !Why.empty())
      Report(Why, I.getDebugLoc());
}
