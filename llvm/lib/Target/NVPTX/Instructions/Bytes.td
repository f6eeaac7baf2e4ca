//===- Bytes.td - The bytes of a word -------------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// ptxas takes two instructions to shift and mask a middle byte, and one for prmt.
let HasOneUse = true in
def single_srl : PatFrag<(ops node:$a, node:$b), (srl node:$a, node:$b)>;
class MiddleByte<int index> {
  dag Word = (PRMT $a, (CONST_I32 0), (CONST_I32 !add(0x7770, index)));
  dag Half = (TRUNC_I16_I32 Word);
}
let Predicates = [Predicate<"PermuteBytes">] in {
  def : Pat<(and (single_srl i32:$a, (i32 8)), 255), MiddleByte<1>.Word>;
  def : Pat<(and (single_srl i32:$a, (i32 16)), 255), MiddleByte<2>.Word>;
  def : Pat<(i16 (srl (trunc i32:$a), (i32 8))), MiddleByte<1>.Half>;
  def : Pat<(i16 (and (trunc (single_srl i32:$a, (i32 16))), 255)),
            MiddleByte<2>.Half>;
}

// ptxas converts a signed byte where it lies in a word, if bfe extracts it.
def SIGNED_BYTE : PTXInst<(outs B32:$d), (ins B32:$a, i32imm:$first),
                          "bfe.s32 \t$d, $a, $first, 8;">;
class ConvertByte<dag byte, int first>
    : Pat<(f32 (sint_to_fp byte)), (SITOFP_F32_I32 (SIGNED_BYTE $a, first))>;
let Predicates = [Predicate<"PermuteBytes">] in {
  def : ConvertByte<(i16 (sra (trunc i32:$a), (i32 8))), 8>;
  foreach Bit = [8, 16, 24] in
    def : ConvertByte<(i16 (sext_inreg (trunc (srl i32:$a, (i32 Bit))), i8)),
                      Bit>;

  // A byte that is about to be packed. Extending 16 bits would take a mask.
  def : Pat<(i32 (anyext (assertsext (i16 (fp_to_sint f32:$a))))),
            (FPTOSI_I32_F32 $a)>;
  def : Pat<(i32 (anyext (assertzext (i16 (fp_to_uint f32:$a))))),
            (FPTOUI_I32_F32 $a)>;
}
