// A kernel keeps nvcc's code if a width cannot be established. No other does.
// DEFINE: %{run} = ptxfold-run %t.ptx i64:0x7000000000000000 --kernel
// RUN: ptxfold-nvcc -w -arch=sm_90 -c %s -o %t.o
// RUN: ptxfold-nvcc --ptxfold-summary %t.o | FileCheck %s
// RUN: ptxfold-nvcc -w -arch=sm_90 -ptx %s -o %t.ptx
// RUN: %{run} cast | FileCheck %s --check-prefix=PRODUCT
// RUN: %{run} field | FileCheck %s --check-prefix=FIELD
// RUN: %{run} settled | FileCheck %s --check-prefix=PRODUCT
// RUN: ptxfold-nvcc -w -arch=sm_90 -ptx %s -o %t.ptx -DENUMERATION
// RUN: %{run} tagged | FileCheck %s --check-prefix=FIELD
// RUN: not %strict -w -arch=sm_90 -ptx %s -o %t.ptx -DVARIABLE 2>&1 \
// RUN:   | FileCheck %s --check-prefix=VARIABLE

// CHECK-DAG: in 'cast', a 'long long' in nvcc's C may stand for '__int128'
// CHECK-DAG: in 'field', a 'long long' in nvcc's C may stand for '__int128'
// CHECK: 1 of 3 kernels are from PTXFold

#include <cstdio>

__int128 wide();

// PRODUCT: 0x1.88p+125
extern "C" __global__ void cast(long A) {
  printf("%a\n", double(decltype(wide() + 1)(A) * A));
}

struct Record {
  decltype(wide() + 1) Unused;
  char Last;
};
struct Outer {
  Record Inner;
};

// FIELD: offset 16
extern "C" __global__ void field(long A) {
  Outer O;
  printf("offset %d\n", int(&O.Inner.Last - (char *)&O));
}

extern "C" __global__ void settled(long A) {
  decltype(wide() + 1) X = A;
  printf("%a\n", double(X * A + 1));
}

#ifdef ENUMERATION
// The C has no constant that shows this width.
enum class Side : __int128 { Left, Right };
struct Tagged {
  Side Tag;
  char Last;
};
extern "C" __global__ void tagged(long A) {
  Tagged T;
  printf("offset %d\n", int(&T.Last - (char *)&T));
}
#endif

#ifdef VARIABLE
// VARIABLE: may stand for '__int128' in the type of 'Global'
__device__ Outer Global;
#endif
