//===- Assembler.h - Trying the PTX with ptxas ------------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// ptxas runs before the PTX is swapped, so that a failure leaves nvcc's code in
// place, and so that each kernel's resources are known. When nvcc runs the same
// command later, it gets the saved result.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_NVCC_PTX_ASSEMBLER_H
#define PTXFOLD_NVCC_PTX_ASSEMBLER_H

#include "Bitcode/Bitcode.h"

namespace ptxfold::nvcc {

/// Assembles the job's file ours.ptx, whose symbols are \p Ours, in each way
/// that nvcc will, saving the results in \p Cache. A kernel must allow every
/// launch that it allows in theirs.ptx, and must not be the only one of the two
/// to spill. Returns whether all do, and otherwise adds to \p Limits.
llvm::Expected<bool> tryAssembling(const Job &J, const Interface &Ours,
                                   const Interface &Theirs,
                                   const std::string &Cache,
                                   Restraints &Limits);

/// Returns a fatbin of the file \p Input and of its machine code, which is
/// assembled as in tryAssembling, or found in \p Cache.
llvm::Expected<std::string> makeFatbin(const Job &J, const std::string &Input,
                                       const std::string &Cache);

/// Does the work of the ptxas command \p Words if \p Cache has its result.
llvm::Expected<bool> reuseAssembly(const Arguments &Words,
                                   const std::string &Cache);

} // namespace ptxfold::nvcc

#endif // PTXFOLD_NVCC_PTX_ASSEMBLER_H
