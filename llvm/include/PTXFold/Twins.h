//===- Twins.h - The names of merged twins ----------------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A kernel's twin does the work of several of the kernel's blocks in each of
// its own. Its name says all that a launch must know; docs/twins.md has the
// contract.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TWINS_H
#define PTXFOLD_TWINS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/bit.h"
#include "llvm/Demangle/Demangle.h"
#include <cstdlib>
#include <memory>
#include <string>

namespace llvm::twins {

struct TwinKind {
  StringLiteral Suffix;
  /// The kernel's blocks for each of the twin's.
  unsigned Copies;
  /// How many times the twin's grid must fill the GPU. The last wave may be
  /// nearly empty, which costs little only if blocks are short or waves many.
  unsigned Waves;

  bool hasLoops() const { return Suffix.ends_with("_loop"); }

  /// The runtime knows a kernel by an address in the host's code. The twin's is
  /// this many bytes further on, so where several files define the kernel, the
  /// runtime takes both from the same one.
  unsigned keyOffset() const { return countr_zero(Copies); }
};

/// Every suffix starts with this.
inline constexpr StringLiteral TwinMarker = "__merged";

/// A kernel with a loop, whose blocks may be long, gets the last.
inline constexpr TwinKind TwinKinds[] = {{"__merged2", 2, 3},
                                         {"__merged4", 4, 3},
                                         {"__merged8", 8, 3},
                                         {"__merged4_loop", 4, 32}};

/// A twin's parameters are the kernel's, and the width of the kernel's grid.
inline constexpr unsigned MaxTwinParameters = 64;

/// The launch keeps a 64-bit word for each of this many GPUs. These two limits
/// are also those of __ptxfold_twins.h.
inline constexpr unsigned MaxTwinGPUs = 32;

/// "false" or "true" on a kernel overrides -ptxfold-twins.
inline constexpr StringLiteral TwinAttribute = "ptxfold-twin";

/// The suffix joins the function's own name, so that the symbol demangles.
inline std::string twinName(StringRef Kernel, const TwinKind &Kind) {
  auto BaseName = [](const std::string &Symbol) -> std::string {
    ItaniumPartialDemangler Reader;
    if (Reader.partialDemangle(Symbol.c_str()) || !Reader.isFunction())
      return "";
    std::unique_ptr<char, void (*)(void *)> Name(
        Reader.getFunctionBaseName(nullptr, nullptr), std::free);
    return Name ? Name.get() : "";
  };
  auto Mangled = [](const std::string &Name) {
    return std::to_string(Name.size()) + Name;
  };
  std::string Symbol = Kernel.str(), Old = BaseName(Symbol);
  std::string New = Old + Kind.Suffix.str();
  // A namespace may have the same name.
  for (size_t At = Symbol.find(Mangled(Old));
       !Old.empty() && At != std::string::npos;
       At = Symbol.find(Mangled(Old), At + 1)) {
    std::string Twin = Symbol;
    if (BaseName(Twin.replace(At, Mangled(Old).size(), Mangled(New))) == New)
      return Twin;
  }
  return Symbol + Kind.Suffix.str();
}

/// The kind of the twin of \p Kernel that \p Exists, or null.
inline const TwinKind *findTwin(StringRef Kernel,
                                function_ref<bool(StringRef)> Exists) {
  for (const TwinKind &Kind : TwinKinds)
    if (Exists(twinName(Kernel, Kind)))
      return &Kind;
  return nullptr;
}

} // namespace llvm::twins

#endif // PTXFOLD_TWINS_H
