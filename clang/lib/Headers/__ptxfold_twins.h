//===- __ptxfold_twins.h - Launches a kernel's merged twin ----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The host code of a file with twins gets this text. It may come before CUDA's
// headers, or after they have been preprocessed, and be compiled as C++03. So
// it includes nothing, and declares the runtime's functions under names of its
// own.
//
// A launch goes to the twin only if it is certain to have the same outcome. All
// others, and all that are in doubt, are left to the kernel.
//
//===----------------------------------------------------------------------===//

#ifndef __PTXFOLD_TWINS_H__
#define __PTXFOLD_TWINS_H__

namespace __ptxfold_twins {

struct __dim3 {
  unsigned __x, __y, __z;
};

/// cudaFuncAttributes, with room to grow.
struct __attributes {
  __SIZE_TYPE__ __shared, __constant, __local;
  int __max_threads, __registers, __ptx, __binary, __cache_mode;
  int __max_dynamic_shared, __carveout, __needs_cluster, __cluster_width;
  int __rest[113];
};

/// Values of cudaDeviceAttr.
enum { __processors = 16, __threads_on_each = 39, __blocks_on_each = 106 };

extern "C" {
char *__ptxfold_getenv(const char *) __asm__("getenv");
int __ptxfold_peek_error() __asm__("cudaPeekAtLastError");
int __ptxfold_clear_error() __asm__("cudaGetLastError");
int __ptxfold_get_device(int *) __asm__("cudaGetDevice");
int __ptxfold_ask_device(int *, int, int) __asm__("cudaDeviceGetAttribute");
int __ptxfold_ask_kernel(__attributes *,
                         const void *) __asm__("cudaFuncGetAttributes");
int __ptxfold_is_capturing(void *, int *) __asm__("cudaStreamIsCapturing");
int __ptxfold_launch(const void *, __dim3, __dim3, void **, __SIZE_TYPE__,
                     void *) __asm__("cudaLaunchKernel");
void __ptxfold_register(void **, const void *, const char *, const char *, int,
                        void *, void *, void *, void *,
                        void *) __asm__("__cudaRegisterFunction");
}

/// What is known of a twin on one GPU. It is zero until the first large launch.
union __fit {
  __UINT64_TYPE__ __word;
  struct {
    unsigned __known : 1;
    /// Zero if the twin is not to be used.
    unsigned __max_threads : 11;
    unsigned __max_dynamic_shared : 20;
    unsigned __processors : 12, __threads_on_each : 13, __blocks_on_each : 7;
  } __is;
};

/// The runtime knows a kernel by an address in the host's code. The twin's is
/// a few bytes further on, so where several files define the kernel, the
/// runtime takes both from the same one.
static inline const void *__key(const void *__kernel, unsigned __copies) {
  return static_cast<const char *>(__kernel) + __builtin_ctz(__copies);
}

/// Asks the runtime, which has no error to report.
static inline __fit __examine(const void *__kernel, unsigned __copies,
                              int __device) {
  __fit __found = {0};
  __found.__is.__known = 1;
  const char *__wanted = __ptxfold_getenv("PTXFOLD_TWINS");
  if (__wanted && __wanted[0] == '0' && !__wanted[1])
    return __found;

  __attributes __own = __attributes(), __twin = __attributes();
  int __count = 0, __threads = 0, __blocks = 0;
  if (__ptxfold_ask_kernel(&__own, __kernel) ||
      __ptxfold_ask_kernel(&__twin, __key(__kernel, __copies)) ||
      __ptxfold_ask_device(&__count, __processors, __device) ||
      __ptxfold_ask_device(&__threads, __threads_on_each, __device) ||
      __ptxfold_ask_device(&__blocks, __blocks_on_each, __device)) {
    __ptxfold_clear_error();
    return __found;
  }
  // The twin spills, or the program has set something for the kernel alone.
  if (__twin.__local > __own.__local || __own.__needs_cluster ||
      __own.__cluster_width || __own.__carveout != __twin.__carveout)
    return __found;
  __found.__is.__max_threads = __own.__max_threads < __twin.__max_threads
                                   ? __own.__max_threads
                                   : __twin.__max_threads;
  __found.__is.__max_dynamic_shared = __twin.__max_dynamic_shared;
  __found.__is.__processors = __count;
  __found.__is.__threads_on_each = __threads;
  __found.__is.__blocks_on_each = __blocks;
  return __found;
}

/// Whether \p __merged blocks of \p __threads fill the GPU \p __waves times.
static inline bool __fills(__fit __gpu, __UINT64_TYPE__ __merged,
                           unsigned __threads, unsigned __waves) {
  const unsigned __warp = 32;
  __UINT64_TYPE__ __each = __waves * __gpu.__is.__processors;
  return __merged >= __each * __gpu.__is.__blocks_on_each ||
         __merged * ((__threads + __warp - 1) & -__warp) >=
             __each * __gpu.__is.__threads_on_each;
}

/// The program may lower the kernel's limit at any time.
static inline bool __has_room(const void *__kernel, __fit __gpu,
                              __SIZE_TYPE__ __shared) {
  __attributes __own;
  return __shared <= __gpu.__is.__max_dynamic_shared &&
         !__ptxfold_ask_kernel(&__own, __kernel) &&
         __shared <= static_cast<unsigned>(__own.__max_dynamic_shared);
}

extern "C" {

static __attribute__((used)) void
__ptxfold_register_twin(void **, const void *, const char *,
                        unsigned) __asm__("__ptxfold_register_twin");
static void __ptxfold_register_twin(void **__binary, const void *__kernel,
                                    const char *__name, unsigned __copies) {
  __ptxfold_register(__binary, __key(__kernel, __copies), __name, __name, -1, 0,
                     0, 0, 0, 0);
}

/// Returns whether it has launched the twin, well or not. \p __gpus has a word
/// for each of 32 GPUs. The last four are what __cudaPopCallConfiguration gave.
static __attribute__((used)) bool
__ptxfold_launch_twin(void *, const void *, unsigned, unsigned, unsigned,
                      void **, unsigned, const void *, const void *,
                      const void *,
                      const void *) __asm__("__ptxfold_launch_twin");
static bool __ptxfold_launch_twin(void *__gpus, const void *__kernel,
                                  unsigned __copies, unsigned __waves,
                                  unsigned __per_thread, void **__arguments,
                                  unsigned __count, const void *__grid_at,
                                  const void *__block_at,
                                  const void *__shared_at,
                                  const void *__stream_at) {
  __dim3 __grid, __block;
  __builtin_memcpy(&__grid, __grid_at, sizeof __grid);
  // Any GPU starts this many blocks in about the time that a launch takes.
  const unsigned __few = 4096;
  __UINT64_TYPE__ __rows =
      static_cast<__UINT64_TYPE__>(__grid.__y) * __grid.__z;
  if (__rows * __grid.__x < __few || __grid.__x < __copies ||
      __grid.__x > __INT_MAX__)
    return false;

  // If one of these calls fails, so does the kernel's launch.
  int __device = 0;
  if (__ptxfold_get_device(&__device) || __device >= 32)
    return false;
  __UINT64_TYPE__ *__saved = static_cast<__UINT64_TYPE__ *>(__gpus) + __device;
  __fit __gpu = {__atomic_load_n(__saved, __ATOMIC_RELAXED)};
  if (!__gpu.__is.__known) {
    // Asking could overwrite an error that the program has yet to read.
    if (__ptxfold_peek_error())
      return false;
    __gpu = __examine(__kernel, __copies, __device);
    __atomic_store_n(__saved, __gpu.__word, __ATOMIC_RELAXED);
  }

  __SIZE_TYPE__ __shared;
  void *__stream;
  __builtin_memcpy(&__block, __block_at, sizeof __block);
  __builtin_memcpy(&__shared, __shared_at, sizeof __shared);
  __builtin_memcpy(&__stream, __stream_at, sizeof __stream);
  // A size that wraps here is refused for both kernels alike.
  unsigned __threads = __block.__x * __block.__y * __block.__z;
  unsigned __width = __grid.__x;
  __grid.__x = (__width + __copies - 1) >> __builtin_ctz(__copies);
  if (__threads - 1 >= __gpu.__is.__max_threads ||
      !__fills(__gpu, __rows * __grid.__x, __threads, __waves) ||
      (__shared && !__has_room(__kernel, __gpu, __shared)))
    return false;

  // This is cudaStreamPerThread. The legacy stream cannot be captured.
  if (!__stream && __per_thread)
    __stream = reinterpret_cast<void *>(2);
  int __captured = 0;
  if (__stream && (__ptxfold_is_capturing(__stream, &__captured) || __captured))
    return false;

  void *__all[64];
  for (unsigned __n = 0; __n != __count; ++__n)
    __all[__n] = __arguments[__n];
  __all[__count] = &__width;
  __ptxfold_launch(__key(__kernel, __copies), __grid, __block, __all, __shared,
                   __stream);
  return true;
}
}

} // namespace __ptxfold_twins

#endif // __PTXFOLD_TWINS_H__
