//===- linear_algebra.cu - Dense vectors and matrices ---------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Level-1 and level-2 routines, and steps of factorisations. Matrices are row-
// major.
//
//===----------------------------------------------------------------------===//

extern "C" __global__ void saxpy(size_t n, float a, const float *x, float *y) {
  size_t stride = (size_t)gridDim.x * blockDim.x;
  for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < n;
       i += stride)
    y[i] = a * x[i] + y[i];
}

// y = A x, one warp for each row.
extern "C" __global__ void gemv(const float *__restrict__ A,
                                const float *__restrict__ x,
                                float *__restrict__ y, int rows, int cols) {
  int row = blockIdx.x * blockDim.y + threadIdx.y;
  if (row >= rows)
    return;
  float sum = 0;
  for (int col = threadIdx.x; col < cols; col += 32)
    sum += A[row * cols + col] * x[col];
  for (int offset = 16; offset > 0; offset /= 2)
    sum += __shfl_down_sync(0xffffffff, sum, offset);
  if (threadIdx.x == 0)
    y[row] = sum;
}

// y = A' x, one thread for each column.
extern "C" __global__ void gemv_transposed(const double *A, const double *x,
                                           double *y, unsigned rows,
                                           unsigned cols) {
  unsigned col = blockIdx.x * blockDim.x + threadIdx.x;
  if (col < cols) {
    double sum = 0;
    for (unsigned row = 0; row < rows; row++)
      sum += A[row * cols + col] * x[row];
    y[col] = sum;
  }
}

// The update of the trailing matrix in step k of an LU factorisation.
extern "C" __global__ void lu_update(float *A, int n, int k) {
  int j = k + 1 + blockIdx.x * blockDim.x + threadIdx.x;
  int i = k + 1 + blockIdx.y * blockDim.y + threadIdx.y;
  if (i < n && j < n)
    A[i * n + j] -= A[i * n + k] / A[k * n + k] * A[k * n + j];
}

// The Thomas algorithm, on interleaved systems. Overwrites upper and rhs.
extern "C" __global__ void tridiagonal_solve(const float *lower,
                                             const float *diagonal,
                                             float *upper, float *rhs, int n,
                                             int systems) {
  int s = blockIdx.x * blockDim.x + threadIdx.x;
  if (s >= systems)
    return;
  upper[s] /= diagonal[s];
  rhs[s] /= diagonal[s];
  for (int i = 1; i < n; i++) {
    int at = i * systems + s;
    float scale = 1.0f / (diagonal[at] - lower[at] * upper[at - systems]);
    upper[at] *= scale;
    rhs[at] = (rhs[at] - lower[at] * rhs[at - systems]) * scale;
  }
  for (int i = n - 2; i >= 0; i--)
    rhs[i * systems + s] -= upper[i * systems + s] * rhs[(i + 1) * systems + s];
}

// Squared distances between all pairs of points.
extern "C" __global__ void
pairwise_distances(const float *points, float *distances, int count, int dims) {
  int i = blockIdx.y * blockDim.y + threadIdx.y;
  int j = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count || j >= count)
    return;
  float sum = 0;
  for (int d = 0; d < dims; d++) {
    float delta = points[i * dims + d] - points[j * dims + d];
    sum += delta * delta;
  }
  distances[i * count + j] = sum;
}
