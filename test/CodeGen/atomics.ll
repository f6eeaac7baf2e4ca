; RUN: %llc -march=nvptx64 -mcpu=sm_90 -mattr=+ptx86 < %s | %assemble \
; RUN:   | FileCheck %s --check-prefixes=CHECK,ORDERED
; RUN: %llc -march=nvptx64 -mcpu=sm_60 < %s | %assemble \
; RUN:   | FileCheck %s --check-prefixes=CHECK,PASCAL

; CHECK-LABEL: sequential(
; ORDERED:      fence.sc.sys;
; ORDERED-NEXT: atom.acquire.sys.global.add.u32
; PASCAL:       membar.sys;
; PASCAL-NEXT:  atom.sys.global.add.u32
; PASCAL-NEXT:  membar.sys;
define i32 @sequential(ptr addrspace(1) %p) {
  %r = atomicrmw add ptr addrspace(1) %p, i32 1 seq_cst
  ret i32 %r
}

; CHECK-LABEL: scoped(
; ORDERED:      atom.release.gpu.global.max.u64
; ORDERED-NEXT: atom.acquire.cta.shared.exch.b32
; PASCAL:       membar.gl;
; PASCAL-NEXT:  atom.gpu.global.max.u64
; PASCAL-NEXT:  atom.cta.shared.exch.b32
; PASCAL-NEXT:  membar.cta;
define void @scoped(ptr addrspace(1) %p, ptr addrspace(3) %s) {
  atomicrmw umax ptr addrspace(1) %p, i64 1 syncscope("device") release
  atomicrmw xchg ptr addrspace(3) %s, i32 1 syncscope("block") acquire
  ret void
}

; CHECK-LABEL: loads_and_stores(
; ORDERED:      fence.sc.sys;
; ORDERED-NEXT: ld.acquire.sys.u32
; ORDERED-NEXT: st.release.gpu.u32
; PASCAL:       membar.sys;
; PASCAL-NEXT:  ld.volatile.u32
; PASCAL-NEXT:  membar.sys;
; PASCAL:       st.volatile.u32
define void @loads_and_stores(ptr %p) {
  %v = load atomic float, ptr %p seq_cst, align 4
  store atomic float %v, ptr %p syncscope("device") release, align 4
  ret void
}

; CHECK-LABEL: fences(
; ORDERED:      fence.acquire.cta;
; ORDERED:      fence.sc.gpu;
; PASCAL:       membar.cta;
; PASCAL:       membar.gl;
define void @fences(ptr %p) {
  fence syncscope("block") acquire
  store i32 0, ptr %p
  fence syncscope("device") seq_cst
  ret void
}

; CHECK-LABEL: by_compare_and_swap(
; CHECK:       [[RETRY:\$L__BB[0-9_]+]]:
; CHECK:       .cas.b32
; CHECK:       bra [[RETRY]];
define i8 @by_compare_and_swap(ptr addrspace(1) %p) {
  %r = atomicrmw nand ptr addrspace(1) %p, i8 5 monotonic
  ret i8 %r
}

; CHECK-LABEL: local(
; CHECK-NOT:   atom
; CHECK:       st.local.u32
define i32 @local(ptr addrspace(5) %p) {
  %r = atomicrmw add ptr addrspace(5) %p, i32 1 seq_cst
  ret i32 %r
}
