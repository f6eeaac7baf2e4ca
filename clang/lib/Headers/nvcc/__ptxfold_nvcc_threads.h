//===- __ptxfold_nvcc_threads.h - Warps, blocks and clusters --------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// clang has __syncthreads, the votes, the barriers and the wmma functions built
// in, under nvcc's names.
//
//===----------------------------------------------------------------------===//

#ifndef __PTXFOLD_NVCC_THREADS_H__
#define __PTXFOLD_NVCC_THREADS_H__

#pragma clang system_header

#define __nvvm_shfl_idx_sync __nvvm_shfl_sync_idx_i32
#define __nvvm_shfl_up_sync __nvvm_shfl_sync_up_i32
#define __nvvm_shfl_down_sync __nvvm_shfl_sync_down_i32
#define __nvvm_shfl_bfly_sync __nvvm_shfl_sync_bfly_i32

#define __PTXFOLD_MATCH(__bits, __type)                                        \
  __PTXFOLD_BUILTIN unsigned __match##__bits##_any_sync(unsigned __mask,       \
                                                        __type __v) {          \
    return __nvvm_match_any_sync_i##__bits(__mask, __v);                       \
  }                                                                            \
  __PTXFOLD_BUILTIN unsigned __match##__bits##_all_sync(                       \
      unsigned __mask, __type __v, int *__same) {                              \
    return __nvvm_match_all_sync_i##__bits##p(__mask, __v, __same);            \
  }
__PTXFOLD_MATCH(32, unsigned)
__PTXFOLD_MATCH(64, unsigned long long)

#define __PTXFOLD_REDUCE(__name, __sign, __type, __operation)                  \
  __PTXFOLD_BUILTIN __type __reduce_##__name##_sync_##__sign##_impl(           \
      unsigned __mask, __type __v) {                                           \
    return __nvvm_redux_sync_##__operation(__v, __mask);                       \
  }
__PTXFOLD_REDUCE(add, signed, int, add)
__PTXFOLD_REDUCE(min, signed, int, min)
__PTXFOLD_REDUCE(max, signed, int, max)
__PTXFOLD_REDUCE(add, unsigned, unsigned, add)
__PTXFOLD_REDUCE(min, unsigned, unsigned, umin)
__PTXFOLD_REDUCE(max, unsigned, unsigned, umax)
__PTXFOLD_REDUCE(and, unsigned, unsigned, and)
__PTXFOLD_REDUCE(or, unsigned, unsigned, or)
__PTXFOLD_REDUCE(xor, unsigned, unsigned, xor)

#define __PTXFOLD_CLUSTER_SHAPE(__name, __register)                            \
  __PTXFOLD_BUILTIN void __nv_##__name##_impl(unsigned *__x, unsigned *__y,    \
                                              unsigned *__z) {                 \
    *__x = __nvvm_read_ptx_sreg_##__register##_x();                            \
    *__y = __nvvm_read_ptx_sreg_##__register##_y();                            \
    *__z = __nvvm_read_ptx_sreg_##__register##_z();                            \
  }
__PTXFOLD_CLUSTER_SHAPE(clusterDim, cluster_nctaid)
__PTXFOLD_CLUSTER_SHAPE(clusterRelativeBlockIdx, cluster_ctaid)
__PTXFOLD_CLUSTER_SHAPE(clusterGridDimInClusters, nclusterid)
__PTXFOLD_CLUSTER_SHAPE(clusterIdx, clusterid)

#define __PTXFOLD_FORWARD(__type, __name, __builtin)                           \
  __PTXFOLD_BUILTIN __type __nv_##__name##_impl(void) {                        \
    return __nvvm_##__builtin();                                               \
  }
__PTXFOLD_FORWARD(unsigned, clusterDimIsSpecifed, is_explicit_cluster)
__PTXFOLD_FORWARD(unsigned, clusterRelativeBlockRank,
                  read_ptx_sreg_cluster_ctarank)
__PTXFOLD_FORWARD(unsigned, clusterSizeInBlocks, read_ptx_sreg_cluster_nctarank)
__PTXFOLD_FORWARD(void, cluster_barrier_arrive, barrier_cluster_arrive)
__PTXFOLD_FORWARD(void, cluster_barrier_arrive_relaxed,
                  barrier_cluster_arrive_relaxed)
__PTXFOLD_FORWARD(void, cluster_barrier_wait, barrier_cluster_wait)
__PTXFOLD_FORWARD(void, threadfence_cluster, fence_sc_cluster)

__PTXFOLD_BUILTIN void *__nv_cluster_map_shared_rank_impl(const void *__p,
                                                          unsigned __rank) {
  return __nvvm_mapa((void *)__p, __rank);
}
__PTXFOLD_BUILTIN unsigned
__nv_cluster_query_shared_rank_impl(const void *__p) {
  return __nvvm_getctarank((void *)__p);
}

#endif // __PTXFOLD_NVCC_THREADS_H__
