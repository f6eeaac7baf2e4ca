//===- Conversions.td - cvt -----------------------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

def zext_or_anyext : PatFrags<(ops node:$a),
                              [(zext node:$a), (anyext node:$a)]>;

// Integer to float, rounding toward zero.
def sint_to_fp_rz : SDNode<"PTXISD::SINT_TO_FP_RZ", SDTIntToFPOp>;
def uint_to_fp_rz : SDNode<"PTXISD::UINT_TO_FP_RZ", SDTIntToFPOp>;

foreach To = Integers in {
  foreach From = Integers in {
    defvar Unsigned = "cvt." # To.Name # "." # From.Name;
    if !gt(To.Bits, From.Bits) then {
      def ZEXT_#To#_#From : Unary<Unsigned, From, zext_or_anyext, To>;
      def SEXT_#To#_#From
          : Unary<"cvt.s" # To.Bits # ".s" # From.Bits, From, sext, To>;
    } else if !lt(To.Bits, From.Bits) then {
      def TRUNC_#To#_#From : Unary<Unsigned, From, trunc, To>;
    }
  }

  foreach From = !filter(VT, [i8, i16, i32], !lt(VT.Size, To.Bits)) in
    def SEXT_INREG_#To#_#From
        : Unary<"cvt.s" # To.Bits # ".s" # From.Size, To,
                PatFrag<(ops node:$a), (sext_inreg node:$a, From)>>;

  defvar Const = !cast<Instruction>("CONST_" # To);
  defvar Select = !cast<Instruction>("SELP_" # To);
  def : Pat<(To.VT (zext i1:$p)), (Select (Const 1), (Const 0), $p)>;
  def : Pat<(To.VT (sext i1:$p)), (Select (Const -1), (Const 0), $p)>;
  // Assembly sees all the bits of a boolean operand, and Triton's uses them.
  def : Pat<(To.VT (anyext i1:$p)), (Select (Const -1), (Const 0), $p)>;
  def : Pat<(i1 (trunc To.VT:$a)),
            (!cast<Instruction>("SETP_ne_s" # To.Bits)
                (!cast<Instruction>("AND_" # To) $a, (Const 1)), (Const 0))>;
}

def : Pat<(ctpop i64:$a), (ZEXT_I64_I32 (POPC_I64 $a))>;
def : Pat<(ctlz i64:$a), (ZEXT_I64_I32 (CLZ_I64 $a))>;
def : Pat<(i32 (trunc (i64 (ctpop i64:$a)))), (POPC_I64 $a)>;
def : Pat<(i32 (trunc (i64 (ctlz i64:$a)))), (CLZ_I64 $a)>;

foreach Int = Integers in {
  defvar S = ".s" # Int.Bits;
  defvar U = ".u" # Int.Bits;
  foreach FP = [F16, BF16, F32, F64] in {
    defvar F = "." # FP.Name;
    defvar Truncate = "cvt.rzi" # !if(!eq(FP, F32), FP.FTZ, "");
    def FPTOSI_#Int#_#FP : Unary<Truncate # S # F, FP, fp_to_sint, Int>;
    def FPTOUI_#Int#_#FP : Unary<Truncate # U # F, FP, fp_to_uint, Int>;
    def SITOFP_#FP#_#Int : Unary<"cvt.rn" # F # S, Int, sint_to_fp, FP>;
    def UITOFP_#FP#_#Int : Unary<"cvt.rn" # F # U, Int, uint_to_fp, FP>;
  }
  def SITOFP_RZ_#Int : Unary<"cvt.rz.f32" # S, Int, sint_to_fp_rz, F32>;
  def UITOFP_RZ_#Int : Unary<"cvt.rz.f32" # U, Int, uint_to_fp_rz, F32>;
}

def FPEXT_F32_F16 : Unary<"cvt${:ftz}.f32.f16", F16, fpextend, F32>;
def FPEXT_F32_BF16 : Unary<"cvt.f32.bf16", BF16, fpextend, F32>;
def FPEXT_F64_F16 : Unary<"cvt.f64.f16", F16, fpextend, F64>;
def FPEXT_F64_BF16 : Unary<"cvt.f64.bf16", BF16, fpextend, F64>;
def FPEXT_F64_F32 : Unary<"cvt${:ftz}.f64.f32", F32, fpextend, F64>;
def FPROUND_F32_F64 : Unary<"cvt.rn${:ftz}.f32.f64", F64, fpround, F32>;
foreach To = [F16, BF16] in
  foreach From = [F32, F64] in
    def FPROUND_#To#_#From
        : Unary<"cvt.rn." # To.Name # "." # From.Name, From, fpround, To>;

let HasOneUse = true in
def single_fpround : PatFrag<(ops node:$a), (fpround node:$a)>;

let Predicates = [Needs<80, 70>] in
foreach K = [F16x2, BF16x2] in
  def FPROUND_#K
      : Binary<"cvt.rn." # K.Name # ".f32", F32,
               PatFrag<(ops node:$hi, node:$lo),
                       (build_vector
                           (K.VT.ElementType (single_fpround node:$lo)),
                           (K.VT.ElementType (single_fpround node:$hi)))>, K>;
