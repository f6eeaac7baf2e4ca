// A wrong constraint is reported where it stands.
// RUN: not clang++ -x cuda --cuda-device-only --cuda-gpu-arch=sm_60 \
// RUN:   -nocudainc -nocudalib -S %s -o %t.ptx 2>&1 | FileCheck %s
// RUN: not test -e %t.ptx

__attribute__((device)) void wide(__int128 X) {
  // CHECK: inline-asm.cu:[[@LINE+1]]:{{.*}}error: {{.*}}constraint 'q'
  asm volatile("// %0" : : "q"(X));
}
