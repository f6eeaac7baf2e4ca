// The kernels of ptxfold-sweep-twins. Each has one thread for each of N
// elements of Out, and its name ends in the bytes of an element. In has as many
// elements, and 64 KiB more. All results are exact, so every build must leave
// the same bytes.

#define KERNEL(Name, Type)                                                     \
  extern "C" __global__ void Name(const Type *In, Type *Out, unsigned N)

static __device__ unsigned element() {
  return blockIdx.x * blockDim.x + threadIdx.x;
}

// One load of each width. These set TwinArrayBytes.

template <typename T>
static __device__ void copy(const T *In, T *Out, unsigned N) {
  if (unsigned I = element(); I < N)
    Out[I] = In[I];
}
KERNEL(copy_1, unsigned char) { copy(In, Out, N); }
KERNEL(copy_2, unsigned short) { copy(In, Out, N); }
KERNEL(copy_4, unsigned) { copy(In, Out, N); }
KERNEL(copy_8, uint2) { copy(In, Out, N); }
KERNEL(copy_16, uint4) { copy(In, Out, N); }

// No load, an update in place, and a load that waits for another.

KERNEL(fill_4, unsigned) {
  if (unsigned I = element(); I < N)
    Out[I] = I;
}

KERNEL(update_4, unsigned) {
  if (unsigned I = element(); I < N)
    Out[I] = 3 * Out[I] + In[I];
}

KERNEL(gather_4, unsigned) {
  if (unsigned I = element(); I < N)
    Out[I] = In[I + In[I] % 1024];
}

// More loads. These set MaxTwinLoadRegisters.

template <int Taps>
static __device__ void filter(const unsigned *In, unsigned *Out, unsigned N) {
  unsigned I = element(), Sum = 0;
  if (I >= N)
    return;
#pragma unroll
  for (int Tap = 0; Tap < Taps; ++Tap)
    Sum += (In + I)[Tap / 3 * 2048 + Tap % 3];
  Out[I] = Sum;
}
KERNEL(taps3_4, unsigned) { filter<3>(In, Out, N); }
KERNEL(taps9_4, unsigned) { filter<9>(In, Out, N); }

// More arithmetic. These set MaxTwinSize.

template <int Rounds>
static __device__ void hash(const unsigned *In, unsigned *Out, unsigned N) {
  unsigned I = element();
  if (I >= N)
    return;
  unsigned X = In[I];
#pragma unroll
  for (int Round = 0; Round < Rounds; ++Round)
    X = (X ^ X >> 13) * 0x2c1b3c6d;
  Out[I] = X;
}
KERNEL(hash10_4, unsigned) { hash<10>(In, Out, N); }
KERNEL(hash40_4, unsigned) { hash<40>(In, Out, N); }

// The copies of these run in turn.

KERNEL(mirror_4, unsigned) {
  __shared__ unsigned Tile[1024];
  unsigned I = element();
  Tile[threadIdx.x] = In[I];
  __syncthreads();
  if (I < N)
    Out[I] = Tile[blockDim.x - 1 - threadIdx.x];
}

/// Blocks differ in length, as with the rows of a sparse matrix.
template <unsigned MostTrips>
static __device__ void sum(const unsigned *In, unsigned *Out, unsigned N) {
  unsigned I = element(), Sum = 0;
  if (I >= N)
    return;
  for (unsigned Trip = 0, Last = In[blockIdx.x] % MostTrips; Trip <= Last;
       ++Trip)
    Sum += In[I + 32 * Trip];
  Out[I] = Sum;
}
KERNEL(loop6_4, unsigned) { sum<6>(In, Out, N); }
KERNEL(loop100_4, unsigned) { sum<100>(In, Out, N); }
