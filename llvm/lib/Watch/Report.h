//===- Report.h - The table, the JSON and the page --------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A report has one row for each kernel. Each tool chooses its own columns.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_WATCH_REPORT_H
#define PTXFOLD_WATCH_REPORT_H

#include "Watch/Verdict.h"
#include "llvm/Support/JSON.h"

namespace ptxfold {

struct ReportRow {
  std::string Symbol;
  /// One for each heading.
  std::vector<std::string> Cells;
  Verdict Result = Verdict::Skipped;
  std::vector<std::string> Notes;
  bool IsRegression = false;
  /// The lengths of the page's bars, from 0 to 1.
  double TheirBar = 0, OurBar = 0;
  /// The tool's own keys in the JSON.
  llvm::json::Object Values;
};

struct Report {
  /// The page's title, and the line above the table.
  std::string Subject, Caption;
  /// Where the kernels ran, as in " on a GPU".
  std::string Place;
  /// What the page's bars show, and what its columns mean.
  std::string Bars, Legend;
  /// A heading is as wide as its column. The verdict's column comes after
  /// these.
  llvm::ArrayRef<llvm::StringRef> Headings;
  std::vector<ReportRow> Rows;
  std::vector<std::string> Conclusions;
  /// The tool's own keys in the JSON.
  llvm::json::Object Values;

  size_t count(Verdict Result) const;
};

std::string formatPercent(double Part);
llvm::json::Array texts(llvm::ArrayRef<std::string> Strings);

std::string renderTable(const Report &R);
std::string renderJSON(const Report &R, llvm::ArrayRef<std::string> Command,
                       int ExitStatus);
std::string renderHTML(const Report &R, llvm::ArrayRef<std::string> Command);

} // namespace ptxfold

#endif // PTXFOLD_WATCH_REPORT_H
