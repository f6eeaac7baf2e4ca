target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @next(ptr %p, i32 %i) {
  %j = add nsw i32 %i, 1
  %from = getelementptr float, ptr %p, i32 %j
  %x = load float, ptr %from
  %square = fmul float %x, %x
  %sum = fadd float %square, %x
  %to = getelementptr float, ptr %p, i32 %i
  store float %sum, ptr %to
  ret void
}
