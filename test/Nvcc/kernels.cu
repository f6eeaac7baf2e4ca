// nvcc's C lacks these attributes of a kernel, which are taken from its PTX.
//
// RUN: %strict -w -arch=sm_90 -ptx %s -o - | FileCheck %s
// RUN: %strict -w -arch=sm_90 -G -ptx %s -o %t.ptx
// RUN: ptxas -arch=sm_90 -g %t.ptx -o %t.cubin
// RUN: python3 -c 'import sys; names = open(sys.argv[1], "rb").read().split(b"\0"); \
// RUN:   sys.exit(not any(name.endswith(b"Visible") and b"__cuda" not in name for name in names))' %t.cubin

struct Descriptor {
  char Bytes[64];
};
struct Empty {};

__device__ __noinline__ void use(const void *Pointer) {
  asm volatile("prefetch.tensormap [%0];" ::"l"(Pointer) : "memory");
}

// Only the second is used in place.
// CHECK-LABEL: .entry constants(
// CHECK-NOT:   [constants_param_1
// CHECK:       .local {{.*}}[64]
// CHECK-NOT:   [constants_param_1
// CHECK:       cvta.param
// CHECK-NOT:   [constants_param_1
extern "C" __global__ void constants(Descriptor Copied,
                                     const __grid_constant__ Descriptor Kept) {
  use(&Copied);
  use(Kept.Bytes + 32);
}

// CHECK-LABEL: .entry bounded(
// CHECK-NEXT:  .param .align 1 .b8 bounded_param_0[1],
// CHECK:       .maxntid 128
// CHECK-NEXT:  .minnctapersm 2
// CHECK-NEXT:  .maxclusterrank 4
extern "C" __global__ void __launch_bounds__(128, 2, 4) bounded(Empty, int *P) {
  int Visible = *P;
  *P = Visible + 1;
}

// CHECK-LABEL: .entry clustered(
// CHECK:       .maxnreg 40
// CHECK-NEXT:  .reqnctapercluster 2, 2
// CHECK-NEXT:  .explicitcluster
extern "C" __global__ void __maxnreg__(40) __cluster_dims__(2, 2) clustered() {}
