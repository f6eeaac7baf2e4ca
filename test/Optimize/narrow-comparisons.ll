; 64-bit integers that fit in 32 bits are compared by their low words.
;
; RUN: %llc -mcpu=sm_90 < %s | %assemble | FileCheck %s
; RUN: %same-as-stock %s
; RUN: %llc -mcpu=sm_90 -ptxfold-narrow-comparisons=false < %s \
; RUN:   | FileCheck %s --check-prefix=OFF
; OFF-NOT: setp.{{.*}}32

target triple = "nvptx64-nvidia-cuda"

; Bit 31 is not a sign here.
; CHECK-LABEL: zero_extended(
; CHECK: setp.lt.u32
define i32 @zero_extended(i64 %a, i64 %b) {
  %x = and i64 %a, 4294967295
  %y = lshr i64 %b, 32
  %less = icmp slt i64 %x, %y
  %r = zext i1 %less to i32
  ret i32 %r
}

; CHECK-LABEL: sign_extended(
; CHECK-DAG: setp.ge.s32
; CHECK-DAG: setp.gt.u32
define i32 @sign_extended(i64 %a, i32 %b) {
  %x = ashr i64 %a, 32
  %y = sext i32 %b to i64
  %signed = icmp sge i64 %x, %y
  %unsigned = icmp ugt i64 %x, %y
  %one = zext i1 %signed to i32
  %r = select i1 %unsigned, i32 7, i32 %one
  ret i32 %r
}

; CHECK-LABEL: mixed(
; CHECK: setp.eq.{{.}}64
define i32 @mixed(i32 %a, i32 %b) {
  %x = zext i32 %a to i64
  %y = sext i32 %b to i64
  %same = icmp eq i64 %x, %y
  %r = zext i1 %same to i32
  ret i32 %r
}

; CHECK-LABEL: one_bit_more(
; CHECK: setp.lt.u64
define i32 @one_bit_more(i64 %a, i32 %b) {
  %x = lshr i64 %a, 31
  %y = zext i32 %b to i64
  %less = icmp ult i64 %x, %y
  %r = zext i1 %less to i32
  ret i32 %r
}
