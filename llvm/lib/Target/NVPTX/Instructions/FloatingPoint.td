//===- FloatingPoint.td - Floating-point arithmetic -----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Lowering/Actions.cpp decides which of these a subtarget has.
//
//===----------------------------------------------------------------------===//

def fadd_exact : SDNode<"PTXISD::FADD_EXACT", SDTFPBinOp>;

class DivisionAt<string precision>
    : PatFrag<(ops node:$a, node:$b), (fdiv node:$a, node:$b),
              "return divisionPrecision(N->getFlags().hasApproximateFuncs())"
              " == Precision::" # precision # ";">;
class Reciprocal<SDPatternOperator division>
    : PatFrag<(ops node:$a),
              (division FPImmLeaf<fAny, [{
                 return Imm.isExactlyValue(1.0);
               }]>, node:$a)>;

def fdiv_approx : DivisionAt<"Approximate">;
def fdiv_full : DivisionAt<"TwoUlp">;
def fdiv_ieee : DivisionAt<"IEEE">;
def fdiv_denormal : DivisionAt<"IEEEWithDenormals">;
def fsqrt_approx : PatFrag<(ops node:$a), (fsqrt node:$a), [{
  return approximatesSquareRoot(N->getFlags().hasApproximateFuncs());
}]>;
def frsqrt : SDNode<"PTXISD::RSQRT", SDTFPUnaryOp>;

def fmin : PatFrags<(ops node:$a, node:$b),
                    [(fminnum node:$a, node:$b),
                     (fminimumnum node:$a, node:$b)]>;
def fmax : PatFrags<(ops node:$a, node:$b),
                    [(fmaxnum node:$a, node:$b),
                     (fmaximumnum node:$a, node:$b)]>;
def fround_even : PatFrags<(ops node:$a),
                           [(frint node:$a), (fnearbyint node:$a),
                            (froundeven node:$a)]>;

foreach K = [F16, BF16, F32, F64, F16x2, BF16x2, F32x2] in {
  defvar T = K.FTZ # "." # K.Name;
  let Predicates = !if(!or(!eq(K, BF16), !eq(K, BF16x2)), [Needs<90, 78>],
                       []<Predicate>) in {
    def ADD_#K : Binary<"add${:rn}" # T, K, fadd>;
    def SUB_#K : Binary<"sub${:rn}" # T, K, fsub>;
    def MUL_#K : Binary<"mul${:rn}" # T, K, fmul>;
  }
  def FMA_#K : Ternary<"fma.rn" # T, K, fma>;
}

foreach K = [F16, BF16, F32, F64, F16x2, BF16x2] in {
  defvar T = K.FTZ # "." # K.Name;
  // Sign operations leave denormals alone, whatever the mode. For NaNs, see
  // Machine/SignOperations.cpp.
  def NEG_#K : Unary<"neg." # K.Name, K, fneg>;
  def ABS_#K : Unary<"abs." # K.Name, K, fabs>;
  def MIN_#K : Binary<"min" # T, K, fmin>;
  def MAX_#K : Binary<"max" # T, K, fmax>;
  if !ne(K, F64) then {
    def MIN_NAN_#K : Binary<"min" # K.FTZ # ".NaN." # K.Name, K, fminimum>;
    def MAX_NAN_#K : Binary<"max" # K.FTZ # ".NaN." # K.Name, K, fmaximum>;
  }
}

// Before sm_90, fma is the only bf16 arithmetic instruction.
multiclass ThroughFMA<Kind K, int Splat> {
  defvar FMA = !cast<Instruction>("FMA_" # K);
  defvar Const = !cast<Instruction>("CONST_I" # K.Bits);
  let AddedComplexity = -1 in {
    def : Pat<(fadd K.VT:$a, K.VT:$b),
              (FMA $a, (K.VT (Const !mul(0x3F80, Splat))), $b)>;
    def : Pat<(fsub K.VT:$a, K.VT:$b),
              (FMA $b, (K.VT (Const !mul(0xBF80, Splat))), $a)>;
    def : Pat<(fmul K.VT:$a, K.VT:$b),
              (FMA $a, $b, (K.VT (Const !mul(0x8000, Splat))))>;
  }
}
defm : ThroughFMA<BF16, 1>;
defm : ThroughFMA<BF16x2, 0x10001>;

foreach K = [F16, BF16, F32, F64] in {
  defvar T = !if(!eq(K, F32), K.FTZ, "") # "." # K.Name # "." # K.Name;
  def FLOOR_#K : Unary<"cvt.rmi" # T, K, ffloor>;
  def CEIL_#K : Unary<"cvt.rpi" # T, K, fceil>;
  def TRUNC_#K : Unary<"cvt.rzi" # T, K, ftrunc>;
  def RINT_#K : Unary<"cvt.rni" # T, K, fround_even>;
}

foreach K = [F32, F64] in {
  defvar T = K.FTZ # "." # K.Name;
  def ADD_EXACT_#K : Binary<"add.rn" # T, K, fadd_exact>;
  def MUL_EXACT_#K : Binary<"mul.rn" # T, K, null_frag>;
  def SQRT_#K : Unary<"sqrt.rn" # T, K, fsqrt>;
  // PTX takes the sign from the first operand.
  def COPYSIGN_#K : Binary<"copysign." # K.Name, K, null_frag>;
  def : Pat<(fcopysign K.VT:$a, K.VT:$sign),
            (!cast<Instruction>("COPYSIGN_" # K) $sign, $a)>;
}
def : Pat<(fcanonicalize f32:$a),
          (MUL_EXACT_F32 $a, (f32 (CONST_I32 0x3F800000)))>;
def : Pat<(fcanonicalize f64:$a),
          (MUL_EXACT_F64 $a, (f64 (CONST_I64 0x3FF0000000000000)))>;

multiclass Division<string div, string rcp, Kind K, SDPatternOperator op> {
  def DIV_#NAME : Binary<"div" # div # "." # K.Name, K, op>;
  def RCP_#NAME : Unary<"rcp" # rcp # "." # K.Name, K, Reciprocal<op>>;
}
defm APPROX : Division<".approx${:ftz}", ".approx${:ftz}", F32, fdiv_approx>;
defm FULL : Division<".full${:ftz}", ".approx${:ftz}", F32, fdiv_full>;
defm IEEE : Division<".rn${:ftz}", ".rn${:ftz}", F32, fdiv_ieee>;
defm DENORMAL : Division<".rn", ".rn", F32, fdiv_denormal>;
defm DOUBLE : Division<".rn", ".rn", F64, fdiv>;

let AddedComplexity = 1 in
def SQRT_APPROX : Unary<"sqrt.approx${:ftz}.f32", F32, fsqrt_approx>;
def RSQRT_APPROX : Unary<"rsqrt.approx${:ftz}.f32", F32, frsqrt>;

// Legalize/CheckInstructions.cpp lets these through only where an
// approximation is allowed.
def SIN_APPROX : Unary<"sin.approx${:ftz}.f32", F32, fsin>;
def COS_APPROX : Unary<"cos.approx${:ftz}.f32", F32, fcos>;
def TANH_APPROX : Unary<"tanh.approx.f32", F32, ftanh>;
def LG2_APPROX : Unary<"lg2.approx${:ftz}.f32", F32, flog2>;
def EX2_APPROX : Unary<"ex2.approx${:ftz}.f32", F32, fexp2>;
foreach K = [F16, F16x2] in
  def EX2_APPROX_#K : Unary<"ex2.approx." # K.Name, K, fexp2>;
