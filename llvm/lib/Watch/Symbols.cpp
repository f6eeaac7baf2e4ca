//===- Symbols.cpp - What a unit says of its symbols ----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Watch/Symbols.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace ptxfold {

static bool fromJSON(const json::Value &Value, SymbolTable::Symbol &S,
                     json::Path Where) {
  json::ObjectMapper Fields(Value, Where);
  return Fields && Fields.map("uses", S.Uses) &&
         Fields.map("floats", S.Floats) && Fields.map("obstacle", S.Obstacle) &&
         Fields.map("saved", S.Saved) &&
         Fields.map("parameters", S.Parameters) &&
         Fields.mapOptional("twin", S.Twin) &&
         Fields.mapOptional("copies", S.Copies) &&
         Fields.mapOptional("checksum", S.Checksum) &&
         Fields.mapOptional("target", S.Target) &&
         Fields.mapOptional("chosen", S.Chosen);
}

Error SymbolTable::add(StringRef Description) {
  Expected<json::Value> Value = json::parse(Description);
  if (!Value)
    return Value.takeError();
  json::Path::Root Where;
  json::ObjectMapper Fields(*Value, Where);
  std::map<std::string, Symbol> Added;
  if (!Fields || !Fields.map("relocatable", Relocatable) ||
      !Fields.mapOptional("device_runtime", DeviceRuntime) ||
      !Fields.map("symbols", Added))
    return Where.getError();
  for (const auto &[Name, Other] : Added) {
    Symbol &Into = Symbols[Name];
    append_range(Into.Uses, Other.Uses);
    append_range(Into.Floats, Other.Floats);
    Into.Saved |= Other.Saved;
    if (!Other.Obstacle.empty())
      Into.Obstacle = Other.Obstacle;
    if (!Other.Parameters)
      continue;
    Into.Parameters = Other.Parameters;
    Into.Twin = Other.Twin;
    Into.Copies = Other.Copies;
    Into.Checksum = Other.Checksum;
    Into.Target = Other.Target;
    Into.Chosen = Other.Chosen;
  }
  return Error::success();
}

const SymbolTable::Symbol *SymbolTable::find(StringRef Name) const {
  auto Found = Symbols.find(Name.str());
  return Found == Symbols.end() ? nullptr : &Found->second;
}

SymbolTable::Reach SymbolTable::reach(const std::string &Kernel) const {
  Reach Result{{Kernel}};
  std::set<std::string> Floats;
  for (std::vector<std::string> Work = {Kernel}; !Work.empty();) {
    const Symbol *Next = find(Work.back());
    Work.pop_back();
    if (!Next)
      continue;
    if (!Next->Obstacle.empty())
      Result.Obstacles.push_back(Next->Obstacle);
    Floats.insert(Next->Floats.begin(), Next->Floats.end());
    for (const std::string &Used : Next->Uses)
      if (Result.Names.insert(Used).second)
        Work.push_back(Used);
  }
  Result.Floats.assign(Floats.begin(), Floats.end());
  return Result;
}

} // namespace ptxfold
