; The estimate is the most 32-bit values that are live at once, and 8 to spare.
; RUN: opt -passes=ptxfold-print-pressure -disable-output %s 2>&1 | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

; Parameters, predicates and constant offsets take no register.
; CHECK-LABEL: straight: 13 registers of 255, 64 warps
define ptx_kernel void @straight(ptr %p, i32 %n) {
  %q = getelementptr i8, ptr %p, i64 8
  %a = load double, ptr %p
  %b = load double, ptr %q
  %c = load i32, ptr %p
  %low = icmp slt i32 %c, %n
  %d = select i1 %low, double %a, double %b
  store double %d, ptr %q
  ret void
}

; %kept is live throughout the loop, which does not use it.
; CHECK-LABEL: across: 42 registers of 64, 40 warps
; CHECK-NEXT: entry: 40
; CHECK-NEXT: loop: 42
; CHECK-NEXT: exit: 40
define ptx_kernel void @across(ptr %p, i32 %n) "nvvm.maxntid"="32,32" {
entry:
  %kept = load <32 x float>, ptr %p
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  store volatile i32 %i, ptr %p
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  store <32 x float> %kept, ptr %p
  ret void
}

; A device function's arguments are in registers, and an offset keeps its base
; live. A shared address takes one register.
; CHECK-LABEL: device: 12 registers of 40
; CHECK-NEXT: entry: 12
; CHECK-NEXT: far: 11
; CHECK-NEXT: near: 8
define void @device(ptr %p, ptr addrspace(3) %s, i1 %c) "nvvm.maxnreg"="40" {
entry:
  %q = getelementptr i8, ptr %p, i64 8
  %v = load i32, ptr addrspace(3) %s
  store i32 0, ptr addrspace(3) %s
  br i1 %c, label %far, label %near
far:
  store i32 %v, ptr %q
  ret void
near:
  ret void
}
