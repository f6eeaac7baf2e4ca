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

int main(int Argc, char **Argv) {
  constexpr int Height = 7, Width = 333;
  // Without the largest value taken off, expf would overflow.
  std::vector<float> In = randomValues<float>(Height * Width, 90, 20);
  std::vector<float> Out(In.size());
  std::vector<double> Expected(In.size());
  for (int Row = 0; Row < Height * Width; Row += Width) {
    double Sum = 0;
    for (int I = Row; I < Row + Width; ++I)
      Sum += exp(double(In[I]));
    for (int I = Row; I < Row + Width; ++I)
      Expected[I] = exp(double(In[I])) / Sum;
  }
  Harness H(Argc, Argv);
  H.launch("softmax", "7", "96", Out, In, Width);
  H.expect("Out", Out, Expected, 1e-5);
}

#endif
