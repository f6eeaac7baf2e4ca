; The sign of a NaN shows in copysign, and in the halves of its bits.
; RUN: ptxfold-generate %s
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @test(ptr "test-value"="200000000000" %out,
    float "test-value"="7FC00000" %x, float "test-value"="FFC00000" %negative,
    double "test-value"="7FF8000000000000" %wide, float "test-value"="40400000" %y) {
  %flipped = fneg float %x
  %two = call float @llvm.copysign(float 2.0, float %flipped)
  %product = fmul float %y, %two
  store volatile float %product, ptr %out

  %magnitude = call float @llvm.fabs(float %negative)
  %three = call float @llvm.copysign(float %y, float %magnitude)
  %sum = fadd float %three, 1.0
  %second = getelementptr float, ptr %out, i32 1
  store volatile float %sum, ptr %second

  %wide.flipped = fneg double %wide
  %four = call double @llvm.copysign(double 4.0, double %wide.flipped)
  %wide.sum = fadd double %four, 1.0
  %third = getelementptr double, ptr %out, i32 1
  store volatile double %wide.sum, ptr %third
  ret void
}
