//===- AsmAccesses.h - The inline asm of programs ---------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The generator writes only these statements.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_UTILS_GENERATE_ASMACCESSES_H
#define PTXFOLD_UTILS_GENERATE_ASMACCESSES_H

#include "Memory.h"

namespace ptxfold::generate {

/// An inline-asm statement that loads or stores one i32 at its address operand
/// plus Offset.
struct AsmAccess {
  llvm::StringLiteral Text;
  Space Home;
  bool IsStore;
  unsigned Offset;
  /// The address is data too: its low word is xored into the loaded value.
  bool ShowsAddress;
};

inline constexpr AsmAccess AsmAccesses[] = {
    {"ld.global.u32 $0, [$1];", GlobalSpace, false, 0, false},
    {"ld.global.b32 { $0 }, [ $1 + 0 ];", GlobalSpace, false, 0, false},
    {"ld.global.u32 $0, [$1+8];", GlobalSpace, false, 8, false},
    {"st.global.u32 [$0], $1;", GlobalSpace, true, 0, false},
    {"ld.shared.u32 $0, [$1];", SharedSpace, false, 0, false},
    {"ld.shared.u32 $0, [$1+4];", SharedSpace, false, 4, false},
    {"st.shared.u32 [$0], $1;", SharedSpace, true, 0, false},
    {"{ .reg .b32 low, got; cvt.u32.u64 low, $1; ld.global.u32 got, [$1]; "
     "xor.b32 $0, got, low; }",
     GlobalSpace, false, 0, true}};

} // namespace ptxfold::generate

#endif // PTXFOLD_UTILS_GENERATE_ASMACCESSES_H
