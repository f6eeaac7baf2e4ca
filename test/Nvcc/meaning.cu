// Each of these means one thing to nvcc and the host, and another to clang's
// own CUDA front end.
//
// DEFINE: %{flags} = -w -arch=sm_90 -DTHREAD_NUM=64 --expt-relaxed-constexpr \
// DEFINE:   -ptx %s -o %t.ptx
// DEFINE: %{run} = ptxfold-run %t.ptx --kernel k i32:0 | FileCheck %s
// RUN: %strict -std=c++17 %{flags} && %{run} --check-prefixes=CHECK,CXX17
// RUN: %strict -std=c++20 %{flags} && %{run} --check-prefixes=CHECK,CXX20
// RUN: %nvcc -std=c++20 %{flags} && %{run} --check-prefixes=CHECK,CXX20

#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <optional>
#include <utility>

#if CUDA_VERSION >= 11000
using Count = long long;
#else
using Count = int;
#endif
#include <cuda.h>

using Aligned = int __attribute__((aligned(16)));
struct Queue {
  char Closed;
  Aligned Last;
};

struct View {
  View() = default;
  float *Data;
  int Size;
};
struct Image : View {
  int Width, Last;
};

struct Message {
  int Kind;
  alignas(std::max_align_t) char Last;
};

#define PACKING 1
#pragma pack(push, PACKING)
struct Header {
  char Kind;
  int Last;
};
#pragma pack(pop)

/// The offset that the code uses, which the front end cannot fold.
template <typename T> __device__ __noinline__ int offsetOfLast(T *Object) {
  return reinterpret_cast<char *>(&Object->Last) -
         reinterpret_cast<char *>(Object);
}
template <typename T> __device__ int offsetOfLast() {
  T Object;
  return offsetOfLast(&Object);
}

__constant__ std::chrono::milliseconds Timeout = std::chrono::seconds(2);
__constant__ std::pair<int, int> Moves[2] = {{0, 1}, {7, 0}};
__device__ int Stride = sizeof(std::optional<std::pair<int, int>>);
constexpr unsigned long long Seventh = 0x1p63L / 7;

template <typename T> __device__ const char *signature() {
  return __PRETTY_FUNCTION__;
}

struct Slot {
  uintptr_t Address;
  int Value;
  __device__ Slot(int Value) : Address(uintptr_t(&this->Value)), Value(Value) {}
  __device__ Slot(const Slot &Other) : Slot(Other.Value) {}
};
struct Holder {
  Slot Inner;
};
__device__ int overwrite(Holder H) {
  H.Inner.Value = 9;
  return *reinterpret_cast<int *>(H.Inner.Address);
}

extern "C" __global__ void k(int Zero) {
  // CHECK: macros 64 4 0
  printf("macros %d %d %d\n", THREAD_NUM, int(sizeof(Count)),
         int(std::is_integral<__int128>::value));
  // CHECK: offsets 16 16 4
  printf("offsets %d %d %d\n", offsetOfLast<Queue>(), offsetOfLast<Message>(),
         offsetOfLast<Header>());
  // CXX17: derived 20
  // CXX20: derived 16
  printf("derived %d\n", offsetOfLast<Image>());
  // CHECK: values 2000 7 12 1317624576693539401
  printf("values %d %d %d %llu\n", int(Timeout.count()), Moves[Zero + 1].first,
         Stride, Seventh);
  // CHECK: powers 16785409 2.71828179834
  printf("powers %.0f %.14f\n", double(pow(float(Zero + 4097), 2)),
         pow(Zero + 1.00000001, Zero + 100000000));
  // CHECK: [with T = float]
  printf("%s\n", signature<float>());
  // CHECK: argument 9
  printf("argument %d\n", overwrite(Holder{Slot(Zero + 2)}));
}
