//===- Reports.h - The columns of ptxfold-check -----------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// docs/checking.md describes them.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TOOLS_CHECK_REPORTS_H
#define PTXFOLD_TOOLS_CHECK_REPORTS_H

#include "Ledger.h"
#include "Watch/Report.h"

namespace ptxfold::checker {

/// Kernels of one name are one row, even from different files or processes.
Report makeReport(llvm::ArrayRef<KernelRecord> Records, const Settings &Chosen,
                  int ExitStatus);

/// Whether the program got all the results that a GPU would have given it.
bool ranWhole(llvm::ArrayRef<KernelRecord> Records);

} // namespace ptxfold::checker

#endif // PTXFOLD_TOOLS_CHECK_REPORTS_H
