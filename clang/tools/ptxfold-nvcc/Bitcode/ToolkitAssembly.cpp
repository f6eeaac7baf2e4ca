//===- ToolkitAssembly.cpp - The toolkit's assembly as IR -----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The toolkit writes __ldg, the funnel shifts and the dot products as volatile
// assembly, which the optimizer can neither read nor move:
//
//   asm volatile("ld.global.nc.f32 %0, [%1];" ...)
//       =>   load float, ptr addrspace(1) %p, !invariant.load
//
// A program's own assembly stays as it is, even with the same text.
//
//===----------------------------------------------------------------------===//

#include "Bitcode/ToolkitAssembly.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace ptxfold;

/// Empty unless \p I is assembly.
static StringRef textOf(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  if (!Call || !Call->isInlineAsm())
    return "";
  return cast<InlineAsm>(Call->getCalledOperand())->getAsmString();
}

static Value *translateLoad(CallInst &Call, StringRef Opcode) {
  static const Regex Pattern(
      R"(^ld\.global\.nc(\.v[24])?\.([bfsu])(8|16|32|64)$)");
  SmallVector<StringRef, 4> Groups;
  unsigned Width = 0;
  if (!Pattern.match(Opcode, &Groups) || !to_integer(Groups[3], Width) ||
      Call.arg_size() != 1 || Call.getType()->isVoidTy() ||
      !Call.getArgOperand(0)->getType()->isPointerTy())
    return nullptr;

  IRBuilder<> Builder(&Call);
  auto *Fields = dyn_cast<StructType>(Call.getType());
  Type *Register = Fields ? Fields->getElementType(0) : Call.getType();
  Type *Element = Register->isIntegerTy() ? Builder.getIntNTy(Width) : Register;
  unsigned Count = Fields ? Fields->getNumElements() : 1, Bytes = Width / 8;
  Value *Pointer = Builder.CreateAddrSpaceCast(
      Call.getArgOperand(0), Builder.getPtrTy(NVPTXAS::ADDRESS_SPACE_GLOBAL));
  // LLVM drops the metadata when it splits a vector load, but keeps it when it
  // joins scalar ones.
  auto LoadElement = [&](unsigned N) -> Value * {
    LoadInst *Load = Builder.CreateAlignedLoad(
        Element, Builder.CreateConstInBoundsGEP1_32(Element, Pointer, N),
        Align(MinAlign(Count, N) * Bytes));
    Load->setMetadata(LLVMContext::MD_invariant_load,
                      MDNode::get(Call.getContext(), {}));
    return Element == Register
               ? Load
               : Builder.CreateIntCast(Load, Register, Groups[2] == "s");
  };
  if (!Fields)
    return LoadElement(0);
  Value *Result = PoisonValue::get(Fields);
  for (unsigned N : seq(Count))
    Result = Builder.CreateInsertValue(Result, LoadElement(N), N);
  return Result;
}

static Value *translateArithmetic(CallInst &Call, StringRef Opcode) {
  using namespace Intrinsic;
  ID Operation =
      StringSwitch<ID>(Opcode)
          .Case("shf.l.wrap.b32", fshl)
          .Case("shf.r.wrap.b32", fshr)
          .Case("shf.l.clamp.b32", nvvm_fshl_clamp)
          .Case("shf.r.clamp.b32", nvvm_fshr_clamp)
          .Case("dp4a.s32.s32", nvvm_idp4a_s_s)
          .Case("dp4a.u32.u32", nvvm_idp4a_u_u)
          .Cases({"dp2a.lo.s32.s32", "dp2a.hi.s32.s32"}, nvvm_idp2a_s_s)
          .Cases({"dp2a.lo.u32.u32", "dp2a.hi.u32.u32"}, nvvm_idp2a_u_u)
          .Default(not_intrinsic);
  if (Operation == not_intrinsic || Call.arg_size() != 3)
    return nullptr;
  IRBuilder<> Builder(&Call);
  SmallVector<Value *, 4> Operands(Call.args());
  // PTX names the low word first, and LLVM the high one.
  if (Opcode.starts_with("shf"))
    std::swap(Operands[0], Operands[1]);
  if (Opcode.starts_with("dp2a"))
    Operands.insert(Operands.begin() + 2,
                    Builder.getInt1(Opcode.contains(".hi.")));
  return Builder.CreateIntrinsic(Call.getType(), Operation, Operands);
}

/// Until this wait, an earlier grid may write what __ldg reads, and an
/// invariant load could move above it.
static bool waitsForEarlierGrid(Function &F) {
  return any_of(instructions(F), [](const Instruction &I) {
    return textOf(I).contains("griddepcontrol.wait");
  });
}

void nvcc::translateToolkitAssembly(Module &M) {
  // A static function is in a namespace that is named after the file.
  static const Regex Names(
      "^_Z(N[0-9]+_INTERNAL_.*)?(5__ldg|1[56]__funnelshift_|6__dp4a|9__dp2a_)");
  bool AreLoadsInvariant = none_of(M, waitsForEarlierGrid);
  for (Function &F : M) {
    if (!F.getName().contains("__") || !Names.match(F.getName()))
      continue;
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      StringRef Text = textOf(I), Opcode = getToken(Text).first;
      if (Text.count(';') != 1)
        continue;
      Value *New = translateArithmetic(cast<CallInst>(I), Opcode);
      if (!New && AreLoadsInvariant)
        New = translateLoad(cast<CallInst>(I), Opcode);
      if (New) {
        I.replaceAllUsesWith(New);
        I.eraseFromParent();
      }
    }
  }
}
