//===- __clang_cuda_intrinsics.h - Accesses that must stay ----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// clang writes atomicAdd of float2 and float4, and __ldcg and the related
// loads, as assembly that is not volatile. LLVM takes that for a pure function:
// it deletes an atomic whose result is unused, and reuses a load after a store.
// This wraps clang's header of the same name, and makes its assembly volatile.
//
//===----------------------------------------------------------------------===//

#ifndef __PTXFOLD_CUDA_INTRINSICS_H__
#define __PTXFOLD_CUDA_INTRINSICS_H__

#pragma clang system_header

#pragma push_macro("asm")
#define asm(...) asm volatile(__VA_ARGS__)
#define __asm__(...) __asm__ volatile(__VA_ARGS__)
// The funnel shifts are the only pure ones, and are defined again below.
#define __funnelshift_l __ptxfold_volatile_funnelshift_l
#define __funnelshift_lc __ptxfold_volatile_funnelshift_lc
#define __funnelshift_r __ptxfold_volatile_funnelshift_r
#define __funnelshift_rc __ptxfold_volatile_funnelshift_rc

#include_next <__clang_cuda_intrinsics.h>

#undef __funnelshift_l
#undef __funnelshift_lc
#undef __funnelshift_r
#undef __funnelshift_rc
#undef __asm__
#pragma pop_macro("asm")

#define __PTXFOLD_FUNNEL_SHIFT(__name, __mode)                                 \
  inline __device__ unsigned __name(unsigned __low, unsigned __high,           \
                                    unsigned __amount) {                       \
    unsigned __result;                                                         \
    __asm__("shf." __mode ".b32 %0, %1, %2, %3;"                               \
            : "=r"(__result)                                                   \
            : "r"(__low), "r"(__high), "r"(__amount));                         \
    return __result;                                                           \
  }
__PTXFOLD_FUNNEL_SHIFT(__funnelshift_l, "l.wrap")
__PTXFOLD_FUNNEL_SHIFT(__funnelshift_lc, "l.clamp")
__PTXFOLD_FUNNEL_SHIFT(__funnelshift_r, "r.wrap")
__PTXFOLD_FUNNEL_SHIFT(__funnelshift_rc, "r.clamp")
#undef __PTXFOLD_FUNNEL_SHIFT

// Without this overload a negative sum is unsigned, and CUB does not use redux.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
inline __device__ int __reduce_add_sync(unsigned __mask, int __value) {
  return __nvvm_redux_sync_add(__value, __mask);
}
#endif

#endif // __PTXFOLD_CUDA_INTRINSICS_H__
