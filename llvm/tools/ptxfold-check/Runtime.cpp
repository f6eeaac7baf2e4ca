//===- Runtime.cpp - The state and the errors of the runtime --------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Runtime.h"
#include "PTXFold/Probe.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/raw_ostream.h"
#include <unistd.h>

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::checker;

Runtime::Runtime() : Folder(std::getenv(LedgerVariable)) {
  if (errorToBool(Folder.map<Settings>("settings", /*Create=*/false)
                      .moveInto(Chosen))) {
    fputs("ptxfold-check: error: this process has the checking runtime, but "
          "not the environment of a running ptxfold-check\n",
          stderr);
    _exit(1);
  }
}

void Runtime::fail(const Twine &Cause) {
  if (errorToBool(Folder.write("failure", Cause.str())))
    fprintf(stderr, "ptxfold-check: error: %s\n", Cause.str().c_str());
  fflush(stdout);
  _exit(1);
}

LoadedModule *Runtime::load(Binary &B) {
  if (!B.Module && B.Failure.empty())
    if (Error Failure = B.Module.emplace().load(Units, &B, B.Names, Memory)) {
      B.Failure = toString(std::move(Failure));
      B.Module.reset();
    }
  return B.Module ? &*B.Module : nullptr;
}

static thread_local Status LastError = Success;

Status checker::call(function_ref<Status(Runtime &)> Action) {
  // It is never destroyed, since a program may launch kernels while it exits.
  static Runtime &R = *new Runtime;
  std::lock_guard Guard(R.Lock);
  SaveAndRestore KeepErrno(errno);
  // This library has its own C++ runtime, and so its own handler.
  std::set_new_handler([] { R.fail("out of memory while running a kernel"); });
  Status Result = Action(R);
  if (Result)
    LastError = Result;
  return Result;
}

static std::pair<const char *, const char *> describe(Status Code) {
  switch (Code) {
  case Success:
    return {"cudaSuccess", "no error"};
  case InvalidValue:
    return {"cudaErrorInvalidValue", "invalid argument"};
  case MemoryAllocation:
    return {"cudaErrorMemoryAllocation", "out of memory"};
  case InvalidConfiguration:
    return {"cudaErrorInvalidConfiguration", "invalid configuration argument"};
  case InvalidSymbol:
    return {"cudaErrorInvalidSymbol", "invalid device symbol"};
  case InvalidDeviceFunction:
    return {"cudaErrorInvalidDeviceFunction", "invalid device function"};
  case InvalidDevice:
    return {"cudaErrorInvalidDevice", "invalid device ordinal"};
  case InvalidResourceHandle:
    return {"cudaErrorInvalidResourceHandle", "invalid resource handle"};
  case IllegalState:
    return {"cudaErrorIllegalState", "the stream is not in the state for this"};
  case HostMemoryAlreadyRegistered:
    return {"cudaErrorHostMemoryAlreadyRegistered",
            "the memory is already mapped"};
  case HostMemoryNotRegistered:
    return {"cudaErrorHostMemoryNotRegistered", "the memory is not registered"};
  }
  return {"unrecognized error code", "unrecognized error code"};
}

PTXFOLD_API const char *cudaGetErrorName(Status Code) {
  return describe(Code).first;
}
PTXFOLD_API const char *cudaGetErrorString(Status Code) {
  return describe(Code).second;
}
PTXFOLD_API Status cudaPeekAtLastError() { return LastError; }
PTXFOLD_API Status cudaGetLastError() {
  return std::exchange(LastError, Success);
}

static void addUnit(const char *, const char *Symbols, const char *Ours,
                    const char *Theirs) {
  call([&](Runtime &R) {
    Expected<Unit> U = Unit::decode(Symbols, Ours, Theirs);
    if (!U)
      R.fail("the program's code is damaged: " + toString(U.takeError()));
    U->After = R.Binaries.empty() ? nullptr : &R.Binaries.back();
    R.Units.push_back(std::move(*U));
    R.Chosen->Attached = true;
    return Success;
  });
}

/// The hook has just registered the kernel with the program's runtime.
static void addKernel(const void *Stub, const char *) {
  call([&](Runtime &R) {
    if (!R.Symbols.count(Stub))
      R.fail("'" + Twine(program_invocation_name) +
             "' has CUDA's static runtime, which needs a GPU; link it with "
             "-cudart=shared");
    return Success;
  });
}

/// The hooks take this library for the probe, and so give it both builds.
PTXFOLD_API const ptxfold_probe::Interface *
enterProbe() __asm__(PTXFOLD_PROBE_ENTRY);

const ptxfold_probe::Interface *enterProbe() {
  static constexpr ptxfold_probe::Interface Functions = {
      addUnit, addKernel, [](const void *, const void *) {},
      [](const ptxfold_probe::Launch *) -> void * { return nullptr; }, nullptr};
  return &Functions;
}
