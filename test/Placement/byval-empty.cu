// A launch passes arguments by position, so an empty one keeps its slot.
//
// RUN: clang++ %device -O2 %s -o - | %assemble > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: head -c 4 /dev/zero > %t.out
// RUN: ptxfold-run %t.ptx --kernel=store bytes:00 buf:%t.out i32:7
// RUN: od -An -td4 %t.out | FileCheck %s --check-prefix=RESULT
// RESULT: {{^ *7$}}

struct Nothing {
  int None[0];
};

// CHECK:      .entry store(
// CHECK-NEXT: .param .align 4 .b8 store_param_0[1],
// CHECK-NEXT: store_param_1,
// CHECK-NEXT: store_param_2
KERNEL store(Nothing, int *Out, int Value) { *Out = Value; }
