// With second.cu, a program in which every launch changes memory, so that a
// launch that is dropped or repeated shows. Its argument is its exit status.

#include "Buffers.h"

__constant__ int Factor;
__device__ int Totals[Count];

__global__ void accumulate(int *Values) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  Values[I] = Values[I] * Factor + 1;
  Totals[I] += Values[I];
}

struct Rows {
  char Shift;
  int **Table;
};

/// One row is an allocation, and the other is a variable.
__global__ void addRows(Rows R) {
  R.Table[0][threadIdx.x] += R.Table[1][threadIdx.x] >> R.Shift;
}

__global__ void announce(const int *Values) {
  printf("the device sees %d\n", Values[0]);
}

void reverseInStream(int *Values);

int main(int Argc, char **Argv) {
  const int Three = 3;
  upload(addressOf(Factor), &Three, sizeof(Three));
  int *Values = makeBuffer<int>();
  for (int Round = 0; Round < 3; ++Round)
    accumulate<<<2, Count / 2>>>(Values);
  accumulate<<<1, 1>>>(Values + 5);

  int *Pointers[] = {Values, static_cast<int *>(addressOf(Totals))}, **Table;
  expectSuccess(cudaMalloc(&Table, sizeof(Pointers)));
  upload(Table, Pointers, sizeof(Pointers));
  Rows R = {1, Table};
  void *Arguments[] = {&R};
  expectSuccess(cudaLaunchKernel(addRows, 1, Count, Arguments));

  reverseInStream(Values);
  announce<<<1, 1>>>(Values);
  printBuffer("values", Values);
  printBuffer("totals", Pointers[1]);
  return Argc > 1 ? std::atoi(Argv[1]) : 0;
}
