//===- NarrowSpaces.cpp - Spaces whose addresses have 32 bits -------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/NarrowSpaces.h"
#include "Support/Signature.h"
#include "llvm/IR/Module.h"

using namespace llvm;

bool ptxfold::isConstPointer(const Argument &Arg) {
  return Arg.getType() == PointerType::get(Arg.getContext(), Space::Const);
}

bool ptxfold::hasConstKernelPointer(const Module &M) {
  return any_of(M, [](const Function &F) {
    return isKernel(F) && any_of(F.args(), isConstPointer);
  });
}
