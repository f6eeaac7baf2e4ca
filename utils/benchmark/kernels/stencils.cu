//===- stencils.cu - Neighbours on 2-D and 3-D grids ----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// One time step each. x is the fastest dimension.
//
//===----------------------------------------------------------------------===//

extern "C" __global__ void jacobi_2d(const float *in, float *out, int nx,
                                     int ny) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x > 0 && x < nx - 1 && y > 0 && y < ny - 1)
    out[y * nx + x] = 0.25f * (in[y * nx + x - 1] + in[y * nx + x + 1] +
                               in[(y - 1) * nx + x] + in[(y + 1) * nx + x]);
}

// Diffusion through a shared tile with a halo; edges repeat. Sizes are
// multiples of 16.
extern "C" __global__ void heat_tiled(const float *in,
                                      const float *conductivity, float *out,
                                      int nx, int ny) {
  __shared__ float u[18][18], c[18][18];
  int x0 = blockIdx.x * 16, y0 = blockIdx.y * 16;
  for (int j = threadIdx.y; j < 18; j += 16)
    for (int i = threadIdx.x; i < 18; i += 16) {
      int x = min(max(x0 + i - 1, 0), nx - 1),
          y = min(max(y0 + j - 1, 0), ny - 1);
      u[j][i] = in[y * nx + x];
      c[j][i] = conductivity[y * nx + x];
    }
  __syncthreads();
  unsigned i = threadIdx.x + 1, j = threadIdx.y + 1;
  float flux = c[j][i - 1] * (u[j][i - 1] - u[j][i]) +
               c[j][i + 1] * (u[j][i + 1] - u[j][i]) +
               c[j - 1][i] * (u[j - 1][i] - u[j][i]) +
               c[j + 1][i] * (u[j + 1][i] - u[j][i]);
  out[(y0 + threadIdx.y) * nx + x0 + threadIdx.x] = u[j][i] + 0.1f * flux;
}

// Conway's Life on a torus.
extern "C" __global__ void life(const unsigned char *in, unsigned char *out,
                                unsigned width, unsigned height) {
  for (unsigned cell = blockIdx.x * blockDim.x + threadIdx.x;
       cell < width * height; cell += gridDim.x * blockDim.x) {
    unsigned x = cell % width, row = cell - x;
    unsigned left = (x + width - 1) % width, right = (x + 1) % width;
    unsigned up = (row + width * height - width) % (width * height);
    unsigned down = (row + width) % (width * height);
    unsigned alive = in[up + left] + in[up + x] + in[up + right] +
                     in[row + left] + in[row + right] + in[down + left] +
                     in[down + x] + in[down + right];
    out[cell] = alive == 3 || (alive == 2 && in[cell]);
  }
}

#define AT(x, y, z) (((z) * ny + (y)) * nx + (x))

extern "C" __global__ void laplacian_3d(const double *__restrict__ u,
                                        double *__restrict__ out, int nx,
                                        int ny, int nz) {
  int x = blockIdx.x * blockDim.x + threadIdx.x + 1;
  int y = blockIdx.y * blockDim.y + threadIdx.y + 1;
  if (x >= nx - 1 || y >= ny - 1)
    return;
  for (int z = 1; z < nz - 1; z++)
    out[AT(x, y, z)] = u[AT(x - 1, y, z)] + u[AT(x + 1, y, z)] +
                       u[AT(x, y - 1, z)] + u[AT(x, y + 1, z)] +
                       u[AT(x, y, z - 1)] + u[AT(x, y, z + 1)] -
                       6 * u[AT(x, y, z)];
}

extern "C" __global__ void box_27_point(const float *__restrict__ u,
                                        float *__restrict__ out, int nx, int ny,
                                        int nz) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  int z = blockIdx.z;
  if (x < 1 || y < 1 || z < 1 || x > nx - 2 || y > ny - 2 || z > nz - 2)
    return;
  float sum = 0;
  for (int dz = -1; dz <= 1; dz++)
    for (int dy = -1; dy <= 1; dy++)
      for (int dx = -1; dx <= 1; dx++)
        sum += u[AT(x + dx, y + dy, z + dz)];
  out[AT(x, y, z)] = sum * (1.0f / 27);
}

// The wave equation to fourth order. Each thread marches along z and keeps
// that line's values in registers.
extern "C" __global__ void wave_3d(const float *__restrict__ now,
                                   float *__restrict__ other,
                                   const float *__restrict__ speed, size_t nx,
                                   size_t ny, size_t nz) {
  constexpr int R = 2;
  const float weight[R + 1] = {-7.5f, 4.0f / 3, -1.0f / 12};
  size_t x = blockIdx.x * blockDim.x + threadIdx.x + R;
  size_t y = blockIdx.y * blockDim.y + threadIdx.y + R;
  if (x >= nx - R || y >= ny - R)
    return;
  float line[2 * R + 1];
  for (int i = 0; i < 2 * R; i++)
    line[i + 1] = now[AT(x, y, i)];
  for (size_t z = R; z < nz - R; z++) {
    for (int i = 0; i < 2 * R; i++)
      line[i] = line[i + 1];
    line[2 * R] = now[AT(x, y, z + R)];
    size_t at = AT(x, y, z);
    float sum = weight[0] * line[R];
    for (int r = 1; r <= R; r++)
      sum += weight[r] * (line[R - r] + line[R + r] + now[at - r] +
                          now[at + r] + now[at - r * nx] + now[at + r * nx]);
    other[at] = 2 * line[R] - other[at] + speed[at] * sum;
  }
}

// Lattice Boltzmann: pulls nine populations, each a plane of the grid, and
// relaxes them towards rest.
extern "C" __global__ void lattice_boltzmann(const float *in, float *out,
                                             int nx, int ny, float omega) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 1 || y < 1 || x >= nx - 1 || y >= ny - 1)
    return;
  float f[9], density = 0;
#pragma unroll
  for (int q = 0; q < 9; q++) {
    f[q] = in[AT(x - (q % 3 - 1), y - (q / 3 - 1), q)];
    density += f[q];
  }
#pragma unroll
  for (int q = 0; q < 9; q++) {
    float weight = (q % 3 == 1 ? 4 : 1) * (q / 3 == 1 ? 4 : 1) / 36.0f;
    out[AT(x, y, q)] = f[q] + omega * (weight * density - f[q]);
  }
}
