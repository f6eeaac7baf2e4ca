; Fields of a by-value kernel parameter, read in blocks other than the entry block.
;
; RUN: %llc -mtriple=nvptx64-nvidia-cuda -mcpu=sm_90 -mattr=+ptx80 < %s | %assemble \
; RUN:   | FileCheck %s --implicit-check-not=mov

; CHECK:     ld.param.u32 {{.*}}, [pick_param_0];
; CHECK-DAG: ld.param.u32 {{.*}}, [pick_param_0+4];
; CHECK-DAG: ld.param.u32 {{.*}}, [pick_param_0+12];
%cfg = type { i32, i32, i32, i32 }
define ptx_kernel void @pick(ptr byval(%cfg) align 4 %c, ptr addrspace(1) %out) {
entry:
  %mode = load i32, ptr %c
  %z = icmp eq i32 %mode, 0
  br i1 %z, label %left, label %right
left:
  %pa = getelementptr inbounds i8, ptr %c, i64 4
  %a = load i32, ptr %pa
  store volatile i32 %a, ptr addrspace(1) %out
  ret void
right:
  %pb = getelementptr inbounds i8, ptr %c, i64 12
  %b = load i32, ptr %pb
  %o = getelementptr i8, ptr addrspace(1) %out, i64 64
  store i32 %b, ptr addrspace(1) %o
  ret void
}
