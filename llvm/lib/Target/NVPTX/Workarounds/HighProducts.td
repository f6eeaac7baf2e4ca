//===- HighProducts.td - ptxas loses sums of a mul.hi ---------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Symptom: ptxas fuses a 32-bit `mul.hi` into each add that uses it. In a chain
// of three or more adds of one product, it then takes different sums for equal.
//
// Seen in: ptxas 12.9, 13.0 and 13.2, for every subtarget tried.
//
// Test: test/Workarounds/high-products.ll.
//
// ptxas fuses nothing into `mad.hi`, so that is used, with an addend of zero.
// The machine code is no longer, because a fused addend needs a register cleared
// beside it. The rows for llvm.nvvm.mulhi in Intrinsics/Arithmetic.td do the same.
//
//===----------------------------------------------------------------------===//

def MULHS_I32 : Binary<"", I32, mulhs> {
  let AsmString = "mad.hi.s32 \t$d, $a, $b, 0;";
}
def MULHU_I32 : Binary<"", I32, mulhu> {
  let AsmString = "mad.hi.u32 \t$d, $a, $b, 0;";
}
