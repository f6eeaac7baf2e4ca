; Flags that harden or instrument host code mean nothing on a GPU, where there is
; no runtime for them.
; RUN: %llc -march=nvptx64 -mcpu=sm_80 < %s | %assemble | FileCheck %s

; CHECK-LABEL: hardened(
; CHECK-NOT:   {{call|p2align}}
; CHECK:       st.local.u8 [__local_depot0], 0;
; CHECK-NEXT:  ret;
define void @hardened() sspreq safestack "patchable-function-entry"="2" "fentry-call"="true" {
  %buffer = alloca [64 x i8]
  call void @llvm.pcmarker(i32 1)
  store volatile i8 0, ptr %buffer
  ret void
}

; A swifterror value is an ordinary pointer.
; CHECK-LABEL: swift(
; CHECK:       st.local.u64 [__local_depot1], 0;
; CHECK:       call
define void @swift(ptr %f) {
  %e = alloca swifterror ptr
  store ptr null, ptr %e
  call void %f(ptr swifterror %e) [ "kcfi"(i32 1) ]
  ret void
}
