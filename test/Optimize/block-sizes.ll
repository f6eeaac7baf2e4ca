; The block's size is read before its index, so that ptxas needs no S2UR.
;
; REQUIRES: cuda
; RUN: %llc -mcpu=sm_90 < %s | tee %t.ptx | FileCheck %s
; RUN: ptxas -arch=sm_90 %t.ptx -o %t.cubin
; RUN: nvdisasm %t.cubin | FileCheck %s --check-prefix=SASS --implicit-check-not=S2UR
; RUN: %llc -mcpu=sm_90 -ptxfold-block-size-first=false < %s > %t.ptx
; RUN: ptxas -arch=sm_90 %t.ptx -o %t.cubin
; RUN: nvdisasm %t.cubin | FileCheck %s --check-prefix=OFF
; SASS: S2R {{.*}}SR_CTAID.Y
; OFF: S2UR {{.*}}SR_CTAID.Y

target triple = "nvptx64-nvidia-cuda"

; CHECK: %ntid.y
; CHECK: %ctaid.y
define ptx_kernel void @row(ptr %out) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.y()
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.y()
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.y()
  %first = mul i32 %block, %size
  %row = add i32 %first, %thread
  %p = getelementptr i32, ptr %out, i32 %row
  store i32 %row, ptr %p
  ret void
}
