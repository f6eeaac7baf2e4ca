; RUN: ptxfold-generate %s
; RUN: not ptxfold-generate %s -ptxfold-stock
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @test(ptr "test-value"="200000000000" %out,
    float "test-value"="43960000" %x, i32 "test-value"="7FFFFFFF" %bits,
    float "test-value"="5" %tiny, i32 "test-value"="FFFFFFFF" %down) "test-optimize-ir" {
  ; The sum of the exponents wraps.
  %exponent = and i32 %bits, 2147483647
  %once = call float @llvm.ldexp(float %x, i32 %exponent)
  %twice = call float @llvm.ldexp(float %once, i32 %exponent)
  store volatile float %twice, ptr %out

  ; A denormal is rounded twice.
  %negative = or i32 %down, -2147483648
  %half = call float @llvm.ldexp(float %tiny, i32 %negative)
  %quarter = call float @llvm.ldexp(float %half, i32 %negative)
  %second = getelementptr float, ptr %out, i32 1
  store volatile float %quarter, ptr %second

  ; The product of three true masks is -1.
  %lanes = getelementptr i8, ptr %out, i32 16
  %values = load <3 x i32>, ptr %lanes
  %nonzero = icmp ne <3 x i32> %values, zeroinitializer
  %masks = sext <3 x i1> %nonzero to <3 x i32>
  %product = call i32 @llvm.vector.reduce.mul(<3 x i32> %masks)
  store i32 %product, ptr %lanes
  ret void
}
