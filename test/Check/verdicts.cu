// Planted faults are found, and rounding and races are told from them.
//
// RUN: rm -rf %t && mkdir -p "%t/é t" && cd %t && %planted %build %s -o app
// DEFINE: %{status} = sh -c 'ptxfold-check "$@" 2>&1; echo "status $?"' sh
// RUN: env TMPDIR="é t" %{status} ./app all | FileCheck %s
// RUN: rmdir "é t"
//
// CHECK:      launches compared blocks nvcc PTXFold twin's blocks results kernel
// CHECK-NEXT: 1 1 1 of 1 {{.*}} different wrong{{$}}
// CHECK-NEXT: launch 1, block (0,0,0): the builds differ at byte 36 of the
// CHECK-SAME: buffer of argument 2 (0x0000000a and 0x0000000b)
// CHECK-NEXT: identical readsWrong
// CHECK-NEXT: different unwritten
// CHECK-NEXT: at byte 8 of the variable 'Flags' (0x00000007 and 0x00000000)
// CHECK-NEXT: different initializer
// CHECK-NEXT: (0x00000005 and 0x00000006)
// CHECK-NEXT: different prints
// CHECK-NEXT: the builds differ in what they print
// CHECK-NEXT: different beyond
// CHECK-NEXT: only PTXFold's build fails: ptxfold.ptx:{{.*}} out of bounds
// CHECK-NEXT: different far
// CHECK-NEXT: the builds differ at byte 0
// CHECK-NEXT: close rounded
// CHECK-NEXT: the builds round differently
// CHECK-NEXT: close fused
// CHECK-NEXT: far apart, but only because they fuse
// CHECK-NEXT: unstable racing
// CHECK-NEXT: but so do two runs of nvcc's build
// CHECK-NEXT: different racingAndWrong
// CHECK-NEXT: at byte 4 of the variable 'Flags'
// CHECK-NEXT: identical compacts
// CHECK-NEXT: identical bothBeyond
// CHECK-NEXT: nvcc's build goes out of bounds
// CHECK-NEXT: skipped trapping
// CHECK-NEXT: skipped: nvcc's build fails: {{.*}} the kernel aborted
// CHECK-NEXT: skipped byZero
// CHECK-NEXT: divided an integer by zero
// CHECK-NEXT: skipped unknown
// CHECK-NEXT: skipped: {{.*}} the interpreter does not
// CHECK:      The results differ from nvcc's in 7 of 16 kernels.
// CHECK-NEXT: Compared 13 of 16 kernels: 3 identical, 2 close, 1 unstable,
// CHECK-SAME: 7 different, 3 skipped.
// CHECK:      status 2
//
// RUN: %{status} ./app rounded racing | grep -x 'status 0'
// RUN: %{status} sh -c './app rounded; exit 7' | grep -x 'status 7'
// RUN: %{status} sh -c './app wrong; ./app wrong; exit 7' > twice
// RUN: grep -E '^ +2 +2 .* wrong' twice && grep -x 'status 2' twice
// RUN: not ptxfold-check ./app trapping 2>&1 | grep 'error: no kernel could be'
// RUN: not ptxfold-check ./app 2>&1 | grep "error: './app' launched no kernel"
//
// RUN: not ptxfold-check --json -o report.json --html page.html ./app wrong \
// RUN:   '<script>'
// RUN: python3 -m json.tool report.json | FileCheck %s --check-prefix=JSON
// JSON:      "exit_status": 0,
// JSON:      "compared_blocks": 1,
// JSON:      "name": "wrong",
// JSON:      "regression": true,
// JSON-NEXT: "results": "different",
// JSON:      "summary": {
// JSON:      "different": 1,
// JSON:      "whole": true
// JSON:      "version": 1
// RUN: FileCheck %s --check-prefix=PAGE --implicit-check-not='<script' \
// RUN:   < page.html
// PAGE:      &lt;script&gt;
// PAGE:      <tr class="loss">
// PAGE-NEXT: <code>wrong</code>

#include "../Time/Inputs/Buffers.h"
#include <cstring>

__device__ int Flags[Count];

extern "C" {
__global__ void wrong(int *Unused, int *P) {
  P[threadIdx.x] += FromPTXFold && threadIdx.x == 9;
}

/// It gets nvcc's results of the kernel before.
__global__ void readsWrong(int *P) { P[9] = P[9] == 10 ? 10 : FromPTXFold; }

__global__ void unwritten() {
  if (!FromPTXFold)
    Flags[2] = 7;
}

/// The host cannot name this variable.
__global__ void initializer(int *P) {
  static volatile int Start = 5;
  P[0] = Start + FromPTXFold;
}

__global__ void prints() { printf("%d\n", FromPTXFold); }
__global__ void beyond(volatile int *P) { P[0] = P[Count - !FromPTXFold] & 0; }
__global__ void far(float *P) { P[0] *= FromPTXFold ? 1.11F : 1.1F; }
__global__ void rounded(float *P) { P[1] *= FromPTXFold ? 1.1000001F : 1.1F; }

/// The result is the product's rounding error, or zero, made large.
__global__ void fused(float *P, float X, float Square) {
  P[2] = 1e9F * (FromPTXFold ? __fmaf_rn(X, X, -Square)
                             : __fadd_rn(__fmul_rn(X, X), -Square));
}

__global__ void racing(int *P) {
  if (threadIdx.x < Count - FromPTXFold)
    P[0] = threadIdx.x;
}

/// A race excuses only what it touches.
__global__ void racingAndWrong(int *P) {
  P[0] = threadIdx.x;
  Flags[1] = FromPTXFold;
}

/// The order of its atomics shows, and the builds take different times.
__global__ void compacts(int *P) {
  for (int I = 0; I < (FromPTXFold ? 100 : 30) * (threadIdx.x % 32); ++I)
    asm volatile("pmevent 0;");
  P[atomicAdd(&Flags[0], 1)] = threadIdx.x;
}

__global__ void bothBeyond(int *P) { P[0] = P[Count]; }
__global__ void trapping() { __trap(); }
__global__ void byZero(int *P, int Zero) { P[0] = P[1] / Zero + FromPTXFold; }
__global__ void unknown(int *P) { asm("mov.u32 %0, %%pm0;" : "=r"(P[0])); }
}

#define LAUNCH(Kernel, Threads, ...)                                           \
  if (!std::strcmp(Argv[I], #Kernel) || !std::strcmp(Argv[I], "all"))          \
  Kernel<<<1, Threads>>>(__VA_ARGS__)

int main(int Argc, char **Argv) {
  int *Integers = makeBuffer<int>();
  float *Floats = makeBuffer<float>();
  for (int I = 1; I < Argc; ++I) {
    LAUNCH(wrong, Count, nullptr, Integers);
    LAUNCH(readsWrong, 1, Integers);
    LAUNCH(unwritten, 1);
    LAUNCH(initializer, 1, Integers);
    LAUNCH(prints, 1);
    LAUNCH(beyond, 1, Integers);
    LAUNCH(far, 1, Floats);
    LAUNCH(rounded, 1, Floats);
    LAUNCH(fused, 1, Floats, 1.1F, 1.1F * 1.1F);
    LAUNCH(racing, Count, Integers);
    LAUNCH(racingAndWrong, Count, Integers);
    LAUNCH(compacts, Count, Integers);
    LAUNCH(bothBeyond, 1, Integers);
    LAUNCH(trapping, 1);
    LAUNCH(byZero, 1, Integers, 0);
    LAUNCH(unknown, 1, Integers);
  }
  expectSuccess(cudaDeviceSynchronize());
}
