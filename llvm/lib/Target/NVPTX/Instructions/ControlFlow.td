//===- ControlFlow.td - Branches, calls and returns -----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

def BranchTarget : Operand<OtherVT>;

def SDTCallScope : SDTypeProfile<0, 1, [SDTCisVT<0, i32>]>;
defvar Ordered = [SDNPHasChain, SDNPSideEffect];
defvar InCall = Ordered # [SDNPMayLoad, SDNPMayStore];
def call_begin : SDNode<"PTXISD::CALL_BEGIN", SDTCallScope, InCall>;
def call_end : SDNode<"PTXISD::CALL_END", SDTCallScope, InCall>;
def call : SDNode<"PTXISD::CALL",
                  SDTypeProfile<0, 2, [SDTCisVT<0, i32>, SDTCisPtrTy<1>]>,
                  InCall>;
def return : SDNode<"PTXISD::RETURN", SDTNone, Ordered>;
def branch_indexed
    : SDNode<"PTXISD::BRANCH_INDEXED",
             SDTypeProfile<0, 2, [SDTCisVT<0, i32>, SDTCisVT<1, i32>]>,
             [SDNPHasChain]>;

let isTerminator = true, isBranch = true in {
  def BRA_IF : PTXInst<(outs), (ins Pred:$p, BranchTarget:$to),
                       "@$p bra \t$to;", [(brcond i1:$p, bb:$to)]>;
  def BRA_UNLESS : PTXInst<(outs), (ins Pred:$p, BranchTarget:$to),
                           "@!$p bra \t$to;", [(brcond (not i1:$p), bb:$to)]>;
  let isBarrier = true in {
    def BRA : PTXInst<(outs), (ins BranchTarget:$to), "bra.uni \t$to;",
                      [(br bb:$to)]>;
    // The printer emits the labeled table of targets before this instruction.
    let isIndirectBranch = true, isNotDuplicable = true in
    def BRX : PTXInst<(outs), (ins B32:$index, i32imm:$table),
                      "brx.idx \t$index, $table;",
                      [(branch_indexed i32:$index, tjumptable:$table)]>;
  }
}

let hasSideEffects = true in {
  let isTerminator = true, isBarrier = true in {
    let isReturn = true in
    def RET : PTXInst<(outs), (ins), "ret;", [(return)]>;
    def EXIT : PTXInst<(outs), (ins), "exit;">;
  }
  def TRAP : PTXInst<(outs), (ins), "trap;", [(trap)]>;
  def BRKPT : PTXInst<(outs), (ins), "brkpt;", [(debugtrap)]>;

  // A call is a scope that declares the parameters, which ordinary stores and
  // loads then write and read. The printer writes these three instructions from
  // entry $site of FunctionInfo::Calls.
  let mayLoad = true, mayStore = true, isConvergent = true, isPseudo = true in {
    def CALL_BEGIN : PTXInst<(outs), (ins i32imm:$site), "",
                             [(call_begin timm:$site)]>;
    def CALL_END : PTXInst<(outs), (ins i32imm:$site), "",
                           [(call_end timm:$site)]>;
    let isCall = true in
    def CALL : PTXInst<(outs), (ins i32imm:$site, AddressBase:$callee), "",
                       [(call timm:$site, iPTR:$callee)]>;
  }
}
