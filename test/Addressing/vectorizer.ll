; Accesses are joined on the distances that the planner's rules prove, and no others.
; RUN: %llc -march=nvptx64 -mcpu=sm_90 < %s | FileCheck %s

; Only the branch shows that the add does not wrap.
; CHECK-LABEL: guarded(
; CHECK: ld.global.v2.u32
define i32 @guarded(ptr addrspace(1) %p, i32 %x) {
  %small = icmp ult i32 %x, 1000
  br i1 %small, label %then, label %else
then:
  %y = add i32 %x, 1
  %i = zext i32 %x to i64
  %j = zext i32 %y to i64
  %a = getelementptr i32, ptr addrspace(1) %p, i64 %i
  %b = getelementptr i32, ptr addrspace(1) %p, i64 %j
  %u = load i32, ptr addrspace(1) %a, align 8
  %v = load i32, ptr addrspace(1) %b, align 4
  %r = sub i32 %u, %v
  ret i32 %r
else:
  ret i32 0
}

; The flag of x + 1 says nothing of x + 2.
; CHECK-LABEL: mixed_flags(
; CHECK-COUNT-2: ld.global.u32
define i32 @mixed_flags(ptr addrspace(1) %p, i8 %x) {
  %y = add i8 %x, 2
  %z = add nuw i8 %x, 1
  %i = zext i8 %y to i64
  %j = zext i8 %z to i64
  %a = getelementptr i32, ptr addrspace(1) %p, i64 %i
  %b = getelementptr i32, ptr addrspace(1) %p, i64 %j
  %u = load i32, ptr addrspace(1) %a, align 4
  %v = load i32, ptr addrspace(1) %b, align 8
  %r = sub i32 %u, %v
  ret i32 %r
}

; A shared access reads 32 bits of its address, so the add may wrap. The lower
; address is computed last.
; CHECK-LABEL: narrow_space(
; CHECK: ld.shared.v2.u32
define i32 @narrow_space(ptr addrspace(3) %p, i32 %x) {
  %y = add i32 %x, 1
  %j = zext i32 %y to i64
  %b = getelementptr i32, ptr addrspace(3) %p, i64 %j
  %v = load i32, ptr addrspace(3) %b, align 4
  %i = zext i32 %x to i64
  %a = getelementptr i32, ptr addrspace(3) %p, i64 %i
  %u = load i32, ptr addrspace(3) %a, align 8
  %r = sub i32 %u, %v
  ret i32 %r
}
