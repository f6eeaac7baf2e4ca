; A shared::cluster address is finished in 32 bits, so that nothing carries out of
; the window. With %i = -5000, @k reads element 0.
; REQUIRES: cuda, ptxas13
; RUN: %llc -march=nvptx64 -mcpu=sm_90 %s -o %t.ptx
; RUN: FileCheck %s < %t.ptx
; RUN: ptxas -arch=sm_90 %t.ptx -o %t.cubin
; RUN: nvdisasm -c %t.cubin | FileCheck %s --check-prefix=SASS
; RUN: %ptxas13 -arch=sm_90 %t.ptx -o %t.cubin
; RUN: %nvdisasm13 -c %t.cubin | FileCheck %s --check-prefix=SASS

; CHECK-LABEL: .entry k(
; CHECK: ld.shared::cluster.u32 {{.*}}, [%r{{[0-9]+}}];
; SASS: {{^}}.text.k:
; SASS-NOT: EXIT
; SASS: LD.E {{.*}}[R{{[0-9]+(\.64)?}}]
target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global [256 x i32] undef, align 4

define ptx_kernel void @k(ptr addrspace(1) %out, i32 %back, i32 %rank) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = add i32 %back, %t
  %remote = call ptr addrspace(7) @llvm.nvvm.mapa.shared.cluster(ptr addrspace(3) @tile, i32 %rank)
  %j = add i32 %i, 5000
  %wide = zext i32 %j to i64
  %p = getelementptr inbounds i32, ptr addrspace(7) %remote, i64 %wide
  %v = load i32, ptr addrspace(7) %p
  store i32 %v, ptr addrspace(1) %out
  ret void
}

; Near miss: this base is inside the window.
; CHECK-LABEL: .entry mapped(
; CHECK-NOT: prmt
; CHECK: st.shared::cluster.u32 [%{{rd?[0-9]+}}+16]
define ptx_kernel void @mapped(i32 %rank) {
  %remote = call ptr addrspace(7) @llvm.nvvm.mapa.shared.cluster(ptr addrspace(3) @tile, i32 %rank)
  %p = getelementptr inbounds i32, ptr addrspace(7) %remote, i64 4
  store i32 1, ptr addrspace(7) %p
  ret void
}
