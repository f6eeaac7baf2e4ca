// In a debug build, by-value parameters and their copies have DWARF locations.
//
// REQUIRES: cuda
// RUN: clang++ %device -O0 -g %s -o %t.ptx && FileCheck %s --check-prefix=PTX < %t.ptx
// RUN: ptxas -g -c -arch=sm_80 %t.ptx -o %t.cubin
// RUN: llvm-dwarfdump -n Passed -n Indexed -n Copy -n Unused -n Constant %t.cubin \
// RUN:   | FileCheck %s

struct Pair {
  int A, B[4];
};

// CHECK:      DW_AT_location
// CHECK-NEXT: DW_AT_name ("Passed")
__device__ int sum(Pair Passed) { return Passed.A + Passed.B[2]; }

// CHECK:      DW_AT_location
// CHECK-NEXT: DW_AT_name ("Indexed")
// CHECK:      DW_AT_location
// CHECK-NEXT: DW_AT_name ("Unused")
// CHECK:      DW_AT_location
// CHECK-NEXT: DW_AT_name ("Copy")
KERNEL pick(int *Out, Pair Indexed, Pair Unused) {
  Pair Copy = Indexed;
  *Out = Copy.A + Indexed.B[Out[1]];
}

// The program still sees a grid constant's own address.
// PTX-LABEL:  .entry address(
// PTX:        cvta.param
// CHECK:      DW_AT_location
// CHECK-NEXT: DW_AT_name ("Constant")
KERNEL address(const Pair **Out, const __grid_constant__ Pair Constant) {
  *Out = &Constant;
}
