//===- Interface.h - The top level of a PTX module --------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The host's code, other objects and the driver API reach a module through the
// symbols at its top level. This reads them from PTX that a compiler wrote. It
// skips what it does not know, so it never fails.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TOOLKIT_INTERFACE_H
#define PTXFOLD_TOOLKIT_INTERFACE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include <map>
#include <optional>
#include <set>
#include <vector>

namespace ptxfold {

struct Symbol {
  enum KindType { Kernel, Function, Variable } Kind = Variable;
  enum LinkageType { Internal, Visible, Weak, Extern } Linkage = Internal;
  /// The sizes and offsets of the parameters, or the variable's size, in words.
  std::string Layout;
  /// A kernel's launch bounds and cluster shape.
  std::map<std::string, std::string> Directives;
  std::vector<uint64_t> ParameterSizes;
  /// A variable's whole statement, or a function's body.
  std::string Text;
  /// The symbols in that text, and those of them that it does not just call.
  std::set<std::string> Uses, Addresses;
  bool CallsIndirectly = false;
  /// The rest are for variables.
  std::string Space;
  uint64_t Alignment = 1;
  bool Managed = false;
  /// The first bytes, without trailing zeros. Part of an address has no value.
  std::vector<std::optional<uint8_t>> InitialBytes;
};

struct Interface {
  /// A declaration or definition at the top level.
  struct Statement {
    std::string Name;
    /// Offsets in the module's text.
    size_t Begin, End;
  };

  static Interface parse(llvm::StringRef PTX);

  const Symbol *find(llvm::StringRef Name) const;
  std::vector<std::string> kernels() const;
  /// \p Roots, and the symbols that they name, directly or through others.
  std::set<std::string> reachableFrom(llvm::ArrayRef<std::string> Roots) const;
  /// The functions whose bodies lead back to their own names.
  std::vector<std::string> recursiveFunctions() const;

  std::string Text;
  /// 88 for PTX 8.8.
  unsigned Version = 0;
  std::map<std::string, Symbol> Symbols;
  std::vector<Statement> Statements;
};

/// 90 if the target of \p PTX is sm_90 or sm_90a, and 0 if it names none.
unsigned readArchitecture(llvm::StringRef PTX);

/// The bits of \p Word, if it is an integer or floating-point constant.
std::optional<uint64_t> bitsOf(llvm::StringRef Word);

/// Visits the words and the punctuation of \p PTX. A word keeps its dots.
void forEachToken(llvm::StringRef PTX,
                  llvm::function_ref<void(llvm::StringRef)> Visit);

/// Whether a module may call the function \p Name without defining it.
bool isDefinedByDriver(llvm::StringRef Name);

/// Whether the host can name the variable, unlike a string or a virtual table.
bool isHostVariable(llvm::StringRef Name, const Symbol &S);

} // namespace ptxfold

#endif // PTXFOLD_TOOLKIT_INTERFACE_H
