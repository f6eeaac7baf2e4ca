; Which uses of a kernel's byval parameter need a copy of it.
;
; RUN: %llc -mcpu=sm_80 -mattr=+ptx77 < %s | %assemble > %t.ptx
; RUN: FileCheck %s --check-prefixes=CHECK,GENERIC < %t.ptx
; RUN: %llc -mcpu=sm_60 < %s | %assemble > %t.old.ptx
; RUN: FileCheck %s --check-prefixes=CHECK,OLD < %t.old.ptx
;
; DEFINE: %{ptx} = %t.ptx
; DEFINE: %{arguments} = %{ptx} bytes:010000000200000004000000 buf:%t.out
; DEFINE: %{run} = head -c 20 /dev/zero > %t.out && \
; DEFINE:   ptxfold-run --kernel=range_for %{arguments} i32:2 && \
; DEFINE:   ptxfold-run --kernel=copy_of_copy %{arguments} i32:2 && \
; DEFINE:   ptxfold-run --kernel=lent %{arguments} i32:2 && \
; DEFINE:   ptxfold-run --kernel=written %{arguments} i32:2 && \
; DEFINE:   ptxfold-run --kernel=compared %{arguments} i32:2 && \
; DEFINE:   od -An -w20 -td4 %t.out | FileCheck %s --check-prefix=RESULT
; RUN: %{run}
; REDEFINE: %{ptx} = %t.old.ptx
; RUN: %{run}
; RESULT: 7 4 1 9 6

target triple = "nvptx64-nvidia-cuda"

define i32 @first(ptr readonly captures(none) %p) noinline {
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: .entry range_for(
; CHECK-NOT:   .local
; CHECK:       ld.param.u32 {{.*}}, [%r
define ptx_kernel void @range_for(ptr byval([3 x i32]) align 4 %a, ptr %out, i32 %i) {
entry:
  %end = getelementptr inbounds i8, ptr %a, i64 12
  br label %loop
loop:
  %p = phi ptr [ %a, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %v = load i32, ptr %p
  %more = add i32 %sum, %v
  %next = getelementptr inbounds i8, ptr %p, i64 4
  %last = icmp eq ptr %next, %end
  br i1 %last, label %done, label %loop
done:
  store i32 %more, ptr %out
  ret void
}

; CHECK-LABEL: .entry copy_of_copy(
; CHECK-NOT:   .local
define ptx_kernel void @copy_of_copy(ptr byval([3 x i32]) align 4 %a, ptr %out, i32 %i) {
  %b = alloca [3 x i32], align 4
  %c = alloca [3 x i32], align 4
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 12, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %c, ptr %b, i64 12, i1 false)
  %p = getelementptr inbounds i32, ptr %c, i32 %i
  %v = load i32, ptr %p
  %slot = getelementptr i32, ptr %out, i32 1
  store i32 %v, ptr %slot
  ret void
}

; CHECK-LABEL: .entry lent(
; GENERIC-NOT: .local
; GENERIC:     cvta.param
; OLD:         st.local
define ptx_kernel void @lent(ptr byval([3 x i32]) align 4 %a, ptr %out, i32 %i) {
  %v = call i32 @first(ptr %a)
  %slot = getelementptr i32, ptr %out, i32 2
  store i32 %v, ptr %slot
  ret void
}

; CHECK-LABEL: .entry written(
; CHECK:       st.local
define ptx_kernel void @written(ptr byval([3 x i32]) align 4 %a, ptr %out, i32 %i) {
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  store i32 9, ptr %p
  %q = getelementptr inbounds i32, ptr %a, i32 2
  %v = load i32, ptr %q
  %slot = getelementptr i32, ptr %out, i32 3
  store i32 %v, ptr %slot
  ret void
}

; A copy has an address of its own.
; CHECK-LABEL: .entry compared(
define ptx_kernel void @compared(ptr byval([3 x i32]) align 4 %a, ptr %out, i32 %i) {
  %b = alloca [3 x i32], align 4
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 12, i1 false)
  %same = icmp eq ptr %a, %b
  %v = select i1 %same, i32 5, i32 6
  %slot = getelementptr i32, ptr %out, i32 4
  store i32 %v, ptr %slot
  ret void
}

; The parameter space has neither orderings nor .volatile.
; CHECK-LABEL: .entry ordered(
; CHECK-NOT:   .local
; CHECK:       ld.param.u32 {{.*}}, [ordered_param_0]
define ptx_kernel void @ordered(ptr byval([3 x i32]) align 4 %a, ptr %out) {
  %x = load volatile i32, ptr %a
  %y = load atomic i32, ptr %a monotonic, align 4
  %v = add i32 %x, %y
  store i32 %v, ptr %out
  ret void
}
