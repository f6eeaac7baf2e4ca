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
  double Square = double(Exponent) * Exponent;
  if (fabs(powf(Exponent, 2) - Square) > ldexp(4.0, ilogb(Square) - 23))
    printf("powf(%g, 2) is over 4 ulp off\n", Exponent);
  if (blockIdx.x == gridDim.x - 1 && threadIdx.x == blockDim.x - 1)
    printf("done\n");
}
