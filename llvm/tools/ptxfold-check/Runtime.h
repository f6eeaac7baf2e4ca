//===- Runtime.h - A CUDA runtime on the interpreter ------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The library takes the place of libcudart.so 12 and 13. It is built without
// CUDA's headers, so test/Check/runtime.cu checks it against them.
//
// It has one GPU. All work is done when it is asked for, under one lock, which
// is an order that every program of streams and events must allow. A kernel's
// fault goes to the report, and never to the program.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TOOLS_CHECK_RUNTIME_H
#define PTXFOLD_TOOLS_CHECK_RUNTIME_H

#include "Sampling.h"
#include <deque>
#include <mutex>

/// Starts the definition of one of CUDA's functions.
#define PTXFOLD_API extern "C" __attribute__((visibility("default")))
/// Gives such a function another name.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define PTXFOLD_ALIAS(Name, Other)                                             \
  PTXFOLD_API decltype(Name) Other __attribute__((alias(#Name)));
// NOLINTEND(bugprone-macro-parentheses)
/// Gives it the names that --default-stream=per-thread makes programs call.
#define PTXFOLD_PER_THREAD(Name)                                               \
  PTXFOLD_ALIAS(Name, Name##_ptds) PTXFOLD_ALIAS(Name, Name##_ptsz)

namespace ptxfold::checker {

/// The values are those of cudaError_t.
enum Status : int {
  Success = 0,
  InvalidValue = 1,
  MemoryAllocation = 2,
  InvalidConfiguration = 9,
  InvalidSymbol = 13,
  InvalidDeviceFunction = 98,
  InvalidDevice = 101,
  InvalidResourceHandle = 400,
  IllegalState = 401,
  HostMemoryAlreadyRegistered = 712,
  HostMemoryNotRegistered = 713,
};

/// The most shared memory that a block can ask for.
inline constexpr int MostSharedBytes = 227 << 10;

/// A fatbin that the host has registered.
struct Binary {
  /// The kernels and variables that the host knows in it.
  std::vector<std::string> Names;
  /// Where the host keeps the address of each managed variable.
  std::map<std::string, void **> Managed;
  std::optional<LoadedModule> Module;
  /// Why it could not be loaded.
  std::string Failure;
};

/// A kernel or a variable.
struct HostSymbol {
  Binary *Owner;
  std::string Name;
  Spending Spent;
  std::optional<KernelRecord> Record;
};

using Work = std::function<void()>;

struct Runtime {
  Runtime();

  /// Null if the binary cannot be loaded.
  LoadedModule *load(Binary &B);
  /// Ends the program, and leaves the cause for ptxfold-check.
  [[noreturn]] void fail(const llvm::Twine &Cause);

  SharedFolder Folder;
  Settings *Chosen = nullptr;
  std::recursive_mutex Lock;
  DeviceMemory Memory;
  std::vector<Unit> Units;
  std::deque<Binary> Binaries;
  /// By the address of a kernel's host function, or of a variable's shadow.
  std::map<const void *, HostSymbol> Symbols;
  /// By cudaLimit: the stack, the buffer of printf and the heap.
  std::map<int, size_t> Limits = {{0, 1024}, {1, 1 << 20}, {2, 8 << 20}};
};

/// Does \p Action under the lock, and keeps a failure for cudaGetLastError.
Status call(llvm::function_ref<Status(Runtime &)> Action);

/// Does \p Task now, or adds it to the graph that \p Stream is captured into.
/// The caller holds the lock.
void enqueue(void *Stream, Work Task);
bool isCapturing(void *Stream);

/// The GPU has the newest architecture that the program was built for.
unsigned newestArchitecture(const Runtime &R);

/// Gives the program a result.
template <typename T, typename U> Status answer(T *Result, U Value) {
  if (!Result)
    return call([](Runtime &) { return InvalidValue; });
  *Result = Value;
  return Success;
}

} // namespace ptxfold::checker

#endif // PTXFOLD_TOOLS_CHECK_RUNTIME_H
