; A machine pass runs by itself on a MIR file.
; RUN: llc -march=nvptx64 -stop-before=ptxfold-nan-bits %s -o %t.mir
; RUN: FileCheck %s --check-prefix=BEFORE < %t.mir
; RUN: llc -march=nvptx64 -run-pass=ptxfold-nan-bits %t.mir -o - | FileCheck %s

; BEFORE: NEG_F32
; CHECK-NOT: NEG_F32
; CHECK: XOR_I32 %{{[0-9]+}}, -2147483648
define float @negate(float %x) {
  %n = fneg float %x
  ret float %n
}
