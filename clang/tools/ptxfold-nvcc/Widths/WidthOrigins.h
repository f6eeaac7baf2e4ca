//===- WidthOrigins.h - Where a long long can come from ---------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A `long long` that takes its type from no neighbor was spelled in the source,
// or is a template's argument, a `decltype` or an enumeration.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_NVCC_WIDTHS_WIDTHORIGINS_H
#define PTXFOLD_NVCC_WIDTHS_WIDTHORIGINS_H

#include "Widths/WidthEquations.h"
#include <set>

namespace ptxfold::nvcc {

/// What an item's mangled name says.
struct NameWidths {
  explicit NameWidths(llvm::StringRef Name);

  /// The widths anywhere in template arguments.
  Widths Arguments = NoWidth;
  Widths Result = NoWidth;
  /// The last parameter comes first. The first ones may be missing.
  llvm::SmallVector<Widths> LastParameters;
  bool HasWide = false, IsInLambda = false;
};

/// What the preprocessed source says.
class SourceWidths {
public:
  explicit SourceWidths(llvm::ArrayRef<Token> Source);

  /// The widths that are spelled by the statements on the line of \p Place.
  Widths spelledAt(const Token &Place) const;
  /// Whether `__int128` is on any line of \p I.
  bool spellsWide(const Item &I) const;
  /// Whether `__int128` comes right before \p Name on its line.
  bool declaresWide(const Token &Name) const;
  bool hasDecltypeAt(const Token &Place) const;

  /// These three leave system headers out.
  bool MentionsWide = false;
  /// A cast may be copied to any function, as part of a default argument.
  bool CastsToWide = false;
  /// The widths that underlying types of enumerations can have.
  Widths Enumerations = NoWidth;

private:
  struct Line {
    Widths Spelled = NoWidth;
    bool HasDecltype = false;
  };
  Line at(const Token &Place) const;
  void readStatement(llvm::ArrayRef<Token> Statement);

  llvm::ArrayRef<Token> Source;
  std::set<std::tuple<llvm::StringRef, unsigned, llvm::StringRef>> WideNames;
  llvm::StringMap<std::map<unsigned, Line>> Files;
};

} // namespace ptxfold::nvcc

#endif // PTXFOLD_NVCC_WIDTHS_WIDTHORIGINS_H
