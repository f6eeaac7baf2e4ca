// The runtime agrees with the headers of each toolkit, and keeps CUDA's rules.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{check} = ptxfold-check ./app 2>&1 | FileCheck %s
// RUN: %build %s -o app && %{check}
// RUN: %if cuda13 %{ env PTXFOLD_NVCC=%cuda13-path/bin/nvcc %build %s -o app \
// RUN:   -gencode arch=compute_86,code=compute_86 --default-stream=per-thread && %{check} %}
//
// CHECK:     skipped: {{.*}} tex.
// CHECK:     Compared 2 of 3 kernels: 2 identical, 1 skipped.
// CHECK-NOT: ended
//
// A function that the runtime lacks is named.
// RUN: not ptxfold-check ./app more 2>&1 | grep 'symbol: cudaGraphCreate'

#include "../Nvcc/Inputs/Expect.h"
#include <cstring>
#include <thread>

#define REQUIRE(Condition)                                                     \
  ((Condition) ? 0 : (printf("line %d\n", __LINE__), std::exit(1), 0))

__constant__ int Table[4] = {1, 2, 3, 4};
__managed__ int Sum = 100;

__global__ void add(int *P, int Value) { atomicAdd(P, Value); }
__global__ void addTable(const int *Other) { Sum += Table[1] + Other[3]; }

__global__ void sample(cudaTextureObject_t T) { Sum = tex2D<int>(T, 0, 0); }

static int attribute(cudaDeviceAttr Kind) {
  int Value = -1;
  expectSuccess(cudaDeviceGetAttribute(&Value, Kind, 0));
  return Value;
}

static void checkDevice() {
  struct {
    cudaDeviceProp P;
    cudaFuncAttributes F;
    char After;
  } Got;
  std::memset(&Got, 1, sizeof(Got));
  expectSuccess(cudaFuncGetAttributes(&Got.F, add));
  expectSuccess(cudaGetDeviceProperties(&Got.P, 0));
  REQUIRE(Got.After == 1 && Got.F.ptxVersion == 80 + Got.P.minor);
  REQUIRE(Got.F.maxThreadsPerBlock == 1024);
#define SAME(Field, Kind)                                                      \
  REQUIRE(Got.P.Field &&int(Got.P.Field) == attribute(cudaDevAttr##Kind))
  SAME(sharedMemPerBlock, MaxSharedMemoryPerBlock);
  SAME(regsPerBlock, MaxRegistersPerBlock);
  SAME(warpSize, WarpSize);
  SAME(memPitch, MaxPitch);
  SAME(maxThreadsPerBlock, MaxThreadsPerBlock);
  SAME(maxThreadsDim[2], MaxBlockDimZ);
  SAME(maxGridSize[0], MaxGridDimX);
  SAME(totalConstMem, TotalConstantMemory);
  SAME(major, ComputeCapabilityMajor);
  SAME(textureAlignment, TextureAlignment);
  SAME(multiProcessorCount, MultiProcessorCount);
  SAME(canMapHostMemory, CanMapHostMemory);
  SAME(concurrentKernels, ConcurrentKernels);
  SAME(asyncEngineCount, AsyncEngineCount);
  SAME(unifiedAddressing, UnifiedAddressing);
  SAME(memoryBusWidth, GlobalMemoryBusWidth);
  SAME(l2CacheSize, L2CacheSize);
  SAME(maxThreadsPerMultiProcessor, MaxThreadsPerMultiProcessor);
  SAME(sharedMemPerMultiprocessor, MaxSharedMemoryPerMultiprocessor);
  SAME(regsPerMultiprocessor, MaxRegistersPerMultiprocessor);
  SAME(managedMemory, ManagedMemory);
  SAME(concurrentManagedAccess, ConcurrentManagedAccess);
  SAME(cooperativeLaunch, CooperativeLaunch);
  SAME(sharedMemPerBlockOptin, MaxSharedMemoryPerBlockOptin);
  SAME(maxBlocksPerMultiProcessor, MaxBlocksPerMultiprocessor);
  SAME(memoryPoolsSupported, MemoryPoolsSupported);
  size_t Free, Total;
  expectSuccess(cudaMemGetInfo(&Free, &Total));
  REQUIRE(Got.P.major == 8 && Got.P.totalGlobalMem == Total && Free <= Total);
  // Each architecture has its own limits, and a block takes whole warps.
  bool Is86 = Got.P.minor == 6;
  REQUIRE(Got.P.maxThreadsPerMultiProcessor == (Is86 ? 1536 : 2048));
  REQUIRE(Got.P.maxBlocksPerMultiProcessor == (Is86 ? 16 : 32));
  int Blocks;
  expectSuccess(
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(&Blocks, add, 200, 0));
  REQUIRE(Blocks == (Is86 ? 6 : 9));
}

static void checkErrors() {
  int *P, Two[2] = {};
  REQUIRE(cudaSetDevice(1) == cudaErrorInvalidDevice);
  REQUIRE(cudaMalloc(&P, SIZE_MAX) == cudaErrorMemoryAllocation);
  REQUIRE(cudaMemcpyToSymbol(Two, Two, 4) == cudaErrorInvalidSymbol);
  REQUIRE(cudaMemcpyToSymbol(Table, Two, 8, 12) == cudaErrorInvalidValue);
  expectSuccess(cudaMalloc(&P, 4));
  REQUIRE(cudaMemcpy(P, Two, 8, cudaMemcpyDefault) == cudaErrorInvalidValue);
  add<<<1, 2048>>>(P, 1);
  REQUIRE(cudaGetLastError() == cudaErrorInvalidConfiguration);
  expectSuccess(cudaGetLastError());
  expectSuccess(cudaFree(P));
  REQUIRE(cudaFree(P) == cudaErrorInvalidValue);
  REQUIRE(cudaMemset(P, 0, 4) == cudaErrorInvalidValue);
  REQUIRE(!std::strcmp(cudaGetErrorName(cudaGetLastError()),
                       "cudaErrorInvalidValue"));
}

static void checkMemory() {
  int Nine = 9, *Address, Own = 5;
  expectSuccess(cudaMemcpyToSymbol(Table, &Nine, 4, 4));
  expectSuccess(cudaGetSymbolAddress((void **)&Address, Table));
  addTable<<<1, 1>>>(Address);
  expectSuccess(cudaHostRegister(&Own, 4, 0));
  add<<<2, 3>>>(&Own, 1);
  expectSuccess(cudaDeviceSynchronize());
  expectSuccess(cudaHostUnregister(&Own));
  REQUIRE(Sum == 113 && Own == 11);

  char *Rows, Text[] = "abcd", Back[] = "......";
  size_t Pitch;
  expectSuccess(cudaMallocPitch(&Rows, &Pitch, 3, 2));
  expectSuccess(cudaMemset2D(Rows, Pitch, '-', 3, 2));
  expectSuccess(cudaMemcpy2D(Rows, Pitch, Text, 2, 2, 2, cudaMemcpyDefault));
  expectSuccess(cudaMemcpy2D(Back, 3, Rows, Pitch, 3, 2, cudaMemcpyDefault));
  REQUIRE(!std::strcmp(Back, "ab-cd-"));
  cudaPointerAttributes Kind;
  expectSuccess(cudaPointerGetAttributes(&Kind, Rows + 1));
  REQUIRE(Kind.type == cudaMemoryTypeDevice && Kind.devicePointer == Rows + 1);
}

static void checkStreams() {
  int *P;
  cudaStream_t Main, Side;
  cudaEvent_t Fork, Join;
  cudaGraph_t Graph;
  cudaGraphExec_t Ready;
  expectSuccess(cudaMallocManaged(&P, 4));
  *P = 0;
  cudaStreamCreate(&Main), cudaStreamCreate(&Side);
  cudaEventCreate(&Fork), cudaEventCreate(&Join);
  expectSuccess(cudaStreamBeginCapture(Main, cudaStreamCaptureModeGlobal));
  add<<<1, 1, 0, Main>>>(P, 1);
  cudaEventRecord(Fork, Main), cudaStreamWaitEvent(Side, Fork);
  add<<<1, 1, 0, Side>>>(P, 10);
  cudaEventRecord(Join, Side), cudaStreamWaitEvent(Main, Join);
  expectSuccess(cudaStreamEndCapture(Main, &Graph));
  expectSuccess(cudaGraphInstantiate(&Ready, Graph, 0));
  expectSuccess(cudaGraphDestroy(Graph));
  REQUIRE(*P == 0);
  cudaGraphLaunch(Ready, Main), cudaGraphLaunch(Ready, Side);
  expectSuccess(cudaDeviceSynchronize());
  REQUIRE(*P == 22);

  auto AddMany = [=] {
    for (int I = 0; I < 100; ++I)
      add<<<1, 1>>>(P, 1);
  };
  std::thread Other(AddMany);
  AddMany();
  Other.join();
  expectSuccess(cudaDeviceSynchronize());
  REQUIRE(*P == 222);
}

static void checkTextures() {
  cudaChannelFormatDesc Format = cudaCreateChannelDesc<int>();
  cudaResourceDesc Resource = {cudaResourceTypeArray};
  cudaTextureDesc Sampler = {};
  cudaTextureObject_t Texture;
  expectSuccess(cudaMallocArray(&Resource.res.array.array, &Format, 4, 4));
  expectSuccess(
      cudaCreateTextureObject(&Texture, &Resource, &Sampler, nullptr));
  sample<<<1, 1>>>(Texture);
  expectSuccess(cudaDestroyTextureObject(Texture));
}

static void checkReset() {
  size_t Limit;
  expectSuccess(cudaDeviceSetLimit(cudaLimitStackSize, 4096));
  expectSuccess(cudaDeviceGetLimit(&Limit, cudaLimitStackSize));
  int Value;
  expectSuccess(cudaDeviceReset());
  expectSuccess(cudaMemcpyFromSymbol(&Value, Table, 4, 4));
  REQUIRE(Limit == 4096 && Value == 2);
}

int main(int Argc, char **) {
  checkDevice();
  checkErrors();
  checkMemory();
  checkStreams();
  checkTextures();
  checkReset();
  if (cudaGraph_t Graph; Argc > 1)
    cudaGraphCreate(&Graph, 0);
}
