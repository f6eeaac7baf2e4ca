; From sm_90 on, a kernel's const pointer argument is a 64-bit global address.
; ptxas then gives the module's const variables such addresses too.
;
; RUN: %llc -mcpu=sm_90 < %s | %replay %s %t

target triple = "nvptx64-nvidia-cuda"

@table = addrspace(4) global [2 x i32] [i32 21, i32 22], align 4

define ptx_kernel void @from_argument(ptr addrspace(1) %out, ptr addrspace(4) %buffer) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %p = getelementptr inbounds i32, ptr addrspace(4) %buffer, i32 %t
  %v = load i32, ptr addrspace(4) %p
  %mine = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %t
  store i32 %v, ptr addrspace(1) %mine
  ret void
}

define ptx_kernel void @bystander(ptr addrspace(1) %out) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %p = getelementptr inbounds i32, ptr addrspace(4) @table, i32 %t
  %v = load i32, ptr addrspace(4) %p
  %mine = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %t
  store i32 %v, ptr addrspace(1) %mine
  ret void
}
