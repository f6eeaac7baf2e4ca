//===- Loading.cpp - What loading the shared library does -----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Loading the library takes over the targets in the shared libLLVM. A program
// that links LLVM statically leaves this file out, and does so itself.
//
//===----------------------------------------------------------------------===//

#include "PTXFold.h"
#include "Registration.h"
#include "llvm/Support/Compiler.h"
#include "llvm/Support/TargetSelect.h"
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

[[gnu::constructor]] static void takeOverOnLoad() {
  llvm::ptxfold::takeOverTargets(initializeStockMachines);
}
