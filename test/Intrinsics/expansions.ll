; Intrinsics that are more than one instruction, or whose types are not legal,
; give the right values.
; RUN: %llc < %s -mcpu=sm_80 -mattr=+ptx70 | %assemble > %t.ptx

target triple = "nvptx64-nvidia-cuda"

; DEFINE: %{run} = head -c 16 /dev/zero > %t.out && ptxfold-run %t.ptx buf:%t.out
; DEFINE: %{halves} = od -An -tx2 %t.out

; The results are those of .ftz, .ftz.relu, .ftz.sat and .sat.
; A subnormal input: 2^-127 * 4.
; RUN: %{run} --kernel=fma u16:0x0040 u16:0x4080 u16:0 && %{halves} | grep '^ 0000 0000 0000 0100'
; A subnormal result keeps its sign: -2^-126 * 0.5 - 0.
; RUN: %{run} --kernel=fma u16:0x8080 u16:0x3f00 u16:0x8000 && %{halves} | grep '^ 8000 0000 0000 0000'
; 2 * 3 + 0 saturates; 0.5 * 0.5 + 0.25 does not; a NaN saturates to zero.
; RUN: %{run} --kernel=fma u16:0x4000 u16:0x4040 u16:0 && %{halves} | grep '^ 40c0 40c0 3f80 3f80'
; RUN: %{run} --kernel=fma u16:0x3f00 u16:0x3f00 u16:0x3e80 && %{halves} | grep '^ 3f00 3f00 3f00 3f00'
; RUN: %{run} --kernel=fma u16:0x7fc0 u16:0x3f00 u16:0 && %{halves} | grep '^ 7f.. 7f.. 0000 0000'
define ptx_kernel void @fma(ptr addrspace(1) %out, i16 %x, i16 %y, i16 %z) {
  %a = bitcast i16 %x to bfloat
  %b = bitcast i16 %y to bfloat
  %c = bitcast i16 %z to bfloat
  %r0 = call bfloat @llvm.nvvm.fma.rn.ftz.bf16(bfloat %a, bfloat %b, bfloat %c)
  %r1 = call bfloat @llvm.nvvm.fma.rn.ftz.relu.bf16(bfloat %a, bfloat %b, bfloat %c)
  %r2 = call bfloat @llvm.nvvm.fma.rn.ftz.sat.bf16(bfloat %a, bfloat %b, bfloat %c)
  %r3 = call bfloat @llvm.nvvm.fma.rn.sat.bf16(bfloat %a, bfloat %b, bfloat %c)
  %v0 = insertelement <4 x bfloat> poison, bfloat %r0, i32 0
  %v1 = insertelement <4 x bfloat> %v0, bfloat %r1, i32 1
  %v2 = insertelement <4 x bfloat> %v1, bfloat %r2, i32 2
  %v3 = insertelement <4 x bfloat> %v2, bfloat %r3, i32 3
  store <4 x bfloat> %v3, ptr addrspace(1) %out
  ret void
}

; In thousandths, from the least double to nearly the greatest.
; RUN: %{run} --kernel=log f64:10 && od -An -td4 %t.out | grep '^ *3321 '
; RUN: %{run} --kernel=log f64:1e308 && od -An -td4 %t.out | grep '^ *1023153 '
; RUN: %{run} --kernel=log f64:1.5e-323 && od -An -td4 %t.out | grep '^ *-1072415 '
define ptx_kernel void @log(ptr addrspace(1) %out, double %x) {
  %log = call double @llvm.nvvm.lg2.approx.d(double %x)
  %scaled = fmul double %log, 1000.0
  %whole = fptosi double %scaled to i32
  store i32 %whole, ptr addrspace(1) %out
  ret void
}

; RUN: printf abcdefghijklmnop > %t.in
; RUN: %{run} --kernel=lanes buf:%t.in && grep -a '^opmnklijghefcdpl$' %t.out
define ptx_kernel void @lanes(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %all = call <8 x i16> @llvm.nvvm.ldu.global.i.v8i16.p1(ptr addrspace(1) %in, i32 16)
  %reversed = call <8 x i16> @llvm.vector.reverse(<8 x i16> %all)
  store <8 x i16> %reversed, ptr addrspace(1) %out
  %last = getelementptr i8, ptr addrspace(1) %in, i64 15
  %byte = call i8 @llvm.nvvm.ldu.global.i.i8.p1(ptr addrspace(1) %last, i32 1)
  %sixth = getelementptr i8, ptr addrspace(1) %in, i64 10
  %pair = call <2 x i8> @llvm.nvvm.ldu.global.i.v2i8.p1(ptr addrspace(1) %sixth, i32 2)
  %mixed = insertelement <2 x i8> %pair, i8 %byte, i32 0
  %end = getelementptr i8, ptr addrspace(1) %out, i64 14
  store <2 x i8> %mixed, ptr addrspace(1) %end
  ret void
}
