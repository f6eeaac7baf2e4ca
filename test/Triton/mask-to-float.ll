; A mask becomes a float by a select. ptxas would convert a 16-bit integer with
; the slow I2F.S16.
;
; RUN: %llc -mcpu=sm_90 < %s | %assemble | FileCheck %s --implicit-check-not=cvt.rn
; RUN: %llc -mcpu=sm_80 < %s | %assemble | FileCheck %s --implicit-check-not=cvt.rn
; RUN: %same-as-stock %s

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: weight(
; CHECK: selp.f32 {{.*}}, 0f3F800000, 0f00000000,
define float @weight(i32 %x, i32 %y, i32 %columns, i32 %rows) {
  %in.row = icmp slt i32 %x, %columns
  %in.column = icmp slt i32 %y, %rows
  %inside = and i1 %in.row, %in.column
  %r = uitofp i1 %inside to float
  ret float %r
}

; CHECK-LABEL: signed(
; CHECK: selp.f64 {{.*}}, 0dBFF0000000000000, 0d0000000000000000,
define double @signed(i1 %m) {
  %r = sitofp i1 %m to double
  ret double %r
}

; CHECK-LABEL: narrow(
define void @narrow(ptr addrspace(1) %p, ptr addrspace(1) %q, i1 %m, i1 %n) {
  %low = insertelement <2 x i1> poison, i1 %m, i32 0
  %both = insertelement <2 x i1> %low, i1 %n, i32 1
  %halves = uitofp <2 x i1> %both to <2 x half>
  store <2 x half> %halves, ptr addrspace(1) %p
  %bfloat = uitofp i1 %m to bfloat
  store bfloat %bfloat, ptr addrspace(1) %q
  ret void
}
