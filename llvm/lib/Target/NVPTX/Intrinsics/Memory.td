//===- Memory.td - Atomics, loads, caches and pointers --------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Synchronous intrinsics that act on one address.
//
//===----------------------------------------------------------------------===//

//===----------------------------------------------------------------------===//
// Atomics with a scope
//===----------------------------------------------------------------------===//

defvar AtomicSpaces = "$(space0|generic=|global=.global|shared=.shared"
                      "|cluster=.shared::cluster$needs(" #
                      !cast<string>(Clusters) # "))";

// `types` are the alternatives of a choice by the value's type.
multiclass ScopedAtomic<string op, string types, string kind = "i"> {
  foreach scope = [".cta", ".sys"] in
    def : Row<"atomic." # op # ".gen." # kind # scope,
              "atom" # scope # !cast<string>(AtomicSpaces) # "." # op #
              "$(type1|" # types # ") $d, [$a0], " #
              !if(!eq(op, "cas"), "$1-2", "$1"), "sm_60/5.0">;
}

defm : ScopedAtomic<"add", "i32=.s32|i64=.u64">;
defm : ScopedAtomic<"add",
                    "f32=.f32|f64=.f64"
                    "|f16=.noftz.f16$needs(sm_70/6.3)"
                    "|v2f16=.noftz.f16x2$needs(sm_60/6.2)"
                    "|bf16=.noftz.bf16$needs(sm_90/7.8)"
                    "|v2bf16=.noftz.bf16x2$needs(sm_90/7.8)", "f">;
foreach op = ["min", "max"] in
  defm : ScopedAtomic<op, "i32=.s32|i64=.s64">;
foreach op = ["inc", "dec"] in
  defm : ScopedAtomic<op, "i32=.u32">;
foreach op = ["and", "or", "xor", "exch"] in
  defm : ScopedAtomic<op, "i32=.b32|i64=.b64">;
defm : ScopedAtomic<"cas", "i16=.b16$needs(sm_70/6.3)|i32=.b32|i64=.b64">;

//===----------------------------------------------------------------------===//
// Loads and stores
//===----------------------------------------------------------------------===//

// Whatever its type, the value is loaded as integers.
foreach kind = ["i", "f", "p"] in
  def : Row<"ldu.global." # kind,
            "ldu$(space0|generic,global=.global)"
            "$(bytes|1=.u8 $d|2=.u16 $d|4=.u32 $d|8=.u64 $d|16=.v2.u64 {$d})"
            ", [$a0]">;

foreach space = [["", ""], [".shared.cta", ".shared::cta"]] in
  def : Row<"st.bulk" # space[0],
            "st.bulk" # space[1] # " [$a0], $r1, $(flag2|0=0)", "sm_100/8.6">;
def : SpecificForm<"st.bulk", SharedSpace, "st.bulk.shared.cta">;

//===----------------------------------------------------------------------===//
// Caches
//===----------------------------------------------------------------------===//

foreach level = [".L1", ".L2"] in {
  foreach space = ["", ".global", ".local"] in
    def : Row<"prefetch" # space # level,
              "prefetch" # space # level # " [$w0]">;
  def : SpecificForm<"prefetch" # level, GlobalSpace,
                     "prefetch.global" # level>;
  def : SpecificForm<"prefetch" # level, LocalSpace, "prefetch.local" # level>;
}
def : Row<"prefetchu.L1", "prefetchu.L1 [$a0]">;
def : Row<"prefetch.tensormap",
          "prefetch$(space0|generic=|const=.const|param=.param)"
          ".tensormap [$w0]",
          "sm_90/8.0">;

let Needs = "sm_80/7.4" in {
  foreach priority = ["evict_normal", "evict_last"] in
    def : Row<"prefetch.global.L2." # priority,
              "prefetch.global.L2::" # priority # " [$a0]">;
  foreach space = ["", ".global"] in {
    defvar line = " [$a0], $(flag1|128=128)";
    def : Row<"applypriority" # space # ".L2.evict_normal",
              "applypriority" # space # ".L2::evict_normal" # line>;
    def : Row<"discard" # space # ".L2", "discard" # space # ".L2" # line>;
  }
}
def : SpecificForm<"applypriority.L2.evict_normal", GlobalSpace,
                   "applypriority.global.L2.evict_normal">;
def : SpecificForm<"discard.L2", GlobalSpace, "discard.global.L2">;

//===----------------------------------------------------------------------===//
// Pointers
//===----------------------------------------------------------------------===//

foreach space = ["const", "global", "local", "shared"] in
  def : Row<"isspacep." # space, "isspacep." # space # " $d, $r0">;
def : Row<"isspacep.shared_cluster", "isspacep.shared::cluster $d, $r0",
          Clusters>;

// These keep the bits of a pointer, and change only its type.
def : Row<"move.ptr", "">;
def : Row<"internal.addrspace.wrap", "">;
