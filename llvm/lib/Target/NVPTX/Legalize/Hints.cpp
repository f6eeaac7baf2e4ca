//===- Hints.cpp - Resolves intrinsics that guide other tools -------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Some intrinsics only mark a place or a value for a profiler, a debugger or a
// pass that has already run. They generate no code:
//
//   %y = call i32 @llvm.ssa.copy(i32 %x)                   =>   %x
//   %c = call i1 @llvm.experimental.widenable.condition()  =>   true
//
//===----------------------------------------------------------------------===//

#include "Legalize/Legalize.h"
#include "Legalize/ReplaceIntrinsics.h"

using namespace llvm;

static Value *resolve(IRBuilder<> &Builder, IntrinsicInst &Call) {
  auto FunctionHas = [&](Attribute::AttrKind Kind) {
    return Builder.getInt1(Call.getFunction()->hasFnAttribute(Kind));
  };
  switch (Call.getIntrinsicID()) {
  case Intrinsic::allow_sanitize_address:
    return FunctionHas(Attribute::SanitizeAddress);
  case Intrinsic::allow_sanitize_hwaddress:
    return FunctionHas(Attribute::SanitizeHWAddress);
  case Intrinsic::allow_sanitize_memory:
    return FunctionHas(Attribute::SanitizeMemory);
  case Intrinsic::allow_sanitize_thread:
    return FunctionHas(Attribute::SanitizeThread);
  case Intrinsic::experimental_widenable_condition:
    return Builder.getTrue();
  case Intrinsic::arithmetic_fence:
    // It matters only to floating point, which the selector handles.
    if (Call.getType()->isFPOrFPVectorTy())
      return nullptr;
    [[fallthrough]];
  case Intrinsic::preserve_static_offset:
  case Intrinsic::ssa_copy:
    return Call.getArgOperand(0);
  case Intrinsic::codeview_annotation:
  case Intrinsic::fake_use:
  case Intrinsic::pseudoprobe:
    return &Call; // These have no result.
  default:
    return nullptr;
  }
}

bool ptxfold::lowerHints(Function &F) { return replaceIntrinsics(F, resolve); }
