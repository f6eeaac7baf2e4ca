//===- PassPlugin.cpp - PTXFold's IR passes, by name ----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The entry point that `opt -load-pass-plugin` looks for.
//
//===----------------------------------------------------------------------===//

#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

static void registerPasses(PassBuilder &PB) {}

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "PTXFold", LLVM_VERSION_STRING,
          registerPasses};
}
