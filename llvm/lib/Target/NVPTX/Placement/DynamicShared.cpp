//===- DynamicShared.cpp - One array of dynamic shared memory -------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// All `extern __shared__` arrays start at one address, but LLVM takes two
// variables never to overlap. So all uses go through one of the names.
//
// Such an array is declared with its element's alignment, though the
// declaration is what decides where it starts. With 16 bytes, which nvcc asks
// for too, neighboring accesses can be joined:
//
//   .extern .shared .align 8 .b8 tile[];   =>   .align 16
//
// An array with a size may be defined in another module, and is left alone.
//
//===----------------------------------------------------------------------===//

#include "Analysis/AssemblyText.h"
#include "Placement/Placement.h"
#include "Support/AddressSpaces.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace llvm::ptxfold;

static bool isDynamicShared(const GlobalVariable &GV) {
  return GV.getAddressSpace() == Space::Shared && GV.isDeclaration() &&
         GV.getValueType()->isSized() &&
         GV.getDataLayout().getTypeAllocSize(GV.getValueType()).isZero();
}

bool ptxfold::unifyDynamicShared(Module &M) {
  SmallVector<GlobalVariable *> Arrays(
      make_pointer_range(make_filter_range(M.globals(), isDynamicShared)));
  if (Arrays.size() < 2)
    return false;
  const DataLayout &DL = M.getDataLayout();
  std::string Assembly = assemblyOf(M);
  GlobalVariable &First = *Arrays.front();
  SmallVector<GlobalValue *> Named;
  for (GlobalVariable *Array : Arrays) {
    First.setAlignment(
        std::max(DL.getPreferredAlign(&First), DL.getPreferredAlign(Array)));
    if (Array != &First)
      Array->replaceAllUsesWith(&First);
    if (mentions(Assembly, Array->getName()))
      Named.push_back(Array);
    else if (Array != &First)
      Array->eraseFromParent();
  }
  if (!Named.empty())
    appendToCompilerUsed(M, Named);
  return true;
}

static void addUsers(Value &V, SmallSetVector<Function *, 4> &Functions) {
  for (User *U : V.users())
    if (auto *I = dyn_cast<Instruction>(U))
      Functions.insert(I->getFunction());
    else if (isa<ConstantExpr>(U))
      addUsers(*U, Functions);
}

bool ptxfold::alignDynamicShared(
    Module &M, function_ref<void(Function &)> InferAlignment) {
  const Align Widest(16);
  const DataLayout &DL = M.getDataLayout();
  SmallSetVector<Function *, 4> Users;
  bool Changed = false;
  for (GlobalVariable &GV : M.globals())
    if (isDynamicShared(GV)) {
      GV.setAlignment(std::max(Widest, DL.getPreferredAlign(&GV)));
      // Even if the array was aligned, a cast hid that from the middle end.
      addUsers(GV, Users);
      Changed = true;
    }
  for (Function *F : Users)
    InferAlignment(*F);
  return Changed;
}
