//===- sparse.cu - Sparse matrices and graphs -----------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// In compressed rows, row r has the entries from starts[r] up to starts[r + 1].
//
//===----------------------------------------------------------------------===//

extern "C" __global__ void spmv_csr(const int *starts, const int *columns,
                                    const float *values, const float *x,
                                    float *y, int rows) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows)
    return;
  float sum = 0;
  for (int e = starts[row]; e < starts[row + 1]; e++)
    sum += values[e] * x[columns[e]];
  y[row] = sum;
}

// Every row has `width` entries, stored column by column; -1 marks padding.
extern "C" __global__ void spmv_ell(const int *__restrict__ columns,
                                    const float *__restrict__ values,
                                    const float *__restrict__ x,
                                    float *__restrict__ y, int rows,
                                    int width) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows)
    return;
  float sum = 0;
  for (int k = 0; k < width; k++) {
    int col = columns[k * rows + row];
    if (col >= 0)
      sum += values[k * rows + row] * x[col];
  }
  y[row] = sum;
}

// Each entry is a dense block of 3 by 3.
extern "C" __global__ void spmv_blocked(const int *starts, const int *columns,
                                        const float *values, const float *x,
                                        float *y, int rows) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows)
    return;
  float sum[3] = {};
  for (int e = starts[row]; e < starts[row + 1]; e++)
    for (int i = 0; i < 3; i++)
      for (int j = 0; j < 3; j++)
        sum[i] += values[9 * e + 3 * i + j] * x[3 * columns[e] + j];
  for (int i = 0; i < 3; i++)
    y[3 * row + i] = sum[i];
}

// A sparse matrix times a dense one, one block for each row.
extern "C" __global__ void spmm(const unsigned *starts, const unsigned *columns,
                                const float *values, const float *X, float *Y,
                                size_t features) {
  unsigned row = blockIdx.x;
  for (size_t f = threadIdx.x; f < features; f += blockDim.x) {
    float sum = 0;
    for (unsigned e = starts[row]; e < starts[row + 1]; e++)
      sum += values[e] * X[columns[e] * features + f];
    Y[row * features + f] = sum;
  }
}

// One level of a breadth-first search, one warp for each vertex.
extern "C" __global__ void bfs_level(const int *starts, const int *neighbours,
                                     int *depth, int vertices, int level) {
  int vertex = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  if (vertex >= vertices || depth[vertex] != level)
    return;
  for (int e = starts[vertex] + threadIdx.x % 32; e < starts[vertex + 1];
       e += 32)
    atomicCAS(&depth[neighbours[e]], -1, level + 1);
}

// For each vertex, the neighbours that it shares with each of its neighbours.
// Lists of neighbours are sorted.
extern "C" __global__ void count_triangles(const int *starts,
                                           const int *neighbours, int *counts,
                                           int vertices) {
  int u = blockIdx.x * blockDim.x + threadIdx.x;
  if (u >= vertices)
    return;
  int count = 0;
  for (int e = starts[u]; e < starts[u + 1]; e++) {
    int v = neighbours[e], i = starts[u], j = starts[v];
    while (i < starts[u + 1] && j < starts[v + 1]) {
      int a = neighbours[i], b = neighbours[j];
      count += a == b;
      i += a <= b;
      j += b <= a;
    }
  }
  counts[u] = count;
}
