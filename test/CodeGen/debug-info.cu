// REQUIRES: cuda
// DEFINE: %{ptx} = clang++ %cuda-flags --cuda-device-only -nocudainc \
// DEFINE:   --cuda-gpu-arch=sm_90 -mllvm -verify-machineinstrs -S %s -o -
// RUN: %{ptx} -O0 -g | %assemble -g \
// RUN:   | FileCheck %s --check-prefixes=CHECK,FULL,STACK
// RUN: %{ptx} -O2 -g --cuda-noopt-device-debug | %assemble -g \
// RUN:   | FileCheck %s --check-prefixes=CHECK,FULL
// RUN: %{ptx} -O2 -gline-tables-only | %assemble | FileCheck %s

// Line tables do not change the instructions.
// DEFINE: %{instructions} = sed -n 's,[[:space:]]*//.*,,; /^[^.]*[a-z].*;/p'
// RUN: %{ptx} -O2 | %{instructions} > %t.plain
// RUN: %{ptx} -O2 -gline-tables-only | %{instructions} > %t.lines
// RUN: grep ld.global %t.plain && diff %t.plain %t.lines

// FULL: .target sm_90, debug
__attribute__((shared)) int Tile[4];
__attribute__((device)) int Bias;

__attribute__((device)) inline int twice(int X) { return X * 2 + Bias; }

// CHECK-LABEL: .entry sum(
extern "C" __attribute__((global)) void sum(int *P) {
  int Local[2] = {P[0], P[1]};
  // CHECK: .loc 1 [[@LINE+1]]
  Tile[1] = 2;
  for (int I = 0; I < P[3]; ++I)
    P[2] += twice(Local[P[I]]);
}

// CHECK: .file 1 "{{.*}}debug-info.cu"
// FULL: .section .debug_info
// FULL: .b64 Tile
// STACK: .b64 __local_depot
