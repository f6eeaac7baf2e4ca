//===- arithmetic.cu - Arithmetic that compilers make slow ----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each kernel isolates one cause of lost time, which its comment names.
//
//===----------------------------------------------------------------------===//

// Each abs is one instruction.
extern "C" __global__ void absolute(const int *a, int *out, int x, int y) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  out[t] = abs(a[t] - x) + abs(a[t + 32] - y);
}

// libdevice's __vmaxs4 works byte by byte.
extern "C" __global__ void packed_bytes(const unsigned *a, const unsigned *b,
                                        unsigned *out) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  out[t] = __vmaxs4(a[t], b[t]);
}

// Unrolling these loops puts the array in registers, but copies sin and cos.
extern "C" __global__ void promoted_trig(double2 *data) {
  const int order[8] = {3, 6, 1, 4, 7, 2, 5, 8};
  double2 v[8];
  int t = threadIdx.x;
  data += blockIdx.x * 512;
  for (int i = 0; i < 8; i++)
    v[i] = data[t + 64 * i];
  for (int pass = 0; pass < 2; pass++) {
    for (int i = 0; i < 8; i++) {
      double angle = 0.01 * order[i] * (t >> pass), c = cos(angle),
             s = sin(angle);
      v[i] = {v[i].x * c - v[i].y * s, v[i].x * s + v[i].y * c};
    }
    __syncthreads();
  }
  for (int i = 0; i < 8; i++)
    data[t + 64 * i] = v[7 - i];
}

// sin and cos are needed once each, and pow not at all.
extern "C" __global__ void repeated_math(double *__restrict__ u,
                                         double *__restrict__ v, double angle) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  double a = u[t], b = v[t];
  u[t] = a * cos(angle) - b * sin(angle);
  v[t] = (a * sin(angle) + b * cos(angle)) * pow(0.5, 12.0);
}

// The two inlined copies of ratio make the same division.
__device__ static float ratio(float x, float y) {
  if (y == 0)
    return 0;
  return (x * x * x + 3 * y * y * x + y) / (x * x * x * x + y * y);
}
extern "C" __global__ void guarded_division(const float *__restrict__ a,
                                            const float *__restrict__ b,
                                            float *__restrict__ out) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  float x = a[t], y = b[t], scale = ratio(x, y);
  if (scale > 1)
    out[2 * t] = sqrtf(scale);
  out[2 * t + 1] = ratio(x, y);
}

// LLVM multiplies out (y + 1) * 1000, and forgets how far apart the rows are.
extern "C" __global__ void lost_neighbors(const float *__restrict__ in,
                                          float *__restrict__ out) {
  int x = blockIdx.x * blockDim.x + threadIdx.x,
      y = blockIdx.y * blockDim.y + threadIdx.y + 1;
  out[y * 1000 + x] =
      in[(y - 1) * 1000 + x] + in[y * 1000 + x] + in[(y + 1) * 1000 + x];
}
