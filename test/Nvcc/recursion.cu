// A recursion that fits the stack under nvcc fits it under ptxfold-nvcc.
// Execution/sort.cu has one that must be compiled twice.
// DEFINE: %{frame} = -arch=sm_90 -cubin -Xptxas -v %s -o %t.cubin 2>&1 \
// DEFINE:   | grep -A1 'properties for .*paths' | awk '/stack frame/ { print $1 }'
// RUN: %nvcc %{frame} > %t.frames
// RUN: %strict %{frame} >> %t.frames
// RUN: awk 'NR == 1 { most = $1 } END { exit !(NR == 2 && $1 <= most) }' %t.frames

__device__ int paths(int Stairs) {
  return Stairs < 2 ? Stairs : paths(Stairs - 1) + paths(Stairs - 2);
}

__global__ void count(int *Values) {
  Values[threadIdx.x] = paths(Values[threadIdx.x]);
}
