//===- Timer.cpp - Times kernels against each other -----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The pause is a kernel of one thread, which the driver compiles from PTX.
//
//===----------------------------------------------------------------------===//

#include "Interpreter/Timer.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace ptxfold;

/// Lasts 100,000 cycles, which is several times what the host needs to queue a
/// launch and its events.
static constexpr char PauseModule[] = R"(.version 6.0
.target sm_50
.address_size 64
.visible .entry pause() {
  .reg .u64 end, now;
  .reg .pred early;
  mov.u64 end, %clock64;
  add.u64 end, end, 100000;
again:
  mov.u64 now, %clock64;
  setp.lt.u64 early, now, end;
  @early bra again;
  ret;
})";

std::vector<float> ptxfold::timeInRotation(Driver &CUDA, size_t Count,
                                           unsigned Rounds,
                                           function_ref<void(size_t)> Restore,
                                           function_ref<void(size_t)> Launch) {
  cu::Function Pause = nullptr;
  cu::Stream Stream = nullptr;
  CUDA.call(cu::ModuleGetFunction, &Pause, CUDA.loadModule(PauseModule),
            "pause");
  std::vector<std::vector<std::pair<cu::Event, cu::Event>>> Events(Count);
  for (auto &OfKernel : Events)
    while (OfKernel.size() < Rounds)
      OfKernel.emplace_back(CUDA.createEvent(), CUDA.createEvent());

  for (unsigned Round = 0; Round < Rounds; ++Round) {
    for (size_t Turn = 0; Turn < Count; ++Turn) {
      size_t Index = (Round + Turn) % Count;
      auto [Start, Stop] = Events[Index][Round];
      Restore(Index);
      CUDA.call(cu::LaunchKernel, Pause, 1, 1, 1, 1, 1, 1, /*SharedBytes=*/0,
                Stream, nullptr, nullptr);
      CUDA.call(cu::EventRecord, Start, Stream);
      Launch(Index);
      CUDA.call(cu::EventRecord, Stop, Stream);
    }
  }
  CUDA.call(cu::CtxSynchronize);

  std::vector<float> Medians, Times(Rounds);
  for (const auto &OfKernel : Events) {
    for (auto [Elapsed, Pair] : zip(Times, OfKernel))
      CUDA.call(cu::EventElapsedTime, &Elapsed, Pair.first, Pair.second);
    sort(Times);
    Medians.push_back(Times[Rounds / 2]);
  }
  return Medians;
}
