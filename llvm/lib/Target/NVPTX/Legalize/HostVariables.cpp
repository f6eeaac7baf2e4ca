//===- HostVariables.cpp - Variables that the host can name ---------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// CUDA's host code registers a `static` variable like any other, and can then
// read and write it. clang gives it internal linkage unless it sees such a use
// while compiling for the device, which it does not in `#ifndef __CUDA_ARCH__`.
// LLVM would then fold its initial value, and delete its stores and its symbol.
//
// Each such variable joins llvm.compiler.used. It also becomes
// externally_initialized, unless it is `const __device__`. clang writes those
// just as it writes `__constant__` ones, so PTXFold's plugin annotates the
// latter. In IR from a clang without it, both count as writable.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Legalize.h"
#include "Support/AddressSpaces.h"
#include "Support/Annotations.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Regex.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace llvm::ptxfold;

static bool mayBeRegistered(const GlobalVariable &GV) {
  // This leaves out a function's variables and the compiler's own.
  static const Regex AtNamespaceScope("^_Z[LNS0-9]");
  return GV.hasInternalLinkage() &&
         (GV.getAddressSpace() == Space::Const ||
          (GV.getAddressSpace() == Space::Global && !GV.isConstant())) &&
         AtNamespaceScope.match(GV.getName());
}

bool ptxfold::exposeHostVariables(Module &M) {
  if (!isCUDAModule(M))
    return false;
  SmallVector<GlobalValue *> Used, Exposed;
  collectUsedGlobalVariables(M, Used, /*CompilerUsed=*/true);
  SmallPtrSet<GlobalValue *, 16> Kept(llvm::from_range, Used);
  bool IsMarked = findCUDASourceMarker(M);
  for (GlobalVariable &GV : make_filter_range(M.globals(), mayBeRegistered)) {
    // An earlier run, which had the marker, may have found it read-only.
    if (!GV.isConstant() ||
        (IsMarked ? isAnnotated(GV, "ptxfold.constant") : !Kept.contains(&GV)))
      GV.setExternallyInitialized(true);
    Exposed.push_back(&GV);
  }
  if (!Exposed.empty())
    appendToCompilerUsed(M, Exposed);
  return !Exposed.empty();
}
