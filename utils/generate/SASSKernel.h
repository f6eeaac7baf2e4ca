//===- SASSKernel.h - Kernels for the SASS check ----------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Small kernels with branches, switches and loops, which are defined for all
// inputs. They have no oracle: utils/sass/verify compares their machine code
// with their PTX.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_UTILS_GENERATE_SASSKERNEL_H
#define PTXFOLD_UTILS_GENERATE_SASSKERNEL_H

#include "ProgramBuilder.h"

namespace ptxfold::generate {

/// Adds a kernel `Name(ptr in, ptr out)`. Block n has one thread, which reads
/// the 32 bytes at `in + 32 * n` and writes some of those at `out + 32 * n`.
void addSASSKernel(llvm::Module &M, const llvm::Twine &Name, Random &R);

} // namespace ptxfold::generate

#endif // PTXFOLD_UTILS_GENERATE_SASSKERNEL_H
