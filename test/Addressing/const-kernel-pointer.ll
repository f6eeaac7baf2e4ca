; With one .ptr .const kernel parameter in a module, ptxas reads every constant
; through a 64-bit address.
; RUN: %llc -march=nvptx64 -mcpu=sm_90 < %s | FileCheck %s --implicit-check-not=cvt.u32.u64
; RUN: not llc -march=nvptx64 -mcpu=sm_90 -nvptx-short-ptr < %s 2>&1 | FileCheck %s --check-prefix=SHORT
; SHORT: error: function 'from_argument': from sm_90, a kernel's pointer to constant memory needs 64 bits

; CHECK-LABEL: .entry from_argument(
; CHECK: ld.const.u32 {{.*}}, [%rd{{[0-9]+}}];
; CHECK-LABEL: .entry bystander(
; CHECK: mov.u64 {{.*}}, table;
; CHECK: ld.const.u32 {{.*}}, [%rd{{[0-9]+}}];
target triple = "nvptx64-nvidia-cuda"

@table = addrspace(4) global [64 x i32] zeroinitializer, align 4

define ptx_kernel void @from_argument(ptr addrspace(1) %out, ptr addrspace(4) %buffer) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %p = getelementptr inbounds i32, ptr addrspace(4) %buffer, i32 %t
  %v = load i32, ptr addrspace(4) %p
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define ptx_kernel void @bystander(ptr addrspace(1) %out) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %p = getelementptr inbounds i32, ptr addrspace(4) @table, i32 %t
  %v = load i32, ptr addrspace(4) %p
  store i32 %v, ptr addrspace(1) %out
  ret void
}
