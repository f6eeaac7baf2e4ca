//===- OutOfMemory.h - A diagnostic instead of an abort ---------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The tools are built without exceptions, so a failed allocation cannot be
// returned as an error.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TOOLSUPPORT_OUTOFMEMORY_H
#define PTXFOLD_TOOLSUPPORT_OUTOFMEMORY_H

#include "llvm/ADT/Twine.h"

namespace ptxfold {

/// From now on, a failed allocation prints "TOOL: error: out of memory while
/// ACTIVITY", removes the temporary files and exits with status 1.
void reportOutOfMemory(llvm::StringRef Tool, const llvm::Twine &Activity);

} // namespace ptxfold

#endif // PTXFOLD_TOOLSUPPORT_OUTOFMEMORY_H
