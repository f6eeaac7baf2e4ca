//===- __ptxfold_twins.h - Launches a kernel's merged twin ----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// This text is for host code, after CUDA's headers and <stdlib.h>. Under nvcc
// those have been preprocessed, so it uses none of their macros. It may be
// compiled as C++03.
//
// A launch goes to the twin only if it is certain to have the same outcome. All
// others, and all that are in doubt, are left to the kernel.
//
//===----------------------------------------------------------------------===//

#ifndef __PTXFOLD_TWINS_H__
#define __PTXFOLD_TWINS_H__

namespace __ptxfold_twins {

/// What is known of a twin on one GPU. It is zero until the first large launch.
union __fit {
  unsigned long long __word;
  struct {
    unsigned __known : 1;
    /// Zero if the twin is not to be used.
    unsigned __max_threads : 11;
    unsigned __max_bytes : 20;
    unsigned __processors : 12, __threads_on_each : 13, __blocks_on_each : 7;
  } __is;
};

/// Asks the runtime, which has no error to report.
static inline __fit __examine(const void *__original, const void *__twin,
                              int __ordinal) {
  __fit __found = {0};
  __found.__is.__known = 1;
  const char *__wanted = ::getenv("PTXFOLD_TWINS");
  if (__wanted && __wanted[0] == '0' && !__wanted[1])
    return __found;

  cudaFuncAttributes __single, __merged;
  int __count, __threads, __blocks;
  if (cudaFuncGetAttributes(&__single, __original) ||
      cudaFuncGetAttributes(&__merged, __twin) ||
      cudaDeviceGetAttribute(&__count, cudaDevAttrMultiProcessorCount,
                             __ordinal) ||
      cudaDeviceGetAttribute(&__threads, cudaDevAttrMaxThreadsPerMultiProcessor,
                             __ordinal) ||
      cudaDeviceGetAttribute(&__blocks, cudaDevAttrMaxBlocksPerMultiprocessor,
                             __ordinal)) {
    cudaGetLastError();
    return __found;
  }
  // The twin spills, or the program has set something for the kernel alone.
  if (__merged.localSizeBytes > __single.localSizeBytes ||
      __single.clusterDimMustBeSet || __single.requiredClusterWidth ||
      __single.preferredShmemCarveout != __merged.preferredShmemCarveout)
    return __found;
  __found.__is.__max_threads =
      __single.maxThreadsPerBlock < __merged.maxThreadsPerBlock
          ? __single.maxThreadsPerBlock
          : __merged.maxThreadsPerBlock;
  __found.__is.__max_bytes = __merged.maxDynamicSharedSizeBytes;
  __found.__is.__processors = __count;
  __found.__is.__threads_on_each = __threads;
  __found.__is.__blocks_on_each = __blocks;
  return __found;
}

/// Whether \p __blocks of \p __threads fill the GPU \p __waves times.
static inline bool __fills(__fit __gpu, unsigned long long __blocks,
                           unsigned __threads, unsigned __waves) {
  const unsigned __lanes = 32;
  unsigned long long __each = __waves * __gpu.__is.__processors;
  return __blocks >= __each * __gpu.__is.__blocks_on_each ||
         __blocks * ((__threads + __lanes - 1) & -__lanes) >=
             __each * __gpu.__is.__threads_on_each;
}

/// The program may lower the kernel's limit on shared memory at any time.
static inline bool __has_room(const void *__original, __fit __gpu,
                              size_t __bytes) {
  cudaFuncAttributes __single;
  return __bytes <= __gpu.__is.__max_bytes &&
         !cudaFuncGetAttributes(&__single, __original) &&
         __bytes <= static_cast<size_t>(__single.maxDynamicSharedSizeBytes);
}

static inline bool __is_captured(cudaStream_t __stream) {
  cudaStreamCaptureStatus __status;
#ifndef CUDA_API_PER_THREAD_DEFAULT_STREAM
  // The legacy stream cannot be.
  if (!__stream)
    return false;
#endif
  return cudaStreamIsCapturing(__stream, &__status) ||
         __status != cudaStreamCaptureStatusNone;
}

} // namespace __ptxfold_twins

/// Returns whether it has launched the twin, well or not. \p __gpus has a word
/// for each of 32 GPUs. The last four are what __cudaPopCallConfiguration gave.
static inline bool
__ptxfold_launch_twin(unsigned long long *__gpus, const void *__original,
                      const void *__twin, unsigned __copies, unsigned __waves,
                      void **__arguments, unsigned __count, const dim3 *__whole,
                      const dim3 *__shape, const size_t *__bytes,
                      const cudaStream_t *__stream) {
  using namespace __ptxfold_twins;
  // Any GPU starts this many blocks in about the time that a launch takes.
  const unsigned __few = 4096;
  unsigned __width = __whole->x;
  unsigned long long __rows = 1ULL * __whole->y * __whole->z;
  if (__rows * __width < __few || __width < __copies || __width >> 31)
    return false;

  // If one of these calls fails, so does the kernel's launch.
  int __ordinal;
  if (cudaGetDevice(&__ordinal) || __ordinal >= 32)
    return false;
  __fit __gpu = {__atomic_load_n(__gpus + __ordinal, /*relaxed*/ 0)};
  if (!__gpu.__is.__known) {
    // Asking could overwrite an error that the program has yet to read.
    if (cudaPeekAtLastError())
      return false;
    __gpu = __examine(__original, __twin, __ordinal);
    __atomic_store_n(__gpus + __ordinal, __gpu.__word, /*relaxed*/ 0);
  }

  // A size that wraps here is refused for both kernels alike.
  unsigned __threads = __shape->x * __shape->y * __shape->z;
  dim3 __fewer((__width + __copies - 1) / __copies, __whole->y, __whole->z);
  if (__threads - 1 >= __gpu.__is.__max_threads ||
      !__fills(__gpu, __rows * __fewer.x, __threads, __waves) ||
      (*__bytes && !__has_room(__original, __gpu, *__bytes)) ||
      __is_captured(*__stream))
    return false;

  void *__all[64];
  for (unsigned __n = 0; __n != __count; ++__n)
    __all[__n] = __arguments[__n];
  __all[__count] = &__width;
  cudaLaunchKernel(__twin, __fewer, *__shape, __all, *__bytes, *__stream);
  return true;
}

#endif // __PTXFOLD_TWINS_H__
