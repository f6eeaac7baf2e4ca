//===- Matrices.td - Matrix operations of a warp --------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// wmma, mma, ldmatrix, stmatrix and the wgmma fences. Which shapes and types
// exist, and how many registers a fragment has, comes from IntrinsicsNVVM.td.
//
//===----------------------------------------------------------------------===//

// A whole warp executes these together, though the IR calls most of them pure.
class WarpRow<string record, string ptx, string needs>
    : RowFor<!cast<Intrinsic>(record), ptx, needs> {
  let Convergent = true;
}

// Properties derived from the four fragments of D = A * B + C.
class Product<list<WMMA_REGS> op> {
  defvar a = !size(op[0].regs);
  defvar b = !size(op[1].regs);
  defvar c = !size(op[2].regs);
  string Shape = op[0].geom;
  string Input = op[0].ptx_elt_type;
  bit Float8 = !and(IsOneOf<Input, ["e4m3", "e5m2"]>.Holds,
                    IsOneOf<op[1].ptx_elt_type, ["e4m3", "e5m2"]>.Holds);
  string Output = op[3].ptx_elt_type;
  string Types = "." # Output # "." # Input # "." # op[1].ptx_elt_type # "." #
                 op[2].ptx_elt_type;
  string Operands = " {$d}, " # Vector<0, a>.Text # ", " # Vector<a, b>.Text #
                    ", " # Vector<!add(a, b), c>.Text;
  // The number of the first operand after the fragments.
  int Next = !add(a, b, c);
}

defvar Layouts = ["row", "col"];

//===----------------------------------------------------------------------===//
// wmma
//===----------------------------------------------------------------------===//

defvar Aligned = ".sync$(subtarget|sm_70/6.3=.aligned|else=)";
defvar WMMASpaces = "$(space0|generic=|global=.global|shared=.shared)";

class WMMANeeds<string shape, string type> {
  string Text = !cond(
      !or(IsOneOf<type, ["f64", "bf16"]>.Holds, !eq(shape, "m16n16k8"))
          : "sm_80/7.0",
      IsOneOf<shape, ["m8n8k32", "m8n8k128"]>.Holds : "sm_75/6.3",
      IsOneOf<type, ["s8", "u8", "s32"]>.Holds : "sm_72/6.3",
      !eq(shape, "m16n16k16") : "sm_70/6.0",
      true : "sm_70/6.1");
}

foreach fragment = NVVM_MMA_OPS.all_ldst_ops in
  foreach layout = Layouts in
    foreach strided = [0, 1] in
      if NVVM_WMMA_LDST_SUPPORTED<fragment, layout>.ret then {
        defvar isStore = !eq(fragment.frag, "d");
        defvar op = !if(isStore, "store", "load");
        defvar count = !size(fragment.regs);
        defvar stride = ", $" # !if(isStore, !add(count, 1), 1);
        def : WarpRow<
            WMMA_NAME_LDST<op, fragment, layout, strided>.record_name,
            "wmma." # op # "." # fragment.frag # !cast<string>(Aligned) # "." #
            layout # "." # fragment.geom # !cast<string>(WMMASpaces) # "." #
            fragment.ptx_elt_type #
            !if(isStore, " [$a0], " # Vector<1, count>.Text, " {$d}, [$a0]") #
            !if(strided, stride, ""),
            WMMANeeds<fragment.geom, fragment.ptx_elt_type>.Text>;
      }

foreach op = NVVM_MMA_OPS.all_wmma_ops in {
  defvar p = Product<op>;
  defvar isHalf = !eq(p.Input, "f16");
  defvar types =
      !if(isHalf, "." # p.Output # "." # op[2].ptx_elt_type, p.Types);
  foreach a = Layouts in
    foreach b = Layouts in
      foreach finite = [0, 1] in
        foreach rounding = ["", "rn", "rz", "rm", "rp"] in
          if NVVM_WMMA_SUPPORTED<op, a, b, finite, rounding>.ret then
            foreach bitOp = NVVM_MMA_B1OPS<op>.ret in
              def : WarpRow<
                  WMMA_NAME<a, b, finite, rounding, bitOp, op[0], op[1], op[2],
                            op[3]>.record_name,
                  "wmma.mma" # bitOp # !cast<string>(Aligned) # "." # a # "." #
                  b # "." # p.Shape #
                  !if(!empty(rounding), "", "." # rounding) # types #
                  !if(finite, ".satfinite", "") # p.Operands,
                  !if(!eq(bitOp, ".and.popc"), "sm_80/7.1",
                      WMMANeeds<p.Shape, p.Input>.Text) #
                  !if(!and(isHalf, finite), " !sm_70/6.5", "")>;
}

//===----------------------------------------------------------------------===//
// mma, dense and sparse
//===----------------------------------------------------------------------===//

defvar Kinds = ["", "kind::f8f6f4"];

class DenseNeeds<Product p, string kind, string bitOp> {
  defvar form = p.Shape # "." # p.Input;
  string Text = !cond(
      !not(!empty(kind))
          : !cond(!not(p.Float8) : ConsumerBlackwell,
                  !eq(p.Output, "f32") : AnyBlackwell,
                  true : !subst("/8.6", "/8.7", AnyBlackwell)),
      p.Float8 : !if(!eq(p.Shape # p.Output, "m16n8k32f32"), "sm_89/8.4",
                     "sm_89/8.7"),
      !eq(bitOp, ".and.popc") : "sm_80/7.1",
      !eq(form, "m8n8k4.f16") : "sm_70/6.4",
      !eq(form, "m8n8k4.f64") : "sm_80/7.0",
      !eq(p.Input, "f64") : "sm_90/7.8",
      !eq(p.Shape, "m8n8k128") : "sm_75/7.0",
      !or(IsOneOf<p.Shape, ["m8n8k16", "m8n8k32"]>.Holds,
          !eq(form, "m16n8k8.f16")) : "sm_75/6.5",
      true : "sm_80/7.0");
}

class SparseNeeds<Product p, string kind, string variant> {
  string Text = !cond(
      !not(!empty(kind)) : !if(!and(p.Float8, !eq(p.Output, "f32")),
                               AnyBlackwell, ConsumerBlackwell),
      p.Float8 : !if(!eq(variant, "sp"), "sm_89/8.4", "sm_89/8.5"),
      true : !if(!eq(variant, "sp"), "sm_80/7.1", "sm_80/8.5"));
}

class Modifiers<string kind, bit finite> {
  string Text =
      !if(!empty(kind), "", "." # kind) # !if(finite, ".satfinite", "");
}

// A sparse product's metadata, and the threads that hold it.
class Sparsity<int first> {
  string Text = ", $r" # first # ", $" # !add(first, 1);
}

foreach kind = Kinds in
  foreach finite = [0, 1] in {
    defvar modifiers = Modifiers<kind, finite>.Text;

    foreach op = NVVM_MMA_OPS.all_mma_ops in
      foreach a = Layouts in
        foreach b = Layouts in
          if NVVM_MMA_SUPPORTED<op, a, b, kind, finite>.ret then
            foreach bitOp = NVVM_MMA_B1OPS<op>.ret in {
              defvar p = Product<op>;
              def : WarpRow<MMA_NAME<a, b, finite, bitOp, kind, op[0], op[1],
                                     op[2], op[3]>.record_name,
                            "mma.sync.aligned." # p.Shape # "." # a # "." # b #
                            modifiers # p.Types # bitOp # p.Operands,
                            DenseNeeds<p, kind, bitOp>.Text>;
            }

    foreach op = NVVM_MMA_OPS.all_mma_sp_ops in
      foreach variant = ["sp", "sp::ordered_metadata"] in
        if NVVM_MMA_SP_SUPPORTED<op, variant, kind, finite>.ret then {
          defvar p = Product<op>;
          def : WarpRow<MMA_SP_NAME<variant, kind, finite, op[0], op[1], op[2],
                                    op[3]>.record_name,
                        "mma." # variant # ".sync.aligned." # p.Shape #
                        ".row.col" # modifiers # p.Types # p.Operands #
                        Sparsity<p.Next>.Text,
                        SparseNeeds<p, kind, variant>.Text>;
        }
  }

// For A and then B: the scale factors, and the byte and thread that hold them.
class Scales<int first> {
  string Text = ", $r" # first # ", " # Vector<!add(first, 1), 2>.Text #
                ", $r" # !add(first, 3) # ", " # Vector<!add(first, 4), 2>.Text;
}

foreach kind = ["mxf4", "mxf4nvf4", "mxf8f6f4"] in
  foreach width = ["", "1", "2", "4"] in
    foreach scale = ["ue8m0", "ue4m3"] in {
      defvar name = !if(!empty(width), "", ".scale_" # width # "x");
      defvar modifiers = ".row.col.kind::" # kind # ".block_scale" #
                         !if(!empty(width), "", ".scale_vec::" # width # "X");

      foreach op = NVVM_MMA_OPS.all_mma_block_scale_ops in
        if NVVM_MMA_BLOCK_SCALE_SUPPORTED<op, kind, scale, name>.ret then {
          defvar p = Product<op>;
          def : WarpRow<MMA_BLOCK_SCALE_NAME<kind, scale, name, op[0], op[1],
                                             op[2], op[3]>.record_name,
                        "mma.sync.aligned." # p.Shape # modifiers # p.Types #
                        "." # scale # p.Operands # Scales<p.Next>.Text,
                        ConsumerBlackwell>;
        }

      foreach op = NVVM_MMA_OPS.all_mma_sp_block_scale_ops in
        if NVVM_MMA_SP_BLOCK_SCALE_SUPPORTED<op, kind, scale, name>.ret then {
          defvar p = Product<op>;
          def : WarpRow<MMA_SP_BLOCK_SCALE_NAME<kind, scale, name, op[0], op[1],
                                                op[2], op[3]>.record_name,
                        "mma.sp::ordered_metadata.sync.aligned." # p.Shape #
                        modifiers # p.Types # "." # scale # p.Operands #
                        Sparsity<p.Next>.Text # Scales<!add(p.Next, 2)>.Text,
                        !if(!eq(kind, "mxf8f6f4"), ConsumerBlackwell,
                            "sm_120a/8.7 sm_121a/8.7")>;
        }
    }

//===----------------------------------------------------------------------===//
// ldmatrix and stmatrix
//===----------------------------------------------------------------------===//

class MatrixModifiers<WMMA_REGS fragment, bit transposed> {
  string Text = ".sync.aligned." # fragment.geom # "." # fragment.frag #
                !if(transposed, ".trans", "") #
                "$(space0|generic=|shared=.shared)." # fragment.ptx_elt_type;
}

foreach transposed = [0, 1] in {
  foreach fragment = NVVM_MMA_OPS.all_ldmatrix_ops in
    if NVVM_LDMATRIX_SUPPORTED<fragment, transposed>.ret then
      def : WarpRow<LDMATRIX_NAME<fragment, transposed>.record_name,
                    "ldmatrix" # MatrixModifiers<fragment, transposed>.Text #
                    " {$d}, [$a0]",
                    !if(!eq(fragment.geom, "m8n8"), "sm_75/6.5", AnyBlackwell)>;

  foreach fragment = NVVM_MMA_OPS.all_stmatrix_ops in
    if NVVM_STMATRIX_SUPPORTED<fragment, transposed>.ret then
      def : WarpRow<STMATRIX_NAME<fragment, transposed>.record_name,
                    "stmatrix" # MatrixModifiers<fragment, transposed>.Text #
                    " [$w0], " # Vector<1, !size(fragment.regs)>.Text,
                    !if(!eq(fragment.geom, "m8n8"), "sm_90/7.8", AnyBlackwell)>;
}

//===----------------------------------------------------------------------===//
// wgmma
//===----------------------------------------------------------------------===//

let Needs = "sm_90a/8.0" in {
  def : Bare<"wgmma.fence.sync.aligned">;
  def : Bare<"wgmma.commit_group.sync.aligned">;
  def : Row<"wgmma.wait_group.sync.aligned",
            "wgmma.wait_group.sync.aligned $0">;
}
