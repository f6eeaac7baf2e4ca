//===- Comparisons.td - setp ----------------------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

class Condition<string name, list<CondCode> codes, string sign = ""> {
  string Name = name;
  list<CondCode> Codes = codes;
  string Sign = sign;
}

multiclass Compare<Condition C, Kind K, string type> {
  let isCompare = true in
  def NAME : Binary<"setp." # C.Name # type, K, null_frag, I1>;
  foreach Code = C.Codes in
    def : Pat<(i1 (setcc K.VT:$a, K.VT:$b, Code)),
              (!cast<Instruction>(NAME) $a, $b)>;
}

foreach K = Integers in
  foreach C = [Condition<"eq", [SETEQ], "s">, Condition<"ne", [SETNE], "s">,
               Condition<"lt", [SETLT], "s">, Condition<"lt", [SETULT], "u">,
               Condition<"le", [SETLE], "s">, Condition<"le", [SETULE], "u">,
               Condition<"gt", [SETGT], "s">, Condition<"gt", [SETUGT], "u">,
               Condition<"ge", [SETGE], "s">, Condition<"ge", [SETUGE], "u">] in
    defm SETP_#C.Name#_#C.Sign#K.Bits : Compare<C, K, "." # C.Sign # K.Bits>;

foreach K = [F16, BF16, F32, F64] in
  foreach C = [Condition<"eq", [SETOEQ, SETEQ]>, Condition<"equ", [SETUEQ]>,
               Condition<"ne", [SETONE, SETNE]>, Condition<"neu", [SETUNE]>,
               Condition<"lt", [SETOLT, SETLT]>, Condition<"ltu", [SETULT]>,
               Condition<"le", [SETOLE, SETLE]>, Condition<"leu", [SETULE]>,
               Condition<"gt", [SETOGT, SETGT]>, Condition<"gtu", [SETUGT]>,
               Condition<"ge", [SETOGE, SETGE]>, Condition<"geu", [SETUGE]>,
               Condition<"num", [SETO]>, Condition<"nan", [SETUO]>] in
    defm SETP_#C.Name#_#K : Compare<C, K, K.FTZ # "." # K.Name>;

def : Pat<(i1 (setne i1:$a, i1:$b)), (XOR_I1 $a, $b)>;
def : Pat<(i1 (seteq i1:$a, i1:$b)), (NOT_I1 (XOR_I1 $a, $b))>;
