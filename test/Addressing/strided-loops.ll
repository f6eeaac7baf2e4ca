; Which loops the middle end unrolls in place of ptxas. llc does so only on
; request.
;
; DEFINE: %{unroll} = opt -mtriple=nvptx64 -mcpu=sm_90 -passes=ptxfold-unroll-loops %s
; RUN: %{unroll} | %llc -mcpu=sm_90 | %assemble \
; RUN:   | FileCheck %s --implicit-check-not=st.global
; RUN: %llc -mtriple=nvptx64 -mcpu=sm_90 -ptxfold-unroll-in-back-end < %s \
; RUN:   | FileCheck %s --implicit-check-not=st.global
; RUN: %{unroll} -ptxfold-keep-unrolling=false | %llc -mcpu=sm_90 \
; RUN:   | FileCheck %s --check-prefix=OFF
; RUN: %llc -mtriple=nvptx64 -mcpu=sm_90 < %s | FileCheck %s --check-prefix=OFF
;
; OFF-NOT: +128]

; The remainder stays a loop, and ptxas is to copy neither.
; CHECK-LABEL: fill(
; CHECK: .pragma "nounroll"
; CHECK: st.global.u32
; CHECK: .pragma "nounroll"
; CHECK: st.global.u32 [[[BASE:%rd[0-9]+]]], 0
; CHECK: st.global.u32 [[[BASE]]+128], 0
; CHECK: st.global.u32 [[[BASE]]+256], 0
; CHECK: st.global.u32 [[[BASE]]+384], 0
define void @fill(ptr addrspace(1) %p, i32 %lane, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [%lane, %entry], [%next, %loop]
  %a = getelementptr i32, ptr addrspace(1) %p, i32 %i
  store i32 0, ptr addrspace(1) %a
  %next = add nuw nsw i32 %i, 32
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Loads that can wait together do so in the remainder too.
; CHECK-LABEL: sum(
; CHECK: Loop Header
; CHECK-COUNT-4: ld.global.u32
; CHECK-NOT: Loop Header
; CHECK-COUNT-3: ld.global.u32
define i32 @sum(ptr addrspace(1) %p, i32 %lane, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [%lane, %entry], [%next, %loop]
  %before = phi i32 [0, %entry], [%total, %loop]
  %a = getelementptr i32, ptr addrspace(1) %p, i32 %i
  %v = load i32, ptr addrspace(1) %a
  %total = add i32 %before, %v
  %next = add nsw i32 %i, 32
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %total
}

; Threads with different remainders would wait at different barriers.
; CHECK-LABEL: convergent(
; CHECK: st.global
define void @convergent(ptr addrspace(1) %p, i32 %lane, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [%lane, %entry], [%next, %loop]
  %a = getelementptr i32, ptr addrspace(1) %p, i32 %i
  store i32 0, ptr addrspace(1) %a
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %next = add nuw nsw i32 %i, 32
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: refused_by_pragma(
; CHECK: st.global
define void @refused_by_pragma(ptr addrspace(1) %p, i32 %lane, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [%lane, %entry], [%next, %loop]
  %a = getelementptr i32, ptr addrspace(1) %p, i32 %i
  store i32 0, ptr addrspace(1) %a
  %next = add nuw nsw i32 %i, 32
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

; CHECK-LABEL: for_size(
; CHECK: st.global
define void @for_size(ptr addrspace(1) %p, i32 %lane, i32 %n) optsize {
entry:
  br label %loop
loop:
  %i = phi i32 [%lane, %entry], [%next, %loop]
  %a = getelementptr i32, ptr addrspace(1) %p, i32 %i
  store i32 0, ptr addrspace(1) %a
  %next = add nuw nsw i32 %i, 32
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; ptxas would not unroll this one either.
; CHECK-LABEL: unsigned(
; CHECK: st.global
define void @unsigned(ptr addrspace(1) %p, i32 %lane, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [%lane, %entry], [%next, %loop]
  %a = getelementptr i32, ptr addrspace(1) %p, i32 %i
  store i32 0, ptr addrspace(1) %a
  %next = add nuw nsw i32 %i, 32
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
