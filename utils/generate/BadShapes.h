//===- BadShapes.h - Find PTX that ptxas mishandles -------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The interpreter runs PTX as the ISA defines it, so it cannot see a bug in
// ptxas. This check looks for the shapes that are known to trigger one. It
// reads only the PTX, and shares no code with the back end's workarounds.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_UTILS_GENERATE_BADSHAPES_H
#define PTXFOLD_UTILS_GENERATE_BADSHAPES_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <vector>

namespace ptxfold::generate {

/// Returns a line for each instruction of \p PTX that has a bad shape, or an
/// error if the text does not parse.
llvm::Expected<std::vector<std::string>>
findBadShapes(llvm::StringRef PTX, llvm::StringRef FileName);

} // namespace ptxfold::generate

#endif // PTXFOLD_UTILS_GENERATE_BADSHAPES_H
