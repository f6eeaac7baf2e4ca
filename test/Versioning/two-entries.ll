; A loop whose header has two edges from one switch has no place for a guard.
; RUN: ptxfold-generate %s
; RUN: ptxfold-generate %s -ptxfold-unroll-in-back-end
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @test(ptr "test-value"="200000000000" %y, ptr "test-value"="200000001000" %x, i32 "test-value"="5" %mode) {
entry:
  switch i32 %mode, label %done [ i32 1, label %loop
                                  i32 5, label %loop ]
loop:
  %i = phi i64 [ 0, %entry ], [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %x, i64 %i
  %v = load i32, ptr %p
  %s = load i32, ptr %y
  %t = add i32 %s, %v
  store i32 %t, ptr %y
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}
