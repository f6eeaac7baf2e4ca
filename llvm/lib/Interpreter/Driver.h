//===- Driver.h - Calls to the CUDA driver ----------------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The driver is loaded at run time, so the tools start on a machine without it.
//
//   Driver CUDA;
//   CUDA.call(cu::MemAlloc, &Buffer, 16);
//   CUDA.releaseLater(cu::MemFree, Buffer);
//   return CUDA.error();
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_INTERPRETER_DRIVER_H
#define PTXFOLD_INTERPRETER_DRIVER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <array>
#include <functional>

namespace ptxfold {
namespace cu {

using Address = unsigned long long;
using Context = struct OpaqueContext *;
using Event = struct OpaqueEvent *;
using Function = struct OpaqueFunction *;
using Link = struct OpaqueLink *;
using Module = struct OpaqueModule *;
using Stream = struct OpaqueStream *;
using UUID = std::array<uint8_t, 16>;

struct LaunchAttribute {
  int Kind;
  alignas(8) unsigned Values[16];
};

struct LaunchConfig {
  std::array<unsigned, 3> Grid, Block;
  unsigned SharedBytes;
  Stream Queue;
  const LaunchAttribute *Attributes;
  unsigned AttributeCount;
};

template <typename... Parameters> struct EntryPoint {
  using Pointer = int (*)(Parameters...);
  const char *Symbol;
};

#define DRIVER_FUNCTION(Name, Symbol, ...)                                     \
  inline constexpr EntryPoint<__VA_ARGS__> Name{#Symbol};
#define DRIVER_CONSTANT(Name, Value, Original)                                 \
  inline constexpr int Name = Value;
#include "Interpreter/DriverAPI.def"

} // namespace cu

class Driver {
public:
  /// Fails if the machine has no driver. Does not initialize it.
  static llvm::Error load();

  Driver() = default;
  Driver(const Driver &) = delete;
  ~Driver();

  /// Returns the function's status, which is 0 for success.
  template <typename Entry, typename... Ts>
  static int attempt(Entry Function, Ts... Args) {
    auto Found =
        reinterpret_cast<typename Entry::Pointer>(find(Function.Symbol));
    return Found ? Found(Args...) : Missing;
  }

  /// Does nothing after the first failure.
  template <typename Entry, typename... Ts>
  void call(Entry Function, Ts... Args) {
    if (!failed())
      check(Function.Symbol, attempt(Function, Args...));
  }

  /// Calls \p Function on a resource at the end, if it has just been created.
  template <typename Entry, typename T>
  void releaseLater(Entry Function, T Resource) {
    if (!failed())
      Releases.push_back([=] { attempt(Function, Resource); });
  }

  /// Makes the GPU's primary context current, and returns the GPU's name.
  std::string openDevice(int Device);
  /// These four release what they return at the end.
  cu::Address allocate(size_t Size);
  cu::Event createEvent();
  /// \p Image is a cubin, a fatbin, or PTX that ends with a zero.
  cu::Module loadModule(const void *Image);
  /// \p Library is the contents of an archive, or empty.
  cu::Module linkModule(llvm::ArrayRef<std::string> Fatbins,
                        llvm::StringRef Library);

  void check(const char *Symbol, int Status);
  bool failed() const { return !Failure.empty(); }
  llvm::Error error() const {
    return failed() ? llvm::createStringError(llvm::Twine(Failure))
                    : llvm::Error::success();
  }

private:
  static constexpr int Missing = -1;
  static void *find(const char *Symbol);

  std::string Failure;
  std::vector<std::function<void()>> Releases;
};

} // namespace ptxfold

#endif // PTXFOLD_INTERPRETER_DRIVER_H
