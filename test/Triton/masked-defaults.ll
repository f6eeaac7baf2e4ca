; A masked load loses its default only if nothing can observe it. In the
; interpreter, a register that nothing wrote holds 0xcd bytes.
;
; RUN: %llc -mcpu=sm_90 < %s | %assemble | FileCheck %s --implicit-check-not=0x77
; RUN: %same-as-stock %s
; RUN: %llc -mcpu=sm_90 -ptxfold-drop-masked-defaults=false < %s \
; RUN:   | FileCheck %s --check-prefix=OFF
; OFF-COUNT-4: 0x77

target triple = "nvptx64-nvidia-cuda"

define void @same_mask(ptr addrspace(1) %p, i1 %m) {
  %x = call i32 asm sideeffect "mov.u32 $0, 0x77;\0A\09@$2 ld.global.b32 { $0 }, [ $1 + 0 ];", "=r,l,b"(ptr addrspace(1) %p, i1 %m)
  %y = mul i32 %x, %x
  call void asm sideeffect "@$2 st.global.b32 [ $1 + 0 ], { $0 };", "r,l,b"(i32 %y, ptr addrspace(1) %p, i1 %m)
  ret void
}

define void @stricter_mask(ptr addrspace(1) %p, i32 %i) {
  %m = icmp slt i32 %i, 64
  %strict = icmp slt i32 %i, 7
  %x = call i32 asm sideeffect "mov.u32 $0, 0x77; @$2 ld.global.b32 $0, [$1];", "=r,l,b"(ptr addrspace(1) %p, i1 %m)
  call void asm sideeffect "@$2 st.global.b32 [$1+4], $0;", "r,l,b"(i32 %x, ptr addrspace(1) %p, i1 %strict)
  ret void
}

; A select covers one half of the mask, and the store the other.
define void @mask_in_halves(ptr addrspace(1) %p, i1 %a, i1 %b) {
  %m = and i1 %a, %b
  %x = call i32 asm sideeffect "mov.u32 $0, 0x77; @$2 ld.global.b32 $0, [$1];", "=r,l,b"(ptr addrspace(1) %p, i1 %m)
  %y = select i1 %a, i32 %x, i32 5
  call void asm sideeffect "@$2 st.global.b32 [$1+4], $0;", "r,l,b"(i32 %y, ptr addrspace(1) %p, i1 %b)
  ret void
}

; The first load stays in its lane. The second is stored under the wrong mask.
; CHECK-LABEL: lanes(
; CHECK: 0x55
define void @lanes(ptr addrspace(1) %p, i1 %a, i1 %b) {
  %x = call float asm sideeffect "mov.b32 $0, 0x77; @$2 ld.global.b32 $0, [$1];", "=r,l,b"(ptr addrspace(1) %p, i1 %a)
  %y = call float asm sideeffect "mov.b32 $0, 0x55; @$2 ld.global.b32 $0, [$1+4];", "=r,l,b"(ptr addrspace(1) %p, i1 %b)
  %low = insertelement <2 x float> poison, float %x, i32 0
  %both = insertelement <2 x float> %low, float %y, i32 1
  %twice = fadd <2 x float> %both, %both
  %u = extractelement <2 x float> %twice, i32 0
  %v = extractelement <2 x float> %twice, i32 1
  call void asm sideeffect "@$2 st.global.b32 [$1+8], $0;", "r,l,b"(float %u, ptr addrspace(1) %p, i1 %a)
  call void asm sideeffect "@$2 st.global.b32 [$1+12], $0;", "r,l,b"(float %v, ptr addrspace(1) %p, i1 true)
  ret void
}

; CHECK-LABEL: looser_mask(
; CHECK: 0x55
define void @looser_mask(ptr addrspace(1) %p, i32 %i) {
  %m = icmp slt i32 %i, 64
  %loose = icmp slt i32 %i, 65
  %x = call i32 asm sideeffect "mov.u32 $0, 0x55; @$2 ld.global.b32 $0, [$1];", "=r,l,b"(ptr addrspace(1) %p, i1 %m)
  call void asm sideeffect "@$2 st.global.b32 [$1+4], $0;", "r,l,b"(i32 %x, ptr addrspace(1) %p, i1 %loose)
  ret void
}

; CHECK-LABEL: other_arm(
; CHECK: 0x55
define i32 @other_arm(ptr addrspace(1) %p, i1 %m) {
  %x = call i32 asm sideeffect "mov.u32 $0, 0x55; @$2 ld.global.b32 $0, [$1];", "=r,l,b"(ptr addrspace(1) %p, i1 %m)
  %y = select i1 %m, i32 5, i32 %x
  ret i32 %y
}

; CHECK-LABEL: as_divisor(
; CHECK: 0x55
define void @as_divisor(ptr addrspace(1) %p, i1 %m) {
  %x = call i32 asm sideeffect "mov.u32 $0, 0x55; @$2 ld.global.b32 $0, [$1];", "=r,l,b"(ptr addrspace(1) %p, i1 %m)
  %y = udiv i32 -1, %x
  call void asm sideeffect "@$2 st.global.b32 [$1], $0;", "r,l,b"(i32 %y, ptr addrspace(1) %p, i1 %m)
  ret void
}

; CHECK-LABEL: other_thread(
; CHECK: 0x55
define void @other_thread(ptr addrspace(1) %p, i1 %m) {
  %x = call i32 asm sideeffect "mov.u32 $0, 0x55; @$2 ld.global.b32 $0, [$1];", "=r,l,b"(ptr addrspace(1) %p, i1 %m)
  %y = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 1, i32 %x, i32 0, i32 31)
  call void asm sideeffect "@$2 st.global.b32 [$1+4], $0;", "r,l,b"(i32 %y, ptr addrspace(1) %p, i1 %m)
  ret void
}

; CHECK-LABEL: never_loaded(
; CHECK: 0x55
define void @never_loaded(ptr addrspace(1) %p, i1 %m) {
  %both = call { i32, i32 } asm sideeffect "mov.u32 $1, 0x55; @$3 ld.global.b32 $0, [$2];", "=r,=r,l,b"(ptr addrspace(1) %p, i1 %m)
  %x = extractvalue { i32, i32 } %both, 1
  call void asm sideeffect "@$2 st.global.b32 [$1], $0;", "r,l,b"(i32 %x, ptr addrspace(1) %p, i1 %m)
  ret void
}

; CHECK-LABEL: negated_guard(
; CHECK: 0x55
define void @negated_guard(ptr addrspace(1) %p, i1 %m) {
  %x = call i32 asm sideeffect "mov.u32 $0, 0x55; @$2 ld.global.b32 $0, [$1];", "=r,l,b"(ptr addrspace(1) %p, i1 %m)
  call void asm sideeffect "@!$2 st.global.b32 [$1], $0;", "r,l,b"(i32 %x, ptr addrspace(1) %p, i1 %m)
  ret void
}

; The register would be live from the function's entry.
; CHECK-LABEL: after_a_store(
; CHECK: 0x55
define void @after_a_store(ptr addrspace(1) %p, i1 %m) {
  store i32 9, ptr addrspace(1) %p
  %x = call i32 asm sideeffect "mov.u32 $0, 0x55; @$2 ld.global.b32 $0, [$1];", "=r,l,b"(ptr addrspace(1) %p, i1 %m)
  call void asm sideeffect "@$2 st.global.b32 [$1+4], $0;", "r,l,b"(i32 %x, ptr addrspace(1) %p, i1 %m)
  ret void
}
