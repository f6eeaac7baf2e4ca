; A function's shared arrays, and its constant tables, become one symbol each.
;
; RUN: %llc -mcpu=sm_90 < %s | %assemble > %t.ptx
; RUN: FileCheck %s < %t.ptx
; RUN: %llc -mcpu=sm_90 -nvptx-short-ptr < %s | %assemble > %t.short.ptx
; RUN: %llc -mcpu=sm_90 -ptxfold-merge-arrays=false < %s | %assemble > %t.off.ptx
; RUN: FileCheck %s --check-prefix=APART < %t.off.ptx
; RUN: %llc -mcpu=sm_90 -O0 < %s | %assemble | FileCheck %s --check-prefix=APART
;
; DEFINE: %{ptx} =
; DEFINE: %{run} = head -c 16 /dev/zero > %t.out && \
; DEFINE:   ptxfold-run %{ptx} --kernel=mixed --block=4 buf:%t.out && \
; DEFINE:   od -An -td4 %t.out | FileCheck %s --check-prefix=MIXED && \
; DEFINE:   ptxfold-run %{ptx} --kernel=tables --block=4 buf:%t.out && \
; DEFINE:   od -An -td4 %t.out | FileCheck %s --check-prefix=TABLES
; REDEFINE: %{ptx} = %t.ptx
; RUN: %{run}
; REDEFINE: %{ptx} = %t.short.ptx
; RUN: %{run}
; REDEFINE: %{ptx} = %t.off.ptx
; RUN: %{run}

target triple = "nvptx64-nvidia-cuda"

; APART-NOT: _$_

; Declared in this order they take 144 bytes; the merged 55 have no padding.
; CHECK-DAG: .shared .align 128 .b8 mixed_$_shared[55];
@bytes = internal addrspace(3) global [7 x i8] undef, align 1
@words = linkonce_odr addrspace(3) global [8 x i32] undef, align 4
@aligned = internal addrspace(3) global [4 x i32] undef, align 128

; CHECK-DAG: .const .align 4 .b8 tables_$_const[24] = {1, 0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0, 4, 0, 0, 0, 10, 0, 20, 0, 30, 0, 40};
@tens = internal addrspace(4) constant [4 x i16] [i16 10, i16 20, i16 30, i16 40], align 2
@units = internal addrspace(4) constant [4 x i32] [i32 1, i32 2, i32 3, i32 4], align 4
; CHECK-DAG: .global .align 4 .b8 tables_$_global[32] =
@hundreds = private constant [4 x i32] [i32 100, i32 200, i32 300, i32 400], align 4
@thousands = private constant [4 x i32] [i32 1000, i32 2000, i32 3000, i32 4000], align 4

; CHECK-LABEL: .entry mixed(
; CHECK:       st.shared.u32 [[[BASE:%r[0-9]+]]+16],
; CHECK:       st.shared.u32 [[[BASE]]],
; MIXED: 3003 2002 1001 0
define ptx_kernel void @mixed(ptr addrspace(1) %out) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %t8 = trunc i32 %t to i8
  %b = getelementptr i8, ptr addrspace(3) @bytes, i32 %t
  store i8 %t8, ptr addrspace(3) %b
  %small = mul i32 %t, 100
  %w = getelementptr i32, ptr addrspace(3) @words, i32 %t
  store i32 %small, ptr addrspace(3) %w
  %large = mul i32 %t, 900
  %a = getelementptr i32, ptr addrspace(3) @aligned, i32 %t
  store i32 %large, ptr addrspace(3) %a
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %u = xor i32 %t, 3
  %bu = getelementptr i8, ptr addrspace(3) @bytes, i32 %u
  %wu = getelementptr i32, ptr addrspace(3) @words, i32 %u
  %au = getelementptr i32, ptr addrspace(3) @aligned, i32 %u
  %x8 = load i8, ptr addrspace(3) %bu
  %x = zext i8 %x8 to i32
  %y = load i32, ptr addrspace(3) %wu
  %z = load i32, ptr addrspace(3) %au
  %xy = add i32 %x, %y
  %sum = add i32 %xy, %z
  %o = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %sum, ptr addrspace(1) %o
  ret void
}

; CHECK-LABEL: .entry tables(
; CHECK:       ld.global{{.*}} [[[BASE:%rd[0-9]+]]];
; CHECK:       ld.global{{.*}} [[[BASE]]+16];
; TABLES: 1111 2222 3333 4444
define ptx_kernel void @tables(ptr addrspace(1) %out) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %pa = getelementptr i32, ptr addrspace(4) @units, i32 %t
  %pb = getelementptr i16, ptr addrspace(4) @tens, i32 %t
  %pc = getelementptr i32, ptr @hundreds, i32 %t
  %pd = getelementptr i32, ptr @thousands, i32 %t
  %a = load i32, ptr addrspace(4) %pa
  %b16 = load i16, ptr addrspace(4) %pb
  %b = zext i16 %b16 to i32
  %c = load i32, ptr %pc
  %d = load i32, ptr %pd
  %ab = add i32 %a, %b
  %cd = add i32 %c, %d
  %sum = add i32 %ab, %cd
  %o = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %sum, ptr addrspace(1) %o
  ret void
}

; The vectorizer has to know that the store between two loads is to another
; array.
; CHECK-LABEL: .entry widened(
; CHECK:       ld.shared.v2.u32
@from = internal addrspace(3) global [64 x i32] undef, align 8
@to = internal addrspace(3) global [64 x i32] undef, align 8
define ptx_kernel void @widened(ptr addrspace(1) %out, i32 %i, i32 %j) {
  %p = getelementptr [2 x i32], ptr addrspace(3) @from, i32 %i
  %q = getelementptr i32, ptr addrspace(3) @to, i32 %j
  %a = load i32, ptr addrspace(3) %p, align 8
  store i32 %a, ptr addrspace(3) %q
  %p1 = getelementptr i32, ptr addrspace(3) %p, i32 1
  %b = load i32, ptr addrspace(3) %p1
  store i32 %b, ptr addrspace(1) %out
  ret void
}
