// What the timed programs share.

#include "../../Nvcc/Inputs/Expect.h"

/// lit's %planted makes this true in PTXFold's code.
constexpr bool FromPTXFold = false;

constexpr int Count = 64;

inline void upload(void *To, const void *From, size_t Size) {
  expectSuccess(cudaMemcpyAsync(To, From, Size, cudaMemcpyHostToDevice));
  expectSuccess(cudaDeviceSynchronize());
}

/// Returns device memory that holds 1, 2, 3 and so on.
template <typename T> T *makeBuffer() {
  T Values[Count], *Buffer = nullptr;
  for (int I = 0; I < Count; ++I)
    Values[I] = T(I + 1);
  expectSuccess(cudaMalloc(&Buffer, sizeof(Values)));
  upload(Buffer, Values, sizeof(Values));
  return Buffer;
}

template <typename T> void printBuffer(const char *Name, const T *Buffer) {
  T Values[Count];
  expectSuccess(cudaGetLastError());
  expectSuccess(cudaDeviceSynchronize());
  expectSuccess(
      cudaMemcpyAsync(Values, Buffer, sizeof(Values), cudaMemcpyDeviceToHost));
  expectSuccess(cudaDeviceSynchronize());
  std::printf("%s:", Name);
  for (T Value : Values)
    std::printf(" %.9g", double(Value));
  std::printf("\n");
}

template <typename T> void *addressOf(const T &Variable) {
  void *Address = nullptr;
  expectSuccess(cudaGetSymbolAddress(&Address, Variable));
  return Address;
}
