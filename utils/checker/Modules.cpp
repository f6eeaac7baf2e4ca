//===- Modules.cpp - The two builds of a file -----------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Modules.h"
#include "Fatbin.h"
#include "Names.h"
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
  if (StringRef(U.Theirs)
          .split(".target sm_")
          .second.consumeInteger(10, U.Architecture))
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

/// Returns null for a compiler's own constant, which each build keeps to
/// itself.
Allocation *LoadedModule::place(Build B, StringRef Name, uint64_t Size,
                                bool IsConst, DeviceMemory &Memory) {
  const SymbolTable::Symbol *S = Symbols.find(Name);
  if (!S || !S->Saved)
    return nullptr;
  auto &Own = Builds[int(B)].Variables;
  if (auto Found = Own.find(Name); Found != Own.end())
    return Found->second;

  // The builds may mangle a function's static variable differently.
  auto Kind = IsConst ? Allocation::Const : Allocation::Global;
  std::string Source = nvcc::sourceName(Name);
  Allocation *A = findVariable(Name);
  if (!A && B == Build::Ours)
    for (const auto &[Other, Theirs] : Builds[int(Build::Theirs)].Variables)
      if (Theirs->Name == Source)
        A = Theirs;
  if (!A || A->Size != Size || A->Kind != Kind)
    A = Memory.allocate(Kind, Size);
  IsOutOfMemory |= !A;
  if (A) {
    A->Name = Source;
    Own[Name.str()] = A;
  }
  return A;
}

void LoadedModule::initializeVariables() {
  std::map<Allocation *, std::vector<uint8_t>> First[2];
  for (int B : {0, 1})
    for (auto &[Name, Contents] : Builds[B].Programs[0]->variables())
      if (auto Found = Builds[B].Variables.find(Name);
          Found != Builds[B].Variables.end())
        First[B][Found->second] = std::move(Contents.Bytes);
  auto &[Theirs, Ours] = First;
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
    auto Place = [&](StringRef Name, uint64_t Size, bool IsConst) -> uint64_t {
      Allocation *A = place(B, Name, Size, IsConst, Memory);
      return A ? A->Address : 0;
    };
    if (Error Failure = parse(B, {Place}).moveInto(Builds[int(B)].Programs[0]))
      return Failure;
  }
  if (IsOutOfMemory)
    return createStringError("there is no room for its file's variables");
  initializeVariables();
  return Error::success();
}

const Program &LoadedModule::code(Build B, bool SplitsFMA) {
  Code &C = Builds[int(B)];
  std::optional<Program> &P = C.Programs[SplitsFMA];
  auto Place = [&](StringRef Name, uint64_t, bool) -> uint64_t {
    auto Found = C.Variables.find(Name);
    return Found == C.Variables.end() ? 0 : Found->second->Address;
  };
  if (!P)
    P = cantFail(parse(B, {Place, SplitsFMA}));
  return *P;
}

Allocation *LoadedModule::findVariable(StringRef Name) const {
  const auto &Variables = Builds[int(Build::Theirs)].Variables;
  auto Found = Variables.find(Name);
  return Found == Variables.end() ? nullptr : Found->second;
}
