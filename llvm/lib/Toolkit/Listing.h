//===- Listing.h - Machine code, as nvdisasm prints it ----------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// This reads the form of a listing, and gives no instruction a meaning:
//
//   .section .text.scale,"ax",@progbits
//   .L_x_1:
//   //## File "scale.cu", line 3                                with -gi
//   /*0040*/ @!P0 LDG.E.64 R6, [R4+0x8] ; /* 0x0000080404067981 */   with -hex
//
// The results refer to the text that was read.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TOOLKIT_LISTING_H
#define PTXFOLD_TOOLKIT_LISTING_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <vector>

namespace ptxfold::sass {

struct SourceLine {
  std::string File;
  unsigned Number = 0;
};

struct ListedInstruction {
  /// Without its semicolon.
  llvm::StringRef Text;
  /// Its first eight bytes.
  std::optional<uint64_t> Encoding;
  /// The labels before it. That of a subroutine starts with `$`.
  llvm::SmallVector<llvm::StringRef, 0> Labels;
  /// Its own line, and then the calls that it is inlined at.
  llvm::SmallVector<SourceLine, 0> Origins;
};

/// A kernel with its subroutines or, in relocatable code, any function.
struct ListedFunction {
  llvm::StringRef Name;
  bool IsKernel = false;
  std::vector<ListedInstruction> Code;
};

/// Reads the output of `nvdisasm -c`.
std::vector<ListedFunction> readListing(llvm::StringRef Listing);

/// An instruction's text, split into words.
struct Syntax {
  explicit Syntax(llvm::StringRef Text);

  bool is(std::initializer_list<llvm::StringRef> Opcodes) const {
    return llvm::is_contained(Opcodes, Opcode);
  }
  bool has(llvm::StringRef Modifier) const {
    return llvm::is_contained(Modifiers, Modifier);
  }

  /// Such as `!P0`. It is empty if there is none.
  llvm::StringRef Guard;
  /// `LDG` for `LDG.E.64`.
  llvm::StringRef Opcode;
  llvm::SmallVector<llvm::StringRef> Modifiers, Operands;
  /// The labels in this function that it may branch to.
  llvm::SmallVector<llvm::StringRef, 1> Targets;
};

/// Whether \p I is a NOP, or the branch to itself that ends every kernel.
bool isPadding(const ListedInstruction &I);

} // namespace ptxfold::sass

#endif // PTXFOLD_TOOLKIT_LISTING_H
