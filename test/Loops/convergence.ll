; The middle end splits a remainder off a loop only if nothing in it needs the
; threads of a warp to stay together. `xtraiter` counts the remainder's trips.
;
; RUN: opt -mcpu=sm_90 -passes='default<O3>' -S %s | FileCheck %s
; RUN: opt -mcpu=sm_90 -passes='default<O3>' -ptxfold-read-assembly=false -S %s \
; RUN:   | FileCheck %s --check-prefix=OFF
; RUN: opt -mcpu=sm_90 -passes='default<O3>' -ptxfold-stock -S %s \
; RUN:   | FileCheck %s --check-prefix=STOCK
; OFF-NOT: xtraiter

target triple = "nvptx64-nvidia-cuda"

; LLVM does not declare this intrinsic convergent.
; CHECK-LABEL: @mma(
; CHECK-NOT: xtraiter
; STOCK-LABEL: @mma(
; STOCK: xtraiter
; STOCK-LABEL: @arithmetic(
define void @mma(ptr %p, i32 %n, i32 %x) convergent {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %d = call {i32, i32} @llvm.nvvm.mma.m8n8k16.row.col.s8(i32 %i, i32 %x, i32 0, i32 0)
  %y = extractvalue {i32, i32} %d, 0
  store volatile i32 %y, ptr %p
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @arithmetic(
; CHECK: xtraiter
define void @arithmetic(ptr %p, i32 %n, i32 %x) convergent {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %y = call i32 asm "{.reg .b32 t; mul.f16x2 t, $1, $1; add.f16x2 $0, t, $1;}", "=r,r"(i32 %i) #0
  store volatile i32 %y, ptr %p
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; One opcode is not arithmetic.
; CHECK-LABEL: @shuffle(
; CHECK-NOT: xtraiter
define void @shuffle(ptr %p, i32 %n, i32 %x) convergent {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %y = call i32 asm "{add.u32 $0, $1, 1; shfl.sync.up.b32 $0, $0, 1, 0, -1;}", "=r,r"(i32 %i) #0
  store volatile i32 %y, ptr %p
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The author has asked for no changes.
; CHECK-LABEL: @volatile(
; CHECK-NOT: xtraiter
define void @volatile(ptr %p, i32 %n, i32 %x) convergent {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %y = call i32 asm sideeffect "add.u32 $0, $1, 1;", "=r,r"(i32 %i) #0
  store volatile i32 %y, ptr %p
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; A later statement may read the carry flag.
; CHECK-LABEL: @carry(
; CHECK-NOT: xtraiter
define void @carry(ptr %p, i32 %n, i32 %x) convergent {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %y = call i32 asm "add.cc.u32 $0, $1, 1;", "=r,r"(i32 %i) #0
  store volatile i32 %y, ptr %p
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; A copy would declare the register again.
; CHECK-LABEL: @unscoped(
; CHECK-NOT: xtraiter
define void @unscoped(ptr %p, i32 %n, i32 %x) convergent {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %y = call i32 asm ".reg .b32 t; mov.b32 t, $1; mov.b32 $0, t;", "=r,r"(i32 %i) #0
  store volatile i32 %y, ptr %p
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; A copy would define the label again.
; CHECK-LABEL: @label(
; CHECK-NOT: xtraiter
define void @label(ptr %p, i32 %n, i32 %x) convergent {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %y = call i32 asm "here: add.u32 $0, $1, 1;", "=r,r"(i32 %i) #0
  store volatile i32 %y, ptr %p
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

attributes #0 = { convergent nounwind memory(none) }
