//===- Threads.td - Special registers, warps and clusters -----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Intrinsics that read a thread's position, exchange data within a warp, or
// control scheduling.
//
//===----------------------------------------------------------------------===//

//===----------------------------------------------------------------------===//
// Special registers
//===----------------------------------------------------------------------===//

class SpecialRegister<string name, string needs = "", string type = "u32">
    : Row<"read.ptx.sreg." # name, "mov." # type # " $d, %" # name, needs>;

defvar Clusters = "sm_90/7.8";

foreach axis = [".x", ".y", ".z", ".w"] in {
  foreach name = ["tid", "ntid", "ctaid", "nctaid"] in
    def : SpecialRegister<name # axis>;
  foreach name = ["clusterid", "nclusterid", "cluster_ctaid",
                  "cluster_nctaid"] in
    def : SpecialRegister<name # axis, Clusters>;
}

foreach name = ["laneid", "warpid", "nwarpid", "smid", "nsmid", "gridid",
                "clock"] #
               !foreach(order, ["eq", "le", "lt", "ge", "gt"],
                        "lanemask_" # order) #
               !foreach(n, !range(4), "pm" # n) #
               !foreach(n, !range(32), "envreg" # n) in
  def : SpecialRegister<name>;

def : SpecialRegister<"clock64", "", "u64">;
def : SpecialRegister<"globaltimer", "sm_30", "u64">;
def : SpecialRegister<"globaltimer_lo", "sm_30">;
def : SpecialRegister<"total_smem_size", "sm_20/4.1">;
def : SpecialRegister<"dynamic_smem_size", "sm_20/4.1">;
def : SpecialRegister<"aggr_smem_size", "sm_90/8.1">;
def : SpecialRegister<"cluster_ctarank", Clusters>;
def : SpecialRegister<"cluster_nctarank", Clusters>;
def : Row<"read.ptx.sreg.warpsize", "mov.u32 $d, WARP_SZ">;
def : Row<"is_explicit_cluster", "mov.pred $d, %is_explicit_cluster", Clusters>;

//===----------------------------------------------------------------------===//
// Within a warp
//===----------------------------------------------------------------------===//

defvar WithMask = "sm_30/6.0";
// The forms without a mask assume that a warp executes in lockstep.
defvar InStep = "!sm_70/6.4";

foreach mode = [".up", ".down", ".bfly", ".idx"] in
  foreach type = [".i32", ".f32"] in
    foreach results = [["", " $d"], ["p", " $d0|$d1"]] in {
      defvar name = mode # type # results[0];
      defvar head = mode # ".b32" # results[1];
      def : Row<"shfl" # name, "shfl" # head # ", $0-2",
                "sm_30 " # !cast<string>(InStep)>;
      def : Row<"shfl.sync" # name, "shfl.sync" # head # ", $1-3, $0",
                WithMask>;
    }

foreach mode = [".all", ".any", ".uni", ".ballot"] in {
  defvar head = mode # !if(!eq(mode, ".ballot"), ".b32", ".pred");
  def : InOrder<"vote" # mode, "vote" # head, InStep>;
  def : Row<"vote" # mode # ".sync", "vote.sync" # head # " $d, $1, $0",
            WithMask>;
}

let Needs = "sm_70/6.0" in
foreach width = [32, 64] in {
  def : Row<"match.any.sync.i" # width,
            "match.any.sync.b" # width # " $d, $1, $0">;
  def : Row<"match.all.sync.i" # width # "p",
            "match.all.sync.b" # width # " $d0|$d1, $1, $0">;
}

def : Row<"activemask", "activemask.b32 $d", "sm_30/6.2">;
def : Row<"elect.sync", "elect.sync $d0|$d1, $0", "sm_90/8.0">;

let Needs = "sm_80/7.0" in {
  foreach op = ["add", "min", "max"] in
    def : InOrder<"redux.sync." # op, "redux.sync." # op # ".s32">;
  foreach op = ["min", "max"] in
    def : InOrder<"redux.sync.u" # op, "redux.sync." # op # ".u32">;
  foreach op = ["and", "or", "xor"] in
    def : InOrder<"redux.sync." # op, "redux.sync." # op # ".b32">;
}

foreach op = ["min", "max"] in
  foreach modifiers = ["", ".abs", ".NaN", ".abs.NaN"] in
    def : InOrder<"redux.sync.f" # op # modifiers,
                  "redux.sync." # op # modifiers # ".f32",
                  "sm_100a/8.6 sm_100f/8.8">;

//===----------------------------------------------------------------------===//
// Clusters
//===----------------------------------------------------------------------===//

defvar PointerType = "$(type0|i32=.u32|i64=.u64)";

let Needs = Clusters in
foreach space = [["", ""], [".shared.cluster", ".shared::cluster"]] in {
  def : Row<"mapa" # space[0],
            "mapa" # space[1] # !cast<string>(PointerType) # " $d, $r0, $1">;
  def : Row<"getctarank" # space[0],
            "getctarank" # space[1] # !cast<string>(PointerType) # " $d, $r0">;
}
def : SpecificForm<"getctarank", SharedSpace, "getctarank.shared.cluster">;

defvar TryCancel = "clusterlaunchcontrol.try_cancel.async";
defvar Completion = ".shared::cta.mbarrier::complete_tx::bytes";
def : Row<TryCancel # ".shared",
          TryCancel # !cast<string>(Completion) # ".b128 [$a0], [$a1]",
          "sm_100/8.6">;
def : Row<TryCancel # ".multicast.shared",
          TryCancel # !cast<string>(Completion) #
          ".multicast::cluster::all.b128 [$a0], [$a1]",
          AnyBlackwell>;

class QueryCancel<string name, string query>
    : Row<"clusterlaunchcontrol.query_cancel." # name,
          "{ .reg .b128 %response; mov.b128 %response, {$r0-1}; "
          "clusterlaunchcontrol.query_cancel." # query #
          ".b128 $d, %response; }", "sm_100/8.6">;

def : QueryCancel<"is_canceled", "is_canceled.pred">;
foreach axis = ["x", "y", "z"] in
  def : QueryCancel<"get_first_ctaid." # axis,
                    "get_first_ctaid::" # axis # ".b32">;

//===----------------------------------------------------------------------===//
// Scheduling
//===----------------------------------------------------------------------===//

def : Bare<"exit">;
def : Row<"nanosleep", "nanosleep.u32 $0", "sm_70/6.2">;
def : Row<"pm.event.mask", "pmevent.mask $0">;
def : Bare<"griddepcontrol.launch_dependents", "sm_90/7.8">;
def : Bare<"griddepcontrol.wait", "sm_90/7.8">;

defvar RegisterCounts = !interleave(!range(24, 257, 8), ",");
foreach change = ["inc", "dec"] in {
  defvar name = "setmaxnreg." # change # ".sync.aligned.u32";
  def : Row<name, name # " $(flag0|" # !cast<string>(RegisterCounts) # "=$0)",
            "sm_90a/8.0 " # !cast<string>(AnyBlackwell)>;
}

// Markers from front ends, which generate no instruction.
def : Row<"compiler.error", "">;
def : Row<"compiler.warn", "">;
