// A CUDA runtime that runs nothing, and prints each call that launch.cu's
// launches make. Compile it as C++.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda_runtime_api.h>

namespace {
struct Kernel {
  const void *Key;
  const char *Name;
  int MostShared, Carveout, ClusterWidth;
} Kernels[32];
int Count, Device;
cudaError_t Last;
cudaStream_t Captured;
cudaLaunchConfig_t Pushed;

Kernel *find(const void *Key) {
  for (Kernel &K : Kernels)
    if (K.Key == Key)
      return &K;
  std::abort();
}

cudaError_t fail(cudaError_t Error) { return Last = Error; }

cudaError_t launch(const void *Key, dim3 Grid, dim3 Block, void **Arguments,
                   size_t Shared, cudaStream_t Stream) {
  Kernel &K = *find(Key);
  std::printf("%s<<<(%u,%u,%u), %u, %zu, %zu>>>(%d", K.Name, Grid.x, Grid.y,
              Grid.z, Block.x, Shared, (size_t)Stream, *(int *)Arguments[1]);
  if (std::strstr(K.Name, "__merged"))
    std::printf(", %u", *(unsigned *)Arguments[2]);
  std::puts(")");
  return Block.x > 1024 ? fail(cudaErrorInvalidConfiguration) : cudaSuccess;
}
} // namespace

extern "C" {
void *__cudaRegisterFatBinary(void *Binary) { return Binary; }
void __cudaRegisterFatBinaryEnd() {}
void __cudaUnregisterFatBinary() {}
void __cudaInitModule() {}
void __cudaRegisterFunction(void *, const void *Key, char *, const char *Name) {
  Kernels[Count++] = {Key, Name, 48 << 10, -1, 0};
}
unsigned __cudaPushCallConfiguration(dim3 Grid, dim3 Block, size_t Shared,
                                     cudaStream_t Stream) {
  Pushed = {Grid, Block, Shared, Stream};
  return 0;
}
int __cudaPopCallConfiguration(dim3 *Grid, dim3 *Block, size_t *Shared,
                               cudaStream_t *Stream) {
  *Grid = Pushed.gridDim;
  *Block = Pushed.blockDim;
  *Shared = Pushed.dynamicSmemBytes;
  *Stream = Pushed.stream;
  return 0;
}
int __cudaGetKernel(const void **Handle, const void *Key) {
  *Handle = Key;
  return 0;
}
#define LAUNCH(Name, Default)                                                  \
  cudaError_t Name(const void *Key, dim3 Grid, dim3 Block, void **Arguments,   \
                   size_t Shared, cudaStream_t Stream) {                       \
    return launch(Key, Grid, Block, Arguments, Shared,                         \
                  Stream ? Stream : Default);                                  \
  }
LAUNCH(cudaLaunchKernel, nullptr)
LAUNCH(__cudaLaunchKernel, nullptr)
LAUNCH(cudaLaunchCooperativeKernel, nullptr)
LAUNCH(cudaLaunchKernel_ptsz, cudaStreamPerThread)
LAUNCH(__cudaLaunchKernel_ptsz, cudaStreamPerThread)
LAUNCH(cudaLaunchCooperativeKernel_ptsz, cudaStreamPerThread)
}

cudaError_t cudaPeekAtLastError() { return Last; }
cudaError_t cudaGetLastError() {
  cudaError_t Error = Last;
  Last = cudaSuccess;
  return Error;
}
cudaError_t cudaSetDevice(int Chosen) { return Device = Chosen, cudaSuccess; }
cudaError_t cudaGetDevice(int *Current) {
  std::printf("asked: ");
  return *Current = Device, cudaSuccess;
}

// GPU 1 has ten times the multiprocessors. On GPU 2 twins spill, and on GPU 3
// they do not load.
cudaError_t cudaDeviceGetAttribute(int *Value, cudaDeviceAttr Which, int GPU) {
  *Value = Which == cudaDevAttrMultiProcessorCount ? (GPU == 1 ? 1000 : 100)
           : Which == cudaDevAttrMaxThreadsPerMultiProcessor ? 2048
           : Which == cudaDevAttrMaxBlocksPerMultiprocessor  ? 32
                                                             : 0;
  return *Value ? cudaSuccess : fail(cudaErrorInvalidValue);
}
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *Result, const void *Key) {
  Kernel &K = *find(Key);
  bool IsTwin = std::strstr(K.Name, "__merged");
  if (IsTwin && Device == 3)
    return fail(cudaErrorInvalidDeviceFunction);
  *Result = {};
  Result->localSizeBytes = IsTwin && Device == 2 ? 8 : 0;
  Result->maxThreadsPerBlock = IsTwin ? 768 : 1024;
  Result->maxDynamicSharedSizeBytes = K.MostShared;
  Result->preferredShmemCarveout = K.Carveout;
  Result->requiredClusterWidth = K.ClusterWidth;
  return cudaSuccess;
}
cudaError_t cudaFuncSetAttribute(const void *Key, cudaFuncAttribute Which,
                                 int Value) {
  Kernel &K = *find(Key);
  (Which == cudaFuncAttributeMaxDynamicSharedMemorySize ? K.MostShared
   : Which == cudaFuncAttributeRequiredClusterWidth     ? K.ClusterWidth
                                                        : K.Carveout) = Value;
  return cudaSuccess;
}
extern "C" void capture(cudaStream_t Stream) { Captured = Stream; }
cudaError_t cudaStreamIsCapturing(cudaStream_t Stream,
                                  cudaStreamCaptureStatus *Status) {
  *Status = Stream == Captured ? cudaStreamCaptureStatusActive
                               : cudaStreamCaptureStatusNone;
  return cudaSuccess;
}
extern "C" cudaError_t
cudaStreamIsCapturing_ptsz(cudaStream_t Stream,
                           cudaStreamCaptureStatus *Status) {
  return cudaStreamIsCapturing(Stream ? Stream : cudaStreamPerThread, Status);
}
