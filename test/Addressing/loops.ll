; Addresses and counters in loops.
;
; RUN: %llc -mtriple=nvptx64 -mcpu=sm_90 -ptxfold-test-overlap=false < %s \
; RUN:   | %assemble | FileCheck %s

; The pointer is bumped, and the index is left to count down.
; CHECK-LABEL: column(
; CHECK: [[LOOP:\$L__BB[0-9_]+]]:
; CHECK-NOT: nounroll
; CHECK: st.global.u32 [[[POINTER:%rd[0-9]+]]], 0
; CHECK-DAG: add.u64 [[POINTER]], [[POINTER]], %rd
; CHECK-DAG: add.u32 [[LEFT:%r[0-9]+]], [[LEFT]], -1
; CHECK: @%p{{[0-9]+}} bra [[LOOP]]
define void @column(ptr addrspace(1) %p, i32 %x, i32 %pitch, i32 %n) {
entry:
  br label %loop
loop:
  %k = phi i32 [0, %entry], [%next, %loop]
  %row = mul nsw i32 %k, %pitch
  %i = add nsw i32 %row, %x
  %a = getelementptr i32, ptr addrspace(1) %p, i32 %i
  store i32 0, ptr addrspace(1) %a
  %next = add nuw nsw i32 %k, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The index may wrap, so it is extended afresh each time.
; CHECK-LABEL: wrapping_index(
; CHECK: $L__BB{{[0-9_]+}}:
; CHECK: mul.wide.s32 [[OFFSET:%rd[0-9]+]]
; CHECK: add.u64 [[ADDRESS:%rd[0-9]+]], %rd{{[0-9]+}}, [[OFFSET]]
; CHECK: st.global.u32 [[[ADDRESS]]], 0
define void @wrapping_index(ptr addrspace(1) %p, i32 %x, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [%x, %entry], [%next, %loop]
  %a = getelementptr i32, ptr addrspace(1) %p, i32 %i
  store i32 0, ptr addrspace(1) %a
  %next = add i32 %i, 32
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The counter that unrolling left goes, and the bound stands for the last index.
; CHECK-LABEL: one_counter(
; CHECK: ld.param.u32 [[N:%r[0-9]+]], [one_counter_param_1]
; CHECK: add.u32 [[INDEX:%r[0-9]+]], [[INDEX]], 4
; CHECK-NOT: add.u32
; CHECK: setp.ne.{{.}}32 %p{{[0-9]+}}, [[INDEX]], [[N]]
; CHECK: st.param.{{.*}}, [[N]]
define i32 @one_counter(ptr addrspace(1) %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %count = phi i32 [0, %entry], [%count.next, %loop]
  store volatile i32 %i, ptr addrspace(1) %p
  %next = add nuw nsw i32 %i, 4
  %count.next = add i32 %count, 4
  %done = icmp eq i32 %count.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %next
}

; ptxas is free to unroll a loop of constant count.
; CHECK-LABEL: known_count(
; CHECK-NOT: nounroll
; CHECK: ret;
define void @known_count(ptr addrspace(3) %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %a = getelementptr i32, ptr addrspace(3) %p, i32 %i
  store i32 0, ptr addrspace(3) %a
  %next = add nuw nsw i32 %i, 1
  %done = icmp eq i32 %next, 1024
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The latch repeats on a true predicate, though the header could follow it.
; CHECK-LABEL: latch_is_not_negated(
; CHECK-NOT: @!
; CHECK: ret;
define void @latch_is_not_negated(ptr addrspace(1) %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %latch]
  %v = load volatile i32, ptr addrspace(1) %p
  %zero = icmp eq i32 %v, 0
  br i1 %zero, label %latch, label %clear
clear:
  store volatile i32 0, ptr addrspace(1) %p
  br label %latch
latch:
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
