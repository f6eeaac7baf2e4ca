//===- Moves.td - Constants, copies and selects ---------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

def float_bits : SDNodeXForm<fpimm, [{
  APInt Bits = N->getValueAPF().bitcastToAPInt();
  return CurDAG->getTargetConstant(Bits, SDLoc(N),
                                   MVT::getIntegerVT(Bits.getBitWidth()));
}]>;

foreach K = [I1, I16, I32, I64] in {
  defvar Move = "mov." # !if(!eq(K, I1), "pred", "b" # K.Bits) # " \t$d, $a;";
  def MOV_#K : PTXInst<(outs K.RC:$d), (ins K.RC:$a), Move>;
  // Not rematerializable: ptxas zeroes two registers at once (CS2R) where they
  // are copies of one zero, and not where each has a constant of its own.
  let isMoveImm = true, isAsCheapAsAMove = true in
  def CONST_#K : PTXInst<(outs K.RC:$d), (ins Operand<K.VT>:$a), Move,
                         [(set K.VT:$d, imm:$a)]>;
}

foreach K = [F16, BF16, F32, F64] in
  def : Pat<(K.VT fpimm:$a),
            (!cast<Instruction>("CONST_I" # K.Bits) (float_bits $a))>;

foreach RC = [B16, B32, B64] in
  foreach From = RC.RegTypes in
    foreach To = !listremove(RC.RegTypes, [From]) in
      def : Pat<(To (bitconvert From:$a)), (To RC:$a)>;

foreach K = [I16, I32, I64, F32, F64] in
  def SELP_#K
      : PTXInst<(outs K.RC:$d), (ins K.Src:$a, K.Src:$b, Pred:$p),
                "selp." # K.Name # " \t$d, $a, $b, $p;",
                [(set K.VT:$d, (select i1:$p, K.VT:$a, K.VT:$b))]>;

foreach K = [F16, BF16, F16x2, BF16x2, F32x2, I16x2, I8x4] in
  def : Pat<(select i1:$p, K.VT:$a, K.VT:$b),
            (!cast<Instruction>("SELP_I" # K.Bits) $a, $b, $p)>;

def MOV_I128 : PTXInst<(outs B128:$d), (ins B128:$a), "mov.b128 \t$d, $a;">;
def PACK_I128 : PTXInst<(outs B128:$d), (ins B64:$lo, B64:$hi),
                        "mov.b128 \t$d, \\{$lo, $hi\\};">;
def UNPACK_I128 : PTXInst<(outs B64:$lo, B64:$hi), (ins B128:$a),
                          "mov.b128 \t\\{$lo, $hi\\}, $a;">;

let hasSideEffects = true in {
  def READ_CLOCK : PTXInst<(outs B64:$d), (ins), "mov.u64 \t$d, %clock64;",
                           [(set i64:$d, (readcyclecounter))]>;
  def READ_TIMER : PTXInst<(outs B64:$d), (ins), "mov.u64 \t$d, %globaltimer;",
                           [(set i64:$d, (readsteadycounter))]>;
}
