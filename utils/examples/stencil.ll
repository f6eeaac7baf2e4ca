; This kernel, as clang -O3 leaves it. The indices are known not to be negative,
; but the adds have lost their no-wrap flags, so stock LLVM extends each apart.
;
;   __global__ void blur(const float *in, float *out, int w, int h) {
;     int x = blockIdx.x * blockDim.x + threadIdx.x;
;     int y = blockIdx.y * blockDim.y + threadIdx.y;
;     if (x > 0 && x < w && y > 0 && y < h) {
;       auto at = [&](int row, int column) { return in[row * 1024 + column]; };
;       out[y * 1024 + x] = at(y - 1, x) + at(y, x - 1) + at(y, x + 1) + at(y + 1, x);
;     }
;   }

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @blur(ptr %in, ptr %out, i32 %w, i32 %h) {
entry:
  %block.x = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %size.x = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %thread.x = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first.x = mul i32 %block.x, %size.x
  %x = add i32 %first.x, %thread.x
  %block.y = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.y()
  %size.y = call i32 @llvm.nvvm.read.ptx.sreg.ntid.y()
  %thread.y = call i32 @llvm.nvvm.read.ptx.sreg.tid.y()
  %first.y = mul nuw nsw i32 %block.y, %size.y
  %y = add nuw nsw i32 %first.y, %thread.y
  %x.positive = icmp sgt i32 %x, 0
  %x.below = icmp slt i32 %x, %w
  %y.positive = icmp ne i32 %y, 0
  %y.below = icmp slt i32 %y, %h
  %x.inside = and i1 %x.positive, %x.below
  %y.inside = and i1 %y.positive, %y.below
  %inside = and i1 %x.inside, %y.inside
  br i1 %inside, label %body, label %done

body:
  %row = shl i32 %y, 10
  %up.x = add nsw i32 %x, -1024
  %up.i = add i32 %up.x, %row
  %up.wide = zext nneg i32 %up.i to i64
  %up.p = getelementptr inbounds nuw float, ptr %in, i64 %up.wide
  %up = load float, ptr %up.p
  %left.x = add nsw i32 %x, -1
  %left.i = add nuw nsw i32 %left.x, %row
  %left.wide = zext nneg i32 %left.i to i64
  %left.p = getelementptr inbounds nuw float, ptr %in, i64 %left.wide
  %left = load float, ptr %left.p
  %right.x = add nuw nsw i32 %x, 1
  %right.i = add nuw nsw i32 %right.x, %row
  %right.wide = zext nneg i32 %right.i to i64
  %right.p = getelementptr inbounds nuw float, ptr %in, i64 %right.wide
  %right = load float, ptr %right.p
  %down.x = add nuw i32 %x, 1024
  %down.i = add i32 %down.x, %row
  %down.wide = zext nneg i32 %down.i to i64
  %down.p = getelementptr inbounds nuw float, ptr %in, i64 %down.wide
  %down = load float, ptr %down.p
  %sum.2 = fadd contract float %up, %left
  %sum.3 = fadd contract float %sum.2, %right
  %sum = fadd contract float %sum.3, %down
  %centre.i = add nuw nsw i32 %row, %x
  %centre.wide = zext nneg i32 %centre.i to i64
  %centre.p = getelementptr inbounds nuw float, ptr %out, i64 %centre.wide
  store float %sum, ptr %centre.p
  br label %done

done:
  ret void
}
