//===- __clang_cuda_runtime_wrapper.h - Additions to CUDA -----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// clang includes a header of this name in every CUDA compilation that uses the
// toolkit's headers, and in no other. The launcher and the plugin put this
// directory first on the system include path, so this file wraps clang's.
//
//===----------------------------------------------------------------------===//

#ifndef __PTXFOLD_CUDA_RUNTIME_WRAPPER_H__
#define __PTXFOLD_CUDA_RUNTIME_WRAPPER_H__

// For sm_120f, the launcher defines __PTXFOLD_FAMILY_1200 and gives clang
// sm_120a.
#define __PTXFOLD_PASTE(__a, __b) __a##__b
#define __PTXFOLD_IS_FAMILY(__arch) __PTXFOLD_PASTE(__PTXFOLD_FAMILY_, __arch)
#if __PTXFOLD_IS_FAMILY(__CUDA_ARCH__)
#undef __CUDA_ARCH_FEAT_SM100_ALL
#undef __CUDA_ARCH_FEAT_SM101_ALL
#undef __CUDA_ARCH_FEAT_SM103_ALL
#undef __CUDA_ARCH_FEAT_SM110_ALL
#undef __CUDA_ARCH_FEAT_SM120_ALL
#undef __CUDA_ARCH_FEAT_SM121_ALL
#ifndef __CUDA_ARCH_FAMILY_SPECIFIC__
#define __CUDA_ARCH_FAMILY_SPECIFIC__ __CUDA_ARCH__
#endif
#endif

#if defined(__CUDA__) && defined(__CUDA_ARCH__)
// Tells PTXFold that the module comes straight from the front end, and the
// plugin that these headers are here. Nothing in this section is emitted.
static __attribute__((device, used, nodebug, section("llvm.metadata"))) char
    __ptxfold_cuda_source __asm__("__ptxfold_cuda_source");
#endif

#include_next <__clang_cuda_runtime_wrapper.h>

#ifdef __CUDA__

// cooperative_groups has this_cluster() only for nvcc, or if told that the
// cluster built-ins exist.
#ifndef _CG_CLUSTER_INTRINSICS_AVAILABLE
#define _CG_CLUSTER_INTRINSICS_AVAILABLE
#endif

// The IR does not tell these from const variables, which the host cannot write.
#undef __constant__
#define __constant__ __attribute__((constant, annotate("ptxfold.constant")))

// clang leaves these three out of the IR. Each becomes an annotation that is
// named after the equivalent function attribute. clang's own cluster_dims(1)
// emits nothing, and is here for its error on targets before sm_90.
#undef __cluster_dims__
#define __cluster_dims__(...)                                                  \
  __attribute__((annotate("nvvm.cluster_dim" __VA_OPT__(, ) __VA_ARGS__)))     \
  __attribute__((cluster_dims(1)))

#undef __maxnreg__
#define __maxnreg__(...) __attribute__((annotate("nvvm.maxnreg", __VA_ARGS__)))

#undef __block_size__
#define __block_size__(...) __PTXFOLD_BLOCK_SIZE(__VA_ARGS__, , )
#define __PTXFOLD_BLOCK_SIZE(__block, __cluster, ...)                          \
  __attribute__((annotate("nvvm.blocksareclusters"),                           \
                 annotate("nvvm.reqntid", __PTXFOLD_UNPACK __block)))          \
  __PTXFOLD_CLUSTER(__cluster)
#define __PTXFOLD_CLUSTER(...) __VA_OPT__(__cluster_dims__ __VA_ARGS__)
#define __PTXFOLD_UNPACK(...) __VA_ARGS__

// The plugin has this emitted if the file's fatbin has a twin.
#if !defined(__CUDA_ARCH__) && CUDART_VERSION >= 12000
#include <__ptxfold_twins.h>
#endif

#endif // __CUDA__
#endif // __PTXFOLD_CUDA_RUNTIME_WRAPPER_H__
