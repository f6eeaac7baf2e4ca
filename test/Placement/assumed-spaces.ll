; An assumption gives a pointer's space where it holds, and only there. It
; survives the middle end.
;
; RUN: %llc -mcpu=sm_80 < %s | %assemble | FileCheck %s
; RUN: clang --target=nvptx64-nvidia-cuda -march=sm_80 -O2 -S %s -o - \
; RUN:   | %assemble | FileCheck %s
;
; A printed pipeline can be read back.
; RUN: opt -O2 -print-pipeline-passes -disable-output %s \
; RUN:   | grep 'ptxfold-assumed-spaces.*ptxfold-promote-arrays'

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: assumed(
; CHECK:       st.u32 [{{.*}}], 1;
; CHECK:       st.shared.u32 [{{.*}}+4], 2;
; CHECK:       st.u32 [{{.*}}+8], 3;
define void @assumed(ptr %p, i1 %c) {
entry:
  store i32 1, ptr %p
  br i1 %c, label %shared, label %done
shared:
  %is = call i1 @llvm.nvvm.isspacep.shared(ptr %p)
  call void @llvm.assume(i1 %is)
  %p1 = getelementptr inbounds i32, ptr %p, i64 1
  store i32 2, ptr %p1
  br label %done
done:
  %p2 = getelementptr inbounds i32, ptr %p, i64 2
  store i32 3, ptr %p2
  ret void
}
