; The planner prints each address's polynomial, candidates and costs on request.
;
; RUN: opt -passes=ptxfold-plan-addresses -ptxfold-print-addresses \
; RUN:   -disable-output %s 2>&1 | FileCheck %s
; RUN: opt -passes=ptxfold-plan-addresses -disable-output %s 2>&1 | count 0

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: Addresses of column, cost {{[0-9.]+}}:
; CHECK-NEXT: load i32, ptr addrspace(1) %a
; CHECK-NEXT: polynomial: i64 4*%k*%pitch + %p
; CHECK: candidate: own-base {{.*}}, offset 0, cost {{[0-9.]+}}
; CHECK: candidate: bumped-pointer [[BASE:{%p,\+,.*}]], offset 0, cost {{[0-9.]+}}
; CHECK-NEXT: chosen: bumped-pointer [[BASE]], offset 0
; CHECK-NEXT: store i32 %v, ptr addrspace(1) %b
; CHECK-NEXT: polynomial: i64 4*%k*%pitch + %p + 12
; CHECK-NEXT: chosen: shared-base [[BASE]], offset 12
define void @column(ptr addrspace(1) %p, i64 %pitch, i64 %n) {
entry:
  br label %loop
loop:
  %k = phi i64 [0, %entry], [%next, %loop]
  %i = mul i64 %k, %pitch
  %a = getelementptr i32, ptr addrspace(1) %p, i64 %i
  %v = load i32, ptr addrspace(1) %a
  %b = getelementptr i32, ptr addrspace(1) %a, i64 3
  store i32 %v, ptr addrspace(1) %b
  %next = add i64 %k, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
