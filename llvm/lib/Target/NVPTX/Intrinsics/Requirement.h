//===- Requirement.h - Which chips have an instruction --------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A requirement is a list of terms, separated by spaces. A chip meets it if it
// matches one of the plain terms, or there is none, and no term marked `!`.
//
//   sm_80        sm_80 or any later chip
//   sm_80/7.0    the same, with PTX 7.0 or later
//   sm_100a/8.6  sm_100a only
//   sm_100f/8.8  the f and a chips of that family: sm_100f, sm_103a, ...
//   !sm_70/6.4   withdrawn, from that chip and that version on
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_INTRINSICS_REQUIREMENT_H
#define PTXFOLD_INTRINSICS_REQUIREMENT_H

#include "Support/SubtargetDesc.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace llvm::ptxfold {

/// Nothing if \p Target meets \p Requirement; otherwise what it lacks, such as
/// "needs sm_80 and PTX 7.0".
std::optional<std::string> whyNotMet(StringRef Requirement,
                                     const SubtargetDesc &Target);

} // namespace llvm::ptxfold

#endif // PTXFOLD_INTRINSICS_REQUIREMENT_H
