//===- Barriers.td - Barriers and fences ----------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Intrinsics that make threads wait, or order their accesses to memory.
//
//===----------------------------------------------------------------------===//

def : Row<"bar.warp.sync", "bar.warp.sync $0", "sm_30/6.0">;

// `bar` is `barrier.aligned`, under a name that every PTX version knows.
foreach form = [[".aligned", "bar", ""], ["", "barrier", "sm_30/6.0"]] in {
  defvar aligned = form[0];
  defvar opcode = form[1];
  let Needs = form[2] in {
    def : Row<"barrier.cta.sync" # aligned # ".all", opcode # ".sync $0">;
    foreach op = [".sync", ".arrive"] in
      def : Row<"barrier.cta" # op # aligned # ".count", opcode # op # " $0-1">;
    foreach op = [".popc", ".and", ".or"] in
      foreach threads = [".all", ".count"] in
        def : InOrder<"barrier.cta.red" # op # aligned # threads,
                      opcode # ".red" # op #
                      !if(!eq(op, ".popc"), ".u32", ".pred")>;
  }
}

foreach aligned = ["", ".aligned"] in {
  def : Bare<"barrier.cluster.arrive" # aligned, Clusters>;
  def : Bare<"barrier.cluster.arrive.relaxed" # aligned, "sm_90/8.0">;
  def : Bare<"barrier.cluster.wait" # aligned, Clusters>;
}

//===----------------------------------------------------------------------===//
// Fences
//===----------------------------------------------------------------------===//

foreach level = ["cta", "gl", "sys"] in
  def : Bare<"membar." # level>;
def : Bare<"fence.sc.cluster", Clusters>;
def : Bare<"fence.proxy.alias", "sm_70/7.5">;

let Needs = "sm_90/8.0" in {
  def : Bare<"fence.mbarrier_init.release.cluster">;
  def : Bare<"fence.proxy.async">;
  def : Bare<"fence.proxy.async.global">;
  foreach space = ["cta", "cluster"] in
    def : Row<"fence.proxy.async.shared_" # space,
              "fence.proxy.async.shared::" # space>;
}

foreach proxy = ["", ".proxy.async::generic"] in
  foreach side = [[".acquire", "cluster"], [".release", "cta"]] in {
    defvar head = "fence" # proxy # side[0] # ".sync_restrict";
    def : Row<!subst("::", "_", head) # ".space." # side[1] # ".scope.cluster",
              head # "::shared::" # side[1] # ".cluster", "sm_90/8.6">;
  }

let Needs = "sm_90/8.3" in
foreach scope = ["cta", "cluster", "gpu", "sys"] in {
  def : Row<"fence.proxy.tensormap_generic.release." # scope,
            "fence.proxy.tensormap::generic.release." # scope>;
  def : Row<"fence.proxy.tensormap_generic.acquire." # scope,
            "fence.proxy.tensormap::generic.acquire." # scope # " [$a0], $1">;
}

//===----------------------------------------------------------------------===//
// Barriers in memory
//===----------------------------------------------------------------------===//

// <name> takes a generic address, and <name>.shared a shared one.
multiclass MemoryBarrier<string name, string operands> {
  foreach space = ["", ".shared"] in
    def : Row<name # space, name # space # ".b64 " # operands, "sm_80/7.0">;
  def : SpecificForm<name, SharedSpace, name # ".shared">;
}

defm : MemoryBarrier<"mbarrier.init", "[$w0], $r1">;
defm : MemoryBarrier<"mbarrier.inval", "[$w0]">;
defm : MemoryBarrier<"mbarrier.test_wait", "$d, [$w0], $r1">;
foreach op = ["mbarrier.arrive", "mbarrier.arrive_drop"] in {
  defm : MemoryBarrier<op, "$d, [$w0]">;
  defm : MemoryBarrier<op # ".noComplete", "$d, [$w0], $r1">;
}
foreach increment = ["", ".noinc"] in
  defm : MemoryBarrier<"cp.async.mbarrier.arrive" # increment, "[$w0]">;
def : Row<"mbarrier.pending_count", "mbarrier.pending_count.b64 $d, $r0",
          "sm_80/7.0">;

// mbarrier.<name> with and without .relaxed. The default (`order` at CTA scope)
// is not printed, so that form requires only `needs`.
multiclass OrderedBarrier<string name, string opcode, string order,
                          string scope,
                          string space, string operands, string needs> {
  defvar where = ".scope." # scope # ".space." # space;
  defvar tail = !if(!eq(space, "cta"), ".shared", ".shared::cluster") #
                ".b64 " # operands;
  defvar isDefault = !eq(scope, "cta");
  def : Row<"mbarrier." # name # where,
            "mbarrier." # opcode # !if(isDefault, "",
                                       order # "." # scope) # tail,
            !if(!eq(scope # space, "ctacta"), needs, "sm_90/8.0")>;
  def : Row<"mbarrier." # name # ".relaxed" # where,
            "mbarrier." # opcode # ".relaxed." # scope # tail, "sm_90/8.6">;
}

foreach scope = ["cta", "cluster"] in {
  foreach space = ["cta", "cluster"] in {
    defvar local = !eq(space, "cta");
    foreach op = ["expect_tx", "complete_tx"] in
      def : Row<"mbarrier." # op # ".scope." # scope # ".space." # space,
                "mbarrier." # op # ".relaxed." # scope #
                !if(local, ".shared", ".shared::cluster") # ".b64 [$w0], $r1",
                "sm_90/8.0">;
    foreach op = ["arrive", "arrive_drop"] in
      foreach expect = ["", ".expect_tx"] in
        defm : OrderedBarrier<op # expect, op # expect, ".release", scope,
                              space,
                              !if(local, "$d", "_") # ", [$w0], $r1",
                              !if(!empty(expect), "sm_90/7.8", "sm_90/8.0")>;
  }

  foreach parity = ["", ".parity"] in {
    defvar test = "test_wait" # parity;
    defvar try = "try_wait" # parity;
    defm : OrderedBarrier<test, test, ".acquire", scope, "cta",
                          "$d, [$w0], $r1",
                          !if(!empty(parity), "sm_80/7.0", "sm_80/7.1")>;
    defm : OrderedBarrier<try, try, ".acquire", scope, "cta", "$d, [$w0], $r1",
                          "sm_90/7.8">;
    defm : OrderedBarrier<try # ".tl", try, ".acquire", scope, "cta",
                          "$d, [$w0], $r1-2", "sm_90/7.8">;
  }
}
