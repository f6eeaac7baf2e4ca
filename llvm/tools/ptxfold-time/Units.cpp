//===- Units.cpp - The program's device code, for the probe ---------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The driver has chosen one architecture of each file, and with -rdc it has
// loaded several files as one module. The markers in the module say which.
//
//===----------------------------------------------------------------------===//

#include "Units.h"
#include "Toolkit/Names.h"
#include "Watch/Symbols.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::timing;

/// The builds are saved at once, since a library may be unloaded later.
void Units::add(StringRef Marker, StringRef Symbols, StringRef Ours,
                StringRef Theirs) {
  Error Failure = S.store(Marker + ".ours", Ours);
  if (!Failure)
    Failure = S.store(Marker + ".theirs", Theirs);
  std::lock_guard Guard(Lock);
  All[Marker.str()] = {Symbols.str(), toString(std::move(Failure))};
}

static std::optional<Region> findVariable(cu::Module Module,
                                          const std::string &Name) {
  cu::Address Address = 0;
  size_t Size = 0;
  if (Driver::attempt(cu::ModuleGetGlobal, &Address, &Size, Module,
                      Name.c_str()))
    return std::nullopt;
  return Region{Address, Size, Name, "the variable '" + sourceName(Name) + "'"};
}

Expected<Needs> Units::describe(cu::Module Module, SavedLaunch &Launch) const {
  SymbolTable Symbols;
  std::unique_lock Guard(Lock);
  for (const auto &[Marker, U] : All) {
    if (!findVariable(Module, Marker))
      continue;
    if (!U.Failure.empty())
      return createStringError(Twine(U.Failure));
    if (Error Failure = Symbols.add(U.Symbols))
      return Failure;
    Launch.Units.push_back(Marker);
  }
  Guard.unlock();
  Launch.Relocatable = Symbols.isRelocatable();
  Launch.NeedsDeviceRuntime = Symbols.needsDeviceRuntime();
  const SymbolTable::Symbol *Kernel = Symbols.find(Launch.Kernel);
  if (!Kernel || !Kernel->Parameters)
    return createStringError("its file kept nvcc's code");

  SymbolTable::Reach Reached = Symbols.reach(Launch.Kernel);
  if (!Reached.Obstacles.empty())
    return createStringError(Twine(Reached.Obstacles.front()));
  Launch.Floats = Reached.Floats;
  Launch.Checksum = Kernel->Checksum;
  Launch.Target = Kernel->Target;
  Launch.Chosen = Kernel->Chosen;
  Launch.HasTwin = !Kernel->Twin.empty();

  Needs Result{*Kernel->Parameters};
  for (const auto &[Name, Found] : Symbols.all())
    if (Found.Saved && Found.Obstacle.empty())
      if (std::optional<Region> Variable = findVariable(Module, Name))
        (Reached.Names.count(Name) ? Result.Named : Result.Others)
            .push_back(*Variable);
  return Result;
}
