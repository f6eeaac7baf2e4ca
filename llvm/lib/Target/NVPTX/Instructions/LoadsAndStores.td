//===- LoadsAndStores.td - ld and st --------------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The address operand holds the space, volatility and ordering, so the opcode
// depends only on the type.
//
//===----------------------------------------------------------------------===//

class LoadOf<int width, bit signed = false>
    : PatFrags<(ops node:$a), [(ld node:$a), (atomic_load node:$a)],
               "return accessedBits(N) == " # width # " && " #
               !if(signed, "", "!") # "isSignExtendingLoad(N);">;

class StoreOf<int width>
    : PatFrags<(ops node:$v, node:$a),
               [(st node:$v, node:$a), (atomic_store node:$v, node:$a)],
               "return accessedBits(N) == " # width # ";">;

let mayLoad = true in
class Load<string type, Kind K, SDPatternOperator op>
    : PTXInst<(outs K.RC:$d), (ins Address:$a),
              "ld${a:qualifiers}." # type # " \t$d, [$a];",
              [(set K.VT:$d, (op addr:$a))]>;

let mayStore = true in
class Store<string type, Kind K, SDPatternOperator op>
    : PTXInst<(outs), (ins K.Src:$v, Address:$a),
              "st${a:qualifiers}." # type # " \t[$a], $v;",
              [(op K.VT:$v, addr:$a)]>;

foreach K = [I16, I32, I64, F32, F64, F16, BF16, F16x2, BF16x2, F32x2, I16x2,
             I8x4] in {
  defvar Type = !if(!isa<Source>(K.Src), K.Name, "b" # K.Bits);
  // Atomic accesses always have integer types by this point.
  defvar MayBeAtomic = !not(!empty(!filter(I, Integers, !eq(I, K))));
  def LD_#K : Load<Type, K, !if(MayBeAtomic, LoadOf<K.Bits>, load)>;
  def ST_#K : Store<Type, K, !if(MayBeAtomic, StoreOf<K.Bits>, store)>;
}

foreach K = Integers in
  foreach Bits = !filter(N, [8, 16, 32], !lt(N, K.Bits)) in {
    def LD_#K#_u#Bits : Load<"u" # Bits, K, LoadOf<Bits>>;
    def LD_#K#_s#Bits : Load<"s" # Bits, K, LoadOf<Bits, true>>;
    def ST_#K#_u#Bits : Store<"u" # Bits, K, StoreOf<Bits>>;
  }

// Vector accesses have one result or operand for each lane. Lanes narrower than
// 32 bits are packed into words.
class SameLanes<int N> {
  list<SDTypeConstraint> Constraints =
      !listconcat(!foreach(I, !range(1, N), SDTCisSameAs<0, I>),
                  [SDTCisPtrTy<N>]);
}

foreach N = [2, 4, 8] in {
  def load_v#N
      : SDNode<"PTXISD::LOAD_V" # N,
               SDTypeProfile<N, 1, SameLanes<N>.Constraints>,
               [SDNPHasChain, SDNPMayLoad, SDNPMemOperand]>;
  def store_v#N
      : SDNode<"PTXISD::STORE_V" # N,
               SDTypeProfile<0, !add(N, 1), SameLanes<N>.Constraints>,
               [SDNPHasChain, SDNPMayStore, SDNPMemOperand]>;

  defvar LoadNode = !cast<SDNode>("load_v" # N);
  defvar StoreNode = !cast<SDNode>("store_v" # N);
  defvar Names = !foreach(I, !range(N), "v" # I);
  defvar Lanes = "\\{$" # !interleave(Names, ", $") # "\\}";
  foreach K = !filter(L, [I32, I64, F32, F64], !le(!mul(L.Bits, N), 256)) in {
    defvar Type = "${a:qualifiers}.v" # N # "." # K.Name # " \t";
    defvar Types = !listsplat(K.VT, N);
    let mayLoad = true in
    def LD_V#N#_#K
        : PTXInst<!dag(outs, !listsplat(K.RC, N), Names), (ins Address:$a),
                  "ld" # Type # Lanes # ", [$a];",
                  [!con(!dag(set, Types, Names), (set (LoadNode addr:$a)))]>;
    let mayStore = true in
    def ST_V#N#_#K
        : PTXInst<(outs),
                  !con(!dag(ins, !listsplat(K.Src, N), Names), (ins Address:$a)),
                  "st" # Type # "[$a], " # Lanes # ";",
                  [!con(!dag(StoreNode, Types, Names), (StoreNode addr:$a))]>;
  }
}
