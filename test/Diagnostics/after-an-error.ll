; An error deletes the functions' bodies. What refers to them must not crash the
; passes that follow.
; RUN: not llc -march=nvptx64 -mcpu=sm_90 < %s 2> %t | count 0
; RUN: FileCheck %s --implicit-check-not=error --implicit-check-not=Stack < %t
; RUN: not llc -march=nvptx64 -mcpu=sm_90 -O0 < %s 2> %t | count 0
; RUN: FileCheck %s --implicit-check-not=error --implicit-check-not=Stack < %t

$grouped = comdat any

@llvm.used = appending global [1 x ptr] [ptr @second], section "llvm.metadata"
@table = global [2 x ptr] [ptr @grouped, ptr @fine]
@first = alias void (), ptr @fine
@second = alias void (), ptr @first

; CHECK: error: ifunc 'chosen': PTX has no indirect functions
@chosen = ifunc void (), ptr @resolver

define ptr @resolver() {
  ret ptr @fine
}

define void @fine() {
  ret void
}

define linkonce_odr void @grouped() comdat personality ptr @fine {
  ret void
}

; CHECK: error: {{.*}} in function bundle {{.*}}: the operand bundle "deopt" is not supported
define void @bundle() {
  call void @fine() [ "deopt"(i32 1) ]
  ret void
}

; CHECK: error: {{.*}} in function shapes {{.*}}: llvm.fptosi.sat.i32.v4f32 is not supported at these types
define i32 @shapes(<4 x float> %x) {
  %r = call i32 @llvm.fptosi.sat(<4 x float> %x)
  ret i32 %r
}

; CHECK: error: {{.*}} in function anything {{.*}}: an "X" or "p" operand of inline assembly must be a scalar
define void @anything(<3 x float> %x) {
  call void asm sideeffect "// $0", "X"(<3 x float> %x)
  ret void
}
