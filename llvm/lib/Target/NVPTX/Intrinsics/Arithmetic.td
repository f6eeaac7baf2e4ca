//===- Arithmetic.td - Integer and floating-point arithmetic --------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Intrinsics that compute a value from their operands alone.
//
//===----------------------------------------------------------------------===//

//===----------------------------------------------------------------------===//
// Integers and bits
//===----------------------------------------------------------------------===//

foreach sign = [["", "s"], ["u", "u"]] in {
  foreach width = [["s", "16"], ["i", "32"], ["ll", "64"]] in {
    defvar suffix = sign[0] # width[0];
    defvar type = sign[1] # width[1];
    // See Workarounds/HighProducts.td.
    if !eq(width[1], "32") then
      def : Row<"mulhi." # suffix, "mad.hi." # type # " $d, $0, $1, 0">;
    else
      def : InOrder<"mulhi." # suffix, "mul.hi." # type>;
    def : InOrder<"sad." # suffix, "sad." # type>;
  }
  def : InOrder<"mul24." # sign[0] # "i", "mul24.lo." # sign[1] # "32">;
}

foreach a = ["s", "u"] in {
  def : Row<"flo." # a, "bfind" # IfSet<1, ".shiftamt">.Text # "." # a #
                        "$(type0|i32=32|i64=64) $d, $0">;
  foreach b = ["s", "u"] in {
    defvar types = "." # a # "32." # b # "32";
    let Needs = "sm_61/5.0" in {
      def : InOrder<"idp4a." # a # "." # b, "dp4a" # types>;
      def : Row<"idp2a." # a # "." # b,
                "dp2a$(flag2|0=.lo|1=.hi)" # types # " $d, $0, $1, $3">;
    }
  }
}

foreach direction = ["l", "r"] in
  def : Row<"fsh" # direction # ".clamp",
            "shf." # direction # ".clamp$(type0|i32=.b32) $d, $1, $0, $2",
            "sm_32">;

let Needs = "sm_70/7.6" in
foreach mode = [".wrap", ".clamp"] in {
  def : InOrder<"sext" # mode, "szext" # mode # ".s32">;
  def : InOrder<"zext" # mode, "szext" # mode # ".u32">;
  def : InOrder<"bmsk" # mode, "bmsk" # mode # ".b32">;
}

def : InOrder<"fns", "fns.b32", "sm_30/6.0">;

def : InOrder<"prmt", "prmt.b32">;
foreach mode = [".f4e", ".b4e"] in
  def : InOrder<"prmt" # mode, "prmt.b32" # mode>;
foreach mode = [".rc8", ".ecl", ".ecr", ".rc16"] in
  def : Row<"prmt" # mode, "prmt.b32" # mode # " $d, $0, 0, $1">;

foreach width = [16, 32, 64] in
  def : InOrder<"move.i" # width, "mov.b" # width>;
def : InOrder<"move.float", "mov.f32">;
def : InOrder<"move.double", "mov.f64">;

//===----------------------------------------------------------------------===//
// Single and double precision
//===----------------------------------------------------------------------===//

// <name>.f and <name>.ftz.f.
multiclass Single<string name, string opcode = name> {
  foreach ftz = ["", ".ftz"] in
    def : InOrder<name # ftz # ".f", opcode # ftz # ".f32">;
}

multiclass SingleAndDouble<string name, string opcode = name>
    : Single<name, opcode> {
  def : InOrder<name # ".d", opcode # ".f64">;
}

foreach rounding = Roundings in {
  foreach op = ["add", "mul", "fma", "div", "rcp", "sqrt"] in
    defm : SingleAndDouble<op # rounding>;
  foreach op = ["add", "fma"] in
    foreach ftz = ["", ".ftz"] in {
      defvar name = op # rounding # ftz # ".sat";
      def : InOrder<name # ".f", name # ".f32">;
    }
}

foreach op = ["div", "sqrt", "sin", "cos", "lg2"] in
  defm : Single<op # ".approx">;
defm : SingleAndDouble<"rsqrt.approx">;
def : InOrder<"rsqrt.approx.ftz.d", "rsqrt.approx.ftz.f64", "sm_20/4.0">;
def : InOrder<"rcp.approx.ftz.f", "rcp.approx.ftz.f32">;
def : InOrder<"rcp.approx.ftz.d", "rcp.approx.ftz.f64">;
def : InOrder<"div.full", "div.full.f32">;
def : InOrder<"div.full.ftz", "div.full.ftz.f32">;

// PTX has lg2 only in single precision, whose range holds the 16th root of any
// double.
def : Row<"lg2.approx.d",
          "{ .reg .f64 %root; .reg .f32 %log; sqrt.rn.f64 %root, $0; " #
          !interleave(!listsplat("sqrt.rn.f64 %root, %root; ", 3), "") #
          "cvt.rn.f32.f64 %log, %root; lg2.approx.f32 %log, %log; "
          "mul.rn.f32 %log, %log, 16.0; cvt.f64.f32 $d, %log; }">;

// Becomes llvm.sqrt, whose precision and flushing follow the options.
def : Row<"sqrt.f", "">;

foreach op = [["floor", "rmi"], ["ceil", "rpi"], ["round", "rni"],
              ["trunc", "rzi"]] in {
  foreach ftz = ["", ".ftz"] in
    def : InOrder<op[0] # ftz # ".f", "cvt." # op[1] # ftz # ".f32.f32">;
  def : InOrder<op[0] # ".d", "cvt." # op[1] # ".f64.f64">;
}
foreach ftz = ["", ".ftz"] in
  def : InOrder<"saturate" # ftz # ".f", "cvt" # ftz # ".sat.f32.f32">;
def : InOrder<"saturate.d", "cvt.sat.f64.f64">;

//===----------------------------------------------------------------------===//
// Operations that have 16-bit forms too. PTX has no .ftz or .sat for bf16,
// except in ex2.
//===----------------------------------------------------------------------===//

// The alternatives of a choice by type for `type` and a pair of them.
class OneOrTwo<string type, string needs> {
  defvar tail = "$needs(" # needs # ")";
  string Text = "|" # type # "=." # type # tail #
                "|v2" # type # "=." # type # "x2" # tail;
}

defvar HalfAbs = OneOrTwo<"f16", "sm_53/6.5">.Text;
def : InOrder<"fabs", "abs$(type0|f32=.f32|f64=.f64" # !cast<string>(HalfAbs) #
                      OneOrTwo<"bf16", "sm_80/7.0">.Text # ")">;
def : InOrder<"fabs.ftz",
              "abs.ftz$(type0|f32=.f32" # !cast<string>(HalfAbs) # ")">;

def : InOrder<"ex2.approx", "ex2.approx$(type0|f32=.f32" #
                            OneOrTwo<"f16", "sm_75/7.0">.Text # ")">;
def : InOrder<"ex2.approx.ftz", "ex2.approx.ftz$(type0|f32=.f32" #
                                OneOrTwo<"bf16", "sm_90/7.8">.Text # ")">;

// <name>.<type> and <name>.<type>x2.
multiclass Half<string name, string opcode, string type, string needs> {
  foreach lanes = ["", "x2"] in
    def : InOrder<name # "." # type # lanes, opcode # "." # type # lanes,
                  needs>;
}

defm : Half<"neg", "neg", "bf16", "sm_80/7.0">;

foreach clamp = ["", ".sat", ".relu"] in {
  foreach ftz = ["", ".ftz"] in {
    defvar name = "fma.rn" # ftz # clamp;
    defm : Half<name, name, "f16",
                !if(!eq(clamp, ".relu"), "sm_80/7.0", "sm_53/4.2")>;
  }
  if !ne(clamp, ".sat") then
    defm : Half<"fma.rn" # clamp, "fma.rn" # clamp, "bf16", "sm_80/7.0">;
}

// Copies a bf16, with a subnormal flushed to the zero of its sign.
class Flush<string to, string from> {
  string Text = "and.b16 %mask, " # from # ", 0x7F80; "
                "setp.eq.b16 %tiny, %mask, 0; "
                "selp.b16 %mask, 0x8000, 0xFFFF, %tiny; "
                "and.b16 " # to # ", " # from # ", %mask; ";
}

// PTX lacks these bf16 modifiers, so they are emulated by extra instructions.
foreach modifiers = [".ftz", ".ftz.relu", ".ftz.sat", ".sat"] in {
  defvar ftz = !ne(modifiers, ".sat");
  defvar sat = !ne(!find(modifiers, ".sat"), -1);
  defvar fma = "fma.rn" # !if(!eq(modifiers, ".ftz.relu"), ".relu", "") #
               ".bf16 $d, ";
  def : Row<"fma.rn" # modifiers # ".bf16",
            "{ .reg .b16 %in<3>, %mask, %limit; .reg .pred %tiny; " #
            !if(ftz,
                Flush<"%in0", "$0">.Text # Flush<"%in1", "$1">.Text #
                Flush<"%in2", "$2">.Text # fma # "%in0, %in1, %in2; " #
                Flush<"$d", "$d">.Text,
                fma # "$0-2; ") #
            !if(sat, "mov.b16 %limit, 0; max.bf16 $d, $d, %limit; "
                     "mov.b16 %limit, 0x3F80; min.bf16 $d, $d, %limit; ", "") #
            "}", "sm_80/7.0">;
}

foreach op = ["min", "max"] in {
  def : InOrder<"f" # op # ".d", op # ".f64">;
  foreach ftz = ["", ".ftz"] in
    foreach nan = ["", ".NaN"] in
      foreach xorsign = ["", ".xorsign.abs"] in {
        defvar opcode = op # ftz # nan # xorsign;
        defvar name = "f" # !tolower(opcode);
        defvar needs = !if(!empty(xorsign), "sm_80/7.0", "sm_86/7.2");
        def : InOrder<name # ".f", opcode # ".f32",
                      !if(!empty(nan # xorsign), "", needs)>;
        defm : Half<name, opcode, "f16", needs>;
        if !empty(ftz) then
          defm : Half<name, opcode, "bf16", needs>;
      }
}
