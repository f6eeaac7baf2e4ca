// Twins are timed and checked, and the fastest builds are saved and built.
//
// RUN: rm -rf %t && mkdir -p %t/a:b,c && cd %t && echo > empty.cpp
// RUN: env TMPDIR=a:b,c %planted %measure %stand-in %s -o app && rmdir a:b,c
// RUN: ./app > plain
//
// Only a launch that took the twin is timed with it. The file's entries for
// these kernels and this target are replaced, and the others stay.
//
// RUN: printf 'ptxfold-choices 1\nnvcc sm_80 000000000000 even\n' > saved
// RUN: echo 'nvcc sm_90 000000000000 even # mine' >> saved
// RUN: ptxfold-time --save-choices saved ./app 2> table | cmp plain
// RUN: FileCheck %s < table && FileCheck %s --check-prefix=FILE < saved
//
// CHECK-DAG: % 2 {{([0-9.]+ [um]s +){3}0\.[0-9]+ .*}} identical gains
// CHECK-DAG: % 1 {{([0-9.]+ [um]s +){3}.*}} identical loses
// CHECK-DAG: % 1 {{([0-9.]+ [um]s +){2}- .*}} identical even
// CHECK:     Saved choices for 4 of 7 kernels: 1 nvcc, 2 ptxfold, 1 merged.
//
// FILE:      ptxfold-choices 1
// FILE-NEXT: #
// FILE-NEXT: nvcc sm_80 {{[0-9a-f]+}} (anonymous namespace)::slower(int volatile*) #
// FILE-NEXT: nvcc sm_90 000000000000 even # mine
// FILE-NEXT: ptxfold sm_80 {{[0-9a-f]+}} faster # Stand-in <0>: nvcc {{.*}}, ptxfold
// FILE-NEXT: merged sm_80 {{[0-9a-f]+}} gains # {{.*}}, merged
// FILE-NEXT: ptxfold sm_80 {{[0-9a-f]+}} loses #{{.*}}
// FILE-NOT:  {{.}}
//
// The choices hold for a copy of the file in which one kernel has changed, and
// another is new. They are read as Windows saves them.
//
// RUN: sed -e '1s/^/\xef\xbb\xbf/' -e 's/$/\r/' saved > 'my $choices,'
// RUN: echo '__global__ void aaa(int *P) { while (*P) ++P; *P = 1; }' > app.cu
// RUN: sed 's/? 100 : 400/? 100 : 500/' %s >> app.cu
// RUN: %planted %measure %stand-in '--ptxfold-choices=my $choices,' -lineinfo \
// RUN:   --ptxfold-verbose -MD -MF deps -I %S app.cu -o chosen 2> log
// RUN: FileCheck %s --check-prefix=BUILD < log && grep -F 'my\ $' deps
//
// BUILD:     note: app.cu: ignoring the choice for 'even': measured for sm_90, which this command does not build
// BUILD:     note: app.cu: ignoring the choice for 'faster': measured before the code for sm_80 changed
// BUILD-DAG: the twin of 'gains'
// BUILD-DAG: no twin for 'loses': the saved choice is the kernel alone
// BUILD:     1 from nvcc: the saved choice is nvcc's code
//
// A small grid is still not merged. Measuring that build keeps its choices.
//
// RUN: ptxfold-time --json -o report --save-choices again ./chosen | cmp plain
// RUN: python3 %S/Inputs/check_chosen.py report
// RUN: grep -E '^(nvcc .*slower|ptxfold .* loses|merged .* gains)' again | count 3
//
// ccache hashes the output of -E.
//
// RUN: ptxfold-nvcc --ptxfold-choices=saved -E empty.cpp > first
// RUN: sed -i s/^merged/nvcc/ saved
// RUN: ptxfold-nvcc --ptxfold-choices=saved -E empty.cpp | not cmp -s first
//
// ptxfold-check allows a twin only what the order of blocks explains.
//
// DEFINE: %{check} = ptxfold-check --instructions 10000 -o - ./app
// RUN: not %{check} | FileCheck %s --check-prefix=TWINS
// TWINS:      2 2 {{.*}} 9 identical gains
// TWINS:      unstable raced
// TWINS-NEXT: the kernel and its twin differ {{.*}} depends on the order of the blocks
// TWINS:      Twins against their kernels: {{[0-9]}} identical, 1 unstable.
//
// A fault in a twin is found by both tools, even in the last bit of a float.
//
// RUN: python3 %S/Inputs/edit_twin.py app gains__merged4 0f40400000 0f40400001
// RUN: not %{check} | FileCheck %s --check-prefix=FAULT
// FAULT:      different gains
// FAULT-NEXT: launch 1, block (0,0,0): the kernel and its twin differ at byte 0 of the buffer of argument 2
// RUN: python3 %S/Inputs/edit_twin.py app gains__merged4 0f40400001 0f40500000
// RUN: ptxfold-time --save-choices saved ./app 2>&1 | FileCheck %s --check-prefix=WRONG
// RUN: not grep gains saved
// WRONG:      different gains
// WRONG-NEXT: the twin differs from nvcc's build at byte 2

#include "Inputs/Buffers.h"

/// Enough for a launch to take the twin, and no multiple of its K.
constexpr int Blocks = 4099;

static __device__ void spin(volatile int *Values, int Trips) {
  for (int I = 0; I < Trips; ++I)
    Values[threadIdx.x] = 7;
}

namespace {
__global__ void slower(volatile int *Values) {
  spin(Values, FromPTXFold ? 400 : 100);
}
} // namespace

extern "C" {
__global__ void faster(volatile int *Values) {
  spin(Values, FromPTXFold ? 100 : 400);
}

/// On the stand-in, a twin gains if it runs fewer instructions.
__global__ void gains(const float *In, float *Out) {
  Out[blockIdx.x] = 3 * In[blockIdx.x % Count];
}

__global__ void loses(int *Values) {
  for (int I = 0; I < (FromPTXFold ? 1 : 4); ++I)
    __syncthreads();
  if (blockIdx.x == 0)
    Values[0] = 1;
}

__global__ void even(int *Values) { Values[blockIdx.x] += 2; }

/// Its time does not count, since its results are wrong.
__global__ void wrong(volatile int *Values) {
  spin(Values, FromPTXFold ? 100 : 400);
  Values[0] = FromPTXFold;
}

__global__ void raced(int *Values) {
  Values[blockIdx.x + 1] = 5 * Values[blockIdx.x];
}
}

int main() {
  int *Integers = makeBuffer<int>();
  float *In = makeBuffer<float>(), *Out;
  expectSuccess(cudaMalloc(&Out, Blocks * sizeof(float)));
  gains<<<Blocks, 1>>>(In, Out);
  gains<<<3, 1>>>(In, Out);
  loses<<<Blocks, 1>>>(Integers);
  even<<<Count, 1>>>(Integers);
  slower<<<1, 4>>>(Integers);
  faster<<<1, 4>>>(Integers);
  wrong<<<1, 4>>>(makeBuffer<int>());
  raced<<<8, 1>>>(makeBuffer<int>());
  printBuffer("integers", Integers);
  printBuffer("floats", Out + Blocks - Count);
}
