//===- KernelAPI.cpp - CUDA's functions for kernels -----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A kernel's handle is the address of its host function.
//
//===----------------------------------------------------------------------===//

#include "PTXFold/GPUs.h"
#include "Runtime.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace ::ptxfold;
using namespace ::ptxfold::checker;
using llvm::ptxfold::GPULimits;

namespace {

/// The start of cudaLaunchConfig_t.
struct Configuration {
  Dim3 Grid, Block;
  size_t SharedBytes;
  void *Stream;
};

/// cudaFuncAttributes.
struct KernelAttributes {
  size_t SharedBytes, ConstBytes, LocalBytes;
  int MostThreads, Registers, PTXVersion, BinaryVersion, CacheMode,
      MostDynamicShared;
  int Others[24];
};

} // namespace

/// The interpreter has no registers to count, so every kernel reports this
/// many.
static constexpr int Registers = 32;

/// An argument of a launch may itself launch. A vector would be destroyed
/// before the launches of a program that is exiting.
static thread_local std::array<Configuration, 16> Configurations;
static thread_local size_t Depth;

static void note(Runtime &R, HostSymbol &Kernel, const Twine &Reason) {
  if (Error Failure = Kernel.Record->note("refused", "skipped: " + Reason))
    R.fail(toString(std::move(Failure)));
}

static Status launch(Runtime &R, HostSymbol &Kernel, const Configuration &C,
                     void **Arguments) {
  if (!Kernel.Record)
    if (Error Failure = KernelRecord::create(R.Folder, *R.Chosen, Kernel.Name)
                            .moveInto(Kernel.Record))
      R.fail(toString(std::move(Failure)));
  Tally &Counts = Kernel.Record->tally();
  LoadedModule *Module = R.load(*Kernel.Owner);
  const SymbolTable::Symbol *Known =
      Module ? Module->symbols().find(Kernel.Name) : nullptr;
  if (!Known || !Known->Parameters) {
    ++Counts.Launches;
    note(R, Kernel,
         Module ? "its file kept nvcc's code" : Kernel.Owner->Failure);
    return Success;
  }

  Launch L{Kernel.Name, C.Grid, C.Block, uint32_t(C.SharedBytes)};
  for (auto [Index, Size] : enumerate(*Known->Parameters))
    L.Arguments.push_back(
        {false, ArrayRef(static_cast<uint8_t *>(Arguments[Index]), Size)});
  std::string Problem = C.SharedBytes > MostSharedBytes
                            ? "it asks for too much shared memory"
                            : toString(Module->code(Build::Theirs).check(L));
  if (!Problem.empty()) {
    // A GPU would run none of it either.
    ++Counts.Launches;
    ++Counts.WholeLaunches;
    note(R, Kernel, Problem);
    return InvalidConfiguration;
  }
  enqueue(C.Stream, [&R, &Kernel, &Counts, Module, L] {
    ++Counts.Launches;
    if (Error Failure = checkLaunch(L, *Module, R.Memory, *R.Chosen,
                                    Kernel.Spent, *Kernel.Record))
      R.fail(toString(std::move(Failure)));
  });
  return Success;
}

static Status withKernel(const void *Stub,
                         function_ref<Status(Runtime &, HostSymbol &)> Action) {
  return call([&](Runtime &R) {
    auto Found = R.Symbols.find(Stub);
    return Found == R.Symbols.end() ? InvalidDeviceFunction
                                    : Action(R, Found->second);
  });
}

static void addSymbol(Binary *Owner, const void *Key, const char *Name) {
  call([&](Runtime &R) {
    Owner->Names.emplace_back(Name);
    // The files that instantiate one template share its host function.
    R.Symbols.try_emplace(Key, HostSymbol{Owner, Name});
    return Success;
  });
}

// NOLINTBEGIN(clang-diagnostic-reserved-identifier,readability-identifier-naming)

PTXFOLD_API Binary *__cudaRegisterFatBinary(const void *) {
  Binary *New = nullptr;
  call([&](Runtime &R) { return answer(&New, &R.Binaries.emplace_back()); });
  return New;
}

PTXFOLD_API void __cudaRegisterFatBinaryEnd(Binary *) {}

/// A library that is loaded later may get the same addresses.
PTXFOLD_API void __cudaUnregisterFatBinary(Binary *Owner) {
  call([&](Runtime &R) {
    for (auto Next = R.Symbols.begin(); Next != R.Symbols.end();)
      Next =
          Next->second.Owner == Owner ? R.Symbols.erase(Next) : std::next(Next);
    return Success;
  });
}

PTXFOLD_API void __cudaRegisterFunction(Binary *Owner, const void *Stub, char *,
                                        const char *Name) {
  addSymbol(Owner, Stub, Name);
}

PTXFOLD_API void __cudaRegisterVar(Binary *Owner, const void *Shadow, char *,
                                   const char *Name) {
  addSymbol(Owner, Shadow, Name);
}

PTXFOLD_API void __cudaRegisterManagedVar(Binary *Owner, void **Pointer, char *,
                                          const char *Name) {
  addSymbol(Owner, static_cast<void *>(Pointer), Name);
  Owner->Managed[Name] = Pointer;
}

/// The host calls this before it uses a managed variable.
PTXFOLD_API char __cudaInitModule(Binary *Owner) {
  return !call([&](Runtime &R) {
    for (auto &[Name, Pointer] : Owner->Managed) {
      LoadedModule *Module = R.load(*Owner);
      Allocation *Variable = Module ? Module->findVariable(Name) : nullptr;
      if (!Variable)
        R.fail("cannot give the program its managed variable '" + Name +
               "': " + (Module ? "its file kept nvcc's code" : Owner->Failure));
      *Pointer = Variable->Bytes;
    }
    return Success;
  });
}

PTXFOLD_API unsigned __cudaPushCallConfiguration(Dim3 Grid, Dim3 Block,
                                                 size_t SharedBytes,
                                                 void *Stream) {
  if (Depth == Configurations.size())
    return call([](Runtime &) { return InvalidConfiguration; });
  Configurations[Depth++] = {Grid, Block, SharedBytes, Stream};
  return 0;
}

PTXFOLD_API Status __cudaPopCallConfiguration(Dim3 *Grid, Dim3 *Block,
                                              size_t *SharedBytes,
                                              void **Stream) {
  if (!Depth)
    return InvalidConfiguration;
  const Configuration &C = Configurations[--Depth];
  std::tie(*Grid, *Block, *SharedBytes, *Stream) =
      std::tie(C.Grid, C.Block, C.SharedBytes, C.Stream);
  return Success;
}

PTXFOLD_API Status cudaLaunchKernelExC(const Configuration *C, const void *Stub,
                                       void **Arguments) {
  return withKernel(Stub, [&](Runtime &R, HostSymbol &Kernel) {
    return launch(R, Kernel, *C, Arguments);
  });
}
PTXFOLD_PER_THREAD(cudaLaunchKernelExC)

PTXFOLD_API Status cudaLaunchKernel(const void *Stub, Dim3 Grid, Dim3 Block,
                                    void **Arguments, size_t SharedBytes,
                                    void *Stream) {
  Configuration C{Grid, Block, SharedBytes, Stream};
  return cudaLaunchKernelExC(&C, Stub, Arguments);
}
PTXFOLD_PER_THREAD(cudaLaunchKernel)
PTXFOLD_ALIAS(cudaLaunchKernel, __cudaLaunchKernel)
PTXFOLD_ALIAS(cudaLaunchKernel, __cudaLaunchKernel_ptsz)
PTXFOLD_ALIAS(cudaLaunchKernel, cudaLaunchCooperativeKernel)
PTXFOLD_ALIAS(cudaLaunchKernel, cudaLaunchCooperativeKernel_ptsz)

PTXFOLD_API Status cudaGetKernel(const void **Handle, const void *Stub) {
  return withKernel(
      Stub, [&](Runtime &, HostSymbol &) { return answer(Handle, Stub); });
}
PTXFOLD_ALIAS(cudaGetKernel, __cudaGetKernel)
PTXFOLD_ALIAS(cudaGetKernel, cudaGetFuncBySymbol)

/// Libraries such as CUB choose their launches by the architecture.
PTXFOLD_API Status cudaFuncGetAttributes(KernelAttributes *Result,
                                         const void *Stub) {
  return withKernel(Stub, [&](Runtime &R, HostSymbol &Kernel) {
    LoadedModule *Module = R.load(*Kernel.Owner);
    int Architecture = Module ? Module->architecture() : newestArchitecture(R);
    return answer(Result,
                  KernelAttributes{0, 0, 0, 1024, Registers, Architecture,
                                   Architecture, 0, 48 << 10});
  });
}

/// The interpreter has no cache, and lets any kernel have all shared memory.
PTXFOLD_API Status cudaFuncSetAttribute(const void *Stub) {
  return withKernel(Stub, [](Runtime &, HostSymbol &) { return Success; });
}
PTXFOLD_ALIAS(cudaFuncSetAttribute, cudaFuncSetCacheConfig)
PTXFOLD_ALIAS(cudaFuncSetAttribute, cudaFuncSetSharedMemConfig)

/// Static shared memory is not counted.
PTXFOLD_API Status cudaOccupancyMaxActiveBlocksPerMultiprocessor(
    int *Blocks, const void *Stub, int Threads, size_t SharedBytes) {
  return withKernel(Stub, [&](Runtime &R, HostSymbol &) {
    if (Threads <= 0)
      return InvalidValue;
    GPULimits GPU = GPULimits::of(newestArchitecture(R));
    return answer(
        Blocks,
        std::min<size_t>(GPU.residentBlocks(Threads, Registers),
                         MostSharedBytes / std::max<size_t>(SharedBytes, 1)));
  });
}
PTXFOLD_ALIAS(cudaOccupancyMaxActiveBlocksPerMultiprocessor,
              cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags)

// NOLINTEND(clang-diagnostic-reserved-identifier,readability-identifier-naming)
