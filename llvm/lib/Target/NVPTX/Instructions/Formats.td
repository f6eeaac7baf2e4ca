//===- Formats.td - Instruction formats -----------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// In an assembly string, ${:ftz}, ${:ftz16} and ${:rn} print the modifier if
// the function's floating-point modes call for it.
//
//===----------------------------------------------------------------------===//

class PTXInst<dag outs, dag ins, string asm, list<dag> pattern = []>
    : Instruction {
  let Namespace = "PTX";
  let OutOperandList = outs;
  let InOperandList = ins;
  let AsmString = asm;
  let Pattern = pattern;
  let hasSideEffects = false;
  let mayLoad = false;
  let mayStore = false;

  // The PTX::FloatFormat that the instruction computes with, if any. It does not
  // distinguish one NaN of that format from another.
  bits<3> FloatFormat = 0;
  let TSFlags{3...1} = FloatFormat;
  // Whether it computes with the two 16-bit halves of its operands.
  bit ReadsHalves = false;
  let TSFlags{0} = ReadsHalves;
}

class Needs<int sm, int ptx = 0>
    : Predicate<"Desc.has(" # sm # ", " # ptx # ")">;

// A register or an immediate. Patterns always select a register, and
// FoldImmediates folds constants in later, so no instruction needs two forms.
class Source<RegisterClass rc, string printer = "printOperand">
    : RegisterOperand<rc, printer> {
  let OperandNamespace = "PTX";
  let OperandType = "OPERAND_SOURCE";
}

def Src16 : Source<B16>;
def Src32 : Source<B32>;
def Src64 : Source<B64>;
def SrcF32 : Source<B32, "printFloatSource">;
def SrcF64 : Source<B64, "printDoubleSource">;

// A legal type, and how PTX spells it.
class Kind<ValueType vt, RegisterClass rc, DAGOperand src, string name,
           string ftz = ""> {
  ValueType VT = vt;
  RegisterClass RC = rc;
  DAGOperand Src = src;
  int Bits = vt.Size;
  string Name = name;
  string FTZ = ftz;
}

def I1 : Kind<i1, Pred, Pred, "pred">;
def I16 : Kind<i16, B16, Src16, "u16">;
def I32 : Kind<i32, B32, Src32, "u32">;
def I64 : Kind<i64, B64, Src64, "u64">;
def F32 : Kind<f32, B32, SrcF32, "f32", "${:ftz}">;
def F64 : Kind<f64, B64, SrcF64, "f64">;
// PTX has no literals for the remaining types.
def F16 : Kind<f16, B16, B16, "f16", "${:ftz16}">;
def BF16 : Kind<bf16, B16, B16, "bf16">;
def F16x2 : Kind<v2f16, B32, B32, "f16x2", "${:ftz16}">;
def BF16x2 : Kind<v2bf16, B32, B32, "bf16x2">;
def F32x2 : Kind<v2f32, B64, B64, "f32x2", "${:ftz}">;
def I16x2 : Kind<v2i16, B32, B32, "u16x2">;
def I8x4 : Kind<v4i8, B32, B32, "b32">;

defvar Integers = [I16, I32, I64];

// The integer kind with the registers of K.
class BitsOf<Kind K> {
  Kind Int = !cond(!eq(K.Bits, 16): I16, !eq(K.Bits, 32): I32, true: I64);
}

class Reads<Kind K> {
  defvar Lane = !if(K.VT.isVector, K.VT.ElementType, K.VT);
  bits<3> FloatFormat = !cond(!eq(Lane, f16): 1, !eq(Lane, bf16): 2,
                              !eq(Lane, f32): 3, !eq(Lane, f64): 4, true: 0);
  bit ReadsHalves = !and(K.VT.isVector, !eq(K.Bits, 32));
}

class Unary<string name, Kind K, SDPatternOperator op, Kind Result = K>
    : PTXInst<(outs Result.RC:$d), (ins K.RC:$a), name # " \t$d, $a;",
              [(set Result.VT:$d, (op K.VT:$a))]>,
      Reads<K>;

class Binary<string name, Kind K, SDPatternOperator op, Kind Result = K>
    : PTXInst<(outs Result.RC:$d), (ins K.Src:$a, K.Src:$b),
              name # " \t$d, $a, $b;",
              [(set Result.VT:$d, (op K.VT:$a, K.VT:$b))]>,
      Reads<K>;

class Ternary<string name, Kind K, SDPatternOperator op>
    : PTXInst<(outs K.RC:$d), (ins K.Src:$a, K.Src:$b, K.Src:$c),
              name # " \t$d, $a, $b, $c;",
              [(set K.VT:$d, (op K.VT:$a, K.VT:$b, K.VT:$c))]>,
      Reads<K>;
