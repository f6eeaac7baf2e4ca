; A twin rounds as its kernel does, or there is none.
; RUN: %llc %twins < %s 2> %t > %t.ptx
; RUN: FileCheck %s --implicit-check-not=twin < %t
; RUN: FileCheck %s --check-prefix=PTX < %t.ptx
target triple = "nvptx64-nvidia-cuda"

; All copies have the same product, and each still fuses it.
; PTX-LABEL: .entry same_product__merged4(
; PTX-NOT:     mul.f32
; PTX-COUNT-5: fma.rn.f32
; PTX-NOT:     mul.f32
; PTX-LABEL: .entry rounded__merged4(
; PTX-NOT:     fma
; CHECK: the twin of 'same_product' merges 4
define ptx_kernel void @same_product(ptr %p, float %a, float %b) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %own = getelementptr i32, ptr %p, i32 %block
  %x = load float, ptr %own
  %m = fmul contract float %a, %b
  %s = fadd contract float %m, %x
  store float %s, ptr %own
  ret void
}

; CHECK: the twin of 'rounded' merges 4
define ptx_kernel void @rounded(ptr %p, float %a, float %b) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %own = getelementptr i32, ptr %p, i32 %block
  %x = load float, ptr %own
  %m = fmul float %a, %x
  %t = fadd float %m, %x
  %s = fadd float %m, %t
  store float %s, ptr %own
  ret void
}

; CHECK: no twin for 'shared_product': ptxas chooses whether to fuse a product
define ptx_kernel void @shared_product(ptr %p, float %a, float %b) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %own = getelementptr i32, ptr %p, i32 %block
  %x = load float, ptr %own
  %m = fmul contract float %a, %x
  %t = fadd contract float %m, %x
  %s = fadd contract float %m, %t
  store float %s, ptr %own
  ret void
}

; CHECK: no twin for 'distant_product': ptxas chooses whether to fuse a product
define ptx_kernel void @distant_product(ptr %p, float %a, i1 %c) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %own = getelementptr i32, ptr %p, i32 %block
  %x = load float, ptr %own
  %m = fmul contract float %a, %x
  br i1 %c, label %then, label %end
then:
  %s = fadd contract float %m, %x
  store float %s, ptr %own
  br label %end
end:
  ret void
}

; CHECK: no twin for 'chosen_product': ptxas chooses whether to fuse a product
define ptx_kernel void @chosen_product(ptr %p, float %a, i1 %c) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %own = getelementptr i32, ptr %p, i32 %block
  %x = load float, ptr %own
  %m = fmul contract float %a, %x
  %t = select i1 %c, float %m, float %a
  %s = fadd contract float %t, %x
  store float %s, ptr %own
  ret void
}

; CHECK: no twin for 'product_in_assembly': ptxas chooses whether to fuse a product
define ptx_kernel void @product_in_assembly(ptr %p) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %own = getelementptr i32, ptr %p, i32 %block
  %x = load float, ptr %own
  %m = call float asm "mul.f32 $0, $1, $1;", "=f,f"(float %x) memory(none)
  %s = fadd contract float %m, %x
  store float %s, ptr %own
  ret void
}

; CHECK: no twin for 'buried_negation': ptxas chooses whether to fuse a product
define ptx_kernel void @buried_negation(ptr %p, float %a, float %b) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %own = getelementptr i32, ptr %p, i32 %block
  %x = load float, ptr %own
  %minus = fneg float %a
  %inner = fmul contract float %minus, %x
  %left = fmul contract float %inner, %x
  %right = fmul contract float %b, %x
  %s = fadd contract float %left, %right
  store float %s, ptr %own
  ret void
}

; CHECK: no twin for 'product_but_for_signs': ptxas chooses whether to fuse a product
define ptx_kernel void @product_but_for_signs(ptr %p, float %a) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %own = getelementptr i32, ptr %p, i32 %block
  %x = load float, ptr %own
  %up = fmul contract float %x, 3.0
  %down = fmul contract float %x, -3.0
  %s = fsub contract float %a, %up
  %t = fdiv float %s, %down
  store float %t, ptr %own
  ret void
}

; CHECK: no twin for 'shuffled_product': ptxas chooses whether to fuse a product
define ptx_kernel void @shuffled_product(ptr %p, float %a, float %b) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %own = getelementptr i32, ptr %p, i32 %block
  %x = load float, ptr %own
  %m = fmul contract float %a, %b
  %t = call float @llvm.nvvm.shfl.sync.idx.f32(i32 -1, float %m, i32 0, i32 31)
  %s = fadd contract float %t, %x
  store float %s, ptr %own
  ret void
}

; No copy knows its sign, or the sine of its width.
; CHECK: the twin of 'decided_by_shape' merges 4 blocks, interleaved
; PTX-LABEL: .entry decided_by_shape__merged4(
; PTX-NOT:     256
; PTX:         sin.approx
; PTX-COUNT-4: fma.rn.f32
define ptx_kernel void @decided_by_shape(ptr %p) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %own = getelementptr i32, ptr %p, i32 %block
  %x = load float, ptr %own
  %odd = trunc i32 %block to i1
  %sign = select i1 %odd, float 1.0, float -1.0
  %width = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %angle = uitofp i32 %width to float
  %sine = call float @llvm.nvvm.sin.approx.f(float %angle)
  %inner = fmul contract float %sine, %x
  %m = fmul contract float %sign, %inner
  %s = fadd contract float %m, %x
  store float %s, ptr %own
  ret void
}

define internal float @square(float %x) noinline {
  %m = fmul contract float %x, %x
  ret float %m
}

; CHECK: no twin for 'returned_product': a callee that is not inlined has floats
define ptx_kernel void @returned_product(ptr %p) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %own = getelementptr i32, ptr %p, i32 %block
  %x = load float, ptr %own
  %m = call float @square(float %x)
  %s = fadd contract float %m, %x
  store float %s, ptr %own
  ret void
}

; CHECK: no twin for 'shared_divisor': fast math could round it differently
define ptx_kernel void @shared_divisor(ptr %p, float %a, float %b) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %own = getelementptr i32, ptr %p, i32 %block
  %x = load float, ptr %own
  %s = fdiv arcp float %x, %a
  store float %s, ptr %own
  ret void
}
