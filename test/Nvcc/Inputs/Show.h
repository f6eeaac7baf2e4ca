// For tests whose kernels must print the same under nvcc and ptxfold-nvcc.

#include <cstdio>
#include <cstring>

#define KERNEL(Name) extern "C" __global__ void Name(int One)
#define OUTLINED __device__ __noinline__
#define SHOW(...) printf("%s is %lld\n", #__VA_ARGS__, (long long)(__VA_ARGS__))

/// Neither compiler can tell what this returns.
template <typename T> OUTLINED T *hide(T *Pointer) {
  T *volatile Copy = Pointer;
  return Copy;
}
