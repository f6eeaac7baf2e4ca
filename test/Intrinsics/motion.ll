; What may move, merge and vanish follows from an intrinsic's effects.
; RUN: %llc < %s -mcpu=sm_80 -mattr=+ptx70 | %assemble | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

; The IR calls mma pure, but it must stay where the whole warp is.
; CHECK-LABEL: whole_warp(
; CHECK: sin.approx.f32
; CHECK: Loop Header
; CHECK: mma.sync
define void @whole_warp(double %a, float %x, ptr addrspace(1) %out) {
entry:
  br label %loop
loop:
  %product = call { double, double } @llvm.nvvm.mma.m8n8k4.row.col.f64(double %a, double %a, double %a, double %a)
  %first = extractvalue { double, double } %product, 0
  %sine = call float @llvm.nvvm.sin.approx.f(float %x)
  store volatile double %first, ptr addrspace(1) %out
  store volatile float %sine, ptr addrspace(1) %out
  %again = load volatile i1, ptr addrspace(1) %out
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: repeated(
; CHECK-COUNT-2: %clock;
; CHECK-COUNT-2: nanosleep.u32 5;
define i32 @repeated() {
  %start = call i32 @llvm.nvvm.read.ptx.sreg.clock()
  %end = call i32 @llvm.nvvm.read.ptx.sreg.clock()
  call void @llvm.nvvm.nanosleep(i32 5)
  call void @llvm.nvvm.nanosleep(i32 5)
  %ticks = sub i32 %end, %start
  ret i32 %ticks
}

; A fragment reaches far beyond its address, so neither store is dead.
; CHECK-LABEL: reach(
; CHECK: st.global.{{.*}}+64], 1;
; CHECK: wmma.load
; CHECK: st.global.{{.*}}+64], 2;
define double @reach(ptr addrspace(1) %matrix) {
  %inside = getelementptr i8, ptr addrspace(1) %matrix, i64 64
  store i32 1, ptr addrspace(1) %inside
  %fragment = call double @llvm.nvvm.wmma.m8n8k4.load.a.row.f64.p1(ptr addrspace(1) %matrix)
  store i32 2, ptr addrspace(1) %inside
  ret double %fragment
}
