//===- Vectors.td - Vectors that fill one register ------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// A register as its (low, high) halves, and two words as an i64.
def unpack : SDNode<"PTXISD::UNPACK", SDTypeProfile<2, 1, [SDTCisSameAs<0, 1>]>>;
def pack : SDNode<"PTXISD::PACK", SDTWordsToI64>;

foreach Lane = [I16, I32] in {
  defvar Bits = !mul(Lane.Bits, 2);
  defvar Whole = !if(!eq(Lane, I16), B32, B64);
  defvar Move = "mov.b" # Bits # " \t";
  def PACK_#Lane : PTXInst<(outs Whole:$d), (ins Lane.RC:$lo, Lane.RC:$hi),
                           Move # "$d, \\{$lo, $hi\\};">;
  // Both lanes are unpacked at once, because older PTX has no sink operand.
  def UNPACK_#Lane : PTXInst<(outs Lane.RC:$lo, Lane.RC:$hi), (ins Whole:$a),
                             Move # "\\{$lo, $hi\\}, $a;">;
}

def : Pat<(pack i32:$lo, i32:$hi), (PACK_I32 $lo, $hi)>;

foreach K = [I16x2, F16x2, BF16x2, F32x2] in {
  defvar Lane = K.VT.ElementType;
  def : Pat<(K.VT (build_vector Lane:$lo, Lane:$hi)),
            (!cast<Instruction>("PACK_I" # Lane.Size) $lo, $hi)>;
}

foreach K = [I16x2, I8x4] in {
  def : Pat<(and K.VT:$a, K.VT:$b), (AND_I32 $a, $b)>;
  def : Pat<(or K.VT:$a, K.VT:$b), (OR_I32 $a, $b)>;
  def : Pat<(xor K.VT:$a, K.VT:$b), (XOR_I32 $a, $b)>;
}

def ADD_I16x2 : Binary<"add.u16x2", I16x2, add>;
def SMIN_I16x2 : Binary<"min.s16x2", I16x2, smin>;
def UMIN_I16x2 : Binary<"min.u16x2", I16x2, umin>;
def SMAX_I16x2 : Binary<"max.s16x2", I16x2, smax>;
def UMAX_I16x2 : Binary<"max.u16x2", I16x2, umax>;
