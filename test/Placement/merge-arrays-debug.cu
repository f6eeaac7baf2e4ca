// A debugger finds each merged array, in shared memory (address class 8).
//
// RUN: clang++ -O2 -g --cuda-noopt-device-debug %device %s -o - \
// RUN:   | %assemble | FileCheck %s

// CHECK:      .shared .align 4 .b8 k_$_shared[96];
// CHECK:      .section .debug_info
// CHECK:      .b8 8 // DW_AT_address_class
// CHECK-NEXT: .b8 9 // DW_AT_location
// CHECK-NEXT: .b8 3
// CHECK-NEXT: .b64 k_$_shared
// CHECK:      .b8 8 // DW_AT_address_class
// CHECK-NEXT: .b8 11 // DW_AT_location
// CHECK-NEXT: .b8 3
// CHECK-NEXT: .b64 k_$_shared
// DW_OP_plus_uconst 64:
// CHECK-NEXT: .b8 35
// CHECK-NEXT: .b8 64
KERNEL k(int *Out, int I, int J) {
  __shared__ int First[16], Second[8];
  First[I] = Second[I] = J;
  __nvvm_bar_sync(0);
  *Out = First[J] + Second[J];
}
