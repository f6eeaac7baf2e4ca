// __cluster_dims__ and __maxnreg__ give the directives that they give in nvcc.
//
// REQUIRES: cuda
// DEFINE: %{clang} = clang++ %cuda-flags -Wall -Werror -pedantic \
// DEFINE:   -Wno-ignored-attributes
// DEFINE: %{ptx} = %{clang} --cuda-device-only -S %s -o -
// DEFINE: %{check} = FileCheck %s < %t.ptx && \
// DEFINE:   FileCheck %s --check-prefix=TEMPLATE < %t.ptx
// RUN: %{ptx} --cuda-gpu-arch=sm_90 -O2 | %assemble > %t.ptx && %{check}
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t.ptx && %{check}
//
// They survive link-time optimization, and the host can launch the kernels.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %{clang} --cuda-gpu-arch=sm_90 -O2 -fgpu-rdc -foffload-lto -c %s -o a.o
// RUN: clang++ --offload-link -O2 -Xoffload-linker --save-temps a.o
// RUN: cat *.s > %t.ptx && %{check}
//
// RUN: not %{ptx} --cuda-gpu-arch=sm_80 2>&1 | FileCheck %s --check-prefix=OLD
// OLD: error: 'cluster_dims' is not supported for this GPU architecture
//
// RUN: not %{ptx} --cuda-gpu-arch=sm_90 -DWRONG 2>&1 \
// RUN:   | FileCheck %s --check-prefix=WRONG

extern "C" {
// CHECK:     .entry at_launch(){{$}}
// CHECK-NOT: .reqnctapercluster
// CHECK:     .explicitcluster
// CHECK-NOT: .reqnctapercluster
__global__ void __cluster_dims__() at_launch() {}

// CHECK:     .entry one(){{$}}
// CHECK-DAG: .explicitcluster
// CHECK-DAG: .reqnctapercluster 4, 1, 1
__global__ void __cluster_dims__(4) one() {}

// CHECK:     .entry declared(){{$}}
// CHECK-DAG: .explicitcluster
// CHECK-DAG: .reqnctapercluster 2, 8, 1
__global__ void __cluster_dims__(2, 8) declared();
__global__ void declared() {}

// CHECK: .entry registers(){{$}}
// CHECK: .maxnreg 40
__global__ void __maxnreg__(40) registers() {}

// CHECK: .entry bounded(){{$}}
// CHECK: .maxclusterrank 4
__global__ void __launch_bounds__(128, 2, 4) bounded() {}
}

template <int A, int B> struct Sum {
  static constexpr size_t Value = A + B;
};

// TEMPLATE:     .entry _Z9dependentILi2EEvv(){{$}}
// TEMPLATE-DAG: .explicitcluster
// TEMPLATE-DAG: .reqnctapercluster 2, 1, 3
template <int N>
__global__ void __cluster_dims__(N, 1, Sum<N, 1>::Value) dependent() {}

int main(int Count, char **) {
  if (Count > 1)
    dependent<2><<<dim3(2, 1, 3), 32>>>();
}

#ifdef WRONG
extern "C" {
// WRONG: function 'negative': __cluster_dims__ takes up to 3 positive integers
__global__ void __cluster_dims__(-2) negative() {}
// WRONG: function 'four': __cluster_dims__ takes up to 3 positive integers
__global__ void __cluster_dims__(1, 1, 1, 1) four() {}
// WRONG: function 'twice': it has conflicting values for __cluster_dims__
__global__ void __cluster_dims__(2) __cluster_dims__(4) twice() {}
// WRONG: function 'sized': __block_size__ needs sm_90 and PTX 9.0
__global__ void __block_size__((64, 2, 1)) sized() {}
}
#endif
