; RUN: %llc -march=nvptx64 -mcpu=sm_90 < %s | %assemble | FileCheck %s --check-prefixes=CHECK,NARROW
; RUN: %llc -march=nvptx64 -mcpu=sm_100 -mattr=+ptx88 < %s | %assemble \
; RUN:   | FileCheck %s --check-prefixes=CHECK,WIDE

; CHECK-LABEL: eight_floats(
; NARROW-COUNT-2: ld.global.v4.f32
; WIDE:           ld.global.v8.f32
; CHECK-COUNT-2:  st.shared.v4.f32
define void @eight_floats(ptr addrspace(1) %p, ptr addrspace(3) %s) {
  %v = load <8 x float>, ptr addrspace(1) %p
  store <8 x float> %v, ptr addrspace(3) %s
  ret void
}

; CHECK-LABEL: alignment_decides(
; CHECK:         ld.global.v4.u32
; CHECK-COUNT-2: st.global.v2.u32
define void @alignment_decides(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %v = load <8 x half>, ptr addrspace(1) %p
  store <8 x half> %v, ptr addrspace(1) %q, align 8
  ret void
}

; CHECK-LABEL: misaligned(
; CHECK-COUNT-2: ld.global.u16
define i32 @misaligned(ptr addrspace(1) %p) {
  %v = load i32, ptr addrspace(1) %p, align 2
  ret i32 %v
}

; CHECK-LABEL: read_only(
; CHECK:       ld.global.nc.u32
; CHECK:       ld.global.u32
define ptx_kernel void @read_only(ptr noalias readonly %in, ptr %out) {
  %a = load i32, ptr %in
  %b = load i32, ptr %out
  %sum = add i32 %a, %b
  store i32 %sum, ptr %out
  ret void
}

; CHECK-LABEL: long_copy(
; CHECK:       [[LOOP:\$L__BB[0-9_]+]]:
; CHECK:       ld.global.v4.u32
; CHECK:       st.global.v4.u32
; CHECK:       bra [[LOOP]];
define ptx_kernel void @long_copy(ptr %to, ptr %from) {
  call void @llvm.memcpy(ptr align 16 %to, ptr align 16 %from, i64 4096, i1 false)
  ret void
}

; CHECK-LABEL: fill_of_unknown_length(
; CHECK:       st.global.v2.u32 {{.*}}, {16843009, 16843009};
; CHECK:       st.global.u8 {{.*}}, 1;
define ptx_kernel void @fill_of_unknown_length(ptr %to, i64 %n) {
  call void @llvm.memset(ptr align 8 %to, i8 1, i64 %n, i1 false)
  ret void
}

@table = addrspace(4) global i32 1

; Undefined if it runs, but ptxas must take it.
; CHECK-LABEL: writes_constant_memory(
; CHECK:       st.u32
define void @writes_constant_memory() {
  store i32 0, ptr addrspacecast (ptr addrspace(4) @table to ptr)
  ret void
}

; NARROW is for PTX 7.8, which cannot say that a lane is unused.
; CHECK-LABEL: three_of_four(
; NARROW:      ld.global.v2.f32
; WIDE:        .pragma "used_bytes_mask 0xfff";
; WIDE-NEXT:   ld.global.v4.f32
define float @three_of_four(ptr addrspace(1) %p) {
  %x = load float, ptr addrspace(1) %p, align 16
  %py = getelementptr float, ptr addrspace(1) %p, i64 1
  %y = load float, ptr addrspace(1) %py
  %pz = getelementptr float, ptr addrspace(1) %p, i64 2
  %z = load float, ptr addrspace(1) %pz, align 8
  %xy = fadd float %x, %y
  %r = fadd float %xy, %z
  ret float %r
}

; CHECK-LABEL: none_of_four(
; CHECK-NOT:   ld.global
; CHECK:       ret;
define <4 x i32> @none_of_four(ptr addrspace(1) %p, <4 x i32> %v) {
  %r = call <4 x i32> @llvm.masked.load(ptr addrspace(1) align 16 %p, <4 x i1> zeroinitializer, <4 x i32> %v)
  ret <4 x i32> %r
}
