//===- Integer.td - Integer and predicate arithmetic ----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

def SDTWordsToI64 : SDTypeProfile<1, 2, [SDTCisVT<0, i64>, SDTCisVT<1, i32>,
                                      SDTCisVT<2, i32>]>;
def mul_wide_s : SDNode<"PTXISD::MUL_WIDE_S", SDTWordsToI64>;
def mul_wide_u : SDNode<"PTXISD::MUL_WIDE_U", SDTWordsToI64>;

// (lo, hi) = (a.lo, a.hi) op (b.lo, b.hi). One node, so that nothing comes
// between the instruction that sets the carry and the one that reads it.
def SDTPairOp : SDTypeProfile<2, 4, !foreach(I, !range(6), SDTCisVT<I, i64>)>;
def add_pair : SDNode<"PTXISD::ADD_PAIR", SDTPairOp>;
def sub_pair : SDNode<"PTXISD::SUB_PAIR", SDTPairOp>;

// Picks four of the eight bytes of two words.
def prmt : SDNode<"PTXISD::PRMT",
                  SDTypeProfile<1, 3, !foreach(I, !range(4), SDTCisVT<I, i32>)>>;

let HasOneUse = true in
def single_mul : PatFrag<(ops node:$a, node:$b), (mul node:$a, node:$b)>;
def mad : PatFrag<(ops node:$a, node:$b, node:$c),
                  (add (single_mul node:$a, node:$b), node:$c)>;

// ISD::ABS is expanded, because it does not say whether the least integer is
// poison. See Workarounds/SignOfAbs.cpp.
def exact_neg : PatFrag<(ops node:$a), (sub 0, node:$a), [{
  return N->getFlags().hasNoSignedWrap() ||
         CurDAG->ComputeNumSignBits(N->getOperand(1)) > 1;
}]>;
def exact_abs : PatFrag<(ops node:$a), (smax node:$a, (exact_neg node:$a))>;
def wrapping_abs : PatFrag<(ops node:$a), (smax node:$a, (ineg node:$a))>;

class Shift<string name, Kind K, SDNode op>
    : PTXInst<(outs K.RC:$d), (ins K.Src:$a, Src32:$n),
              name # K.Bits # " \t$d, $a, $n;",
              [(set K.VT:$d, (op K.VT:$a, i32:$n))]>;

foreach K = Integers in {
  defvar S = ".s" # K.Bits;
  defvar U = ".u" # K.Bits;
  defvar B = ".b" # K.Bits;
  def ADD_#K : Binary<"add" # U, K, add>;
  def MUL_#K : Binary<"mul.lo" # S, K, mul>;
  def MAD_#K : Ternary<"mad.lo" # S, K, mad>;
  def SDIV_#K : Binary<"div" # S, K, sdiv>;
  def UDIV_#K : Binary<"div" # U, K, udiv>;
  def SREM_#K : Binary<"rem" # S, K, srem>;
  def UREM_#K : Binary<"rem" # U, K, urem>;
  def SMIN_#K : Binary<"min" # S, K, smin>;
  def UMIN_#K : Binary<"min" # U, K, umin>;
  def SMAX_#K : Binary<"max" # S, K, smax>;
  def UMAX_#K : Binary<"max" # U, K, umax>;
  def AND_#K : Binary<"and" # B, K, and>;
  def OR_#K : Binary<"or" # B, K, or>;
  def XOR_#K : Binary<"xor" # B, K, xor>;
  def NOT_#K : Unary<"not" # B, K, not>;
  def SHL_#K : Shift<"shl.b", K, shl>;
  def SRA_#K : Shift<"shr.s", K, sra>;
  def SRL_#K : Shift<"shr.u", K, srl>;
}

// For 16 bits, see ShortNegation.td.
foreach K = [I32, I64] in {
  def SUB_#K : Binary<"sub.u" # K.Bits, K, sub>;
  def NEG_#K : Unary<"neg.s" # K.Bits, K, ineg>;
  def ABS_#K : Unary<"abs.s" # K.Bits, K, exact_abs>;
  def WRAPPING_ABS_#K : Unary<"abs.s" # K.Bits, K, wrapping_abs>;
}

// For 32 bits, see HighProducts.td.
foreach K = [I16, I64] in {
  def MULHS_#K : Binary<"mul.hi.s" # K.Bits, K, mulhs>;
  def MULHU_#K : Binary<"mul.hi.u" # K.Bits, K, mulhu>;
}

def MUL_WIDE_S : Binary<"mul.wide.s32", I32, mul_wide_s, I64>;
def MUL_WIDE_U : Binary<"mul.wide.u32", I32, mul_wide_u, I64>;

// Only Machine/SumAddresses.cpp makes these.
foreach S = ["s", "u"] in
def MAD_WIDE_#!toupper(S)
    : PTXInst<(outs B64:$d), (ins Src32:$a, Src32:$b, Src64:$c),
              "mad.wide." # S # "32 \t$d, $a, $b, $c;", []>;

class PairOp<string name, SDNode op>
    : PTXInst<(outs B64:$lo, B64:$hi),
              (ins Src64:$alo, Src64:$ahi, Src64:$blo, Src64:$bhi),
              name # ".cc.u64 \t$lo, $alo, $blo;\n\t" #
              name # "c.u64 \t$hi, $ahi, $bhi;",
              [(set i64:$lo, i64:$hi,
                    (op i64:$alo, i64:$ahi, i64:$blo, i64:$bhi))]> {
  let Constraints = "@earlyclobber $lo";
}
def ADD_PAIR : PairOp<"add", add_pair>;
def SUB_PAIR : PairOp<"sub", sub_pair>;

def PRMT : Ternary<"prmt.b32", I32, prmt>;
def : Pat<(bswap i32:$a), (PRMT $a, $a, (CONST_I32 0x0123))>;

def BREV_I32 : Unary<"brev.b32", I32, bitreverse>;
def BREV_I64 : Unary<"brev.b64", I64, bitreverse>;
def POPC_I32 : Unary<"popc.b32", I32, ctpop>;
def CLZ_I32 : Unary<"clz.b32", I32, ctlz>;
// These return a 32-bit count. Conversions.td widens the result.
def POPC_I64 : Unary<"popc.b64", I64, null_frag, I32>;
def CLZ_I64 : Unary<"clz.b64", I64, null_frag, I32>;

// PTX puts the low word first.
def SHF_LEFT : Ternary<"shf.l.wrap.b32", I32, null_frag>;
def SHF_RIGHT : Ternary<"shf.r.wrap.b32", I32, null_frag>;
def : Pat<(fshl i32:$hi, i32:$lo, i32:$n), (SHF_LEFT $lo, $hi, $n)>;
def : Pat<(fshr i32:$hi, i32:$lo, i32:$n), (SHF_RIGHT $lo, $hi, $n)>;
def : Pat<(rotl i32:$a, i32:$n), (SHF_LEFT $a, $a, $n)>;
def : Pat<(rotr i32:$a, i32:$n), (SHF_RIGHT $a, $a, $n)>;

def AND_I1 : Binary<"and.pred", I1, and>;
def OR_I1 : Binary<"or.pred", I1, or>;
def XOR_I1 : Binary<"xor.pred", I1, xor>;
def NOT_I1 : Unary<"not.pred", I1, not>;
