; The DAG does not forward a store to a load that is 65,536 bytes away, however the
; sign extension of the index is written.
; RUN: %llc -march=nvptx64 -mcpu=sm_90 %s -o %t.ptx
; RUN: python3 %S/../CodeGen/Inputs/run-words.py k 1 %t.ptx i16:32764 | FileCheck %s
; RUN: python3 %S/../CodeGen/Inputs/run-words.py forwarded 1 %t.ptx i16:4 | FileCheck %s --check-prefix=SEVEN
; RUN: FileCheck %s --check-prefix=PTX < %t.ptx

; Only the low byte of the buffer's 0xAAAAAAAA is written, with zero.
; CHECK: -1431655936
@m = addrspace(1) global [131072 x i8] zeroinitializer
define ptx_kernel void @k(ptr %out, i16 %x) {
  %p = getelementptr i8, ptr addrspace(1) @m, i64 65536
  %s2 = add i16 %x, 2
  %s5 = add i16 %x, 5
  %z2 = zext i16 %s2 to i64
  %z5 = zext i16 %s5 to i64
  %h2 = shl i64 %z2, 48
  %h5 = shl i64 %z5, 48
  %a = ashr exact i64 %h2, 48
  %b = ashr exact i64 %h5, 48
  %pa = getelementptr i8, ptr addrspace(1) %p, i64 %a
  %pa3 = getelementptr i8, ptr addrspace(1) %pa, i64 3
  %pb = getelementptr i8, ptr addrspace(1) %p, i64 %b
  store i8 7, ptr addrspace(1) %pa3
  %v = load i8, ptr addrspace(1) %pb
  store i8 %v, ptr %out
  ret void
}

; A distance that the planner proves is still used.
; SEVEN: {{^}}7{{$}}
; PTX-LABEL: .entry forwarded(
; PTX-NOT: ld.global
; PTX: ret;
define ptx_kernel void @forwarded(ptr %out, i16 %x) {
  %i = add nsw i16 %x, 2
  %a = getelementptr i32, ptr addrspace(1) @m, i16 %i
  %next = getelementptr i32, ptr addrspace(1) %a, i64 3
  store i32 7, ptr addrspace(1) %next
  store i32 1, ptr addrspace(1) %a
  %j = add nsw i16 %x, 5
  %b = getelementptr i32, ptr addrspace(1) @m, i16 %j
  %v = load i32, ptr addrspace(1) %b
  store i32 %v, ptr %out
  ret void
}
