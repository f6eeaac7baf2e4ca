; An access of no bytes leaves nothing, and does not disturb its neighbors.
; RUN: %llc -march=nvptx64 -mcpu=sm_90 < %s | FileCheck %s

; CHECK-LABEL: empty(
; CHECK:     ld.global.v2.u32
; CHECK-NOT: {{ld|st}}.global
; CHECK:     st.global.u32
; CHECK-NOT: {{ld|st}}.global
define ptx_kernel void @empty(ptr %p, ptr %q) {
  %nothing = load {}, ptr %p, align 8
  %first = load i32, ptr %p, align 8
  %next = getelementptr i32, ptr %p, i32 1
  %second = load i32, ptr %next
  store {} %nothing, ptr %q
  %sum = add i32 %first, %second
  store i32 %sum, ptr %q
  ret void
}
