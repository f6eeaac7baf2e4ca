//===- IntrinsicTable.h - Queries on the intrinsic table ------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Queries on llvm.nvvm.* calls for IR passes. All are answered from the table
// in NVVMIntrinsics.td.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_INTRINSICS_INTRINSICTABLE_H
#define PTXFOLD_INTRINSICS_INTRINSICTABLE_H

#include "Support/SubtargetDesc.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/Intrinsics.h"
#include <optional>
#include <string>

namespace llvm {
class CallBase;
class IntrinsicInst;
class Value;

namespace ptxfold {

struct IntrinsicRow {
  Intrinsic::ID ID;
  /// The PTX, in the language of Template.h. Empty if the intrinsic becomes no
  /// instruction of its own.
  const char *Template;
  /// The subtargets that have it, in the language of Requirement.h.
  const char *Needs;
  /// The threads of a warp execute it together, even if the IR does not say so.
  bool Convergent;
};

/// Null if \p ID is not an NVVM intrinsic that PTX has an instruction for.
const IntrinsicRow *lookupIntrinsic(Intrinsic::ID ID);

/// The arguments of \p Call that are written `[base+offset]`. Empty for calls
/// to anything but an NVVM intrinsic.
SmallVector<unsigned, 3> addressArguments(const CallBase &Call);

/// Whether the instruction for \p ID depends on the space of its first
/// argument.
bool isOverloadedOnSpace(Intrinsic::ID ID);

/// Whether \p ID computes with its floating-point operands, and so does not
/// tell one NaN from another.
bool isFloatArithmetic(Intrinsic::ID ID);

/// The space that \p ID tests for, if it is an isspacep.
std::optional<unsigned> spaceTestedBy(Intrinsic::ID ID);

/// Returns why \p Call cannot be compiled for \p Target, as a phrase to follow
/// the intrinsic's name: "needs sm_80 and PTX 7.0". Returns std::nullopt if
/// selection will succeed, or if the callee is not an NVVM intrinsic.
std::optional<std::string> whyUnavailable(const CallBase &Call,
                                          const SubtargetDesc &Target);

/// For TargetTransformInfo::collectFlatAddressOperands: adds the arguments of
/// \p ID that gain from being in a specific space. False if there is none.
bool collectGenericPointerArguments(Intrinsic::ID ID,
                                    SmallVectorImpl<int> &Arguments);

/// For TargetTransformInfo::rewriteIntrinsicWithAddressSpace: makes \p Call use
/// \p Specific in place of its argument \p Generic. Returns \p Call, changed in
/// place; or the constant that it folds to; or null, with nothing changed, if
/// the instruction has no form for that space.
Value *rewriteWithSpecificPointer(IntrinsicInst &Call, Value *Generic,
                                  Value *Specific);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_INTRINSICS_INTRINSICTABLE_H
