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
#include "Names.h"
#include "llvm/Support/JSON.h"
#include <set>

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::timing;

namespace {

struct Symbol {
  std::vector<std::string> Uses, Floats;
  std::string Obstacle;
  bool Saved = false;
  std::optional<std::vector<uint64_t>> Parameters;
};

struct Description {
  bool Relocatable = false;
  std::map<std::string, Symbol> Symbols;
};

bool fromJSON(const json::Value &Value, Symbol &S, json::Path Where) {
  json::ObjectMapper Fields(Value, Where);
  return Fields && Fields.map("uses", S.Uses) &&
         Fields.map("floats", S.Floats) && Fields.map("obstacle", S.Obstacle) &&
         Fields.map("saved", S.Saved) && Fields.map("parameters", S.Parameters);
}

bool fromJSON(const json::Value &Value, Description &D, json::Path Where) {
  json::ObjectMapper Fields(Value, Where);
  return Fields && Fields.map("relocatable", D.Relocatable) &&
         Fields.map("symbols", D.Symbols);
}

} // namespace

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
  return Region{Address, Size, Name,
                "the variable '" + nvcc::sourceName(Name) + "'"};
}

/// A name that several linked units have stands for all their symbols.
static void merge(Symbol &Into, const Symbol &Other) {
  append_range(Into.Uses, Other.Uses);
  append_range(Into.Floats, Other.Floats);
  Into.Saved |= Other.Saved;
  if (!Other.Obstacle.empty())
    Into.Obstacle = Other.Obstacle;
  if (Other.Parameters)
    Into.Parameters = Other.Parameters;
}

Expected<Needs> Units::describe(cu::Module Module, SavedLaunch &Launch) const {
  std::map<std::string, Symbol> Symbols;
  std::unique_lock Guard(Lock);
  for (const auto &[Marker, U] : All) {
    if (!findVariable(Module, Marker))
      continue;
    if (!U.Failure.empty())
      return createStringError(Twine(U.Failure));
    Expected<Description> D = json::parse<Description>(U.Symbols);
    if (!D)
      return D.takeError();
    Launch.Units.push_back(Marker);
    Launch.Relocatable = D->Relocatable;
    for (const auto &[Name, Found] : D->Symbols)
      merge(Symbols[Name], Found);
  }
  Guard.unlock();
  if (!Symbols[Launch.Kernel].Parameters)
    return createStringError("its file kept nvcc's code");

  std::set<std::string> Reached = {Launch.Kernel}, Floats;
  for (std::vector<std::string> Work = {Launch.Kernel}; !Work.empty();) {
    const Symbol &Next = Symbols[Work.back()];
    Work.pop_back();
    if (!Next.Obstacle.empty())
      return createStringError(Twine(Next.Obstacle));
    Floats.insert(Next.Floats.begin(), Next.Floats.end());
    for (const std::string &Used : Next.Uses)
      if (Reached.insert(Used).second)
        Work.push_back(Used);
  }
  Launch.Floats.assign(Floats.begin(), Floats.end());

  Needs Result{*Symbols[Launch.Kernel].Parameters};
  for (const auto &[Name, Found] : Symbols)
    if (Found.Saved && Found.Obstacle.empty())
      if (std::optional<Region> Variable = findVariable(Module, Name))
        (Reached.count(Name) ? Result.Named : Result.Others)
            .push_back(*Variable);
  return Result;
}
