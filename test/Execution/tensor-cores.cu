// C = A * B in f16: by wmma, and by cp.async, ldmatrix and mma.
//
// RUN: %execute %s %t

#include "Inputs/Harness.h"

// A is stored by rows and B by columns.
constexpr int M = 16, N = 16, K = 32;

#ifdef __CUDACC__

#include <mma.h>

using namespace nvcuda::wmma;

KERNEL opaque(float *C, const half *A, const half *B) {
  fragment<matrix_a, M, N, 16, half, row_major> Left;
  fragment<matrix_b, M, N, 16, half, col_major> Right;
  fragment<accumulator, M, N, 16, float> Sums;
  fill_fragment(Sums, 0);
  for (int Start = 0; Start < K; Start += 16) {
    load_matrix_sync(Left, A + Start, K);
    load_matrix_sync(Right, B + Start, K);
    mma_sync(Sums, Left, Right, Sums);
  }
  store_matrix_sync(C, Sums, N, mem_row_major);
}

__device__ unsigned inShared(const half *P) {
  return __cvta_generic_to_shared(P);
}

__device__ void copy16Bytes(half *To, const half *From) {
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(inShared(To)),
               "l"(__cvta_generic_to_global(From))
               : "memory");
}

KERNEL fixed(float *C, const half *A, const half *B) {
  __shared__ __align__(16) half TileA[M * K], TileB[N * K];
  int Lane = threadIdx.x;
  for (int I = 8 * Lane; I < M * K; I += 8 * 32) {
    copy16Bytes(TileA + I, A + I);
    copy16Bytes(TileB + I, B + I);
  }
  asm volatile("cp.async.wait_all;" ::: "memory");
  __syncwarp();
  for (int Column = 0; Column < N; Column += 8) {
    float Sums[4] = {};
    for (int Start = 0; Start < K; Start += 16) {
      unsigned L[4], R[2];
      half *RowOfA = TileA + Lane % 16 * K + Start + Lane / 16 * 8;
      half *RowOfB = TileB + (Column + Lane % 8) * K + Start + Lane / 8 % 2 * 8;
      asm volatile(
          "ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
          : "=r"(L[0]), "=r"(L[1]), "=r"(L[2]), "=r"(L[3])
          : "r"(inShared(RowOfA))
          : "memory");
      asm volatile("ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%0,%1}, [%2];"
                   : "=r"(R[0]), "=r"(R[1])
                   : "r"(inShared(RowOfB))
                   : "memory");
      asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
                   "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
                   : "+f"(Sums[0]), "+f"(Sums[1]), "+f"(Sums[2]), "+f"(Sums[3])
                   : "r"(L[0]), "r"(L[1]), "r"(L[2]), "r"(L[3]), "r"(R[0]),
                     "r"(R[1]));
    }
    for (int I = 0; I < 4; ++I)
      C[(Lane / 4 + I / 2 * 8) * N + Column + Lane % 4 * 2 + I % 2] = Sums[I];
  }
}

#else

static void multiply(Trial &T) {
  // The products and sums of small integers are exact.
  auto A = T.buffer<float>(M * K, -5, 5), B = T.buffer<float>(N * K, -5, 5),
       C = T.buffer<float>(M * N);
  auto HalfA = T.halves(A), HalfB = T.halves(B);
  T.setTolerance(0);
  T.launch({1}, {32}, C, HalfA, HalfB);
  llvm::fill(C, 0);
  for (int I : seq(M * N))
    for (int D : seq(K))
      C[I] += A[I / N * K + D] * B[I % N * K + D];
}

REFERENCE(opaque) { multiply(T); }
REFERENCE(fixed) { multiply(T); }

#endif
