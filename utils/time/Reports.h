//===- Reports.h - The table, the JSON and the page -------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// docs/timing.md describes them.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_UTILS_TIME_REPORTS_H
#define PTXFOLD_UTILS_TIME_REPORTS_H

#include "Summary.h"

namespace ptxfold::timing {

std::string renderTable(const Summary &Result);
std::string renderJSON(const Summary &Result,
                       llvm::ArrayRef<std::string> Command, int ExitStatus);
std::string renderHTML(const Summary &Result,
                       llvm::ArrayRef<std::string> Command);

} // namespace ptxfold::timing

#endif // PTXFOLD_UTILS_TIME_REPORTS_H
