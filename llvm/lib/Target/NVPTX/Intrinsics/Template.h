//===- Template.h - The language of the intrinsic table -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A template is PTX text with these marks in it:
//
//   $d  $d1     every result, with commas between; result 1
//   $2  $2-5    operand 2, an immediate if it is a constant; operands 2 to 5
//   $r2 $r2-5   the same, but always in registers
//   $a0         the address in operand 0, as `base+offset`
//   $w0         the same with a 64-bit base, for instructions where ptxas does
//               not fold an offset into a 32-bit one
//   $h0         the texture, sampler or surface in operand 0, by name if known
//   $needs(R)   prints nothing; adds the requirement R (see Requirement.h)
//   $(KEY|LABELS=TEXT|LABELS=TEXT...)
//               a choice: the first TEXT with a label that matches KEY. Labels
//               are separated by commas, and `else` matches anything. If none
//               matches, the call gets a diagnostic.
//
//   KEY        Its labels
//   flag2      values of the immediate operand 2
//   type2      types of operand 2: i32, f16, v2bf16 (a pointer is an integer)
//   space0     spaces of pointer 0: generic, global, shared, cluster, const,
//              local, param
//   bytes      sizes of the result
//   subtarget  requirements
//   mode       texture modes: unified, independent
//
// Operands are the call's arguments, numbered after splitting those that no
// register holds: see countRegisters.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_INTRINSICS_TEMPLATE_H
#define PTXFOLD_INTRINSICS_TEMPLATE_H

#include "Support/SubtargetDesc.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/CodeGen/ValueTypes.h"
#include "llvm/TargetParser/Triple.h"
#include <optional>

namespace llvm::ptxfold {

struct TemplatePiece {
  enum PieceKind {
    Literal,
    AllResults,
    Result,
    Operand,
    Register,
    Address,
    Handle,
    Needs
  };

  PieceKind Kind;
  /// For Literal and Needs.
  StringRef Text;
  /// Which result or operand.
  unsigned Number = 0;
  /// For Address.
  bool WantsWideBase = false;
};

struct TemplateChoice {
  enum KeyKind { ByFlag, ByType, BySpace, ByBytes, BySubtarget, ByMode };
  struct Alternative {
    StringRef Labels;
    StringRef Text;
  };

  KeyKind Key;
  unsigned Operand = 0;
  SmallVector<Alternative, 4> Alternatives;

  /// The number of the alternative that fits.
  std::optional<unsigned> find(StringRef Label) const;
  std::optional<unsigned> find(const SubtargetDesc &Target) const;
};

/// Visits the pieces of \p Template in order, through the alternatives that
/// \p Choose names. Stops and returns false if it names none.
bool walkTemplate(
    StringRef Template, function_ref<void(const TemplatePiece &)> Visit,
    function_ref<std::optional<unsigned>(const TemplateChoice &)> Choose);

/// The label of the address space \p AS.
std::string spaceLabel(unsigned AS);

/// The label of the texture mode: OpenCL keeps samplers apart from textures.
StringRef textureModeLabel(const Triple &TT);

/// How many operands or results a value of type \p VT stands for: an i128 is
/// its two halves, and a vector of words is its elements.
unsigned countRegisters(EVT VT);

} // namespace llvm::ptxfold

#endif // PTXFOLD_INTRINSICS_TEMPLATE_H
