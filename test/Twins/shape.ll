; A twin's loads come before its stores, at constant offsets from one base.
; RUN: %llc %twins < %s 2> %t.remarks > %t.ptx
; RUN: FileCheck %s < %t.ptx
; RUN: FileCheck %s --check-prefix=REMARK < %t.remarks

; The kernels, and the layout of their shared arrays, are as without twins.
; RUN: %llc -mcpu=sm_90 -mattr=+ptx80 < %s | sed -n '/entry/,$p' | sed '/^$/d' > %t.alone
; RUN: not grep __merged %t.alone
; RUN: sed -n '/entry/,$p' %t.ptx | sed '/__merged/,$d;/^$/d' | diff - %t.alone

; RUN: %llc %twins -ptxfold-twin-copies=8 < %s 2>&1 | grep 'entry _Z14scale__merged8PfS_i('
; RUN: %llc %twins -O0 < %s | not grep __merged
target triple = "nvptx64-nvidia-cuda"

; REMARK: the twin of '_Z5scalePfS_i' merges 4 blocks, interleaved with 16 bytes in flight
; CHECK-LABEL: .entry _Z14scale__merged4PfS_i(
; CHECK:         .param .u32 _Z14scale__merged4PfS_i_param_3
; CHECK:         setp.ne.s32 %p{{[0-9]+}}, %r{{[0-9]+}}, 256;
; CHECK:         ld.global.f32 %r{{[0-9]+}}, [[[A:%rd[0-9]+]]];
; CHECK-NEXT:    ld.global.f32 %r{{[0-9]+}}, [[[A]]+1024];
; CHECK-NEXT:    ld.global.f32 %r{{[0-9]+}}, [[[A]]+2048];
; CHECK-NEXT:    ld.global.f32 %r{{[0-9]+}}, [[[A]]+3072];
; CHECK-NOT:     bra
; CHECK:         st.global.f32 [[[B:%rd[0-9]+]]],
; CHECK:         st.global.f32 [[[B]]+3072],
; Other widths, and then the copies in turn.
; CHECK-COUNT-4: ld.global.f32
; CHECK-COUNT-4: st.global.f32
; CHECK:         .pragma "nounroll";
; CHECK:         ld.global.f32
; CHECK:         st.global.f32
define ptx_kernel void @_Z5scalePfS_i(ptr %b, ptr %a, i32 %n) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %width = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %start = mul i32 %block, %width
  %i = add i32 %start, %thread
  %inside = icmp slt i32 %i, %n
  br i1 %inside, label %work, label %done
work:
  %from = getelementptr float, ptr %a, i32 %i
  %x = load float, ptr %from
  %y = fmul float %x, 3.0
  %to = getelementptr float, ptr %b, i32 %i
  store float %y, ptr %to
  br label %done
done:
  ret void
}

; The width comes from the launch bounds, and the loop's first trip is merged.
; REMARK: the twin of 'strided' merges 8 blocks, interleaved with 16 bytes in flight
; CHECK-LABEL: .entry strided__merged8(
; CHECK:         .maxntid 128
; CHECK-NOT:     %nctaid.x
; CHECK-NOT:     st.global
; CHECK:         ld.global.u16 %rs{{[0-9]+}}, [%rd{{[0-9]+}}+1792];
define ptx_kernel void @strided(ptr %a, i32 %n) "nvvm.maxntid"="128" {
entry:
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %width = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %start = mul i32 %block, %width
  %i = add i32 %start, %thread
  %grid = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.x()
  %stride = mul i32 %grid, %width
  br label %loop
loop:
  %j = phi i32 [ %i, %entry ], [ %next, %loop ]
  %at = getelementptr i16, ptr %a, i32 %j
  %x = load i16, ptr %at
  %y = add i16 %x, 1
  store i16 %y, ptr %at
  %next = add i32 %j, %stride
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

@first = internal addrspace(3) global [32 x i32] undef
@second = internal addrspace(3) global [32 x i32] undef

; A barrier ends each copy.
; REMARK: the twin of 'tiled' merges 4 blocks, in turn
; CHECK-LABEL: .entry tiled__merged4(
; CHECK:         st.shared
; CHECK:         bar{{.*}}sync
; CHECK:         ld.shared
; CHECK:         bar{{.*}}sync
; CHECK:         bra
define ptx_kernel void @tiled(ptr %a) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %width = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %start = mul i32 %block, %width
  %i = add i32 %start, %thread
  %own = getelementptr i32, ptr addrspace(3) @first, i32 %thread
  store i32 %i, ptr addrspace(3) %own
  %also = getelementptr i32, ptr addrspace(3) @second, i32 %thread
  store i32 %block, ptr addrspace(3) %also
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %x = load i32, ptr addrspace(3) @first
  %y = load i32, ptr addrspace(3) @second
  %sum = add i32 %x, %y
  %at = getelementptr i32, ptr %a, i32 %i
  store i32 %sum, ptr %at
  ret void
}
