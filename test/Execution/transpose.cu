// Transposes through a padded tile and through one that is swizzled by xor.
//
// RUN: %execute %s %t

#include "Inputs/Harness.h"

#ifdef __CUDACC__

constexpr unsigned Side = 32, Rows = 8;

template <typename T, typename Place>
__device__ void transpose(T *Out, const T *In, unsigned Width, unsigned Height,
                          Place Element) {
  unsigned Left = blockIdx.x * Side, Top = blockIdx.y * Side, X = threadIdx.x;
  for (unsigned Y = threadIdx.y; Y < Side; Y += Rows)
    if (Left + X < Width && Top + Y < Height)
      Element(Y, X) = In[(Top + Y) * Width + Left + X];
  __syncthreads();
  for (unsigned Y = threadIdx.y; Y < Side; Y += Rows)
    if (Top + X < Height && Left + Y < Width)
      Out[(Left + Y) * Height + Top + X] = Element(X, Y);
}

KERNEL padded(double *Out, const double *In, unsigned Width, unsigned Height) {
  __shared__ double Tile[Side][Side + 1];
  transpose(Out, In, Width, Height,
            [](unsigned Y, unsigned X) -> double & { return Tile[Y][X]; });
}

KERNEL swizzled(short *Out, const short *In, unsigned Width, unsigned Height) {
  __shared__ short Tile[Side * Side];
  transpose(Out, In, Width, Height, [](unsigned Y, unsigned X) -> short & {
    return Tile[Y * Side + (X ^ Y)];
  });
}

#else

template <typename Element> static void transposeMatrix(Trial &T) {
  constexpr int Width = 75, Height = 41;
  auto In = T.reals<Element>(Width * Height, -30000, 30000),
       Out = T.buffer<Element>(In.size());
  T.setTolerance(0);
  T.launch({3, 2}, {32, 8}, Out, In, Width, Height);
  for (int I : seq(Width * Height))
    Out[I % Width * Height + I / Width] = In[I];
}

REFERENCE(padded) { transposeMatrix<double>(T); }
REFERENCE(swizzled) { transposeMatrix<short>(T); }

#endif
