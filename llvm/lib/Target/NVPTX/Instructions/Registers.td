//===- Registers.td - Register classes ------------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// PTX has as many registers as a function declares, so every register stays
// virtual. There is one class for each width, so a bitcast costs nothing.
//
//===----------------------------------------------------------------------===//

let Namespace = "PTX" in {
  // TableGen requires a member in each class; none is ever used.
  foreach Class = ["Pred", "B16", "B32", "B64", "B128"] in
    def Unused#Class : Register<"%unused">;
}

def Pred : RegisterClass<"PTX", [i1], 8, (add UnusedPred)> { let Size = 8; }
def B16 : RegisterClass<"PTX", [i16, f16, bf16], 16, (add UnusedB16)>;
def B32 : RegisterClass<"PTX", [i32, f32, v2i16, v2f16, v2bf16, v4i8], 32,
                        (add UnusedB32)>;
def B64 : RegisterClass<"PTX", [i64, f64, v2f32], 64, (add UnusedB64)>;
// For inline asm alone: i128 is not a legal type.
def B128 : RegisterClass<"PTX", [i128], 128, (add UnusedB128)>;
