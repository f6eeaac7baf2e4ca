//===- dynamic_programming.cu - Tables filled in order --------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Alignment, shortest paths and decoding, with integer scores.
//
//===----------------------------------------------------------------------===//

// The edit distance of two strings of 32 letters, by anti-diagonals. One warp
// for each pair.
extern "C" __global__ void edit_distance(const char *a, const char *b,
                                         int *distances) {
  __shared__ int table[33][33];
  __shared__ char across[32];
  int i = threadIdx.x + 1;
  char letter = a[blockIdx.x * 32 + threadIdx.x];
  across[threadIdx.x] = b[blockIdx.x * 32 + threadIdx.x];
  table[i][0] = table[0][i] = i;
  if (i == 1)
    table[0][0] = 0;
  __syncthreads();
  for (int diagonal = 2; diagonal <= 64; diagonal++) {
    int j = diagonal - i;
    if (j >= 1 && j <= 32)
      table[i][j] = min(table[i - 1][j - 1] + (letter != across[j - 1]),
                        min(table[i - 1][j], table[i][j - 1]) + 1);
    __syncthreads();
  }
  if (i == 32)
    distances[blockIdx.x] = table[32][32];
}

// The last phase of a round of blocked Floyd-Warshall: paths through the
// round's 16 vertices.
extern "C" __global__ void floyd_warshall(int *distance, int n, int round) {
  __shared__ int to[16][16], from[16][16];
  if (blockIdx.x == round || blockIdx.y == round)
    return;
  int i = blockIdx.y * 16 + threadIdx.y, j = blockIdx.x * 16 + threadIdx.x;
  to[threadIdx.y][threadIdx.x] = distance[i * n + round * 16 + threadIdx.x];
  from[threadIdx.y][threadIdx.x] = distance[(round * 16 + threadIdx.y) * n + j];
  __syncthreads();
  int best = distance[i * n + j];
#pragma unroll
  for (int k = 0; k < 16; k++)
    best = min(best, to[threadIdx.y][k] + from[k][threadIdx.x]);
  distance[i * n + j] = best;
}

// The cheapest seam to each pixel of the last row. One block for each image,
// one thread for each column.
extern "C" __global__ void seam_costs(const int *energy, int *costs, int rows) {
  __shared__ int buffers[2][256];
  int x = threadIdx.x, cols = blockDim.x;
  int *above = buffers[0], *here = buffers[1];
  above[x] = 0;
  for (int y = 0; y < rows; y++) {
    __syncthreads();
    int best = above[x];
    if (x > 0)
      best = min(best, above[x - 1]);
    if (x < cols - 1)
      best = min(best, above[x + 1]);
    here[x] = best + energy[(blockIdx.x * rows + y) * cols + x];
    int *swap = above;
    above = here;
    here = swap;
  }
  costs[blockIdx.x * cols + x] = above[x];
}

// Viterbi's forward pass. One block for each sequence, one thread for each
// state.
extern "C" __global__ void viterbi(const int *transition, const int *emission,
                                   const unsigned char *observed, int *scores,
                                   int states, int steps) {
  extern __shared__ int score[];
  int s = threadIdx.x;
  score[s] = 0;
  for (int t = 0; t < steps; t++) {
    __syncthreads();
    int best = INT_MIN;
    for (int p = 0; p < states; p++)
      best = max(best, score[t % 2 * states + p] + transition[p * states + s]);
    score[(t + 1) % 2 * states + s] =
        best + emission[observed[blockIdx.x * steps + t] * states + s];
  }
  scores[blockIdx.x * states + s] = score[steps % 2 * states + s];
}
