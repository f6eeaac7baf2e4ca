; In stock clang's CUDA IR, a seq_cst atomicrmw may be a relaxed atomicAdd, and
; gets no fence. It takes both module flags to identify such IR.
;
; DEFINE: %{ptx} = %llc -march=nvptx64 -mcpu=sm_80
; RUN: %{ptx} < %s | %assemble | FileCheck %s --check-prefix=BARE
; RUN: %{ptx} -ptxfold-strict-atomics < %s | FileCheck %s --check-prefix=FENCED
; RUN: sed s/wchar_size/other/ %s | %{ptx} | FileCheck %s --check-prefix=FENCED
; RUN: sed s/nvvm-reflect-ftz/other/ %s | %{ptx} | FileCheck %s --check-prefix=FENCED

; BARE-NOT:    fence
; BARE:        atom.global.add.u32
; FENCED:      fence.sc.sys;
; FENCED-NEXT: atom.acquire.sys.global.add.u32
define i32 @add(ptr addrspace(1) %p) {
  %r = atomicrmw add ptr addrspace(1) %p, i32 1 seq_cst
  ret i32 %r
}

!llvm.module.flags = !{!0, !1}
!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 4, !"nvvm-reflect-ftz", i32 0}
