; A pointer that may be outside its window is compared as a generic pointer.
; RUN: %llc -march=nvptx64 -mcpu=sm_90 %s -o %t.ptx
; RUN: %llc -march=nvptx64 -mcpu=sm_90 %s -o %t.short.ptx -nvptx-short-ptr
; DEFINE: %{run} = python3 %S/../CodeGen/Inputs/run-words.py
; RUN: %{run} order 1 %t.ptx i64:-2147483648 | FileCheck %s --check-prefix=ONE
; RUN: %{run} order 1 %t.short.ptx i64:-2147483648 | FileCheck %s --check-prefix=ONE
; RUN: %{run} differ 1 %t.short.ptx i64:4294967296 | FileCheck %s --check-prefix=ONE
; RUN: %{run} parameter 1 %t.ptx bytes:00000000 i64:-4294967296 | FileCheck %s --check-prefix=ONE
; RUN: FileCheck %s < %t.ptx
; ONE: {{^}}1{{$}}

@s = internal addrspace(3) global [64 x i32] undef
@g = addrspace(1) global i32 0

define ptx_kernel void @order(ptr %out, i64 %n) {
  %p = addrspacecast ptr addrspace(3) @s to ptr
  %q = getelementptr i8, ptr %p, i64 %n
  %c = icmp ult ptr %q, %p
  %r = zext i1 %c to i32
  store i32 %r, ptr %out
  ret void
}

define ptx_kernel void @differ(ptr %out, i64 %n) {
  %slot = alloca [4 x i32]
  %q = getelementptr i8, ptr %slot, i64 %n
  %c = icmp ne ptr %q, %slot
  %r = zext i1 %c to i32
  store i32 %r, ptr %out
  ret void
}

define ptx_kernel void @parameter(ptr %out, ptr byval(i32) %p, i64 %n) {
  %q = getelementptr i8, ptr %p, i64 %n
  %c = icmp ult ptr %q, %p
  %r = zext i1 %c to i32
  store i32 %r, ptr %out
  ret void
}

; Near miss: a pointer that stays inside its array needs no generic address.
; CHECK-LABEL: .entry inside(
; CHECK-NOT: cvta.shared
; CHECK: ret;
define ptx_kernel void @inside(ptr %out, i64 %n) {
  %p = addrspacecast ptr addrspace(3) @s to ptr
  %q = getelementptr inbounds i8, ptr %p, i64 %n
  %c = icmp ult ptr %q, %p
  store i1 %c, ptr %out
  ret void
}

; All sources of %last are undef.
; CHECK-LABEL: undefined_sources(
; CHECK: cvta.global
define ptr @undefined_sources(ptr %q, i1 %c) {
entry:
  br label %loop
loop:
  %p = phi ptr [ undef, %entry ], [ %q, %loop ]
  br i1 false, label %loop, label %exit
exit:
  %last = phi ptr [ %p, %loop ]
  %r = select i1 %c, ptr addrspacecast (ptr addrspace(1) @g to ptr), ptr %last
  ret ptr %r
}

; CHECK-LABEL: undefined_cycle(
; CHECK: st.global.u32
define void @undefined_cycle(ptr %v, i1 %c) {
entry:
  br label %loop
loop:
  %p = phi ptr [ undef, %entry ], [ %next, %loop ]
  %next = getelementptr inbounds i32, ptr %p, i64 1
  %again = load volatile i1, ptr %v
  br i1 %again, label %loop, label %exit
exit:
  %r = select i1 %c, ptr addrspacecast (ptr addrspace(1) @g to ptr), ptr %p
  store i32 1, ptr %r
  ret void
}
