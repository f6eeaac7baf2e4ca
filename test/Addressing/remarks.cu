// Each missed fold names a cure, and each cure brings the fold.
//
// RUN: clang++ -O3 -x cuda -nocudainc -nocudalib --cuda-device-only -S %s \
// RUN:   --cuda-gpu-arch=sm_90 -o %t.ptx -Rpass=ptxfold -Rpass-missed=ptxfold \
// RUN:   -fno-caret-diagnostics -foptimization-record-file=%t.yaml 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not="not folded"
// RUN: cat %t*.yaml | FileCheck %s --check-prefix=RECORD
//
// RECORD: Pass: ptxfold
// RECORD-NEXT: Name: unsigned-may-wrap

#define KERNEL extern "C" __attribute__((global)) void

// clang-format off
KERNEL unsignedIndex(int *p, unsigned i) {
  // CHECK: remarks.cu:[[@LINE+1]]:{{.*}} constant not folded: the unsigned index may wrap; use a signed index, or state its bound with __builtin_assume (unsigned-may-wrap)
  p[i + 33] = 0;
}

KERNEL curedBySignedIndex(int *p, int i) {
  // CHECK: remarks.cu:[[@LINE+1]]:{{.*}} folded 132 bytes
  p[i + 33] = 0;
}

KERNEL curedByBound(int *p, unsigned i) {
  __builtin_assume(i < 1000000);
  // CHECK: remarks.cu:[[@LINE+1]]:{{.*}} folded 132 bytes
  p[i + 33] = 0;
}

KERNEL mixedIndex(int *p, int row, unsigned lane) {
  int i = row + lane + 33;
  // CHECK: remarks.cu:[[@LINE+1]]:{{.*}} constant not folded: {{.*}} (signed-may-wrap)
  p[i] = 0;
}

KERNEL curedByAddingLast(int *p, int row, unsigned lane) {
  int i = row + lane;
  // CHECK: remarks.cu:[[@LINE+1]]:{{.*}} folded 132 bytes
  (p + i)[33] = 0;
}

KERNEL mixedCuredByBound(int *p, int row, unsigned lane) {
  __builtin_assume(row >= 0 && row < 1000000);
  __builtin_assume(lane < 32);
  int i = row + lane + 33;
  // CHECK: remarks.cu:[[@LINE+1]]:{{.*}} folded 132 bytes
  p[i] = 0;
}

KERNEL shortIndex(int *p, short x) {
  short i = x + 33;
  // CHECK: remarks.cu:[[@LINE+1]]:{{.*}} constant not folded: {{.*}} keep it in an int (short-may-wrap)
  p[i] = 0;
}

KERNEL curedByInt(int *p, short x) {
  int i = x + 33;
  // CHECK: remarks.cu:[[@LINE+1]]:{{.*}} folded 132 bytes
  p[i] = 0;
}
