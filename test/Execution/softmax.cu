// One block for each row, with reductions by shuffles and libdevice's expf.
//
// RUN: %execute %s %t

#include "Inputs/Harness.h"

#ifdef __CUDACC__

constexpr int Warps = 3;

template <typename Fn> __device__ float reduceBlock(float Value, Fn Combine) {
  __shared__ float OfWarp[Warps];
  for (int Distance = 16; Distance; Distance /= 2)
    Value = Combine(Value, __shfl_xor_sync(~0U, Value, Distance));
  if (threadIdx.x % 32 == 0)
    OfWarp[threadIdx.x / 32] = Value;
  __syncthreads();
  Value = OfWarp[0];
  for (int Warp = 1; Warp < Warps; ++Warp)
    Value = Combine(Value, OfWarp[Warp]);
  return Value;
}

KERNEL softmax(float *Out, const float *In, int Width) {
  In += blockIdx.x * Width;
  Out += blockIdx.x * Width;
  float Largest = -INFINITY, Sum = 0;
  for (int I = threadIdx.x; I < Width; I += blockDim.x)
    Largest = fmaxf(Largest, In[I]);
  Largest = reduceBlock(Largest, [](float A, float B) { return fmaxf(A, B); });
  for (int I = threadIdx.x; I < Width; I += blockDim.x)
    Sum += Out[I] = expf(In[I] - Largest);
  Sum = reduceBlock(Sum, [](float A, float B) { return A + B; });
  for (int I = threadIdx.x; I < Width; I += blockDim.x)
    Out[I] /= Sum;
}

#else

REFERENCE(softmax) {
  constexpr int Height = 7, Width = 333;
  // expf would overflow unless the largest value is subtracted.
  auto In = T.reals<float>(Height * Width, 90, 110),
       Out = T.buffer<float>(In.size());
  T.setTolerance(1e-5);
  T.launch({Height}, {96}, Out, In, Width);
  for (int Row = 0; Row < Height * Width; Row += Width) {
    double Sum = 0;
    for (int I : seq(Row, Row + Width))
      Sum += exp(double(In[I]));
    for (int I : seq(Row, Row + Width))
      Out[I] = exp(double(In[I])) / Sum;
  }
}

#endif
