// The documented limit on linking with nvcc's objects: nvcc passes a class with
// a copy constructor by address, and clang passes it by value. A reference to
// the class links.
// REQUIRES: cuda
// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{ours} = clang++ %cuda-flags --cuda-gpu-arch=sm_90 -O2 -fgpu-rdc \
// DEFINE:   --cuda-device-only -c %s -o use.cubin
// DEFINE: %{theirs} = %nvcc -arch=sm_90 -rdc=true -cubin %s -o get.cubin
// DEFINE: %{link} = nvlink -arch=sm_90 use.cubin get.cubin -o both.cubin

// RUN: %{ours} -DPARAMETER=Handle
// RUN: %{theirs} -DPARAMETER=Handle
// RUN: not %{link} 2>&1 | FileCheck %s
// CHECK: Prototype doesn't match for 'get'

// RUN: %{ours} -DPARAMETER=Reference
// RUN: %{theirs} -DPARAMETER=Reference
// RUN: %{link}

struct Handle {
  int V;
  __device__ Handle(int V) : V(V) {}
  __device__ Handle(const Handle &Other) : V(Other.V) {}
};
using Reference = const Handle &;

#ifdef __clang__
extern "C" __device__ int get(PARAMETER);
extern "C" __global__ void use(int *P) { *P = get(Handle(*P)); }
#else
extern "C" __device__ int get(PARAMETER H) { return H.V; }
#endif
