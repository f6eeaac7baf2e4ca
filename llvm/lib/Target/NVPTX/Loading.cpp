//===- Loading.cpp - What loading the shared library does -----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Loading the library takes over the targets in the shared libLLVM. A program
// that links LLVM statically leaves this file out, and does so itself.
// In clang, the library also loads its front-end plugin, clang/lib/FrontEnd.
//
//===----------------------------------------------------------------------===//

#include "PTXFold.h"
#include "Registration.h"
#include "llvm/Support/Compiler.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Support/WithColor.h"
#include <cstdlib>
#include <dlfcn.h>

/// Where this library comes before libLLVM, InitializeAllTargets calls this
/// instead of the function that would bring the stock machines back.
extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT void LLVMInitializeNVPTXTarget() {
  LLVMInitializePTXFold();
}

/// The plain name is taken by our stand-in, above.
static void initializeStockMachines() {
  Dl_info Library;
  dladdr(reinterpret_cast<void *>(LLVMInitializeNVPTXTargetInfo), &Library);
  void *Handle = dlopen(Library.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  reinterpret_cast<void (*)()>(dlsym(Handle, "LLVMInitializeNVPTXTarget"))();
}

/// That is a file of its own, because llc lacks clang's symbols.
static void loadFrontEnd() {
  using namespace llvm;
  // clang::PluginASTAction::anchor()
  if (!dlsym(RTLD_DEFAULT, "_ZN5clang15PluginASTAction6anchorEv"))
    return;
  Dl_info Self;
  dladdr(reinterpret_cast<void *>(loadFrontEnd), &Self);
  SmallString<128> Path;
  if (sys::fs::real_path(Self.dli_fname, Path))
    Path = Self.dli_fname;
  sys::path::remove_filename(Path);
  sys::path::append(Path, "ptxfold", "FrontEnd.so");
  if (dlopen(Path.c_str(), RTLD_NOW))
    return;
  WithColor::error(errs(), "PTXFold")
      << dlerror() << "; keep libPTXFold.so beside its ptxfold folder\n";
  // LLVM's ways to exit would make clang's driver report a crash.
  std::_Exit(1);
}

[[gnu::constructor]] static void takeOverOnLoad() {
  llvm::ptxfold::takeOverTargets(initializeStockMachines);
  loadFrontEnd();
}
