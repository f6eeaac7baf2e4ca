//===- __ptxfold_nvcc_runtime.h - The C and C++ runtime -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The names that start with _Z or __cxa are those of the Itanium C++ ABI. There
// are no exceptions, so `new` returns null when the heap is full.
//
//===----------------------------------------------------------------------===//

#ifndef __PTXFOLD_NVCC_RUNTIME_H__
#define __PTXFOLD_NVCC_RUNTIME_H__

#pragma clang system_header

#define printf(...) __builtin_printf(__VA_ARGS__)

#define __prof_trigger(__counter)                                              \
  ({ __asm__ volatile("pmevent %0;" : : "n"(__counter)); })

// The driver has these.
void *__ptxfold_malloc(size_t) __asm__("malloc")
    __attribute__((__malloc__, __nothrow__));
void __ptxfold_free(void *) __asm__("free") __attribute__((__nothrow__));
void *__cuda_syscall_aligned_malloc(size_t, size_t);
void __assertfail(const char *, const char *, unsigned, const char *, size_t)
    __attribute__((__noreturn__));

__PTXFOLD_BUILTIN void __assert_fail(const char *__message, const char *__file,
                                     unsigned __line, const char *__function) {
  __assertfail(__message, __file, __line, __function, sizeof(char));
}

__PTXFOLD_BUILTIN void *__nv_aligned_device_malloc_impl(size_t __size,
                                                        size_t __alignment) {
  return __cuda_syscall_aligned_malloc(__size, __alignment);
}

#define __PTXFOLD_NEW_AND_DELETE(__new, __delete)                              \
  __PTXFOLD_BUILTIN void *__new##m(size_t __size) {                            \
    return __ptxfold_malloc(__size);                                           \
  }                                                                            \
  __PTXFOLD_BUILTIN void *__new##mSt11align_val_t(size_t __size,               \
                                                  size_t __alignment) {        \
    return __cuda_syscall_aligned_malloc(__size, __alignment);                 \
  }                                                                            \
  __PTXFOLD_BUILTIN void __delete##Pv(void *__p) { __ptxfold_free(__p); }      \
  __PTXFOLD_BUILTIN void __delete##Pvm(void *__p, size_t __size) {             \
    __ptxfold_free(__p);                                                       \
  }                                                                            \
  __PTXFOLD_BUILTIN void __delete##PvSt11align_val_t(void *__p,                \
                                                     size_t __alignment) {     \
    __ptxfold_free(__p);                                                       \
  }                                                                            \
  __PTXFOLD_BUILTIN void __delete##PvmSt11align_val_t(                         \
      void *__p, size_t __size, size_t __alignment) {                          \
    __ptxfold_free(__p);                                                       \
  }
__PTXFOLD_NEW_AND_DELETE(_Znw, _Zdl)
__PTXFOLD_NEW_AND_DELETE(_Zna, _Zda)

// nvcc leaves these entries of a virtual table null.
#define __cxa_pure_virtual 0
#define __cxa_deleted_virtual 0

// A constructor, a destructor or an operator delete.
typedef void (*__ptxfold_action)(void *);

__PTXFOLD_BUILTIN void __cxa_vec_ctor(void *__array, size_t __count,
                                      size_t __size,
                                      __ptxfold_action __construct,
                                      __ptxfold_action __destroy) {
  if (__construct)
    for (size_t __n = 0; __n != __count; ++__n)
      __construct((char *)__array + __n * __size);
}

__PTXFOLD_BUILTIN void __cxa_vec_cctor(void *__to, void *__from, size_t __count,
                                       size_t __size,
                                       void (*__copy)(void *, void *),
                                       __ptxfold_action __destroy) {
  if (__copy)
    for (size_t __n = 0; __n != __count; ++__n)
      __copy((char *)__to + __n * __size, (char *)__from + __n * __size);
}

__PTXFOLD_BUILTIN void __cxa_vec_dtor(void *__array, size_t __count,
                                      size_t __size,
                                      __ptxfold_action __destroy) {
  if (__destroy)
    while (__count--)
      __destroy((char *)__array + __count * __size);
}

// The cookie comes before the elements, and ends with their number.
__PTXFOLD_BUILTIN void *
__cxa_vec_new2(size_t __count, size_t __size, size_t __cookie,
               __ptxfold_action __construct, __ptxfold_action __destroy,
               void *(*__allocate)(size_t), void *__release) {
  char *__array = __allocate(__count * __size + __cookie);
  if (!__array)
    return 0;
  __array += __cookie;
  if (__cookie)
    ((size_t *)__array)[-1] = __count;
  __cxa_vec_ctor(__array, __count, __size, __construct, __destroy);
  return __array;
}
#define __cxa_vec_new3 __cxa_vec_new2
#define __cxa_vec_new(...) __cxa_vec_new2(__VA_ARGS__, _Znam, 0)

// Destroys the elements, and returns the size of the allocation.
__PTXFOLD_BUILTIN size_t __ptxfold_destroy_array(void *__array, size_t __size,
                                                 size_t __cookie,
                                                 __ptxfold_action __destroy) {
  size_t __count = __cookie ? ((size_t *)__array)[-1] : 0;
  __cxa_vec_dtor(__array, __count, __size, __destroy);
  return __count * __size + __cookie;
}

__PTXFOLD_BUILTIN void __cxa_vec_delete2(void *__array, size_t __size,
                                         size_t __cookie,
                                         __ptxfold_action __destroy,
                                         __ptxfold_action __release) {
  if (!__array)
    return;
  __ptxfold_destroy_array(__array, __size, __cookie, __destroy);
  __release((char *)__array - __cookie);
}
#define __cxa_vec_delete(...) __cxa_vec_delete2(__VA_ARGS__, _ZdaPv)

__PTXFOLD_BUILTIN void __cxa_vec_delete3(void *__array, size_t __size,
                                         size_t __cookie,
                                         __ptxfold_action __destroy,
                                         void (*__release)(void *, size_t)) {
  if (__array)
    __release((char *)__array - __cookie,
              __ptxfold_destroy_array(__array, __size, __cookie, __destroy));
}

#endif // __PTXFOLD_NVCC_RUNTIME_H__
