//===- __ptxfold_nvcc_atomics.h - The __nv_atomic functions ---------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// nvcc has these built in. clang ignores an atomic's scope on NVPTX, so each
// operation is a member of a class that is named after its scope, and
// ptxfold-nvcc sets the scope in the IR. The scopes are numbered as
// __NV_THREAD_SCOPE_* are, and the orders as both compilers number them.
//
//===----------------------------------------------------------------------===//

#ifndef __PTXFOLD_NVCC_ATOMICS_H__
#define __PTXFOLD_NVCC_ATOMICS_H__

enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};

enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};

#define __PTXFOLD_FOR_EACH_UPDATE(_Do)                                         \
  _Do(add) _Do(sub) _Do(and) _Do(or) _Do(xor) _Do(min) _Do(max)

template <int _Scope> struct __ptxfold_atomic {
#define __PTXFOLD_MEMBER(__op)                                                 \
  template <class _Tp>                                                         \
  __PTXFOLD_INLINE __PTXFOLD_VALUE __fetch_##__op(                             \
      _Tp *__p, __PTXFOLD_VALUE __v, int __order) {                            \
    return __atomic_fetch_##__op(__p, __v, __order);                           \
  }
  __PTXFOLD_FOR_EACH_UPDATE(__PTXFOLD_MEMBER)
#undef __PTXFOLD_MEMBER

  template <class _Tp, class _Up>
  __PTXFOLD_INLINE void __load(_Tp *__p, _Up *__result, int __order) {
    __atomic_load(__p, __result, __order);
  }
  template <class _Tp, class _Up>
  __PTXFOLD_INLINE void __store(_Tp *__p, _Up *__v, int __order) {
    __atomic_store(__p, __v, __order);
  }
  template <class _Tp, class _Up>
  __PTXFOLD_INLINE void __exchange(_Tp *__p, _Up *__v, _Up *__result,
                                   int __order) {
    __atomic_exchange(__p, __v, __result, __order);
  }
  template <class _Tp, class _Up>
  __PTXFOLD_INLINE bool __compare_exchange(_Tp *__p, _Up *__expected, _Up *__v,
                                           int __success, int __failure) {
    return __atomic_compare_exchange(__p, __expected, __v, false, __success,
                                     __failure);
  }
  __PTXFOLD_INLINE void __fence(int __order) { __atomic_thread_fence(__order); }
};

// nvcc gives a thread's scope to its block.
#define __PTXFOLD_IN_SCOPE(...)                                                \
  (__scope <= 1 ? __ptxfold_atomic<1>::__VA_ARGS__                             \
   : __scope == 2 && __CUDA_ARCH__ >= 900                                      \
       ? __ptxfold_atomic<(__CUDA_ARCH__ >= 900 ? 2 : 3)>::__VA_ARGS__         \
   : __scope <= 3 ? __ptxfold_atomic<3>::__VA_ARGS__                           \
                  : __ptxfold_atomic<4>::__VA_ARGS__)

#define __PTXFOLD_UPDATE(__op)                                                 \
  template <class _Tp>                                                         \
  __PTXFOLD_INLINE __PTXFOLD_VALUE __nv_atomic_fetch_##__op(                   \
      _Tp *__p, __PTXFOLD_VALUE __v, int __order, int __scope = 4) {           \
    return __PTXFOLD_IN_SCOPE(__fetch_##__op(__p, __v, __order));              \
  }                                                                            \
  template <class _Tp>                                                         \
  __PTXFOLD_INLINE void __nv_atomic_##__op(_Tp *__p, __PTXFOLD_VALUE __v,      \
                                           int __order, int __scope = 4) {     \
    __nv_atomic_fetch_##__op(__p, __v, __order, __scope);                      \
  }
__PTXFOLD_FOR_EACH_UPDATE(__PTXFOLD_UPDATE)

template <class _Tp>
__PTXFOLD_INLINE void __nv_atomic_load(_Tp *__p, __PTXFOLD_VALUE *__result,
                                       int __order, int __scope = 4) {
  __PTXFOLD_IN_SCOPE(__load(__p, __result, __order));
}

template <class _Tp>
__PTXFOLD_INLINE __PTXFOLD_VALUE __nv_atomic_load_n(_Tp *__p, int __order,
                                                    int __scope = 4) {
  __PTXFOLD_VALUE __result;
  __nv_atomic_load(__p, &__result, __order, __scope);
  return __result;
}

template <class _Tp>
__PTXFOLD_INLINE void __nv_atomic_store(_Tp *__p, __PTXFOLD_VALUE *__v,
                                        int __order, int __scope = 4) {
  __PTXFOLD_IN_SCOPE(__store(__p, __v, __order));
}

template <class _Tp>
__PTXFOLD_INLINE void __nv_atomic_store_n(_Tp *__p, __PTXFOLD_VALUE __v,
                                          int __order, int __scope = 4) {
  __nv_atomic_store(__p, &__v, __order, __scope);
}

template <class _Tp>
__PTXFOLD_INLINE void __nv_atomic_exchange(_Tp *__p, __PTXFOLD_VALUE *__v,
                                           __PTXFOLD_VALUE *__result,
                                           int __order, int __scope = 4) {
  __PTXFOLD_IN_SCOPE(__exchange(__p, __v, __result, __order));
}

template <class _Tp>
__PTXFOLD_INLINE __PTXFOLD_VALUE __nv_atomic_exchange_n(_Tp *__p,
                                                        __PTXFOLD_VALUE __v,
                                                        int __order,
                                                        int __scope = 4) {
  __PTXFOLD_VALUE __result;
  __nv_atomic_exchange(__p, &__v, &__result, __order, __scope);
  return __result;
}

template <class _Tp>
__PTXFOLD_INLINE bool
__nv_atomic_compare_exchange(_Tp *__p, __PTXFOLD_VALUE *__expected,
                             __PTXFOLD_VALUE *__v, bool, int __success,
                             int __failure, int __scope = 4) {
  return __PTXFOLD_IN_SCOPE(
      __compare_exchange(__p, __expected, __v, __success, __failure));
}

template <class _Tp>
__PTXFOLD_INLINE bool
__nv_atomic_compare_exchange_n(_Tp *__p, __PTXFOLD_VALUE *__expected,
                               __PTXFOLD_VALUE __v, bool __weak, int __success,
                               int __failure, int __scope = 4) {
  return __nv_atomic_compare_exchange(__p, __expected, &__v, __weak, __success,
                                      __failure, __scope);
}

__PTXFOLD_INLINE void __nv_atomic_thread_fence(int __order, int __scope = 4) {
  __PTXFOLD_IN_SCOPE(__fence(__order));
}

#endif // __PTXFOLD_NVCC_ATOMICS_H__
