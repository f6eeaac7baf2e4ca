// ptxas does not read \" in a string, so a quote in a path is written in octal.
// RUN: rm -rf %t && mkdir -p '%t/3.5" disk\' && cp %s '%t/3.5" disk\/k.cu'
// RUN: cd '%t/3.5" disk\'
// RUN: clang++ -O3 -gline-tables-only --cuda-gpu-arch=sm_90 --cuda-device-only \
// RUN:   -Wno-unknown-cuda-version -nocudainc -nocudalib -S k.cu -o %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %assemble < %t.ptx
// CHECK: .file {{.*}}3.5\042 disk\\/k.cu"
__attribute__((global)) void one(int *Y) { *Y = 1; }
