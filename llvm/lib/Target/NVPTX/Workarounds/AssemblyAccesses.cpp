//===- AssemblyAccesses.cpp - Assembly that accesses memory ---------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Symptom: clang takes assembly that is not volatile for a pure function. LLVM
// then reuses a load's result after a store, and deletes an atomic whose result
// is unused. nvcc does neither, and clang's own CUDA headers read surfaces and
// add vectors atomically in such assembly.
//
// Seen in: clang 22.1.
//
// Test: test/Clang/volatile-intrinsics.cu.
//
// Before any optimization, such assembly gets the effects that its text shows.
//
//===----------------------------------------------------------------------===//

#include "Analysis/AssemblyText.h"
#include "Support/Annotations.h"
#include "Workarounds/Workarounds.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

bool ptxfold::declareAssemblyAccesses(Function &F) {
  if (!isCUDAModule(*F.getParent()))
    return false;
  bool Changed = false;
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallInst>(&I);
    auto *Asm = Call ? dyn_cast<InlineAsm>(Call->getCalledOperand()) : nullptr;
    if (!Asm || !Call->doesNotAccessMemory())
      continue;
    ModRefInfo Effects = memoryEffectsOf(*Asm);
    if (isNoModRef(Effects))
      continue;
    // Machine passes see only whether assembly is volatile.
    Call->setCalledOperand(
        InlineAsm::get(Asm->getFunctionType(), Asm->getAsmString(),
                       Asm->getConstraintString(), /*hasSideEffects=*/true));
    Call->setMemoryEffects(MemoryEffects(Effects));
    Changed = true;
  }
  return Changed;
}
