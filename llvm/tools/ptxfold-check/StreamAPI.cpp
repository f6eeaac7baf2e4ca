//===- StreamAPI.cpp - CUDA's streams, events and graphs ------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Work never waits, so a stream matters only while it is captured.
//
//===----------------------------------------------------------------------===//

#include "Runtime.h"
#include "llvm/ADT/STLExtras.h"
#include <chrono>

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::checker;

namespace {

/// The order of capture satisfies every dependence.
using Graph = std::vector<Work>;

struct Event {
  std::optional<std::chrono::steady_clock::time_point> Time;
  /// The capture in which it was recorded, which a wait for it joins.
  const void *Capture = nullptr;
};

} // namespace

/// The graph of each stream that is being captured.
static std::map<void *, Graph *> &captures() {
  static auto &All = *new std::map<void *, Graph *>;
  return All;
}

/// Of the default streams, only a thread's own can be captured. A program names
/// it by null or by cudaStreamPerThread.
static void *canonical(void *Stream) {
  static thread_local char Own;
  return reinterpret_cast<uintptr_t>(Stream) <= 2 ? &Own : Stream;
}

static Graph *captureOf(void *Stream) {
  auto Found = captures().find(canonical(Stream));
  return Found == captures().end() ? nullptr : Found->second;
}

bool checker::isCapturing(void *Stream) { return captureOf(Stream); }

void checker::enqueue(void *Stream, Work Task) {
  if (Graph *G = captureOf(Stream))
    G->push_back(std::move(Task));
  else
    Task();
}

template <typename T>
static Status withHandle(T *Handle, function_ref<void()> Action) {
  return call([&](Runtime &) {
    if (!Handle)
      return InvalidResourceHandle;
    Action();
    return Success;
  });
}

// NOLINTBEGIN(clang-diagnostic-reserved-identifier,readability-identifier-naming)

PTXFOLD_API Status cudaStreamCreate(void **Stream) {
  static std::atomic<uintptr_t> Last = 2;
  return answer(Stream, reinterpret_cast<void *>(++Last));
}
PTXFOLD_ALIAS(cudaStreamCreate, cudaStreamCreateWithFlags)
PTXFOLD_ALIAS(cudaStreamCreate, cudaStreamCreateWithPriority)

/// There is nothing to wait for, no cache to tune and no memory to move.
PTXFOLD_API Status cudaDeviceSynchronize() { return Success; }
#define PTXFOLD_NOTHING_TO_DO(Name)                                            \
  PTXFOLD_ALIAS(cudaDeviceSynchronize, Name)                                   \
  PTXFOLD_ALIAS(cudaDeviceSynchronize, Name##_ptsz)
PTXFOLD_NOTHING_TO_DO(cudaThreadSynchronize)
PTXFOLD_NOTHING_TO_DO(cudaStreamSynchronize)
PTXFOLD_NOTHING_TO_DO(cudaStreamQuery)
PTXFOLD_NOTHING_TO_DO(cudaStreamDestroy)
PTXFOLD_NOTHING_TO_DO(cudaStreamAttachMemAsync)
PTXFOLD_NOTHING_TO_DO(cudaStreamSetAttribute)
PTXFOLD_NOTHING_TO_DO(cudaEventSynchronize)
PTXFOLD_NOTHING_TO_DO(cudaEventQuery)
PTXFOLD_NOTHING_TO_DO(cudaGraphUpload)
PTXFOLD_NOTHING_TO_DO(cudaMemPrefetchAsync)
PTXFOLD_NOTHING_TO_DO(cudaMemPrefetchAsync_v2)
PTXFOLD_NOTHING_TO_DO(cudaMemAdvise)
PTXFOLD_NOTHING_TO_DO(cudaMemAdvise_v2)
PTXFOLD_NOTHING_TO_DO(cudaDeviceSetCacheConfig)
PTXFOLD_NOTHING_TO_DO(cudaDeviceSetSharedMemConfig)
PTXFOLD_NOTHING_TO_DO(cudaSetDeviceFlags)
PTXFOLD_NOTHING_TO_DO(cudaProfilerStart)
PTXFOLD_NOTHING_TO_DO(cudaProfilerStop)

PTXFOLD_API Status cudaLaunchHostFunc(void *Stream, void (*Function)(void *),
                                      void *Data) {
  return withHandle(Function,
                    [&] { enqueue(Stream, [=] { Function(Data); }); });
}
PTXFOLD_PER_THREAD(cudaLaunchHostFunc)

PTXFOLD_API Status cudaStreamAddCallback(
    void *Stream, void (*Function)(void *, Status, void *), void *Data) {
  return withHandle(Function, [&] { Function(Stream, Success, Data); });
}
PTXFOLD_PER_THREAD(cudaStreamAddCallback)

PTXFOLD_API Status cudaEventCreate(Event **Result) {
  return answer(Result, Result ? new Event : nullptr);
}
PTXFOLD_ALIAS(cudaEventCreate, cudaEventCreateWithFlags)

PTXFOLD_API Status cudaEventDestroy(Event *E) {
  return withHandle(E, [&] { delete E; });
}

PTXFOLD_API Status cudaEventRecord(Event *E, void *Stream) {
  return withHandle(
      E, [&] { *E = {std::chrono::steady_clock::now(), captureOf(Stream)}; });
}
PTXFOLD_PER_THREAD(cudaEventRecord)
PTXFOLD_ALIAS(cudaEventRecord, cudaEventRecordWithFlags)
PTXFOLD_ALIAS(cudaEventRecord, cudaEventRecordWithFlags_ptsz)

PTXFOLD_API Status cudaEventElapsedTime(float *Milliseconds, Event *Start,
                                        Event *Stop) {
  return call([&](Runtime &) {
    if (!Start || !Stop || !Start->Time || !Stop->Time)
      return InvalidResourceHandle;
    return answer(Milliseconds, std::chrono::duration<float, std::milli>(
                                    *Stop->Time - *Start->Time)
                                    .count());
  });
}
PTXFOLD_ALIAS(cudaEventElapsedTime, cudaEventElapsedTime_v2)

PTXFOLD_API Status cudaStreamWaitEvent(void *Stream, Event *E) {
  return withHandle(E, [&] {
    auto Open = find_if(captures(), [&](const auto &Entry) {
      return Entry.second == E->Capture;
    });
    if (Open != captures().end())
      captures().emplace(canonical(Stream), Open->second);
  });
}
PTXFOLD_PER_THREAD(cudaStreamWaitEvent)

PTXFOLD_API Status cudaStreamBeginCapture(void *Stream) {
  return call([&](Runtime &) {
    if (captureOf(Stream))
      return IllegalState;
    captures()[canonical(Stream)] = new Graph;
    return Success;
  });
}
PTXFOLD_PER_THREAD(cudaStreamBeginCapture)

PTXFOLD_API Status cudaStreamEndCapture(void *Stream, Graph **Result) {
  return call([&](Runtime &) {
    Graph *G = captureOf(Stream);
    for (auto Next = captures().begin(); Next != captures().end();)
      Next = Next->second == G ? captures().erase(Next) : std::next(Next);
    return G ? answer(Result, G) : IllegalState;
  });
}
PTXFOLD_PER_THREAD(cudaStreamEndCapture)

PTXFOLD_API Status cudaStreamIsCapturing(void *Stream, int *Result) {
  return call([&](Runtime &) { return answer(Result, isCapturing(Stream)); });
}
PTXFOLD_PER_THREAD(cudaStreamIsCapturing)

PTXFOLD_API Status cudaGraphInstantiate(Graph **Ready, Graph *G) {
  return call([&](Runtime &) {
    return G && Ready ? answer(Ready, new Graph(*G)) : InvalidValue;
  });
}
PTXFOLD_ALIAS(cudaGraphInstantiate, cudaGraphInstantiateWithFlags)

PTXFOLD_API Status cudaGraphLaunch(Graph *Ready, void *Stream) {
  return withHandle(Ready, [&] {
    for (const Work &Task : *Ready)
      enqueue(Stream, Task);
  });
}
PTXFOLD_PER_THREAD(cudaGraphLaunch)

PTXFOLD_API Status cudaGraphDestroy(Graph *G) {
  return withHandle(G, [&] { delete G; });
}
PTXFOLD_ALIAS(cudaGraphDestroy, cudaGraphExecDestroy)

// NOLINTEND(clang-diagnostic-reserved-identifier,readability-identifier-naming)
