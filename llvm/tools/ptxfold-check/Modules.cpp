//===- Modules.cpp - The two builds of a file -----------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Modules.h"
#include "Toolkit/Fatbin.h"
#include "Toolkit/Interface.h"
#include "Toolkit/Names.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Base64.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::checker;

Expected<Unit> Unit::decode(StringRef Description, StringRef Ours,
                            StringRef Theirs) {
  Unit U{Description.str()};
  for (auto [Text, PTX] : {std::pair(Ours, &U.Ours), {Theirs, &U.Theirs}}) {
    std::vector<char> Fatbin;
    if (Error Failure = decodeBase64(Text, Fatbin))
      return Failure;
    *PTX = findImage(Fatbin.data(), PTXImage).str() + "\n";
  }
  U.Architecture = readArchitecture(U.Theirs);
  if (!U.Architecture)
    return createStringError("nvcc's PTX names no target");
  return U;
}

/// Returns the units of the newest architecture that make up the fatbin. With
/// -rdc, all relocatable files are in one.
static Expected<std::vector<const Unit *>>
findUnits(ArrayRef<Unit> Units, const void *Fatbin,
          ArrayRef<std::string> Names) {
  std::vector<const Unit *> Relocatable;
  const Unit *Best = nullptr;
  unsigned Newest = 0;
  for (const Unit &U : Units) {
    SymbolTable Symbols;
    if (Error Failure = Symbols.add(U.Description))
      return Failure;
    auto Has = [&](StringRef Name) { return Symbols.find(Name); };
    if (Symbols.isRelocatable()) {
      Relocatable.push_back(&U);
      if (any_of(Names, Has))
        Newest = std::max(Newest, U.Architecture);
    } else if (all_of(Names, Has) &&
               // Static kernels of different files may have the same names.
               (!Best ||
                std::pair(U.After == Fatbin, U.Architecture) >
                    std::pair(Best->After == Fatbin, Best->Architecture))) {
      Best = &U;
    }
  }
  if (Best && (Best->After == Fatbin || !Newest))
    return std::vector{Best};
  erase_if(Relocatable,
           [&](const Unit *U) { return U->Architecture != Newest; });
  return Relocatable;
}

Expected<Program> LoadedModule::parse(Build B,
                                      const ParseOptions &Options) const {
  return Program::parse(Builds[int(B)].Text,
                        B == Build::Ours ? "ptxfold.ptx" : "nvcc.ptx", Options);
}

/// The builds may give a function's static variable different names and
/// linkage.
Allocation *LoadedModule::findTheirs(const VariableDeclaration &V) const {
  std::string Source = sourceName(V.Name);
  Allocation *Found = nullptr;
  for (const auto &[Key, A] : Builds[int(Build::Theirs)].Variables)
    if (A->Name == Source && (Key.second == V.File || !Key.second || !V.File) &&
        (!Found || Key.first == V.Name))
      Found = A;
  return Found;
}

/// Returns null for a compiler's own constant, which each build keeps to
/// itself.
Allocation *LoadedModule::place(Build B, const VariableDeclaration &V,
                                DeviceMemory &Memory) {
  const SymbolTable::Symbol *S = Symbols.find(V.Name);
  if (!S || !S->Saved)
    return nullptr;
  auto &Own = Builds[int(B)].Variables;
  std::pair Key(V.Name.str(), V.File);
  if (auto Found = Own.find(Key); Found != Own.end())
    return Found->second;

  auto Kind = V.IsConst ? Allocation::Const : Allocation::Global;
  Allocation *A = B == Build::Ours ? findTheirs(V) : nullptr;
  if (!A || A->Size != V.Size || A->Kind != Kind ||
      is_contained(make_second_range(Own), A))
    A = Memory.allocate(Kind, V.Size);
  IsOutOfMemory |= !A;
  if (A) {
    A->Name = sourceName(V.Name);
    Own[Key] = A;
  }
  return A;
}

void LoadedModule::resetVariables(DeviceMemory &Memory) {
  std::map<Allocation *, std::vector<uint8_t>> First[2];
  for (int B : {0, 1})
    for (auto &[Name, Contents] : Builds[B].Programs[0]->variables())
      if (Allocation *A = Memory.findAllocation(Contents.Address))
        First[B][A] = std::move(Contents.Bytes);
  auto &[Theirs, Ours] = First;
  Disagreements.clear();
  for (auto &[A, Bytes] : Ours) {
    auto [Other, IsOnlyOurs] = Theirs.try_emplace(A, Bytes);
    if (Other->second != Bytes)
      Disagreements.push_back({A, Other->second, Bytes});
    A->IsCompared = !IsOnlyOurs;
  }
  for (auto &[A, Bytes] : Theirs) {
    copy(Bytes, A->Bytes);
    A->IsCompared &= Ours.count(A) != 0;
  }
}

Error LoadedModule::load(ArrayRef<Unit> Units, const void *Fatbin,
                         ArrayRef<std::string> Names, DeviceMemory &Memory) {
  std::vector<const Unit *> Found;
  if (Error Failure = findUnits(Units, Fatbin, Names).moveInto(Found))
    return Failure;
  if (Found.empty())
    return createStringError(
        "its file kept nvcc's code, or was built without --ptxfold-measure");
  for (const Unit *U : Found) {
    cantFail(Symbols.add(U->Description));
    Builds[int(Build::Theirs)].Text += U->Theirs;
    Builds[int(Build::Ours)].Text += U->Ours;
    Architecture = U->Architecture;
  }

  for (Build B : {Build::Theirs, Build::Ours}) {
    auto Place = [&](const VariableDeclaration &V) -> uint64_t {
      Allocation *A = place(B, V, Memory);
      return A ? A->Address : 0;
    };
    if (Error Failure = parse(B, {Place}).moveInto(Builds[int(B)].Programs[0]))
      return Failure;
  }
  if (IsOutOfMemory)
    return createStringError("there is no room for its file's variables");
  resetVariables(Memory);
  return Error::success();
}

const Program &LoadedModule::code(Build B, bool SplitsFMA) {
  Code &C = Builds[int(B)];
  std::optional<Program> &P = C.Programs[SplitsFMA];
  auto Place = [&](const VariableDeclaration &V) -> uint64_t {
    auto Found = C.Variables.find({V.Name.str(), V.File});
    return Found == C.Variables.end() ? 0 : Found->second->Address;
  };
  if (!P)
    P = cantFail(parse(B, {Place, SplitsFMA}));
  return *P;
}

Allocation *LoadedModule::findVariable(StringRef Name) const {
  const auto &Variables = Builds[int(Build::Theirs)].Variables;
  auto Found = Variables.lower_bound({Name.str(), 0});
  return Found == Variables.end() || Found->first.first != Name ? nullptr
                                                                : Found->second;
}
