//===- Requirement.cpp - Subtarget requirements of intrinsics -------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Reads the requirements of the intrinsic table, and explains unmet ones.
//
//===----------------------------------------------------------------------===//

#include "Intrinsics/Requirement.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace llvm::ptxfold;

/// Returns the oldest subtarget that satisfies a term.
static SubtargetDesc parseTerm(StringRef Term) {
  SubtargetDesc Least;
  unsigned Major = 0, Minor = 0;
  Term.consume_front("sm_");
  Term.consumeInteger(10, Least.SM);
  if (Term.consume_front("a"))
    Least.Suffix = SubtargetDesc::Architecture;
  else if (Term.consume_front("f"))
    Least.Suffix = SubtargetDesc::Family;
  if (Term.consume_front("/")) {
    Term.consumeInteger(10, Major);
    Term.consume_front(".");
    Term.consumeInteger(10, Minor);
  }
  assert(Least.SM && Term.empty() && "malformed requirement");
  Least.PTX = Major * 10 + Minor;
  return Least;
}

/// Subtargets of one major version form a family. The exception is sm_101,
/// which is the old name of sm_110.
static unsigned familyOf(unsigned SM) { return SM == 101 ? 11 : SM / 10; }

static bool admitsHardware(const SubtargetDesc &Least,
                           const SubtargetDesc &Target) {
  if (Target.SM < Least.SM || Target.Suffix < Least.Suffix)
    return false;
  if (Least.Suffix == SubtargetDesc::Architecture)
    return Target.SM == Least.SM;
  return Least.Suffix == SubtargetDesc::Portable ||
         familyOf(Target.SM) == familyOf(Least.SM);
}

static std::string versionName(unsigned PTX) {
  return formatv("PTX {0}.{1}", PTX / 10, PTX % 10);
}

static std::string describe(const SubtargetDesc &Least) {
  std::string Name = "sm_" + utostr(Least.SM);
  if (Least.Suffix != SubtargetDesc::Portable)
    Name += Least.Suffix == SubtargetDesc::Family ? 'f' : 'a';
  if (!Least.PTX)
    return Name;
  constexpr unsigned OldestSM = 20;
  if (Least.SM == OldestSM)
    return versionName(Least.PTX);
  return Name + " and " + versionName(Least.PTX);
}

std::optional<std::string> ptxfold::whyNotMet(StringRef Requirement,
                                              const SubtargetDesc &Target) {
  SmallVector<StringRef, 8> Terms;
  Requirement.split(Terms, ' ', /*MaxSplit=*/-1, /*KeepEmpty=*/false);

  SmallVector<SubtargetDesc, 8> Admitted;
  for (StringRef Term : Terms) {
    bool Withdrawn = Term.consume_front("!");
    SubtargetDesc Least = parseTerm(Term);
    if (!Withdrawn)
      Admitted.push_back(Least);
    else if (Target.has(Least.SM, Least.PTX))
      return "was withdrawn as of " + describe(Least);
  }
  if (Admitted.empty())
    return std::nullopt;

  // If only the PTX version is too old, name the nearest one that is enough.
  const SubtargetDesc *Nearest = nullptr;
  for (const SubtargetDesc &Least : Admitted)
    if (admitsHardware(Least, Target) && (!Nearest || Least.PTX < Nearest->PTX))
      Nearest = &Least;
  if (!Nearest)
    return "needs " + join(map_range(Admitted, describe), ", or ");
  if (Target.PTX < Nearest->PTX)
    return "needs " + describe(*Nearest);
  return std::nullopt;
}
