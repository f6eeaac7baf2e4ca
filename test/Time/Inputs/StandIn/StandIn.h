//===- StandIn.h - CUDA on the interpreter ----------------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A driver and a runtime for one thread and two GPUs. NVIDIA's runtime needs
// undocumented parts of the real driver, so it cannot be used here.
//
// CUDA's headers declare the functions, and the rules that they document are
// enforced. Work waits in its stream until someone waits for it. Device memory
// cannot be read by the host, and its addresses differ between processes. An
// instruction of one thread takes 10 ns, and an idle stream waits 50 us for a
// launch.
//
// STAND_IN_FREE_BYTES sets the memory that cuMemGetInfo reports as free.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TEST_TIME_INPUTS_STANDIN_STANDIN_H
#define PTXFOLD_TEST_TIME_INPUTS_STANDIN_STANDIN_H

#include "Interpreter/Interpreter.h"
#include "llvm/ADT/ArrayRef.h"
#include <deque>
#include <functional>
#include <map>

#pragma GCC visibility push(default)
#include <cuda.h>
#include <cuda_runtime_api.h>
#pragma GCC visibility pop

struct CUfunc_st {
  CUmodule Module = nullptr;
  std::string Name;
  std::vector<size_t> ParameterSizes;
  std::map<CUfunction_attribute, int> Attributes;
};

struct CUmod_st {
  ptxfold::Program Code;
  std::map<std::string, CUfunc_st> Kernels;
  /// The addresses of the variables that the host can find.
  std::map<std::string, CUdeviceptr> Variables;
  /// All modules have their constants at the same addresses in the interpreter.
  /// This maps those to the addresses that the host uses.
  std::map<uint64_t, CUdeviceptr> Constants;
};

struct CUstream_st {
  /// A task returns false if it has not finished, and is then run again.
  using Task = std::function<bool()>;

  bool WaitsForLegacy = true;
  std::deque<Task> Queue;
  /// Whether the queue has work that takes longer than the host does to launch.
  bool IsBusy = false;
  /// While the stream is being captured, its work goes here.
  CUgraph Graph = nullptr;
};

struct CUgraph_st {
  std::vector<CUstream_st::Task> Tasks;
  bool Invalidated = false;
};

namespace stand_in {

enum class MemoryKind { Device, Managed, Host };

struct Allocation {
  MemoryKind Kind;
  int Device;
  std::vector<uint8_t> Bytes;
  /// If it is in a reservation, that one's size and the ends of its mappings.
  size_t Reserved = 0;
  std::vector<size_t> Ends;
};

struct State {
  /// The process that called cuInit.
  int Process = 0;
  /// The GPU whose context is current, or -1.
  int Device = -1;
  /// After a kernel's fault, every call fails.
  CUresult Fault = CUDA_SUCCESS;
  double Milliseconds = 0;
  std::map<CUdeviceptr, Allocation> Memory;
  /// The first is the legacy stream, and the second the thread's own.
  std::deque<CUstream_st> Streams{{}, {}};
  CUstreamCaptureMode CaptureMode = CU_STREAM_CAPTURE_MODE_GLOBAL;
};

State &state();

/// Does \p Action if there is a context that has had no fault.
CUresult inContext(llvm::function_ref<CUresult()> Action);

/// Reserves addresses that the host cannot read, as a real driver does.
CUdeviceptr reserve(CUdeviceptr Wanted, size_t Size);
CUdeviceptr allocate(MemoryKind Kind, size_t Size);
/// Null unless all \p Size bytes are in one allocation.
uint8_t *findBytes(CUdeviceptr Address, size_t Size);

CUstream_st &findStream(CUstream Handle);
CUresult enqueue(CUstream Handle, CUstream_st::Task Work);

/// \p Fatbins has the PTX of the module's files, uncompressed. If \p Linked has
/// machine code, the host can find only the variables that are in that.
CUresult loadModule(CUmodule *Module, llvm::ArrayRef<const void *> Fatbins,
                    const void *Linked);

} // namespace stand_in

#endif // PTXFOLD_TEST_TIME_INPUTS_STANDIN_STANDIN_H
