; ptxas adds the offset of a shared::cluster access in 64 bits, so an index that
; wraps must be added before it. With %back = -5000, thread t reads element t.
;
; RUN: %llc -mcpu=sm_90 < %s | %replay %s %t

target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global [256 x i32] undef, align 4

define ptx_kernel void @wrap(ptr addrspace(1) %out, i32 %back, i32 %rank) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %slot = getelementptr inbounds i32, ptr addrspace(3) @tile, i32 %t
  %mark = add i32 %t, 100
  store i32 %mark, ptr addrspace(3) %slot
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %remote = call ptr addrspace(7) @llvm.nvvm.mapa.shared.cluster(ptr addrspace(3) @tile, i32 %rank)
  %i = add i32 %back, %t
  %j = add i32 %i, 5000
  %wide = zext i32 %j to i64
  %p = getelementptr inbounds i32, ptr addrspace(7) %remote, i64 %wide
  %v = load i32, ptr addrspace(7) %p
  %mine = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %t
  store i32 %v, ptr addrspace(1) %mine
  ret void
}
