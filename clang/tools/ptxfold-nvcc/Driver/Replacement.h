//===- Replacement.h - PTXFold's code for one job ---------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//   cicc -> C -> clang -> prepare -> optimize -> bind -> llc -> graft -> ptxas
//                                                 ^                        |
//                                                 +------ restraints ------+
//
// Each step may find that a kernel must keep nvcc's code. It then starts again
// without that kernel.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_NVCC_DRIVER_REPLACEMENT_H
#define PTXFOLD_NVCC_DRIVER_REPLACEMENT_H

#include "Bitcode/Bitcode.h"

namespace ptxfold::nvcc {

struct Replacement {
  std::string PTX;
  /// The kernels in it that are nvcc's.
  std::map<std::string, Refusal> Kept;
  /// A line for each kernel, on its twin or on why it has none.
  std::string Remarks;
  /// Lines that the user gets without asking.
  std::string Notes;
};

/// Makes the module that can take the place of \p Theirs, cicc's output. Fails
/// if the whole file must keep nvcc's code. \p Cache is that of tryAssembling.
/// It removes from J.Chosen what it cannot do.
llvm::Expected<Replacement> replace(Job &J, const Interface &Theirs,
                                    const std::string &Cache);

} // namespace ptxfold::nvcc

#endif // PTXFOLD_NVCC_DRIVER_REPLACEMENT_H
