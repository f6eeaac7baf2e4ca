//===- cutlass.cu - Instantiations of CUTLASS -----------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Its GEMM kernels, on the ordinary cores and on the tensor cores. These are
// measured, not run.
//
//===----------------------------------------------------------------------===//

// CUTLASS leaves out mma.sync unless these name a recent nvcc.
#ifndef __CUDACC_VER_MAJOR__
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 9
#endif

#include <cutlass/gemm/device/gemm.h>

using cutlass::gemm::GemmShape;
using cutlass::layout::ColumnMajor;
using cutlass::layout::RowMajor;

using Simt =
    cutlass::gemm::device::Gemm<float, RowMajor, float, RowMajor, float,
                                RowMajor, float, cutlass::arch::OpClassSimt,
                                cutlass::arch::Sm70, GemmShape<64, 64, 8>,
                                GemmShape<32, 32, 8>>::GemmKernel;

using TensorOp = cutlass::gemm::device::Gemm<
    cutlass::half_t, RowMajor, cutlass::half_t, ColumnMajor, float, RowMajor,
    float, cutlass::arch::OpClassTensorOp, cutlass::arch::Sm80,
    GemmShape<64, 64, 32>, GemmShape<32, 32, 32>,
    GemmShape<16, 8, 16>>::GemmKernel;

template <typename Kernel>
__device__ __forceinline__ void run(const typename Kernel::Params &params) {
  extern __shared__ __align__(16) char storage[];
  Kernel()(params,
           *reinterpret_cast<typename Kernel::SharedStorage *>(storage));
}

extern "C" __global__ void cutlass_simt(Simt::Params params) {
  run<Simt>(params);
}

extern "C" __global__ void cutlass_tensor_op(TensorOp::Params params) {
  run<TensorOp>(params);
}
