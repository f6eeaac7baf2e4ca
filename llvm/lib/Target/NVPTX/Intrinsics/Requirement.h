//===- Requirement.h - Subtarget requirements of intrinsics ---------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A requirement is a list of terms, separated by spaces. A subtarget meets it
// if it matches no term marked `!`, and matches one of the other terms, if any.
//
//   sm_80        sm_80 or any later subtarget
//   sm_80/7.0    the same, with PTX 7.0 or later
//   sm_100a/8.6  sm_100a only
//   sm_100f/8.8  the f and a subtargets of that family: sm_100f, sm_103a, ...
//   !sm_70/6.4   withdrawn, from that subtarget and that version on
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_INTRINSICS_REQUIREMENT_H
#define PTXFOLD_INTRINSICS_REQUIREMENT_H

#include "Support/SubtargetDesc.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace llvm::ptxfold {

/// Returns what \p Target lacks, such as "needs sm_80 and PTX 7.0", or
/// std::nullopt if it meets \p Requirement.
std::optional<std::string> whyNotMet(StringRef Requirement,
                                     const SubtargetDesc &Target);

} // namespace llvm::ptxfold

#endif // PTXFOLD_INTRINSICS_REQUIREMENT_H
