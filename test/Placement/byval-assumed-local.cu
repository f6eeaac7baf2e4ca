// LLVM passes the original of a local copy to a function that only reads it.
// That function may still assume, or test, that its argument is local.
//
// RUN: clang++ %device -O3 %s -o - | %assemble > %t.ptx
// DEFINE: %{s} = bytes:0b000000160000002100000000000000
// RUN: head -c 16 /dev/zero > %t.out && printf '\1\0\0\0\2\0\0\0\3\0\0\0\4\0\0\0' > %t.in
// RUN: ptxfold-run %t.ptx --kernel=parameter buf:%t.out %{s} i32:2
// RUN: ptxfold-run %t.ptx --kernel=grid_constant buf:%t.out %{s} i32:1
// RUN: ptxfold-run %t.ptx --kernel=global buf:%t.out buf:%t.in i32:3
// RUN: ptxfold-run %t.ptx --kernel=tested buf:%t.out %{s} i32:0
// RUN: od -An -td4 %t.out | FileCheck %s
// CHECK: 33 22 4 11

#define NOINLINE __device__ __attribute__((noinline))

struct S {
  int A[4];
};

NOINLINE int get(const S *P, int I) {
  __builtin_assume(__nvvm_isspacep_local(P));
  return P->A[I];
}

KERNEL parameter(int *Out, S Original, int I) {
  S Copy = Original;
  Out[0] = get(&Copy, I);
}

KERNEL grid_constant(int *Out, const __grid_constant__ S Original, int I) {
  S Copy = Original;
  Out[1] = get(&Copy, I);
}

KERNEL global(int *Out, const S *Original, int I) {
  S Copy = *Original;
  Out[2] = get(&Copy, I);
}

NOINLINE int getIfLocal(const int *P) {
  return __nvvm_isspacep_local(P) ? *P : -1;
}
NOINLINE int passOn(const S *P, int I) { return getIfLocal(P->A + I); }

KERNEL tested(int *Out, S Original, int I) {
  S Copy = Original;
  Out[3] = passOn(&Copy, I);
}
