; Loops that are unrolled behind a test of their counter. Five loads are four
; copies and the loop as written. `ptxfold-generate --mode=counters` runs such
; loops at the edges of the test.
;
; DEFINE: %{unroll} = opt -mcpu=sm_90 -passes=ptxfold-mark-convergent,ptxfold-unroll-loops %s
; RUN: %{unroll} | %llc -mcpu=sm_90 | %assemble \
; RUN:   | FileCheck %s --implicit-check-not=ld.global
; RUN: %{unroll} -ptxfold-unroll-uncounted=false -ptxfold-split-remainders=false \
; RUN:   -pass-remarks=ptxfold -disable-output 2>&1 | FileCheck %s --check-prefix=OFF --allow-empty
; OFF-NOT: {{guarded-loop|split-remainder}}

target triple = "nvptx64-nvidia-cuda"

; No division counts the trips, and the step must be at most INT_MAX / 3.
; CHECK-LABEL: .entry grid_stride(
; CHECK-NOT: {{div|rcp}}
; CHECK: setp.{{.*}}, 71582788{{[23]}};
; CHECK: Loop Header
; CHECK-COUNT-4: ld.global
; CHECK: Loop Header
; CHECK: ld.global
define ptx_kernel void @grid_stride(ptr %p, ptr %out, i32 %first, i32 %step, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [%first, %entry], [%next, %loop]
  %before = phi i32 [0, %entry], [%total, %loop]
  %a = getelementptr i32, ptr %p, i32 %i
  %v = load i32, ptr %a
  %total = add i32 %before, %v
  %next = add i32 %i, %step
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  store i32 %total, ptr %out
  ret void
}

; The counter is a size_t.
; CHECK-LABEL: .entry wide(
; CHECK-COUNT-5: ld.global
define ptx_kernel void @wide(ptr %p, ptr %out, i64 %first, i64 %step, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [%first, %entry], [%next, %loop]
  %before = phi i32 [0, %entry], [%total, %loop]
  %a = getelementptr i32, ptr %p, i64 %i
  %v = load i32, ptr %a
  %total = add i32 %before, %v
  %next = add i64 %i, %step
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  store i32 %total, ptr %out
  ret void
}

; Only the bound is a size_t.
; CHECK-LABEL: .entry wide_bound(
; CHECK-COUNT-5: ld.global
define ptx_kernel void @wide_bound(ptr %p, ptr %out, i32 %first, i32 %step, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [%first, %entry], [%next, %loop]
  %before = phi i32 [0, %entry], [%total, %loop]
  %a = getelementptr i32, ptr %p, i32 %i
  %v = load i32, ptr %a
  %total = add i32 %before, %v
  %next = add i32 %i, %step
  %long = sext i32 %next to i64
  %more = icmp ult i64 %long, %n
  br i1 %more, label %loop, label %exit
exit:
  store i32 %total, ptr %out
  ret void
}

; ptxas unrolls no unsigned loop, even with a constant step.
; CHECK-LABEL: .entry tile(
; CHECK-COUNT-5: ld.global
define ptx_kernel void @tile(ptr %p, ptr %out, i32 %first, i32 %step, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [%first, %entry], [%next, %loop]
  %before = phi i32 [0, %entry], [%total, %loop]
  %a = getelementptr i32, ptr %p, i32 %i
  %v = load i32, ptr %a
  %total = add i32 %before, %v
  %next = add i32 %i, 4
  %more = icmp ult i32 %i, 28
  br i1 %more, label %loop, label %exit
exit:
  store i32 %total, ptr %out
  ret void
}

; A read-only load passes a store.
; CHECK-LABEL: .entry read_only(
; CHECK-COUNT-5: ld.global
define ptx_kernel void @read_only(ptr noalias readonly %p, ptr %out, i32 %first, i32 %step, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [%first, %entry], [%next, %loop]
  %before = phi i32 [0, %entry], [%total, %loop]
  %a = getelementptr i32, ptr %p, i32 %i
  %v = load i32, ptr %a
  %total = add i32 %before, %v
  store i32 %total, ptr %out
  %next = add i32 %i, %step
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  store i32 %total, ptr %out
  ret void
}

; It passes a relaxed atomic too.
; CHECK-LABEL: .entry histogram(
; CHECK-COUNT-5: ld.global
define ptx_kernel void @histogram(ptr noalias readonly %p, ptr %out, i32 %first, i32 %step, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [%first, %entry], [%next, %loop]
  %before = phi i32 [0, %entry], [%total, %loop]
  %a = getelementptr i32, ptr %p, i32 %i
  %v = load i32, ptr %a
  %total = add i32 %before, %v
  atomicrmw add ptr %out, i32 %v monotonic
  %next = add i32 %i, %step
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  store i32 %total, ptr %out
  ret void
}

; This assembly is not convergent, whatever clang says.
; CHECK-LABEL: .entry halves(
; CHECK-COUNT-5: ld.global
define ptx_kernel void @halves(ptr noalias readonly %p, ptr %out, i32 %first, i32 %step, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [%first, %entry], [%next, %loop]
  %before = phi i32 [0, %entry], [%total, %loop]
  %a = getelementptr i32, ptr %p, i32 %i
  %v = load i32, ptr %a
  %total = add i32 %before, %v
  %h = call i16 asm "{cvt.rn.f16.s32 $0, $1;}", "=h,r"(i32 %v) convergent memory(none)
  store i16 %h, ptr %out
  %next = add i32 %i, %step
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  store i32 %total, ptr %out
  ret void
}

; This assembly is.
; CHECK-LABEL: .entry shuffle(
; CHECK: ld.global
define ptx_kernel void @shuffle(ptr noalias readonly %p, ptr %out, i32 %first, i32 %step, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [%first, %entry], [%next, %loop]
  %before = phi i32 [0, %entry], [%total, %loop]
  %a = getelementptr i32, ptr %p, i32 %i
  %v = load i32, ptr %a
  %total = add i32 %before, %v
  %h = call i32 asm "shfl.sync.down.b32 $0, $1, 1, 31, -1;", "=r,r"(i32 %v) convergent memory(none)
  store i32 %h, ptr %out
  %next = add i32 %i, %step
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  store i32 %total, ptr %out
  ret void
}

; Threads in different copies would wait at different barriers.
; CHECK-LABEL: .entry barrier(
; CHECK: ld.global
define ptx_kernel void @barrier(ptr noalias readonly %p, ptr %out, i32 %first, i32 %step, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [%first, %entry], [%next, %loop]
  %before = phi i32 [0, %entry], [%total, %loop]
  %a = getelementptr i32, ptr %p, i32 %i
  %v = load i32, ptr %a
  %total = add i32 %before, %v
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %next = add i32 %i, %step
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  store i32 %total, ptr %out
  ret void
}

; Each load would still wait for the store before it.
; CHECK-LABEL: .entry may_overlap(
; CHECK: ld.global
define ptx_kernel void @may_overlap(ptr %p, ptr %out, i32 %first, i32 %step, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [%first, %entry], [%next, %loop]
  %before = phi i32 [0, %entry], [%total, %loop]
  %a = getelementptr i32, ptr %p, i32 %i
  %v = load i32, ptr %a
  %total = add i32 %before, %v
  store i32 %total, ptr %out
  %next = add i32 %i, %step
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  store i32 %total, ptr %out
  ret void
}

; The proof is for a rising counter.
; CHECK-LABEL: .entry downward(
; CHECK: ld.global
define ptx_kernel void @downward(ptr %p, ptr %out, i32 %first, i32 %step, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [%first, %entry], [%next, %loop]
  %before = phi i32 [0, %entry], [%total, %loop]
  %a = getelementptr i32, ptr %p, i32 %i
  %v = load i32, ptr %a
  %total = add i32 %before, %v
  %next = add i32 %i, %step
  %more = icmp sgt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  store i32 %total, ptr %out
  ret void
}

; The bound changes.
; CHECK-LABEL: .entry moving_bound(
; CHECK: ld.global
define ptx_kernel void @moving_bound(ptr %p, ptr %out, i32 %first, i32 %step, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [%first, %entry], [%next, %loop]
  %before = phi i32 [0, %entry], [%total, %loop]
  %a = getelementptr i32, ptr %p, i32 %i
  %v = load i32, ptr %a
  %total = add i32 %before, %v
  %next = add i32 %i, %step
  %more = icmp slt i32 %next, %v
  br i1 %more, label %loop, label %exit
exit:
  store i32 %total, ptr %out
  ret void
}

; A pragma is obeyed.
; CHECK-LABEL: .entry pragma(
; CHECK: ld.global
define ptx_kernel void @pragma(ptr %p, ptr %out, i32 %first, i32 %step, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [%first, %entry], [%next, %loop]
  %before = phi i32 [0, %entry], [%total, %loop]
  %a = getelementptr i32, ptr %p, i32 %i
  %v = load i32, ptr %a
  %total = add i32 %before, %v
  %next = add i32 %i, %step
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !0
exit:
  store i32 %total, ptr %out
  ret void
}

; The launch bounds leave no registers for more loads.
; CHECK-LABEL: .entry few_registers(
; CHECK-COUNT-2: ld.global
define ptx_kernel void @few_registers(ptr noalias readonly %p, ptr %out, i32 %first, i32 %step, i32 %n) "nvvm.maxnreg"="16" {
entry:
  br label %loop
loop:
  %i = phi i32 [%first, %entry], [%next, %loop]
  %before = phi i32 [0, %entry], [%total, %loop]
  %a = getelementptr i32, ptr %p, i32 %i
  %v = load i32, ptr %a
  %total = add i32 %before, %v
  %b = getelementptr <4 x i64>, ptr %p, i32 %i
  %w = load <2 x i64>, ptr %b
  store <2 x i64> %w, ptr %out
  %next = add i32 %i, %step
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  store i32 %total, ptr %out
  ret void
}

; Up to seven trips are left, which run as four, two and one.
; CHECK-LABEL: .entry remainder(
; CHECK-COUNT-4: ld.global
; CHECK: bra
; CHECK-COUNT-2: ld.global
; CHECK: Loop Header
; CHECK: ld.global
define ptx_kernel void @remainder(ptr %p, ptr %out, i32 %rows, i32 %n) {
entry:
  %left = and i32 %n, 7
  %none = icmp eq i32 %left, 0
  br i1 %none, label %exit, label %outer
outer:
  %row = phi i32 [0, %entry], [%below, %latch]
  br label %loop
loop:
  %i = phi i32 [0, %outer], [%next, %loop]
  %before = phi i32 [%row, %outer], [%total, %loop]
  %a = getelementptr [64 x i32], ptr %p, i32 %row, i32 %i
  %v = load i32, ptr %a
  %total = add i32 %before, %v
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %left
  br i1 %more, label %loop, label %latch, !llvm.loop !2
latch:
  store i32 %total, ptr %out
  %below = add i32 %row, 1
  %again = icmp slt i32 %below, %rows
  br i1 %again, label %outer, label %exit
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
!2 = distinct !{!2, !1, !3}
!3 = !{!"ptxfold.remainder"}
