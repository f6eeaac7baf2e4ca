// Every shape and type of wmma gives nvcc's instructions.
//
// DEFINE: %{opcodes} = grep -oE 'wmma\.[a-z0-9.]+' | sed -E 's/\.(global|rn)//' | sort
// RUN: %nvcc -arch=sm_80 -ptx %s -o - | %{opcodes} > %t.nvcc
// RUN: %strict -arch=sm_80 -ptx %s -o - | %{opcodes} > %t.ours
// RUN: diff %t.nvcc %t.ours
// RUN: FileCheck %s < %t.ours

// CHECK-COUNT-104: wmma.mma

#include <cuda_bf16.h>
#include <mma.h>
#include <type_traits>

using namespace nvcuda::wmma;

template <int M, int N, int K, class In, class Sum, class Out = Sum,
          class LayoutA = row_major, class LayoutB = col_major>
__global__ void multiply(void *P, layout_t Layout) {
  using Stored = typename helper_traits<In>::storage_element_type;
  fragment<matrix_a, M, N, K, In, LayoutA> A;
  fragment<matrix_b, M, N, K, In, LayoutB> B;
  fragment<accumulator, M, N, K, Sum> C;
  fragment<accumulator, M, N, K, Out> D;
  load_matrix_sync(A, (Stored *)P, 128);
  load_matrix_sync(B, (Stored *)P, 128);
  load_matrix_sync(C, (Sum *)P, 128, Layout);
  if constexpr (K == 128) {
    bmma_sync(C, A, B, C, experimental::bmmaBitOpAND);
    bmma_sync(D, A, B, C, experimental::bmmaBitOpXOR);
  } else if constexpr (std::is_integral_v<Sum>) {
    mma_sync(C, A, B, C, /*satf=*/true);
    mma_sync(D, A, B, C);
  } else {
    mma_sync(D, A, B, C);
  }
  store_matrix_sync((Out *)P, D, 128, Layout);
}

template <int M, int N, int K, class In, class Sum, class Out = Sum>
void inAllLayouts() {
  multiply<M, N, K, In, Sum, Out, row_major, row_major><<<1, 32>>>(0, {});
  multiply<M, N, K, In, Sum, Out, row_major, col_major><<<1, 32>>>(0, {});
  multiply<M, N, K, In, Sum, Out, col_major, row_major><<<1, 32>>>(0, {});
  multiply<M, N, K, In, Sum, Out, col_major, col_major><<<1, 32>>>(0, {});
}

template <int M, int N> void inAllTypes() {
  inAllLayouts<M, N, 16, half, half>();
  inAllLayouts<M, N, 16, half, float>();
  multiply<M, N, 16, half, half, float><<<1, 32>>>(0, {});
  multiply<M, N, 16, half, float, half><<<1, 32>>>(0, {});
  inAllLayouts<M, N, 16, __nv_bfloat16, float>();
  inAllLayouts<M, N, 16, signed char, int>();
  inAllLayouts<M, N, 16, unsigned char, int>();
}

void inAllShapes() {
  inAllTypes<16, 16>();
  inAllTypes<32, 8>();
  inAllTypes<8, 32>();
  inAllLayouts<16, 16, 8, precision::tf32, float>();
  inAllLayouts<8, 8, 4, double, double>();
  multiply<8, 8, 32, experimental::precision::s4, int><<<1, 32>>>(0, {});
  multiply<8, 8, 32, experimental::precision::u4, int><<<1, 32>>>(0, {});
  multiply<8, 8, 128, experimental::precision::b1, int><<<1, 32>>>(0, {});
}
