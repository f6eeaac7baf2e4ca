//===- Interface.h - What a PTX module shows to the outside -----*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The host's code, other objects and the driver API reach a module through the
// symbols at its top level. PTXFold's module replaces nvcc's only if they
// cannot tell the two apart.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_NVCC_INTERFACE_H
#define PTXFOLD_NVCC_INTERFACE_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <map>
#include <set>

namespace ptxfold::nvcc {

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

/// A declaration or definition at the top level.
struct Statement {
  std::string Name;
  /// Offsets in the module's text.
  size_t Begin, End;
};

struct Interface {
  static Interface parse(llvm::StringRef PTX);

  const Symbol *find(llvm::StringRef Name) const;
  std::vector<std::string> kernels() const;
  /// \p Roots, and the symbols that they name, directly or through others.
  std::set<std::string> reachableFrom(llvm::ArrayRef<std::string> Roots) const;
  /// The functions whose bodies lead back to their own names.
  std::vector<std::string> recursiveFunctions() const;
  /// The name of the symbol on this line, counting from 1, or an empty string.
  std::string nameAtLine(unsigned Line) const;

  std::string Text, Version;
  std::map<std::string, Symbol> Symbols;
  std::vector<Statement> Statements;
};

/// The bits of \p Word, if it is an integer or floating-point constant.
std::optional<uint64_t> bitsOf(llvm::StringRef Word);

/// Visits the words and the punctuation of \p PTX.
void forEachToken(llvm::StringRef PTX,
                  llvm::function_ref<void(llvm::StringRef)> Visit);

/// An obstacle to ptxfold-time (see Measure.h) that is none to ptxfold-check.
inline constexpr char UsesManagedMemory[] = "it uses managed memory";

/// Whether a module may call the function \p Name without defining it.
bool isDefinedByDriver(llvm::StringRef Name);

/// Whether the host can name the variable, unlike a string or a virtual table.
bool isHostVariable(llvm::StringRef Name, const Symbol &S);

/// Fails with the first difference that the outside could see.
llvm::Error checkInterface(const Interface &Theirs, const Interface &Ours,
                           bool IsRelocatable);

} // namespace ptxfold::nvcc

#endif // PTXFOLD_NVCC_INTERFACE_H
