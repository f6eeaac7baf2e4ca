//===- memory.cu - Accesses that compilers make slow ----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each kernel isolates one cause of lost time, which its comment names.
//
//===----------------------------------------------------------------------===//

// A parameter that a called function only reads needs no local copy.
struct Palette {
  float level[24];
};
__device__ __noinline__ float shade(Palette p, int code) {
  return p.level[code];
}
extern "C" __global__ void byval_indexed(Palette p, const int *code,
                                         float *out) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  out[t] = shade(p, code[t]);
}

struct Weights {
  float w[12];
};
__device__ __noinline__ float total(Weights p) {
  float s = 0;
  for (int i = 0; i < 12; ++i)
    s += p.w[i];
  return s;
}
extern "C" __global__ void byval_summed(Weights p, float *out) {
  out[blockIdx.x * blockDim.x + threadIdx.x] = total(p);
}

// CUDA's atomicCAS is relaxed, and needs no fence.
extern "C" __global__ void cas_fence(int *slots, int *old) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  old[t] = atomicCAS(&slots[t], -1, t);
}

// A choice between two parameters needs no local copy of either.
struct View {
  long first, rows, pitch;
};
extern "C" __global__ void choose_between_views(float *data, View left,
                                                View right, float v) {
  const View &w = threadIdx.x & 1 ? left : right;
  if (blockIdx.x < w.rows)
    data[w.first + blockIdx.x * w.pitch + threadIdx.x / 2] = v;
}

// Constant memory serves a warp one address at a time.
__device__ const float weights[64] = {1, 2, 3, 5, 8, 13, 21, 34};
extern "C" __global__ void const_table(float *data) {
  data[blockIdx.x * blockDim.x + threadIdx.x] *= weights[threadIdx.x % 64];
}

// Merging the shared and the global load makes a generic one.
extern "C" __global__ void merged_spaces(const float *__restrict__ in,
                                         float *__restrict__ out, int taps) {
  __shared__ float near[256];
  int t = threadIdx.x, i = blockIdx.x * 256 + t;
  near[t] = in[i];
  __syncthreads();
  float total = 0;
  for (int k = 0; k < taps; k++) {
    if (t + k < 256)
      total += near[t + k];
    else
      total += in[i + k];
  }
  out[i] = total;
}

// Unless the helper is inlined, the state lives in local memory.
struct State {
  unsigned word[16];
};
__device__ static void stir(State &s) {
#pragma unroll
  for (int round = 0; round < 24; round++)
#pragma unroll
    for (int i = 0; i < 16; i++) {
      unsigned v = s.word[i] + s.word[(i + 5) % 16];
      s.word[i] = (v << 7 | v >> 25) ^ s.word[(i + 11) % 16];
    }
}
extern "C" __global__ void outlined_helper(State *states, unsigned salt) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  State s = states[t];
  stir(s);
  s.word[0] ^= salt;
  stir(s);
  states[t] = s;
}

// If __restrict__ on a member is ignored, a and b are loaded twice.
struct Blend {
  const float *__restrict__ a;
  const float *__restrict__ b;
  float *__restrict__ c;
  __device__ void operator()(int i) const {
    c[2 * i] = a[i] + b[i];
    c[2 * i + 1] = a[i] * b[i];
  }
};
extern "C" __global__ void restrict_in_functor(const float *a, const float *b,
                                               float *c) {
  Blend{a, b, c}(blockIdx.x * blockDim.x + threadIdx.x);
}

// Splitting the load puts one half behind the branch, and so after the other.
extern "C" __global__ void split_pair(const float2 *__restrict__ points,
                                      float *__restrict__ out, float level) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  float2 p = points[t];
  float r = 0;
  if (p.y > level)
    r = p.x / p.y;
  out[t] = r;
}

// Each thread would fill its own copy of the table.
extern "C" __global__ void local_table(int *months) {
  int days[12] = {};
  for (int m = 0; m < 12; ++m)
    days[m] = m == 1 ? 28 : 31 - m % 7 % 2;
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  months[t] = days[months[t]];
}

// Unless the helper is inlined, its accesses are generic.
extern "C" __global__ void outlined_body(State *states) {
  stir(states[blockIdx.x * blockDim.x + threadIdx.x]);
}

// A parameter that the kernel writes is copied, and the copy needs no memory.
extern "C" __global__ void written_parameter(View v, const View *others,
                                             float *data) {
  if (others[blockIdx.x].rows)
    v = others[blockIdx.x];
  data[v.first + blockIdx.x * v.pitch + threadIdx.x] = v.rows;
}

// Only the helper says that the input is not written.
__device__ static void twice(const float *__restrict__ in,
                             float *__restrict__ out, int t) {
  out[t] = 2 * in[t];
}
extern "C" __global__ void restrict_in_helper(const float *in, float *out) {
  twice(in, out, blockIdx.x * blockDim.x + threadIdx.x);
}

// Without the assumption, a pointer that is read from memory is generic.
__device__ float bins[256] = {2, 7, 1, 8};
__device__ float *current = bins;
extern "C" __global__ void assumed_global(float *out) {
  const float *p = current;
  __builtin_assume(__isGlobal(p));
  out[blockIdx.x * blockDim.x + threadIdx.x] = p[threadIdx.x];
}
