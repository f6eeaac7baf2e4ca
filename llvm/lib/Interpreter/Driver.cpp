//===- Driver.cpp - Calls to the CUDA driver ------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The library is opened once, and never closed.
//
//===----------------------------------------------------------------------===//

#include "Interpreter/Driver.h"
#include <dlfcn.h>

using namespace llvm;
using namespace ptxfold;

static constexpr char LibraryName[] = "libcuda.so.1";

Error Driver::load() {
  if (!dlopen(LibraryName, RTLD_NOW))
    return createStringError(Twine(dlerror()));
  return Error::success();
}

void *Driver::find(const char *Symbol) {
  static void *Library = dlopen(LibraryName, RTLD_NOW);
  return Library ? dlsym(Library, Symbol) : nullptr;
}

Driver::~Driver() {
  for (const std::function<void()> &Release : reverse(Releases))
    Release();
}

void Driver::check(const char *Symbol, int Status) {
  if (Status == 0 || failed())
    return;
  if (Status == Missing) {
    Failure = std::string("the CUDA driver has no ") + Symbol;
    return;
  }
  const char *Text = nullptr;
  if (attempt(cu::GetErrorString, Status, &Text) || !Text)
    Text = "unknown error";
  Failure =
      (Twine(Symbol) + " failed: " + Text + " (" + Twine(Status) + ")").str();
}

std::string Driver::openDevice(int Device) {
  cu::Context Context = nullptr;
  char Name[256] = "";
  call(cu::DeviceGetName, Name, int(sizeof(Name) - 1), Device);
  call(cu::DevicePrimaryCtxRetain, &Context, Device);
  call(cu::CtxSetCurrent, Context);
  return Name;
}

cu::Address Driver::allocate(size_t Size) {
  cu::Address Buffer = 0;
  // The driver rejects an allocation of zero bytes.
  call(cu::MemAlloc, &Buffer, std::max<size_t>(Size, 1));
  releaseLater(cu::MemFree, Buffer);
  return Buffer;
}

cu::Event Driver::createEvent() {
  cu::Event Event = nullptr;
  call(cu::EventCreate, &Event, 0);
  releaseLater(cu::EventDestroy, Event);
  return Event;
}

namespace {
/// Options that make the driver's compiler and linker explain their errors.
struct ErrorLog {
  char Text[8192] = "";
  int Options[2] = {cu::ErrorLog, cu::ErrorLogSize};
  void *Values[2] = {Text, reinterpret_cast<void *>(sizeof(Text) - 1)};

  void addTo(std::string &Failure) const {
    if (!Failure.empty() && Text[0])
      Failure += "\n" + StringRef(Text).rtrim().str();
  }
};
} // namespace

cu::Module Driver::loadModule(const void *Image) {
  ErrorLog Log;
  cu::Module Loaded = nullptr;
  call(cu::ModuleLoadDataEx, &Loaded, Image, 2, Log.Options, Log.Values);
  Log.addTo(Failure);
  releaseLater(cu::ModuleUnload, Loaded);
  return Loaded;
}

cu::Module Driver::linkModule(ArrayRef<std::string> Fatbins,
                              StringRef Library) {
  // The linker uses the log, and owns the cubin, until it is destroyed.
  auto Log = std::make_shared<ErrorLog>();
  cu::Link Linker = nullptr;
  call(cu::LinkCreate, 2, Log->Options, Log->Values, &Linker);
  if (!failed())
    Releases.push_back([Log, Linker] { attempt(cu::LinkDestroy, Linker); });
  auto Add = [&](int Kind, StringRef Bytes, const char *Name) {
    call(cu::LinkAddData, Linker, Kind, const_cast<char *>(Bytes.data()),
         Bytes.size(), Name, 0, nullptr, nullptr);
  };
  for (const std::string &Fatbin : Fatbins)
    Add(cu::FatbinInput, Fatbin, "fatbin");
  if (!Library.empty())
    Add(cu::LibraryInput, Library, "library");
  void *Cubin = nullptr;
  size_t Size = 0;
  call(cu::LinkComplete, Linker, &Cubin, &Size);
  Log->addTo(Failure);
  return loadModule(Cubin);
}
