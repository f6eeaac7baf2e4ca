; Triton's vectorizer computes all lanes before a chain of branches. With
; -ptxfold-sink, each lane is computed in the block of its use.
;
; RUN: %llc -mcpu=sm_90 -mattr=+ptx80 -ptxfold-sink < %s | %assemble | FileCheck %s
; RUN: %same-as-stock %s -ptxfold-sink
; RUN: %llc -mcpu=sm_90 -mattr=+ptx80 < %s | FileCheck %s --check-prefix=OFF

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: arithmetic(
; CHECK: bra
; CHECK: mul.lo.s32
; OFF-LABEL: arithmetic(
; OFF: mul.lo.s32
; OFF: bra
define void @arithmetic(ptr addrspace(1) %p, i32 %x, i32 %y) {
entry:
  %product = mul i32 %x, %y
  %small = icmp slt i32 %x, 3
  br i1 %small, label %then, label %join
then:
  store i32 %product, ptr addrspace(1) %p
  br label %join
join:
  ret void
}

; Near misses: a load before assembly that stores, and a convergent operation.
; Stock LLVM sinks the load, so dso_local keeps it out of the comparison.
; CHECK-LABEL: load_before_store(
; CHECK: ld.global.u32
; CHECK: st.global.b32
; CHECK: bra
define dso_local void @load_before_store(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
entry:
  %old = load i32, ptr addrspace(1) %p
  call void asm sideeffect "st.global.b32 [ $1 + 0 ], { $0 };", "r,l"(i32 %x, ptr addrspace(1) %p)
  %small = icmp slt i32 %x, 3
  br i1 %small, label %then, label %join
then:
  store i32 %old, ptr addrspace(1) %q
  br label %join
join:
  ret void
}

; CHECK-LABEL: shuffle(
; CHECK: shfl.sync.idx
; CHECK: bra
define void @shuffle(ptr addrspace(1) %p, i32 %x) {
entry:
  %first = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 1, i32 %x, i32 0, i32 31)
  %small = icmp slt i32 %x, 3
  br i1 %small, label %then, label %join
then:
  store i32 %first, ptr addrspace(1) %p
  br label %join
join:
  ret void
}
