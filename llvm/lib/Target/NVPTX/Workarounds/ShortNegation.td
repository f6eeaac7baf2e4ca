//===- ShortNegation.td - ptxas does not wrap neg.s16 ---------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Symptom: ptxas computes `neg.s16` and `abs.s16` in 32 bits, and takes the
// result to be sign-extended already. For -32768, later instructions then see
// +32768.
//
// Seen in: ptxas 12.9, 13.0 and 13.2, for every subtarget tried.
//
// Test: test/Workarounds/short-negation.ll.
//
// The workaround computes both in 32 bits, with an explicit truncation. So it
// does every subtraction, which is a negation if ptxas finds a zero in it.
//
//===----------------------------------------------------------------------===//

def : Pat<(ineg i16:$a), (TRUNC_I16_I32 (NEG_I32 (ZEXT_I32_I16 $a)))>;
def : Pat<(wrapping_abs i16:$a), (TRUNC_I16_I32 (ABS_I32 (SEXT_I32_I16 $a)))>;
def : Pat<(sub i16:$a, i16:$b),
          (TRUNC_I16_I32 (SUB_I32 (ZEXT_I32_I16 $a), (ZEXT_I32_I16 $b)))>;
