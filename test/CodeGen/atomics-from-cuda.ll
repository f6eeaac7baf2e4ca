; In stock clang's CUDA IR, a seq_cst atomicrmw may be a relaxed atomicAdd. It
; has its fence unless the user says that it is one.
;
; DEFINE: %{ptx} = %llc -march=nvptx64 -mcpu=sm_80
; RUN: %{ptx} < %s | %assemble | FileCheck %s --check-prefixes=FENCED,SCOPED
; RUN: %{ptx} -ptxfold-relaxed-atomics < %s | %assemble \
; RUN:   | FileCheck %s --check-prefixes=BARE,SCOPED
; RUN: %{ptx} -ptxfold-relaxed-atomics -ptxfold-strict-atomics < %s \
; RUN:   | FileCheck %s --check-prefixes=FENCED,SCOPED

; BARE-NOT:    fence
; BARE:        atom.global.add.u32
; FENCED:      fence.sc.sys;
; FENCED-NEXT: atom.acquire.sys.global.add.u32
define i32 @add(ptr addrspace(1) %p) {
  %r = atomicrmw add ptr addrspace(1) %p, i32 1 seq_cst
  ret i32 %r
}

; SCOPED:      fence.sc.gpu;
; SCOPED-NEXT: atom.acquire.gpu.global.add.u32
define i32 @scoped(ptr addrspace(1) %p) {
  %r = atomicrmw add ptr addrspace(1) %p, i32 1 syncscope("device") seq_cst
  ret i32 %r
}

!llvm.module.flags = !{!0, !1}
!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 4, !"nvvm-reflect-ftz", i32 0}
