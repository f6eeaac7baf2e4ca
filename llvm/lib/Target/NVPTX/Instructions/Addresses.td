//===- Addresses.td - The address operand, and pointers -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Every load, store and atomic takes its address through `addr`, whose matcher
// is Lowering/AddressMatcher.cpp:
//
//   (load (add (add %p, 8), 4))   =>   ld [%p+12]
//   (load (add @table, 8))        =>   ld [table+8]
//
//===----------------------------------------------------------------------===//

// A register of either width, a symbol or a frame index.
def AddressBase : Operand<iPTR>;

// Prints as base+offset; ${a:qualifiers} prints its AccessQualifiers.
def Address : Operand<iPTR> {
  let MIOperandInfo = (ops AddressBase, i32imm, i32imm);
  let OperandNamespace = "PTX";
  let OperandType = "OPERAND_ADDRESS";
  let PrintMethod = "printAddress";
}

let WantsParent = true in
def addr : ComplexPattern<iPTR, 3, "selectAddress">;

// A symbol or a frame index, plus a constant.
def Location : Operand<iPTR> {
  let MIOperandInfo = (ops AddressBase, i32imm);
  let PrintMethod = "printAddress";
}

def StateSpace : Operand<i32> { let PrintMethod = "printSpace"; }

// (pointer, space). Both sides have the width of a generic pointer.
def SDTSpaceCast : SDTypeProfile<1, 2, [SDTCisInt<0>, SDTCisSameAs<0, 1>,
                                        SDTCisVT<2, i32>]>;
def to_generic : SDNode<"PTXISD::TO_GENERIC", SDTSpaceCast>;
def from_generic : SDNode<"PTXISD::FROM_GENERIC", SDTSpaceCast>;

// These nodes take and return addresses in the local space.
def stack_allocate
    : SDNode<"PTXISD::STACK_ALLOCATE", SDTSpaceCast, [SDNPHasChain, SDNPSideEffect]>;
def stack_save : SDNode<"PTXISD::STACK_SAVE", SDTIntLeaf,
                        [SDNPHasChain, SDNPSideEffect]>;
def stack_restore
    : SDNode<"PTXISD::STACK_RESTORE", SDTypeProfile<0, 1, [SDTCisInt<0>]>,
             [SDNPHasChain, SDNPSideEffect]>;

foreach K = [I32, I64] in {
  defvar T = "." # K.Name # " \t";
  let isReMaterializable = true, isAsCheapAsAMove = true in
  def ADDRESS_OF_#K
      : PTXInst<(outs K.RC:$d), (ins Location:$a), "mov" # T # "$d, $a;">;

  def TO_GENERIC_#K
      : PTXInst<(outs K.RC:$d), (ins K.RC:$a, StateSpace:$space),
                "cvta${space}" # T # "$d, $a;",
                [(set K.VT:$d, (to_generic K.VT:$a, timm:$space))]>;
  def FROM_GENERIC_#K
      : PTXInst<(outs K.RC:$d), (ins K.RC:$a, StateSpace:$space),
                "cvta.to${space}" # T # "$d, $a;",
                [(set K.VT:$d, (from_generic K.VT:$a, timm:$space))]>;

  let hasSideEffects = true in {
    def ALLOCA_#K
        : PTXInst<(outs K.RC:$d), (ins K.Src:$size, i32imm:$align),
                  "alloca" # T # "$d, $size, $align;",
                  [(set K.VT:$d, (stack_allocate K.VT:$size, timm:$align))]>;
    def STACK_SAVE_#K : PTXInst<(outs K.RC:$d), (ins), "stacksave" # T # "$d;",
                                [(set K.VT:$d, (stack_save))]>;
    def STACK_RESTORE_#K
        : PTXInst<(outs), (ins K.RC:$a), "stackrestore" # T # "$a;",
                  [(stack_restore K.VT:$a)]>;
  }
}
