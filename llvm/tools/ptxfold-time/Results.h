//===- Results.h - Compares what two builds wrote ---------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Says where the contents of an image differ after two launches.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TOOLS_TIME_RESULTS_H
#define PTXFOLD_TOOLS_TIME_RESULTS_H

#include "Image.h"

namespace ptxfold::timing {

/// \p Reference and \p Other are the contents of \p Memory after two launches.
Difference compareResults(const Image &Memory, llvm::StringRef Reference,
                          llvm::StringRef Other,
                          llvm::ArrayRef<std::string> Floats);

} // namespace ptxfold::timing

#endif // PTXFOLD_TOOLS_TIME_RESULTS_H
