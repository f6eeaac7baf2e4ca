//===- layout.cu - Transposes and arrays of structs -----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Kernels that mostly move data.
//
//===----------------------------------------------------------------------===//

// Blocks of 32 by 8 threads move 32 by 32 elements.
extern "C" __global__ void transpose_padded(const float *in, float *out,
                                            int rows, int cols) {
  __shared__ float tile[32][33];
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
  for (int j = 0; j < 32; j += 8)
    if (x < cols && y + j < rows)
      tile[threadIdx.y + j][threadIdx.x] = in[(y + j) * cols + x];
  __syncthreads();
  x = blockIdx.y * 32 + threadIdx.x;
  y = blockIdx.x * 32 + threadIdx.y;
  for (int j = 0; j < 32; j += 8)
    if (x < rows && y + j < cols)
      out[(y + j) * rows + x] = tile[threadIdx.x][threadIdx.y + j];
}

// The same without padding, for multiples of 32.
extern "C" __global__ void __launch_bounds__(256)
    transpose_swizzled(const float *in, float *out, size_t rows, size_t cols) {
  __shared__ float tile[32 * 32];
  size_t top = blockIdx.y * 32, left = blockIdx.x * 32;
#pragma unroll
  for (unsigned j = 0; j < 4; j++) {
    unsigned r = threadIdx.y + 8 * j;
    tile[r * 32 + (threadIdx.x ^ r)] =
        in[(top + r) * cols + left + threadIdx.x];
  }
  __syncthreads();
#pragma unroll
  for (unsigned j = 0; j < 4; j++) {
    unsigned c = threadIdx.y + 8 * j;
    out[(left + c) * rows + top + threadIdx.x] =
        tile[threadIdx.x * 32 + (c ^ threadIdx.x)];
  }
}

extern "C" __global__ void nchw_to_nhwc(const float *in, float *out,
                                        long long count, int channels,
                                        int pixels) {
  long long i = blockIdx.x * (long long)blockDim.x + threadIdx.x;
  if (i >= count)
    return;
  long long c = i % channels, pixel = i / channels % pixels,
            n = i / channels / pixels;
  out[i] = in[(n * channels + c) * pixels + pixel];
}

struct View {
  int rank;
  unsigned size[4], stride[4];
};

// Makes a strided view contiguous. Dimension 0 is the fastest.
extern "C" __global__ void gather_view(const float *in, float *out, View v,
                                       unsigned count) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count)
    return;
  unsigned rest = i, offset = 0;
  for (int d = 0; d < v.rank; d++) {
    offset += rest % v.size[d] * v.stride[d];
    rest /= v.size[d];
  }
  out[i] = in[offset];
}

struct Particle {
  float position[3], velocity[3], mass;
};

extern "C" __global__ void advance_particles(Particle *particles,
                                             const float *force, int count,
                                             float dt) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count;
       i += gridDim.x * blockDim.x)
    for (int d = 0; d < 3; d++) {
      particles[i].velocity[d] += force[3 * i + d] / particles[i].mass * dt;
      particles[i].position[d] += particles[i].velocity[d] * dt;
    }
}

// Gravity between all pairs. The count is a multiple of the block's size.
extern "C" __global__ void n_body(const Particle *particles, float *force,
                                  int count) {
  extern __shared__ float4 others[];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float *self = particles[i].position;
  float3 sum = {0, 0, 0};
  for (int base = 0; base < count; base += blockDim.x) {
    const Particle &p = particles[base + threadIdx.x];
    others[threadIdx.x] = {p.position[0], p.position[1], p.position[2], p.mass};
    __syncthreads();
    for (unsigned j = 0; j < blockDim.x; j++) {
      float dx = others[j].x - self[0], dy = others[j].y - self[1],
            dz = others[j].z - self[2];
      float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + 0.5f);
      float pull = others[j].w * inverse * inverse * inverse;
      sum.x += dx * pull;
      sum.y += dy * pull;
      sum.z += dz * pull;
    }
    __syncthreads();
  }
  force[3 * i] = sum.x;
  force[3 * i + 1] = sum.y;
  force[3 * i + 2] = sum.z;
}
