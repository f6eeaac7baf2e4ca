; A choice between a global pointer and the null of shared memory is no shared
; pointer, even after a trip through an integer.
; RUN: ptxfold-generate %s
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @test(ptr "test-value"="27FFFFFFFFC0" %a) {
  %choice = select i1 true, ptr %a, ptr addrspacecast (ptr addrspace(3) null to ptr)
  %bits = ptrtoint ptr %choice to i64
  %again = inttoptr i64 %bits to ptr
  %value = load volatile i32, ptr %again
  %before = getelementptr i8, ptr %a, i32 -16
  store i32 %value, ptr %before
  ret void
}
