//===- Streams.cpp - The stand-in's streams, events and launches ----------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "StandIn.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"
#include <unistd.h>

using namespace llvm;
using namespace ptxfold;
using namespace stand_in;

/// A kernel that takes more steps is waiting for the host, and starts again.
static constexpr uint64_t StepLimit = 1'000'000;
static constexpr double MillisecondsPerStep = 1e-5, LaunchLatency = 0.05;

struct CUevent_st {
  CUstream Stream = nullptr;
  bool Queried = false;
  /// Set when the stream reaches the event. Its task may outlive the event.
  std::shared_ptr<std::optional<double>> Time;
};

CUstream_st &stand_in::findStream(CUstream Handle) {
  if (!Handle || Handle == CU_STREAM_LEGACY)
    return state().Streams[0];
  return Handle == CU_STREAM_PER_THREAD ? state().Streams[1] : *Handle;
}

/// Returns whether the stream has finished all its work.
static bool advance(CUstream_st &Stream) {
  while (!Stream.Queue.empty() && (state().Fault || Stream.Queue.front()()))
    Stream.Queue.pop_front();
  Stream.IsBusy &= !Stream.Queue.empty();
  return Stream.Queue.empty();
}

static void finish(CUstream_st &Stream) {
  while (!advance(Stream))
    usleep(1000);
}

static bool areOrdered(const CUstream_st &A, const CUstream_st &B) {
  const CUstream_st *Legacy = &findStream(nullptr);
  return &A != &B && (&A == Legacy || &B == Legacy) && A.WaitsForLegacy &&
         B.WaitsForLegacy;
}

/// A wait ruins the capture of its own stream, and that of any other unless the
/// thread's mode is relaxed.
static CUresult checkCaptures(const CUstream_st &Awaited) {
  for (CUstream_st &Stream : state().Streams)
    if (Stream.Graph &&
        (&Stream == &Awaited || areOrdered(Stream, Awaited) ||
         state().CaptureMode != CU_STREAM_CAPTURE_MODE_RELAXED)) {
      Stream.Graph->Invalidated = true;
      return CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
    }
  return CUDA_SUCCESS;
}

CUresult stand_in::enqueue(CUstream Handle, CUstream_st::Task Work) {
  return inContext([&] {
    CUstream_st &Stream = findStream(Handle);
    if (Stream.Graph) {
      Stream.Graph->Tasks.push_back(std::move(Work));
      return CUDA_SUCCESS;
    }
    for (CUstream_st &Other : state().Streams)
      if (areOrdered(Stream, Other))
        finish(Other);
    Stream.Queue.push_back(std::move(Work));
    return CUDA_SUCCESS;
  });
}

CUresult cuStreamSynchronize(CUstream Handle) {
  return inContext([&] {
    if (CUresult Status = checkCaptures(findStream(Handle)))
      return Status;
    finish(findStream(Handle));
    return state().Fault;
  });
}

CUresult cuCtxSynchronize() {
  for (CUstream_st &Stream : state().Streams)
    if (CUresult Status = cuStreamSynchronize(&Stream))
      return Status;
  return CUDA_SUCCESS;
}

CUresult cuStreamIsCapturing(CUstream Handle, CUstreamCaptureStatus *Status) {
  *Status = findStream(Handle).Graph ? CU_STREAM_CAPTURE_STATUS_ACTIVE
                                     : CU_STREAM_CAPTURE_STATUS_NONE;
  return CUDA_SUCCESS;
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *Mode) {
  std::swap(*Mode, state().CaptureMode);
  return CUDA_SUCCESS;
}

CUresult cuEventCreate(CUevent *Event, unsigned) {
  return inContext([&] {
    *Event = new CUevent_st;
    return CUDA_SUCCESS;
  });
}

CUresult cuEventDestroy(CUevent Event) {
  delete Event;
  return CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent Event, CUstream Stream) {
  *Event = {Stream, false, std::make_shared<std::optional<double>>()};
  return enqueue(Stream, [Time = Event->Time] {
    *Time = state().Milliseconds;
    return true;
  });
}

/// The first query always comes too early.
CUresult cuEventQuery(CUevent Event) {
  return inContext([&] {
    if (CUresult Status = checkCaptures(findStream(Event->Stream)))
      return Status;
    if (std::exchange(Event->Queried, true))
      advance(findStream(Event->Stream));
    if (state().Fault)
      return state().Fault;
    return *Event->Time ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
  });
}

CUresult cuEventElapsedTime(float *Milliseconds, CUevent Start, CUevent Stop) {
  if (!Start->Time || !Stop->Time)
    return CUDA_ERROR_INVALID_HANDLE;
  if (!*Start->Time || !*Stop->Time)
    return CUDA_ERROR_NOT_READY;
  *Milliseconds = **Stop->Time - **Start->Time;
  return CUDA_SUCCESS;
}

/// Returns false if the kernel has not finished.
static bool run(CUmodule Module, Launch L) {
  for (auto [Inside, Outside] : Module->Constants)
    L.Mappings.push_back({Inside, state().Memory.at(Outside).Bytes});
  // Moving the bytes keeps the host's pointers to them valid.
  for (auto &[Address, A] : state().Memory)
    L.Mappings.push_back({Address, std::move(A.Bytes)});
  std::string Printed;
  raw_string_ostream OS(Printed);
  L.Output = &OS;
  L.StepLimit = StepLimit;
  Expected<Statistics> Counts = Module->Code.run(L);
  for (Mapping &Range : drop_begin(L.Mappings, Module->Constants.size()))
    state().Memory.at(Range.Address).Bytes = std::move(Range.Bytes);
  fputs(Printed.c_str(), stdout);

  if (Counts)
    state().Milliseconds += Counts->Instructions * MillisecondsPerStep;
  else if (StringRef(toString(Counts.takeError())).contains("step limit"))
    return false;
  else
    state().Fault = CUDA_ERROR_ILLEGAL_ADDRESS;
  return true;
}

CUresult cuLaunchKernel(CUfunction Kernel, unsigned GridX, unsigned GridY,
                        unsigned GridZ, unsigned BlockX, unsigned BlockY,
                        unsigned BlockZ, unsigned SharedBytes, CUstream Stream,
                        void **Arguments, void **) {
  Launch L{Kernel->Name,
           {GridX, GridY, GridZ},
           {BlockX, BlockY, BlockZ},
           SharedBytes};
  for (auto [Index, Size] : enumerate(Kernel->ParameterSizes))
    L.Arguments.push_back(
        {false, ArrayRef(static_cast<uint8_t *>(Arguments[Index]), Size)});
  if (errorToBool(Kernel->Module->Code.check(L)) ||
      int(SharedBytes) >
          Kernel->Attributes[CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES])
    return CUDA_ERROR_INVALID_VALUE;
  double Delay =
      std::exchange(findStream(Stream).IsBusy, true) ? 0 : LaunchLatency;
  return enqueue(Stream, [Module = Kernel->Module, L, Delay] {
    state().Milliseconds += Delay;
    // The timer's pause would take most of the tests' time.
    return L.Kernel == "pause" || run(Module, L);
  });
}

CUresult cuLaunchHostFunc(CUstream Stream, CUhostFn Function, void *Data) {
  findStream(Stream).IsBusy = true;
  return enqueue(Stream, [=] {
    Function(Data);
    return true;
  });
}

CUresult cuLaunchKernelEx(const CUlaunchConfig *C, CUfunction Kernel,
                          void **Arguments, void **Extra) {
  return cuLaunchKernel(Kernel, C->gridDimX, C->gridDimY, C->gridDimZ,
                        C->blockDimX, C->blockDimY, C->blockDimZ,
                        C->sharedMemBytes, C->hStream, Arguments, Extra);
}
