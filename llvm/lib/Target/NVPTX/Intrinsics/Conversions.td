//===- Conversions.td - Conversions between number formats ----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The forms of cvt, and the halves of a double.
//
//===----------------------------------------------------------------------===//

def : Row<"lohi.i2d", "mov.b64 $d, {$r0, $r1}">;
def : Row<"d2i.lo", "{ .reg .b32 %other; mov.b64 {$d, %other}, $r0; }">;
def : Row<"d2i.hi", "{ .reg .b32 %other; mov.b64 {%other, $d}, $r0; }">;

//===----------------------------------------------------------------------===//
// Integers, single and double precision
//===----------------------------------------------------------------------===//

foreach rounding = Roundings in {
  foreach ftz = ["", ".ftz"] in
    def : InOrder<"d2f" # rounding # ftz, "cvt" # rounding # ftz # ".f32.f64">;

  foreach integer = [["i", ".s32"], ["ui", ".u32"], ["ll", ".s64"],
                     ["ull", ".u64"]] in {
    defvar name = integer[0];
    defvar type = integer[1];
    def : InOrder<name # "2f" # rounding, "cvt" # rounding # ".f32" # type>;
    def : InOrder<name # "2d" # rounding, "cvt" # rounding # ".f64" # type>;
    def : InOrder<"d2" # name # rounding,
                  "cvt" # rounding # "i" # type # ".f64">;
    foreach ftz = ["", ".ftz"] in
      def : InOrder<"f2" # name # rounding # ftz,
                    "cvt" # rounding # "i" # ftz # type # ".f32">;
  }
}

//===----------------------------------------------------------------------===//
// f16, bf16 and tf32
//===----------------------------------------------------------------------===//

defvar StochasticRounding = "sm_100a/8.7 sm_103a/8.7";

foreach ftz = ["", ".ftz"] in
  def : InOrder<"f2h.rn" # ftz, "cvt.rn" # ftz # ".f16.f32">;

foreach relu = ["", ".relu"] in
  foreach finite = ["", ".satfinite"] in {
    foreach type = ["f16", "bf16"] in {
      foreach rounding = [".rn", ".rz"] in {
        defvar modifiers = rounding # relu # finite;
        defvar needs = !if(!empty(finite), "sm_80/7.0", "sm_80/8.1");
        def : InOrder<"ff2" # type # "x2" # modifiers,
                      "cvt" # modifiers # "." # type # "x2.f32", needs>;
        def : InOrder<"f2" # type # modifiers,
                      "cvt" # modifiers # "." # type # ".f32",
                      !cond(!ne(type # relu, "f16") : needs,
                            !empty(finite) : "", true : "sm_70/8.1")>;
      }
      def : Row<"ff2" # type # "x2.rs" # relu # finite,
                "cvt.rs" # relu # finite # "." # type # "x2.f32 $d, $r0-2",
                StochasticRounding>;
    }

    foreach rounding = [".rn", ".rz"] in
      def : InOrder<"f2tf32" # rounding # relu # finite,
                    "cvt" # rounding # relu # finite # ".tf32.f32",
                    !if(!empty(finite), "sm_90/7.8", "sm_100/8.6")>;
  }

def : InOrder<"f2tf32.rna", "cvt.rna.tf32.f32", "sm_80/7.0">;
def : InOrder<"f2tf32.rna.satfinite", "cvt.rna.satfinite.tf32.f32",
              "sm_80/8.1">;

//===----------------------------------------------------------------------===//
// Formats of eight bits and fewer
//===----------------------------------------------------------------------===//

foreach relu = ["", ".relu"] in {
  defvar narrow = "cvt.rn.satfinite" # relu # ".";
  defvar widen = "cvt.rn" # relu # ".f16x2.";

  let Needs = "sm_89/8.1 sm_90/7.8" in
  foreach type = ["e4m3x2", "e5m2x2"] in {
    def : InOrder<"ff.to." # type # ".rn" # relu, narrow # type # ".f32">;
    def : InOrder<"f16x2.to." # type # ".rn" # relu, narrow # type # ".f16x2">;
    def : Row<type # ".to.f16x2.rn" # relu, widen # type # " $d, $r0">;
  }

  let Needs = AnyBlackwell in {
    foreach type = ["e2m3x2", "e3m2x2"] in {
      def : InOrder<"ff.to." # type # ".rn" # relu # ".satfinite",
                    narrow # type # ".f32">;
      def : Row<type # ".to.f16x2.rn" # relu, widen # type # " $d, $r0">;
    }

    // A pair of e2m1 must be in an 8-bit register.
    def : Row<"ff.to.e2m1x2.rn" # relu # ".satfinite",
              "{ .reg .b8 %pair; " # narrow # "e2m1x2.f32 %pair, $0, $1; "
              "cvt.u16.u8 $d, %pair; }">;
    def : Row<"e2m1x2.to.f16x2.rn" # relu,
              "{ .reg .b8 %pair; cvt.u8.u16 %pair, $r0; " #
              widen # "e2m1x2 $d, %pair; }">;
  }

  foreach type = ["e4m3x4", "e5m2x4", "e2m3x4", "e3m2x4", "e2m1x4"] in
    def : Row<"f32x4.to." # type # ".rs" # relu # ".satfinite",
              "cvt.rs" # relu # ".satfinite." # type # ".f32 $d, {$r0-3}, $r4",
              StochasticRounding>;
}

let Needs = AnyBlackwell in {
  foreach rounding = [".rz", ".rp"] in
    foreach finite = ["", ".satfinite"] in {
      defvar suffix = ".to.ue8m0x2" # rounding # finite;
      defvar opcode = "cvt" # rounding # finite # ".ue8m0x2";
      def : InOrder<"ff" # suffix, opcode # ".f32">;
      def : InOrder<"bf16x2" # suffix, opcode # ".bf16x2">;
    }
  def : Row<"ue8m0x2.to.bf16x2", "cvt.rn.bf16x2.ue8m0x2 $d, $r0">;
}
