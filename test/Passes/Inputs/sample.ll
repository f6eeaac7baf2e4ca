target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global [256 x float] undef, align 16

define internal i32 @clamp(i32 %a, i32 %b) noinline {
  %n = sub i32 0, %b
  %r = call i32 @llvm.smax.i32(i32 %a, i32 %n)
  ret i32 %r
}

define ptx_kernel void @sample(ptr %p, ptr byval([4 x i32]) align 4 %sizes, i32 %d) {
entry:
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %given = load i32, ptr %sizes
  %n = call i32 @clamp(i32 %given, i32 %d)
  %x = load float, ptr %p, align 16
  %p1 = getelementptr inbounds float, ptr %p, i64 1
  %y = load float, ptr %p1
  %p3 = getelementptr inbounds float, ptr %p, i64 3
  %z = load float, ptr %p3
  %xy = fadd float %x, %y
  %scale = fadd float %xy, %z
  br label %loop
loop:
  %i = phi i32 [ %lane, %entry ], [ %next, %loop ]
  %j = add nsw i32 %i, 4
  %from = getelementptr inbounds float, ptr %p, i32 %j
  %v = load float, ptr %from
  %w = fmul float %v, %scale
  store float %w, ptr %from
  %next = add nsw i32 %i, 32
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %slot = udiv i32 %lane, %d
  %to = getelementptr inbounds float, ptr addrspace(3) @tile, i32 %slot
  %negated = fneg float %v
  store float %negated, ptr addrspace(3) %to
  ret void
}
