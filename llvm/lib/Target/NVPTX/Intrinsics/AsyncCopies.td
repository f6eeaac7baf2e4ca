//===- AsyncCopies.td - Asynchronous copies and tensor maps ---------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// cp.async, its bulk and tensor forms, and the tensor maps that those use.
//
//===----------------------------------------------------------------------===//

let Needs = "sm_80/7.0" in {
  foreach form = [["ca", "4"], ["ca", "8"], ["ca", "16"], ["cg", "16"]] in {
    defvar opcode = "cp.async." # form[0] # ".shared.global";
    defvar copy = opcode # " [$a0], [$a1], " # form[1];
    def : Row<opcode # "." # form[1], copy>;
    def : Row<opcode # "." # form[1] # ".s", copy # ", $2">;
  }
  def : Bare<"cp.async.commit_group">;
  def : Bare<"cp.async.wait_all">;
  def : Row<"cp.async.wait_group", "cp.async.wait_group $0">;
}

//===----------------------------------------------------------------------===//
// Bulk copies
//===----------------------------------------------------------------------===//

defvar Bulk = "sm_90/8.0";
defvar SignalsBarrier = ".mbarrier::complete_tx::bytes";

// A modifier and its operand, both present only if operand `flag` says so.
class Optional<string modifier, int operand, int flag> {
  string Modifier = IfSet<flag, modifier>.Text;
  string Operand = IfSet<flag, ", $r" # operand>.Text;
}
class CacheHint<int operand, int flag>
    : Optional<".L2::cache_hint", operand, flag>;
class Multicast<int operand, int flag>
    : Optional<".multicast::cluster", operand, flag>;

class BulkCopy<string name, string opcode, string operands,
               list<Optional> options, string needs = Bulk>
    : Row<"cp.async.bulk." # name,
          opcode # !interleave(!foreach(o, options, o.Modifier), "") # " " #
          operands # !interleave(!foreach(o, options, o.Operand), ""), needs>;

def : Bare<"cp.async.bulk.commit_group", Bulk>;
foreach wait = ["cp.async.bulk.wait_group", "cp.async.bulk.wait_group.read"] in
  def : Row<wait, wait # " $0", Bulk>;

defvar ToShared = "[$a0], [$a2], $r3, [$a1]";
def : BulkCopy<"global.to.shared.cluster",
               "cp.async.bulk.shared::cluster.global" #
               !cast<string>(SignalsBarrier), ToShared,
               [Multicast<4, 6>, CacheHint<5, 7>]>;
def : BulkCopy<"global.to.shared.cta",
               "cp.async.bulk.shared::cta.global" #
               !cast<string>(SignalsBarrier), ToShared,
               [CacheHint<4, 5>], "sm_90/8.6">;
def : BulkCopy<"shared.cta.to.cluster",
               "cp.async.bulk.shared::cluster.shared::cta" #
               !cast<string>(SignalsBarrier), ToShared, []>;

defvar ToGlobal = "cp.async.bulk.global.shared::cta.bulk_group";
def : BulkCopy<"shared.cta.to.global", ToGlobal, "[$a0], [$a1], $r2",
               [CacheHint<3, 4>]>;
def : Row<"cp.async.bulk.shared.cta.to.global.bytemask",
          ToGlobal # CacheHint<3, 4>.Modifier # ".cp_mask [$a0], [$a1], $r2" #
          CacheHint<3, 4>.Operand # ", $r5", "sm_100/8.6">;
def : BulkCopy<"prefetch.L2", "cp.async.bulk.prefetch.L2.global", "[$a0], $r1",
               [CacheHint<2, 3>]>;

//===----------------------------------------------------------------------===//
// Tensor copies. A tensor map's address takes no offset.
//===----------------------------------------------------------------------===//

class Tensor<int map, int coordinates> {
  string Text =
      "[$r" # map # ", " # Vector<!add(map, 1), coordinates>.Text # "]";
}

class Offsets<int first, int count> {
  string Text = !if(count, ", " # Vector<first, count>.Text, "");
}

// The three ways to read a tensor. Its coordinates are followed by `offsets`
// more operands.
multiclass TensorLoads<int rank, string mode, int coordinates, int offsets,
                       string needs, string needsWithinCTA> {
  defvar name = !subst("::", ".", mode) # "." # rank # "d";
  defvar copy = "cp.async.bulk.tensor." # rank # "d";
  defvar operands = "[$a0], " # Tensor<2, coordinates>.Text # ", [$a1]" #
                    Offsets<!add(3, coordinates), offsets>.Text;
  defvar next = !add(3, coordinates, offsets);
  defvar group = "$(flag" # !add(next, 4) # "|0=|1,2=.cta_group::$" #
                 !add(next, 4) # "$needs(" #
                 !cast<string>(DataCenterBlackwell) # "))";

  def : BulkCopy<"tensor.g2s." # name,
                 copy # ".shared::cluster.global." # mode #
                 !cast<string>(SignalsBarrier) # group, operands,
                 [Multicast<next, !add(next, 2)>,
                  CacheHint<!add(next, 1), !add(next, 3)>], needs>;
  def : BulkCopy<"tensor.g2s.cta." # name,
                 copy # ".shared::cta.global." # mode #
                 !cast<string>(SignalsBarrier), operands,
                 [CacheHint<next, !add(next, 1)>], needsWithinCTA>;
  def : BulkCopy<"tensor.prefetch." # name,
                 "cp.async.bulk.prefetch.tensor." # rank # "d.L2.global." #
                 mode,
                 Tensor<0, coordinates>.Text #
                 Offsets<!add(1, coordinates), offsets>.Text,
                 [CacheHint<!add(next, -2), !add(next, -1)>], needs>;
}

// With an `op`, the copy combines its values with those in the tensor.
class TensorStore<int rank, string mode, int coordinates, string op = "",
                  string needs = Bulk>
    : BulkCopy<"tensor." # !if(!empty(op), "s2g", "reduce" # op) # "." #
               !subst("_no_offs", "",
                      !subst("::", ".", mode)) # "." # rank # "d",
               "cp" # !if(!empty(op), "", ".reduce") # ".async.bulk.tensor." #
               rank # "d.global.shared::cta" # op # "." # mode # ".bulk_group",
               Tensor<1, coordinates>.Text # ", [$a0]",
               [CacheHint<!add(coordinates, 2), !add(coordinates, 3)>], needs>;

foreach rank = 1...5 in {
  defm : TensorLoads<rank, "tile", rank, 0, Bulk, "sm_90/8.6">;
  if !ge(rank, 3) then {
    defm : TensorLoads<rank, "im2col", rank, !add(rank, -2), Bulk, "sm_90/8.6">;
    defm : TensorLoads<rank, "im2col::w", rank, 2, DataCenterBlackwell,
                       "sm_100/8.6">;
    defm : TensorLoads<rank, "im2col::w::128", rank, 2, DataCenterBlackwell,
                       DataCenterBlackwell>;
  }
  foreach mode = !if(!ge(rank, 3), ["tile", "im2col_no_offs"], ["tile"]) in
    foreach op = ["", ".add", ".min", ".max", ".inc", ".dec", ".and", ".or",
                  ".xor"] in
      def : TensorStore<rank, mode, rank, op>;
}
defm : TensorLoads<2, "tile::gather4", 5, 0, DataCenterBlackwell, "sm_100/8.6">;
def : TensorStore<2, "tile::scatter4", 5, "", DataCenterBlackwell>;

//===----------------------------------------------------------------------===//
// Tensor maps
//===----------------------------------------------------------------------===//

class ReplaceField<string member, string operands, string type = ".b32">
    : Row<"tensormap.replace." # member,
          "tensormap.replace.tile." # member #
          "$(space0|generic=|global=.global|shared=.shared::cta).b1024" # type #
          " [$a0], " # operands, "sm_90a/8.3 " # !cast<string>(AnyBlackwell)>;

defvar DimensionAndValue = "$(flag1|0,1,2,3,4=$1), $r2";
def : ReplaceField<"global_address", "$r1", ".b64">;
def : ReplaceField<"rank", "$r1">;
def : ReplaceField<"global_stride", DimensionAndValue, ".b64">;
foreach member = ["box_dim", "global_dim", "element_stride"] in
  def : ReplaceField<member, DimensionAndValue>;
foreach member = ["interleave_layout", "fill_mode"] in
  def : ReplaceField<member, "$1">;
def : ReplaceField<"elemtype",
                   "$1$(flag1|13,14,15=$needs(sm_100a/8.7 sm_101a/8.7 "
                   "sm_100f/8.8 sm_101f/8.8 sm_110f/9.0 " #
                   !cast<string>(ConsumerBlackwell) # ")|else=)">;
def : ReplaceField<"swizzle_mode", "$1$(flag1|4=$needs(sm_103a/8.8)|else=)">;
let Needs = AnyBlackwell in
def : ReplaceField<"swizzle_atomicity", "$1">;
