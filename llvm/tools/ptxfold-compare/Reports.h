//===- Reports.h - A comparison, written out --------------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The forms of output: text for a terminal, JSON for scripts, and a page.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TOOLS_COMPARE_REPORTS_H
#define PTXFOLD_TOOLS_COMPARE_REPORTS_H

#include "Summary.h"

namespace ptxfold::compare {

/// The architecture, the assembler, and what was compared, in one line.
std::string describeSetup(const Toolchain &Tools);

/// Each kernel's counts under each compiler.
void printKernels(const Comparison &Result, llvm::ArrayRef<Measure> Columns,
                  bool WithRemarks, llvm::raw_ostream &OS);

/// The machine code of the kernels whose names contain Pattern.
void printListings(const Comparison &Result, llvm::StringRef Pattern,
                   llvm::raw_ostream &OS);

/// The means and the losses.
void printSummary(const Comparison &Result, const Toolchain &Tools,
                  llvm::raw_ostream &OS);

void printJSON(const Comparison &Result, const Toolchain &Tools,
               llvm::raw_ostream &OS);

std::string renderHTML(const Comparison &Result, const Toolchain &Tools);

} // namespace ptxfold::compare

#endif // PTXFOLD_TOOLS_COMPARE_REPORTS_H
