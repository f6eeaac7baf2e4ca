//===- SignOperations.h - fneg and fabs keep the bits of a NaN ------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LLVM's fneg and fabs change only the sign bit, but PTX's `neg` and `abs` may
// return any NaN for a NaN. They are free as operands of arithmetic, which
// cannot tell the difference. Any other user gets an integer operation instead:
//
//   neg.f32 %n, %x;                  neg.f32 %n, %x;
//   add.f32 %s, %n, %y;        =>    xor.b32 %b, %x, 0x80000000;
//   st.f32  [%p], %n;                add.f32 %s, %n, %y;
//                                    st.f32  [%p], %b;
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_MACHINE_SIGNOPERATIONS_H
#define PTXFOLD_MACHINE_SIGNOPERATIONS_H

namespace llvm {
class MachineFunction;

namespace ptxfold {

bool preserveNaNBits(MachineFunction &MF);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_MACHINE_SIGNOPERATIONS_H
