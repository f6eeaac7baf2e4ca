//===- Compatibility.cpp - Whether a module can replace nvcc's ------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "PTX/Compatibility.h"
#include "PTX/Twins.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Demangle/Demangle.h"

using namespace llvm;
using namespace ptxfold;

static Error difference(StringRef Name, const Twine &What) {
  return createStringError("'" + demangle(Name) + "' " + What);
}

/// The others only guide the register allocator.
static std::map<std::string, std::string> launchDirectives(const Symbol &S) {
  std::map<std::string, std::string> Directives = S.Directives;
  Directives.erase(".minnctapersm");
  Directives.erase(".maxnreg");
  return Directives;
}

static Error compare(StringRef Name, const Symbol &Theirs, const Symbol &Ours) {
  if (Theirs.Kind != Ours.Kind || Theirs.Layout != Ours.Layout)
    return difference(Name, "has the layout " + Theirs.Layout +
                                " in nvcc, but " + Ours.Layout + " in clang");
  if (launchDirectives(Theirs) != launchDirectives(Ours))
    return difference(Name, "has other launch bounds in clang");
  if (Theirs.Space != Ours.Space || Theirs.Managed != Ours.Managed)
    return difference(Name, "is in another kind of memory in clang");
  if (Theirs.Linkage != Ours.Linkage)
    return difference(Name, "has another linkage in clang");
  if (Theirs.Alignment > Ours.Alignment)
    return difference(Name, "is less aligned in clang");
  if (Theirs.InitialBytes != Ours.InitialBytes)
    return difference(Name, "has another initial value in clang");
  return Error::success();
}

Error nvcc::checkInterface(const Interface &Theirs, const Interface &Ours,
                           bool IsRelocatable) {
  for (const auto &[Name, S] : Theirs.Symbols) {
    bool IsRequired = (IsRelocatable && S.Linkage == Symbol::Visible) ||
                      isHostVariable(Name, S) ||
                      (S.Kind == Symbol::Kernel && S.Linkage != Symbol::Extern);
    const Symbol *Mine = Ours.find(Name);
    if (!Mine && IsRequired)
      return difference(Name, "is missing from clang's code");
    if (Mine && (IsRequired || Mine->Linkage != Symbol::Internal ||
                 (S.Space == ".global" && Name.rfind("_ZZ", 0) == 0)))
      if (Error Failure = compare(Name, S, *Mine))
        return Failure;
  }

  StringSet<> Merged;
  for (const auto &[Kernel, Own] : findTwins(Ours, Theirs))
    Merged.insert(Own.Name);
  for (const auto &[Name, S] : Ours.Symbols) {
    if (Merged.contains(Name))
      continue;
    // These variables hold no state that another object could know under
    // another name.
    if (S.Linkage == Symbol::Internal || Theirs.find(Name) ||
        isDefinedByDriver(Name) ||
        (S.Space == ".shared" && S.Linkage != Symbol::Visible) ||
        (S.Linkage == Symbol::Weak && StringRef(Name).starts_with("_ZT")))
      continue;
    return difference(Name, S.Linkage == Symbol::Extern
                                ? "is not defined in clang's code"
                                : "is exported only by clang's code");
  }
  return Error::success();
}
