//===- Reports.h - The table, the JSON and the page -------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// docs/timing.md describes them.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TOOLS_TIME_REPORTS_H
#define PTXFOLD_TOOLS_TIME_REPORTS_H

#include "Summary.h"
#include "Watch/Report.h"

namespace ptxfold::timing {

std::string formatTime(double Microseconds);

Report makeReport(const Summary &Result);

} // namespace ptxfold::timing

#endif // PTXFOLD_TOOLS_TIME_REPORTS_H
