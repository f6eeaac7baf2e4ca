//===- EmitPTX.c - PTXFold in a program that links LLVM -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Compiles the IR on standard input to PTX. Only the first call is PTXFold's.
//
//===----------------------------------------------------------------------===//

#include <PTXFold.h>
#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/TargetMachine.h>
#include <stdio.h>

int main(void) {
  LLVMInitializePTXFold();
  LLVMInitializeAllTargetInfos();
  LLVMInitializeAllTargets();
  LLVMInitializeAllTargetMCs();
  LLVMInitializeAllAsmPrinters();

  const char *Triple = "nvptx64-nvidia-cuda";
  char *Failure;
  LLVMMemoryBufferRef IR;
  LLVMModuleRef Module;
  LLVMTargetRef Target;
  if (LLVMCreateMemoryBufferWithSTDIN(&IR, &Failure) ||
      LLVMParseIRInContext2(LLVMContextCreate(), IR, &Module, &Failure) ||
      LLVMGetTargetFromTriple(Triple, &Target, &Failure))
    goto Failed;

  LLVMTargetMachineRef Machine = LLVMCreateTargetMachine(
      Target, Triple, "sm_90", "", LLVMCodeGenLevelAggressive, LLVMRelocDefault,
      LLVMCodeModelDefault);
  LLVMSetTarget(Module, Triple);
  if (LLVMTargetMachineEmitToFile(Machine, Module, "-", LLVMAssemblyFile,
                                  &Failure))
    goto Failed;
  return 0;

Failed:
  fprintf(stderr, "emit-ptx: %s\n", Failure);
  return 1;
}
