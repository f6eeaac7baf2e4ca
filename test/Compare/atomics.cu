// On the same IR, neither back end gives atomicAdd a fence.
//
// REQUIRES: cuda
// DEFINE: %{compare} = ptxfold-compare %s --same-ir --no-nvcc --json
// RUN: %{compare} | grep '"fences": 0' | count 2
// RUN: %{compare} -Xfork=-ptxfold-strict-atomics | grep '"fences": 0' | count 1

__global__ void tally(int *Total) { atomicAdd(Total, 1); }
