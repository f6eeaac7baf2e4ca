//===- Explanation.h - A kernel's source and remarks ------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Finds the source lines that make up each kernel, and what PTXFold said about
// them.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TOOLS_COMPARE_EXPLANATION_H
#define PTXFOLD_TOOLS_COMPARE_EXPLANATION_H

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"
#include <map>
#include <set>

namespace ptxfold::compare {

struct Remark {
  /// Empty, and line 0, for an input without line tables.
  std::string File;
  unsigned Line = 0;
  /// The rule that applied, or the reason that none did.
  std::string Name;
  std::string Message;
  /// The message without its offset, which differs in each unrolled copy.
  std::string Gist;
  bool Missed = false;

  auto key() const { return std::tie(File, Line, Missed, Name, Gist); }
  bool operator<(const Remark &Other) const { return key() < Other.key(); }
};

struct Explanation {
  /// By file, the lines that have code or a remark. A header counts only if
  /// the function is defined there, or where it has a remark.
  std::map<std::string, std::set<unsigned>> Lines;
  /// The first of the remarks on a line that have the same Gist, and their
  /// number.
  std::map<Remark, unsigned> Remarks;

  void merge(const Explanation &Other);
};

/// The canonical path of each file of the line tables, by its number.
llvm::StringMap<std::string> readFileTable(llvm::StringRef PTX);

/// Explains each function, by symbol, from PTX with line tables and the YAML
/// optimisation record of the same compilation.
llvm::Expected<llvm::StringMap<Explanation>> explain(llvm::StringRef PTX,
                                                     llvm::StringRef Record);

} // namespace ptxfold::compare

#endif // PTXFOLD_TOOLS_COMPARE_EXPLANATION_H
