; A loop gets a version for each value of a uniform condition.
;
; RUN: opt -mcpu=sm_90 -passes=ptxfold-prepare-loops -verify-dom-info -verify-loop-info -S %s \
; RUN:   | FileCheck %s --implicit-check-not=loop.else:
; RUN: opt -mcpu=sm_90 -passes=ptxfold-prepare-loops -ptxfold-unswitch=false -S %s \
; RUN:   | FileCheck %s --check-prefix=OFF
; OFF-NOT: loop.else

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @option(
; CHECK: [[FROZEN:%.*]] = freeze i1 %flag
; CHECK: br i1 [[FROZEN]]
; CHECK: loop.else:
; CHECK-NOT: store
; CHECK: br i1 %more.else
; CHECK: loop:
; CHECK-NOT: br
; CHECK: store
; CHECK-NOT: br
; CHECK: br i1 %more
define ptx_kernel void @option(ptr %p, i32 %n, i32 %option) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %flag = icmp ne i32 %option, 0
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %latch]
  br i1 %flag, label %then, label %latch
then:
  store i32 %i, ptr %p
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; A warp would run both versions in turn.
; CHECK-LABEL: @divergent(
; CHECK: loop:
; CHECK: br i1 %flag
define ptx_kernel void @divergent(ptr %p, i32 %n, i32 %option) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %flag = icmp ult i32 %thread, %option
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %latch]
  br i1 %flag, label %then, label %latch
then:
  store i32 %i, ptr %p
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The threads may pass different arguments.
; CHECK-LABEL: @device_function(
; CHECK: loop:
; CHECK: br i1 %flag
define void @device_function(ptr %p, i32 %n, i32 %option) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %flag = icmp ne i32 %option, 0
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %latch]
  br i1 %flag, label %then, label %latch
then:
  store i32 %i, ptr %p
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; A convergent operation is never copied.
; CHECK-LABEL: @barrier(
; CHECK: loop:
; CHECK: br i1 %flag
define ptx_kernel void @barrier(ptr %p, i32 %n, i32 %option) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %flag = icmp ne i32 %option, 0
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %latch]
  br i1 %flag, label %then, label %latch
then:
  store i32 %i, ptr %p
  br label %latch
latch:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Nor is assembly that may be one.
; CHECK-LABEL: @assembly(
; CHECK: loop:
; CHECK: br i1 %flag
define ptx_kernel void @assembly(ptr %p, i32 %n, i32 %option) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %flag = icmp ne i32 %option, 0
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %latch]
  br i1 %flag, label %then, label %latch
then:
  store i32 %i, ptr %p
  br label %latch
latch:
  call void asm sideeffect "bar.sync 0;", ""()
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
