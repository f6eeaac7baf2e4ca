//===- NewerIR.h - Read the IR that LLVM 23 prints --------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_PYTHON_NEWERIR_H
#define PTXFOLD_PYTHON_NEWERIR_H

#include "llvm/Support/Error.h"
#include <memory>

namespace llvm {
class LLVMContext;
class MemoryBufferRef;
class Module;

namespace ptxfold {

/// Parses text from LLVM 23 or earlier, or bitcode from LLVM 22 or earlier. It
/// is an error if the IR has something that LLVM 22 would pass over in silence.
Expected<std::unique_ptr<Module>> parseNewerIR(MemoryBufferRef Input,
                                               LLVMContext &Context);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_PYTHON_NEWERIR_H
