//===- TensorMemory.td - The tcgen05 instructions -------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Tensor memory, and the matrix products that accumulate in it.
//
//===----------------------------------------------------------------------===//

class TensorRow<string name, string ptx, string needs = DataCenterBlackwell>
    : Row<"tcgen05." # name, "tcgen05." # ptx, needs>;

foreach access = ["ld", "st"] in
  def : TensorRow<"wait." # access, "wait::" # access # ".sync.aligned">;
foreach side = ["before", "after"] in
  def : TensorRow<"fence." # side # "_thread_sync",
                  "fence::" # side # "_thread_sync">;

foreach size = [1, 2] in {
  defvar cg = ".cg" # size;
  defvar group = ".cta_group::" # size;

  foreach shared = ["", ".shared"] in {
    def : TensorRow<"alloc" # shared # cg,
                    "alloc" # group # ".sync.aligned" #
                    !if(!empty(shared), "",
                        ".shared::cta") # ".b32 [$w0], $r1">;
    defvar commit = "commit" # group # ".mbarrier::arrive::one" #
                    !if(!empty(shared), "", ".shared::cluster");
    def : TensorRow<"commit" # shared # cg, commit # ".b64 [$a0]">;
    def : TensorRow<"commit.mc" # shared # cg,
                    commit # ".multicast::cluster.b64 [$a0], $r1">;
  }
  foreach op = ["tcgen05.alloc", "tcgen05.commit", "tcgen05.commit.mc"] in
    def : SpecificForm<op # cg, SharedSpace, op # ".shared" # cg>;

  def : TensorRow<"dealloc" # cg,
                  "dealloc" # group # ".sync.aligned.b32 $r0, $r1">;
  def : TensorRow<"relinq.alloc.permit" # cg,
                  "relinquish_alloc_permit" # group # ".sync.aligned">;
  def : TensorRow<"shift.down" # cg, "shift" # group # ".down [$a0]",
                  "sm_100a/8.6 sm_101a/8.6 sm_103a/8.8 sm_110a/9.0">;

  foreach shape = ["128x256b", "4x256b", "128x128b", "64x128b.warpx2::02_13",
                   "64x128b.warpx2::01_23", "32x128b.warpx4"] in
    foreach packing = ["", ".b6x16_p32", ".b4x16_p64"] in
      def : TensorRow<"cp." # !subst("::", "_", shape) # packing # cg,
                      "cp" # group # "." # shape #
                      !if(!empty(packing), "", ".b8x16" # packing) #
                      " [$a0], $r1">;
}

foreach shape = ["16x64b", "16x128b", "16x256b", "32x32b", "16x32bx2"] in
  foreach log = 0...7 in {
    defvar access = NVVM_TCGEN05_LDST_ACCESS_SIZE<shape, log>;
    defvar form = "." # shape # ".x" # !shl(1, log);
    // The shape of two halves has the offset of the second as operand 1.
    defvar split = !eq(shape, "16x32bx2");
    defvar address = "[$a0]" # !if(split, ", $1", "");
    defvar next = !if(split, 2, 1);
    if access.valid then {
      def : TensorRow<"ld" # form,
                      "ld.sync.aligned" # form # IfSet<next,
                                                       ".pack::16b">.Text #
                      ".b32 {$d}, " # address>;
      def : TensorRow<"st" # form,
                      "st.sync.aligned" # form #
                      IfSet<!add(next, access.veclen), ".unpack::16b">.Text #
                      ".b32 " # address # ", " # Vector<next,
                                                        access.veclen>.Text>;
    }
  }

//===----------------------------------------------------------------------===//
// Products. Every form starts with D, A, B, a descriptor, whether to add to D,
// and a sparse A's metadata.
//===----------------------------------------------------------------------===//

class KindFlag<int flag> {
  string Text = ".kind::$(flag" # flag # "|0=f16|1=tf32|2=f8f6f4"
                "|3=i8$needs(sm_100a/8.6 sm_101a/8.6 sm_110a/9.0))";
}

class GroupFlag<int flag> { string Text = ".cta_group::$" # flag; }

class CollectorFlag<int flag, string buffer = "a"> {
  string Text = ".collector::" # buffer # "::$(flag" # flag #
                "|0=discard|1=lastuse|2=fill|3=use)";
}

foreach sp = ["", ".sp"] in
  foreach source = [".tensor", ".shared"] in {
    defvar inTensorMemory = !eq(source, ".tensor");
    defvar operands = " [$a0], " # !if(inTensorMemory, "[$a1]",
                                       "$r1") # ", $r2" #
                      !if(!empty(sp), "", ", [$a5]") # ", $r3";
    defvar next = !if(!empty(sp), 5, 6);
    defvar mma = "mma" # sp;

    foreach scaled = [0, 1] in
      foreach shift = !if(inTensorMemory, ["", ".ashift"], [""]) in {
        defvar name = mma # source # !if(scaled, ".scale_d", "");
        defvar tail = ", $4" # !if(scaled, ", $" # next, "");
        defvar rest = !add(next, scaled);
        defvar needs =
            !if(scaled, "sm_100a/8.6 sm_100f/8.8", DataCenterBlackwell);
        def : TensorRow<name # shift,
                        mma # GroupFlag<!add(rest, 1)>.Text #
                        KindFlag<rest>.Text #
                        CollectorFlag<!add(rest, 2)>.Text #
                        shift # operands # tail, needs>;
        foreach size = [1, 2] in {
          defvar lanes = !mul(4, size);
          def : TensorRow<name # ".disable_output_lane.cg" # size # shift,
                          mma # ".cta_group::" # size #
                          KindFlag<!add(rest, lanes)>.Text #
                          CollectorFlag<!add(rest, lanes, 1)>.Text # shift #
                          operands # ", " # Vector<rest, lanes>.Text # tail,
                          needs>;
        }
      }

    foreach kind = ["mxf8f6f4", "mxf4", "mxf4nvf4"] in
      foreach block = ["", ".block16", ".block32"] in
        if NVVM_TCGEN05_MMA_BLOCKSCALE_SUPPORTED<kind, block>.ret then {
          defvar modifiers = kind # ".block_scale" # block;
          defvar needs = !if(!and(!ne(sp, ""), !ne(kind, "mxf8f6f4")),
                             "sm_100a/8.8 sm_101a/8.8 sm_103a/8.8 sm_110a/9.0",
                             "sm_100f/8.8 sm_101f/8.8 sm_110f/9.0");
          def : TensorRow<mma # source # "." # modifiers,
                          mma # GroupFlag<!add(next, 2)>.Text # ".kind::" #
                          modifiers # CollectorFlag<!add(next, 3)>.Text #
                          operands # ", [$a" # next # "], [$a" # !add(next, 1) #
                          "], $4", needs>;
        }

    // The weight-stationary form.
    foreach masked = [0, 1] in {
      defvar flags = !add(next, masked);
      def : TensorRow<"mma.ws" # sp # source #
                      !if(masked, ".zero_col_mask", ""),
                      "mma.ws" # sp # ".cta_group::1" # KindFlag<flags>.Text #
                      CollectorFlag<!add(flags, 2),
                                    "b$" # !add(flags, 1)>.Text #
                      operands # ", $4" # !if(masked, ", $r" # next, "")>;
    }
  }
