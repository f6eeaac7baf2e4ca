//===- TextEdits.h - Changes to a text --------------------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Tokens point into their text, so it cannot change while they are in use. The
// changes are collected, and then made in a copy.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_NVCC_SOURCE_TEXTEDITS_H
#define PTXFOLD_NVCC_SOURCE_TEXTEDITS_H

#include "llvm/ADT/Twine.h"
#include <map>

namespace ptxfold::nvcc {

class TextEdits {
public:
  /// \p Old is a part of the text. Of two edits that start at one place, the
  /// later counts. Others must not overlap.
  void replace(llvm::StringRef Old, const llvm::Twine &New) {
    Edits[Old.begin()] = {Old.end(), New.str()};
  }
  void insert(const char *Position, const llvm::Twine &New) {
    replace({Position, 0}, New);
  }

  bool empty() const { return Edits.empty(); }

  std::string appliedTo(llvm::StringRef Text) const {
    std::string Result;
    const char *Copied = Text.begin();
    for (const auto &[Begin, E] : Edits) {
      Result.append(Copied, Begin).append(E.New);
      Copied = E.End;
    }
    return Result.append(Copied, Text.end());
  }

private:
  struct Edit {
    const char *End;
    std::string New;
  };
  std::map<const char *, Edit> Edits;
};

} // namespace ptxfold::nvcc

#endif // PTXFOLD_NVCC_SOURCE_TEXTEDITS_H
