//===- ChangeRemarks.cpp - Which passes changed the code ------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/ChangeRemarks.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::ptxfold;

static bool isEnabled(const LLVMContext &Context) {
  return Context.getDiagHandlerPtr()->isAnalysisRemarkEnabled(ChangeRemarkKind);
}

/// LLVM's structural hash leaves out metadata and alignment, which are all that
/// some passes change.
static hash_code fingerprint(const Function &F) {
  hash_code Hash = hash_value(F.getAttributes().getRawPointer());
  SmallVector<std::pair<unsigned, MDNode *>> Metadata;
  for (const Instruction &I : instructions(F)) {
    I.getAllMetadata(Metadata);
    Hash = hash_combine(Hash, &I, I.getParent(), I.getRawSubclassOptionalData(),
                        hash_combine_range(I.operand_values()),
                        hash_combine_range(Metadata));
    if (isa<LoadInst, StoreInst>(I))
      Hash = hash_combine(Hash, getLoadStoreAlignment(&I).value());
    else if (auto *Alloca = dyn_cast<AllocaInst>(&I))
      Hash = hash_combine(Hash, Alloca->getAlign().value());
  }
  return Hash;
}

static hash_code fingerprint(const Module &M) {
  hash_code Hash(0);
  for (const GlobalVariable &GV : M.globals())
    Hash = hash_combine(Hash, &GV, GV.getAlign().valueOrOne().value());
  for (const Function &F : M)
    Hash = hash_combine(Hash, fingerprint(F));
  return Hash;
}

static hash_code fingerprint(const MachineFunction &MF) {
  hash_code Hash(0);
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB)
      Hash = hash_combine(Hash, &MI, hash_combine_range(MI.operands()));
  return Hash;
}

static void remarkOnChange(StringRef Pass, const Function &F) {
  F.getContext().diagnose(OptimizationRemarkAnalysis(ChangeRemarkKind, Pass, &F)
                          << Pass << " changed the code");
}

template <typename UnitT>
static bool runAndCompare(const LLVMContext &Context, const UnitT &Unit,
                          function_ref<bool()> Run,
                          function_ref<void()> Report) {
  if (!isEnabled(Context))
    return Run();
  hash_code Before = fingerprint(Unit);
  bool MayHaveChanged = Run();
  if (MayHaveChanged && fingerprint(Unit) != Before)
    Report();
  return MayHaveChanged;
}

bool ptxfold::remarkIfChanged(StringRef Pass, Module &M,
                              function_ref<bool()> Run) {
  return runAndCompare(M.getContext(), M, Run, [&] {
    // A remark belongs to a function.
    if (auto Defined = M.getFunctionDefs(); !Defined.empty())
      remarkOnChange(Pass, *Defined.begin());
  });
}

bool ptxfold::remarkIfChanged(StringRef Pass, Function &F,
                              function_ref<bool()> Run) {
  return runAndCompare(F.getContext(), F, Run,
                       [&] { remarkOnChange(Pass, F); });
}

bool ptxfold::remarkIfChanged(StringRef Pass, MachineFunction &MF,
                              function_ref<bool()> Run) {
  const Function &F = MF.getFunction();
  return runAndCompare(F.getContext(), MF, Run,
                       [&] { remarkOnChange(Pass, F); });
}
