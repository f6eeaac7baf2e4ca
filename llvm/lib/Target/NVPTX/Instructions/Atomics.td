//===- Atomics.td - atom and fences ---------------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Legalize/OrderAtomics.cpp has placed the fences by now.
//
//===----------------------------------------------------------------------===//

// A 128-bit value is passed as two operands, (lo, hi).
class SDTWideAtomic<int values>
    : SDTypeProfile<2, !add(values, 1),
                    !listconcat([SDTCisVT<0, i64>, SDTCisVT<1, i64>,
                                 SDTCisPtrTy<2>],
                                !foreach(I, !range(values),
                                         SDTCisVT<!add(I, 3), i64>))>;
defvar AtomicProperties =
    [SDNPHasChain, SDNPMayLoad, SDNPMayStore, SDNPMemOperand];
def load_pair : SDNode<"PTXISD::LOAD_PAIR", SDTWideAtomic<0>,
                       [SDNPHasChain, SDNPMayLoad, SDNPMemOperand]>;
def swap_pair : SDNode<"PTXISD::SWAP_PAIR", SDTWideAtomic<2>, AtomicProperties>;
def cmp_swap_pair
    : SDNode<"PTXISD::CMP_SWAP_PAIR", SDTWideAtomic<4>, AtomicProperties>;

class Atom<string name, Kind K, SDPatternOperator op>
    : PTXInst<(outs K.RC:$d), (ins Address:$a, K.Src:$v),
              "atom${a:qualifiers}." # name # " \t$d, [$a], $v;",
              [(set K.VT:$d, (op addr:$a, K.VT:$v))]>;

let mayLoad = true, mayStore = true in {
  foreach K = [I32, I64] in {
    def ATOM_ADD_#K : Atom<"add.u" # K.Bits, K, atomic_load_add>;
    def ATOM_AND_#K : Atom<"and.b" # K.Bits, K, atomic_load_and>;
    def ATOM_OR_#K : Atom<"or.b" # K.Bits, K, atomic_load_or>;
    def ATOM_XOR_#K : Atom<"xor.b" # K.Bits, K, atomic_load_xor>;
    def ATOM_SMIN_#K : Atom<"min.s" # K.Bits, K, atomic_load_min>;
    def ATOM_SMAX_#K : Atom<"max.s" # K.Bits, K, atomic_load_max>;
    def ATOM_UMIN_#K : Atom<"min.u" # K.Bits, K, atomic_load_umin>;
    def ATOM_UMAX_#K : Atom<"max.u" # K.Bits, K, atomic_load_umax>;
    def ATOM_EXCH_#K : Atom<"exch.b" # K.Bits, K, atomic_swap>;
    def ATOM_CAS_#K
        : PTXInst<(outs K.RC:$d), (ins Address:$a, K.Src:$old, K.Src:$new),
                  "atom${a:qualifiers}.cas.b" # K.Bits #
                  " \t$d, [$a], $old, $new;",
                  [(set K.VT:$d,
                        (atomic_cmp_swap addr:$a, K.VT:$old, K.VT:$new))]>;
  }
  def ATOM_INC : Atom<"inc.u32", I32, atomic_load_uinc_wrap>;
  def ATOM_DEC : Atom<"dec.u32", I32, atomic_load_udec_wrap>;
  foreach K = [F32, F64] in
    def ATOM_ADD_#K : Atom<"add." # K.Name, K, atomic_load_fadd>;
  foreach K = [F16, BF16] in
    def ATOM_ADD_#K : Atom<"add.noftz." # K.Name, K, atomic_load_fadd>;

  def ATOM_EXCH_PAIR
      : PTXInst<(outs B64:$lo, B64:$hi), (ins Address:$a, B64:$vlo, B64:$vhi),
                "\\{\n\t.reg .b128 %value;\n"
                "\tmov.b128 \t%value, \\{$vlo, $vhi\\};\n"
                "\tatom${a:qualifiers}.exch.b128 \t%value, [$a], %value;\n"
                "\tmov.b128 \t\\{$lo, $hi\\}, %value;\n\t\\}",
                [(set i64:$lo, i64:$hi,
                      (swap_pair addr:$a, i64:$vlo, i64:$vhi))]>;
  def ATOM_CAS_PAIR
      : PTXInst<(outs B64:$lo, B64:$hi),
                (ins Address:$a, B64:$olo, B64:$ohi, B64:$nlo, B64:$nhi),
                "\\{\n\t.reg .b128 %old, %new;\n"
                "\tmov.b128 \t%old, \\{$olo, $ohi\\};\n"
                "\tmov.b128 \t%new, \\{$nlo, $nhi\\};\n"
                "\tatom${a:qualifiers}.cas.b128 \t%old, [$a], %old, %new;\n"
                "\tmov.b128 \t\\{$lo, $hi\\}, %old;\n\t\\}",
                [(set i64:$lo, i64:$hi,
                      (cmp_swap_pair addr:$a, i64:$olo, i64:$ohi, i64:$nlo,
                                     i64:$nhi))]>;
}

let mayLoad = true in
def LD_ATOMIC_PAIR
    : PTXInst<(outs B64:$lo, B64:$hi), (ins Address:$a),
              "\\{\n\t.reg .b128 %value;\n"
              "\tld${a:qualifiers}.b128 \t%value, [$a];\n"
              "\tmov.b128 \t\\{$lo, $hi\\}, %value;\n\t\\}",
              [(set i64:$lo, i64:$hi, (load_pair addr:$a))]>;

def Qualifiers : Operand<i32> { let PrintMethod = "printQualifiers"; }

let hasSideEffects = true, mayLoad = true, mayStore = true in {
  def FENCE : PTXInst<(outs), (ins Qualifiers:$q), "fence$q;">;
  def MEMBAR_CTA : PTXInst<(outs), (ins), "membar.cta;">;
  def MEMBAR_GPU : PTXInst<(outs), (ins), "membar.gl;">;
  def MEMBAR_SYS : PTXInst<(outs), (ins), "membar.sys;">;
  def COMPILER_FENCE : PTXInst<(outs), (ins), "// single-thread fence">;
}
