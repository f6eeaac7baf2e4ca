// powf stays within the 4 ulp that CUDA documents when sums are fused.
//
// RUN: %strict -arch=sm_90 -ptx %s -o %t.ptx
// RUN: ptxfold-run %t.ptx --kernel power --grid 16 --block 64 \
// RUN:   | FileCheck %s --implicit-check-not=ulp

// CHECK: done
extern "C" __global__ void power() {
  float Base = 0.5f + threadIdx.x * 0.0234f;
  float Exponent = blockIdx.x * 12.3f - 95;
  double Exact = pow(double(Base), double(Exponent));
  double Error = fabs(powf(Base, Exponent) - Exact);
  if (Error > ldexp(4.0, ilogb(Exact) - 23))
    printf("powf(%g, %g) is over 4 ulp off\n", Base, Exponent);
  // A square is rounded correctly.
  if (powf(Exponent, 2) != float(double(Exponent) * Exponent))
    printf("the square of %g is an ulp off\n", Exponent);
  if (blockIdx.x == gridDim.x - 1 && threadIdx.x == blockDim.x - 1)
    printf("done\n");
}
