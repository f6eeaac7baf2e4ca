; Pointers that arrive inside a by-value kernel parameter, one as a pointer and one as an integer.
;
; RUN: %llc -mtriple=nvptx64-nvidia-cuda -mcpu=sm_90 -mattr=+ptx80 < %s | %assemble \
; RUN:   | FileCheck %s

; CHECK: st.global.u32 [{{%rd[0-9]+}}+8], 1;
; CHECK: st.global.u32 [{{%rd[0-9]+}}+24], 2;
define ptx_kernel void @views(ptr byval({ ptr, i64 }) align 8 %v) {
  %p = load ptr, ptr %v
  %a = getelementptr i8, ptr %p, i64 8
  store i32 1, ptr %a
  %f = getelementptr inbounds i8, ptr %v, i64 8
  %n = load i64, ptr %f
  %q = inttoptr i64 %n to ptr
  %b = getelementptr i8, ptr %q, i64 24
  store i32 2, ptr %b
  ret void
}
