//===- Closures.h - The layout of extended lambdas --------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The host fills a closure in nvcc's order of captures. C++ does not define
// that order, and the PTX shows only the closure's size, so two captures could
// trade places unnoticed. Their names are therefore compared.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_NVCC_CLOSURES_H
#define PTXFOLD_NVCC_CLOSURES_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <map>

namespace ptxfold::nvcc {

/// The names of each closure's captures in order, by the type's source name.
using Closures = std::multimap<std::string, std::vector<std::string>>;

/// Fails unless each closure that the host passes to the device has the same
/// captures in \p Ours. \p Stub and \p DeviceC are the text of the .stub.c and
/// .gpu files that cicc writes.
llvm::Error checkClosures(const Closures &Ours, llvm::StringRef Stub,
                          llvm::StringRef DeviceC);

} // namespace ptxfold::nvcc

#endif // PTXFOLD_NVCC_CLOSURES_H
