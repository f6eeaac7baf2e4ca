//===- Reporting.h - Tables, JSON and pages ---------------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What the reports of the tools have in common.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TOOLSUPPORT_REPORTING_H
#define PTXFOLD_TOOLSUPPORT_REPORTING_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/JSON.h"

namespace ptxfold {

/// The exit status when --fail-on-regression finds one.
inline constexpr int RegressionStatus = 2;

/// Prints one cell of a text table, aligned with its heading.
void printCell(llvm::StringRef Heading, llvm::StringRef Cell,
               llvm::raw_ostream &OS);

/// Names of files and kernels need not be UTF-8, but JSON's strings must be.
inline llvm::json::Value text(llvm::StringRef Bytes) {
  return llvm::json::isUTF8(Bytes) ? Bytes.str() : llvm::json::fixUTF8(Bytes);
}

void printJSON(const llvm::json::Value &Report, llvm::raw_ostream &OS);

struct PartialTemplate {
  llvm::StringRef Name, Text;
};

/// Fills in a Mustache template, which escapes every value. It may use the
/// partial template `head`, which forbids scripts, makes a title of the value
/// `subject`, and opens a style element with the rules of all pages.
std::string renderPage(llvm::StringRef Template,
                       llvm::ArrayRef<PartialTemplate> Partials,
                       const llvm::json::Value &Values);

/// Exits unless the file \p Path, which the option \p Option names, can be
/// written and is none of \p Inputs. This is checked before the long work.
void checkReportPath(llvm::StringRef Option, llvm::StringRef Path,
                     llvm::ArrayRef<std::string> Inputs);

/// Exits if it fails.
void writeReport(llvm::StringRef Path, llvm::StringRef Contents);

} // namespace ptxfold

#endif // PTXFOLD_TOOLSUPPORT_REPORTING_H
