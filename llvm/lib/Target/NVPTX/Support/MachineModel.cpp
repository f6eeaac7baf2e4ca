//===- MachineModel.cpp - Assumptions about ptxas and the GPU -------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/MachineModel.h"
#include "Support/AddressSpaces.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace llvm::ptxfold;

static cl::opt<bool> PrintModel(
    "ptxfold-print-machine-model", cl::Hidden,
    cl::desc("Print what PTXFold assumes about ptxas and the subtarget"));

MachineModel MachineModel::get(const TargetMachine &TM) {
  return {GPULimits::of(TM.getTargetCPU())};
}

bool MachineModel::isFreeOffset(int64_t Offset, unsigned AS) const {
  bool InConstantBank = AS == Space::Const || AS == Space::Param;
  return isIntN(InConstantBank ? ConstantBankOffsetBits : OffsetBits, Offset);
}

void MachineModel::printIfRequested() const {
  if (!PrintModel)
    return;
  errs() << "Warps = " << GPU.Warps << "\nBlocks = " << GPU.Blocks
         << "\nRegistersPerThread = " << GPU.RegistersPerThread
         << "\nRegistersPerMultiprocessor = " << GPU.Registers << '\n';
#define PTXFOLD_ASSUME(Type, Name, Value)                                      \
  errs() << #Name " = " << format("%g\n", static_cast<double>(Name));
#include "Support/MachineModel.def"
}
