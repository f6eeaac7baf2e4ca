; Under CUDA an image parameter is a handle, and a variable is named in any block.
; RUN: %llc < %s -mcpu=sm_70 | %assemble | FileCheck %s
; RUN: %llc < %s -mcpu=sm_70 -O0 -ptxfold-symbol-base=register | %assemble | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

; CHECK-DAG: {{^}}.global .texref picture;
; CHECK-DAG: .visible .global .surfref canvas;
@picture = internal addrspace(1) global i64 0
@canvas = addrspace(1) global i64 undef

; CHECK-LABEL: .entry copy(
; CHECK-NEXT: .param .u64 .ptr .texref copy_param_0,
; CHECK: txq.width.b32 {{.*}}, [%rd{{[0-9]+}}];
; CHECK: tex.1d.v4.s32.s32 {{.*}}, [picture, {%r{{[0-9]+}}}];
; CHECK: sust.b.1d.b32.trap [canvas, {%r{{[0-9]+}}}],
; CHECK: mov.u64 %rd{{[0-9]+}}, picture;
define ptx_kernel void @copy(i64 %other, ptr addrspace(1) %out) {
  %texture = call i64 @llvm.nvvm.texsurf.handle.internal.p1(ptr addrspace(1) @picture)
  %surface = call i64 @llvm.nvvm.texsurf.handle.p1(metadata ptr addrspace(1) @canvas, ptr addrspace(1) @canvas)
  %width = call i32 @llvm.nvvm.txq.width(i64 %other)
  %empty = icmp eq i32 %width, 0
  br i1 %empty, label %done, label %fetch
fetch:
  %texel = call { i32, i32, i32, i32 } @llvm.nvvm.tex.unified.1d.v4s32.s32(i64 %texture, i32 %width)
  %red = extractvalue { i32, i32, i32, i32 } %texel, 0
  call void @llvm.nvvm.sust.b.1d.i32.trap(i64 %surface, i32 0, i32 %red)
  br label %escape
escape:
  %again = call i32 @llvm.nvvm.read.ptx.sreg.clock()
  %stop = icmp eq i32 %again, 0
  br i1 %stop, label %done, label %keep
keep:
  store i64 %texture, ptr addrspace(1) %out
  br label %done
done:
  ret void
}

!nvvm.annotations = !{!0, !1, !2}
!0 = !{ptr addrspace(1) @picture, !"texture", i32 1}
!1 = !{ptr addrspace(1) @canvas, !"surface", i32 1}
!2 = !{ptr @copy, !"rdoimage", i32 0}
