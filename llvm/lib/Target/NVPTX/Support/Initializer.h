//===- Initializer.h - A variable's initial value, as bytes ---------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_SUPPORT_INITIALIZER_H
#define PTXFOLD_SUPPORT_INITIALIZER_H

#include "llvm/Support/Error.h"
#include <vector>

namespace llvm {
class GlobalValue;
class GlobalVariable;
class Module;

namespace ptxfold {

/// An address in an initializer: `generic(Symbol)+Addend`.
struct Relocation {
  uint64_t Offset;
  /// The number of the address's low bytes that are stored.
  unsigned Size;
  const GlobalValue *Symbol;
  int64_t Addend;
  bool IsGeneric;
};

struct Initializer {
  /// Without the zeros at the end.
  std::vector<uint8_t> Bytes;
  /// In ascending order.
  std::vector<Relocation> Relocations;

  /// Fails if PTX cannot express the initializer.
  static Expected<Initializer> of(const GlobalVariable &GV);
};

/// Whether \p Value, of \p Size bytes, can be written as an array of pointers.
bool hasWholeAddresses(const Initializer &Value, uint64_t Size,
                       unsigned PointerSize);

/// Whether \p GV is a variable of the PTX module, and not a note to LLVM or a
/// stand-in for a parameter.
bool isDeclaredInPTX(const GlobalVariable &GV);

/// The module's variables, each after those that its initializer names: PTX has
/// no forward references. Fails on a cycle.
Expected<std::vector<const GlobalVariable *>> orderVariables(const Module &M);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_SUPPORT_INITIALIZER_H
