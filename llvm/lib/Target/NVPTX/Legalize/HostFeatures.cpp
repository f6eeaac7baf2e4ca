//===- HostFeatures.cpp - Drops what only a CPU can use -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Some attributes and operand bundles ask for a host's runtime, for a
// particular register or for bytes in the instruction stream. A program means
// the same without them:
//
//   call void %f(ptr swifterror %e) [ "kcfi"(i32 7) ]
//     =>   call void %f(ptr %e)
//
//===----------------------------------------------------------------------===//

#include "Legalize/Legalize.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::ptxfold;

/// \p Holder is a function or a call.
template <typename T> static bool dropAttributes(T &Holder) {
  AttributeMask Mask;
  for (Attribute::AttrKind Kind :
       {Attribute::StackProtect, Attribute::StackProtectReq,
        Attribute::StackProtectStrong, Attribute::SafeStack, Attribute::Naked})
    Mask.addAttribute(Kind);
  Mask.addAttribute("patchable-function-entry");
  Mask.addAttribute("patchable-function-prefix");

  AttributeList Before = Holder.getAttributes();
  Holder.removeFnAttrs(Mask);
  for (unsigned I : seq<unsigned>(Holder.arg_size()))
    Holder.removeParamAttr(I, Attribute::SwiftError);
  return Holder.getAttributes() != Before;
}

bool ptxfold::dropOperandBundle(CallBase *&Call, uint32_t ID) {
  if (!Call->getOperandBundle(ID))
    return false;
  CallBase *Plain =
      CallBase::removeOperandBundle(Call, ID, Call->getIterator());
  Plain->copyMetadata(*Call);
  Plain->takeName(Call);
  Call->replaceAllUsesWith(Plain);
  std::exchange(Call, Plain)->eraseFromParent();
  return true;
}

static bool dropFrom(Function &F) {
  bool Changed = dropAttributes(F);
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (auto *Alloca = dyn_cast<AllocaInst>(&I)) {
      Changed |= Alloca->isSwiftError();
      Alloca->setSwiftError(false);
    } else if (auto *Call = dyn_cast<CallBase>(&I)) {
      Changed |= dropAttributes(*Call);
      Changed |= dropOperandBundle(Call, LLVMContext::OB_kcfi);
      Changed |= dropOperandBundle(Call, LLVMContext::OB_cfguardtarget);
    }
  }
  return Changed;
}

bool ptxfold::dropHostFeatures(Module &M) {
  bool Changed = false;
  for (Function &F : M)
    Changed |= dropFrom(F);
  return Changed;
}
