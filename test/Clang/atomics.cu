// CUDA's atomic functions are relaxed, and the language's own atomics are not.
//
// REQUIRES: cuda
// DEFINE: %{flags} = %cuda-flags --cuda-device-only --cuda-gpu-arch=sm_90 -S
//
// Each function has the same atomics and fences in its SASS as with nvcc.
// DEFINE: %{atomics} = sed -En 's/^\.text\.(.*):/\1/p; \
// DEFINE:   s/.* ((ATOM|RED|MEMBAR|CCTL|ERRBAR)[A-Za-z0-9_.]*).*/\1/p' \
// DEFINE:   | sed -z 's/\n\([A-Z]\)/ \1/g' | sort
// RUN: clang++ %{flags} -O2 %S/Inputs/atomic-functions.cu -o %t.ptx
// RUN: ptxas -arch=sm_90 %t.ptx -o %t.cubin
// RUN: nvdisasm -c %t.cubin | %{atomics} > %t.ours
// RUN: %nvcc -arch=sm_90 -cubin %S/Inputs/atomic-functions.cu -o %t.cubin
// RUN: nvdisasm -c %t.cubin | %{atomics} > %t.nvcc
// RUN: grep -c ' ATOM' %t.ours | grep -x 108
// RUN: diff %t.ours %t.nvcc
//
// RUN: clang++ %{flags} -O2 %s -o - | %assemble \
// RUN:   | FileCheck %s --check-prefixes=CHECK,RELAXED,EXPLICIT
// RUN: clang++ %{flags} -O0 %s -o - | %assemble \
// RUN:   | FileCheck %s --check-prefixes=CHECK,RELAXED,EXPLICIT
// RUN: clang++ %{flags} -O2 -mllvm -ptxfold-strict-atomics %s -o - \
// RUN:   | FileCheck %s --check-prefixes=CHECK,STRICT,EXPLICIT
//
// The plugin alone does the same, and so does code generation at link time.
// RUN: %stock-clang -fplugin=%plugin %{flags} -O2 %s -o - \
// RUN:   | FileCheck %s --check-prefixes=CHECK,RELAXED,EXPLICIT
// RUN: %stock-clang -fplugin=%plugin %{flags} -O0 -fgpu-rdc %s -o - \
// RUN:   | FileCheck %s --check-prefixes=CHECK,RELAXED,EXPLICIT
// RUN: %stock-clang -fplugin=%plugin %{flags} -O2 -fgpu-rdc -foffload-lto \
// RUN:   -emit-llvm %s -o - | opt -passes='lto<O2>' | %llc -mcpu=sm_90 \
// RUN:   | FileCheck %s --check-prefixes=CHECK,RELAXED,EXPLICIT
//
// Stock clang's atomicAdd cannot be told from an atomic that needs its fence.
// RUN: clang++ %{flags} -O2 -emit-llvm %s -o %t.ours.ll
// RUN: %stock-clang %{flags} -O2 -emit-llvm -DOTHER %s -o %t.stock.ll
// RUN: llvm-link %t.ours.ll %t.stock.ll | %llc -mcpu=sm_90 \
// RUN:   | FileCheck %s --check-prefixes=CHECK,RELAXED,EXPLICIT,OTHER

#ifndef OTHER
// CHECK-LABEL: .entry cuda_functions(
// RELAXED-NOT: fence
// STRICT:      fence.sc.sys;
// STRICT-NEXT: atom.acquire.sys.global.add.u32
// STRICT:      fence.sc.sys;
// STRICT-NEXT: atom.acquire.sys.global.cas.b32
extern "C" __global__ void cuda_functions(int *P, unsigned short *Short) {
  atomicAdd(P, 1);
  atomicCAS(P, 2, 3);
  atomicCAS(Short, 4, 5);
}

// CHECK-LABEL:   .entry sequential(
// EXPLICIT:      fence.sc.sys;
// EXPLICIT-NEXT: atom.acquire.sys{{(.global)?}}.add.u32
extern "C" __global__ void sequential(int *P) {
  __atomic_fetch_add(P, 1, __ATOMIC_SEQ_CST);
}

// CHECK: atom.relaxed.cta{{(.global)?}}.max.u32
extern "C" __global__ void unsigned_max(unsigned *P, unsigned V) {
  atomicMax_block(P, V);
}
#else
// OTHER-LABEL: .entry from_stock(
// OTHER:       fence.sc.sys;
// OTHER-NEXT:  atom.acquire.sys.global.add.u32
extern "C" __global__ void from_stock(int *P) { atomicAdd(P, 1); }
#endif
