//===- __ptxfold_nvcc_memory.h - Address spaces, copies -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef __PTXFOLD_NVCC_MEMORY_H__
#define __PTXFOLD_NVCC_MEMORY_H__

#pragma clang system_header

#define __PTXFOLD_IN(__space) __attribute__((__address_space__(__space)))

#define __PTXFOLD_SPACE(__name, __title, __ptx, __number)                      \
  __PTXFOLD_BUILTIN unsigned __nv_is##__title##_impl(const void *__p) {        \
    return __nvvm_isspacep_##__ptx(__p);                                       \
  }                                                                            \
  __PTXFOLD_BUILTIN size_t __nv_cvta_generic_to_##__name##_impl(               \
      const void *__p) {                                                       \
    return (size_t)(__PTXFOLD_IN(__number) void *)__p;                         \
  }                                                                            \
  __PTXFOLD_BUILTIN void *__nv_cvta_##__name##_to_generic_impl(size_t __p) {   \
    return (void *)(__PTXFOLD_IN(__number) void *)__p;                         \
  }
__PTXFOLD_SPACE(global, Global, global, 1)
__PTXFOLD_SPACE(shared, Shared, shared, 3)
__PTXFOLD_SPACE(constant, Constant, const, 4)
__PTXFOLD_SPACE(local, Local, local, 5)

__PTXFOLD_BUILTIN unsigned __nvvm_get_smem_pointer(void *__p) {
  return __nv_cvta_generic_to_shared_impl(__p);
}
__PTXFOLD_BUILTIN unsigned __nv_isClusterShared_impl(const void *__p) {
  return __nvvm_isspacep_shared_cluster(__p);
}
__PTXFOLD_BUILTIN unsigned __nv_isGridConstant_impl(const void *__p) {
  unsigned __result;
  __asm__("{ .reg .pred p; isspacep.param p, %1; selp.u32 %0, 1, 0, p; }"
          : "=r"(__result)
          : "l"(__p));
  return __result;
}

// nvcc gives each later access a cache hint, so the kernel keeps its code.
void *__nv_associate_access_property_impl(const void *, unsigned long long)
    __attribute__((__unavailable__("PTXFold would lose the cache hint")));

#define __PTXFOLD_COPY_ASYNC(__size)                                           \
  __PTXFOLD_BUILTIN void __nv_memcpy_async_shared_global_##__size##_impl(      \
      void *__to, const void *__from, unsigned __read) {                       \
    __nvvm_cp_async_ca_shared_global_##__size(                                 \
        (__PTXFOLD_IN(3) void *)__to, (__PTXFOLD_IN(1) void *)__from, __read); \
  }
__PTXFOLD_COPY_ASYNC(4)
__PTXFOLD_COPY_ASYNC(8)
__PTXFOLD_COPY_ASYNC(16)

// The C copies and clears arrays with these.
#define __PTXFOLD_ALIGNED(__suffix, __bytes)                                   \
  typedef char __attribute__((__aligned__(__bytes))) __ptxfold_byte##__suffix; \
  __PTXFOLD_BUILTIN void *__gen_nvvm_memcpy##__suffix(                         \
      void *__to, const void *__from, size_t __size) {                         \
    __ptxfold_byte##__suffix *__t = __to, *__f = (void *)__from;               \
    return __builtin_memcpy(__t, __f, __size);                                 \
  }                                                                            \
  __PTXFOLD_BUILTIN void *__gen_nvvm_memset##__suffix(void *__to, int __v,     \
                                                      size_t __size) {         \
    __ptxfold_byte##__suffix *__t = __to;                                      \
    return __builtin_memset(__t, __v, __size);                                 \
  }
__PTXFOLD_ALIGNED(, 1)
__PTXFOLD_ALIGNED(_aligned1, 1)
__PTXFOLD_ALIGNED(_aligned2, 2)
__PTXFOLD_ALIGNED(_aligned4, 4)
__PTXFOLD_ALIGNED(_aligned8, 8)
__PTXFOLD_ALIGNED(_aligned16, 16)

#define memcpy(...) __builtin_memcpy(__VA_ARGS__)
#define memset(...) __builtin_memset(__VA_ARGS__)
#define __builtin_alloca(__size) __builtin_alloca_with_align(__size, 128)

#endif // __PTXFOLD_NVCC_MEMORY_H__
