//===- DeviceC.h - The C that nvcc's front end writes -----------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Beside its PTX, cicc writes a file's device code as C. Macros are expanded,
// templates instantiated, overloads chosen, constants folded and classes laid
// out, all by the front end that does so for the host. Every function has the
// name that it has in the PTX:
//
//   ___device__(static __no_sc__) int _ZNK5Shape4areaEv(
//       const struct Shape *const this){ { return this->w * this->h; }}
//
// The text is regular, so declarations can be found without parsing C.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_NVCC_SOURCE_DEVICEC_H
#define PTXFOLD_NVCC_SOURCE_DEVICEC_H

#include "Source/Tokens.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include <map>

namespace ptxfold::nvcc {

/// The functions that PTXFold cannot compile, each with the cause.
using Unsupported = std::map<std::string, std::string>;

/// Something at the top level of the file.
struct Item {
  enum KindType { Other, Type, Variable, Prototype, Function };

  /// Whether \p Word, such as `__shared__`, comes before the name.
  bool has(llvm::StringRef Word) const;
  llvm::StringRef name() const { return Name ? Name->Text : ""; }
  /// If it defines a `struct`, the braces and what is between them.
  llvm::ArrayRef<Token> members() const;

  KindType Kind = Other;
  const Token *Name = nullptr;
  llvm::ArrayRef<Token> Tokens;
  /// A function's braces and what is between them.
  llvm::ArrayRef<Token> Body;
};

/// A parameter or a local variable.
struct Local {
  const Token *Name;
  llvm::ArrayRef<Token> Declaration;
  /// From the end of the declaration to the end of the block.
  llvm::ArrayRef<Token> Scope;
  bool IsParameter;
};

/// Whether the name \p T is of a member or of a type's tag, which no variable
/// can hide.
inline bool isMemberOrTag(const Token &T) {
  return llvm::is_contained({".", "->", "struct", "union", "enum"},
                            (&T)[-1].Text);
}

class DeviceC {
public:
  explicit DeviceC(std::string Contents);
  DeviceC(const DeviceC &) = delete;

  llvm::StringRef text() const { return Text; }
  llvm::ArrayRef<Item> items() const { return Items; }
  /// The definition of a function or variable, or else its declaration.
  const Item *find(llvm::StringRef Name) const { return ByName.lookup(Name); }
  /// The item that has a token on this line of the text, counting from 1.
  const Item *atLine(unsigned Number) const;

  bool isEnumerator(llvm::StringRef Name) const {
    return Enumerators.contains(Name);
  }
  /// The tag of the enumeration that has \p Enumerator.
  llvm::StringRef tagOf(llvm::StringRef Enumerator) const {
    return Enumerators.lookup(Enumerator);
  }
  /// Whether a declaration can start with \p Word.
  bool startsType(llvm::StringRef Word) const { return Types.contains(Word); }
  /// Whether \p Word is in the declaration of \p L, or in a typedef that it
  /// uses.
  bool hasInType(const Local &L, llvm::StringRef Word) const;
  /// Whether \p L may be a pointer to a function.
  bool mayBeCalled(const Local &L) const {
    return hasInType(L, "(") && hasInType(L, "*");
  }
  /// The parameters in order, and then the variables of each block.
  std::vector<Local> localsOf(const Item &Function) const;

private:
  std::string Text;
  std::vector<Token> Tokens;
  std::vector<Item> Items;
  llvm::StringMap<const Item *> ByName, Typedefs;
  llvm::StringSet<> Types;
  llvm::StringMap<llvm::StringRef> Enumerators;
};

} // namespace ptxfold::nvcc

#endif // PTXFOLD_NVCC_SOURCE_DEVICEC_H
