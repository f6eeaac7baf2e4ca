//===- TwinLaunches.h - Lets the host code launch merged twins --*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// clang compiles the host's side last, and gives it the finished fatbin. A twin
// that all its machine code has is registered beside its kernel, whose stub
// then offers each launch to __ptxfold_twins.h first.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_FRONTEND_TWINLAUNCHES_H
#define PTXFOLD_FRONTEND_TWINLAUNCHES_H

#include <memory>

namespace clang {
class ASTConsumer;
class CompilerInstance;
} // namespace clang

namespace ptxfold {

/// The consumer for the host's side.
std::unique_ptr<clang::ASTConsumer>
launchTwins(clang::CompilerInstance &Compiler);

} // namespace ptxfold

#endif // PTXFOLD_FRONTEND_TWINLAUNCHES_H
