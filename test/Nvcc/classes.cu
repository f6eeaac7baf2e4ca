// A class that is passed by value keeps its identity, and a closure its layout.
//
// RUN: %strict -arch=sm_80 --extended-lambda -ptx %s -o - | FileCheck %s

struct Owner {
  int *Count;
  __device__ Owner(int *Count) : Count(Count) {}
  __device__ Owner(Owner &&Other) : Count(Other.Count) {
    Other.Count = nullptr;
  }
  __device__ ~Owner() {
    if (Count)
      ++*Count;
  }
};

__device__ void sink(Owner O) { Owner Last(static_cast<Owner &&>(O)); }

// CHECK-LABEL: .entry destroysOnce(
// CHECK: st.global.u32 [%rd{{[0-9]+}}], 41;
// CHECK: ret;
extern "C" __global__ void destroysOnce(int *P) {
  *P = 40;
  sink(Owner(P));
}

struct Inner {
  int *Self, Value;
  __device__ Inner(int Value) : Self(&this->Value), Value(Value) {}
  __device__ Inner(const Inner &Other) : Inner(Other.Value) {}
};

__device__ int overwrite(Inner I) {
  I.Value = 7;
  return *I.Self;
}

// CHECK-LABEL: .entry pointsToItself(
// CHECK: st.global.u32 [%rd{{[0-9]+}}], 7;
extern "C" __global__ void pointsToItself(int *P) { *P = overwrite(Inner(1)); }

// CHECK-COUNT-4: .entry {{.*}}4call
template <typename F> __global__ void call(F Function) { Function(1); }

struct Array {
  int *Data, Size;
  void fill(int By) {
    call<<<1, 1>>>([this] __device__(int I) { Data[I] = Size; });
    call<<<1, 1>>>([*this, By] __device__(int I) { Data[I] = Size + By; });
  }
};

void launch(int *P, int (*Next)(int), Array A) {
  int Table[3] = {1, 2, 3};
  const int Folded = 3;
  A.fill(2);
  call<<<1, 1>>>(
      [=] __device__(auto I) { P[I] = Table[I] + Folded + Next(I); });
  call<<<1, 1>>>([Q = P, A] __device__(int I) { Q[I] = A.Size; });
}
