//===- Subtarget.cpp - The parts of the code generator --------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Subtarget.h"
#include "llvm/Target/TargetMachine.h"

#define GET_SUBTARGETINFO_CTOR
#include "PTXGenSubtargetInfo.inc"

using namespace llvm;
using namespace llvm::ptxfold;

Subtarget::Subtarget(const TargetMachine &TM, const SubtargetDesc &Target)
    : PTXGenSubtargetInfo(TM.getTargetTriple(), "", "", ""),
      Instructions(*this, Registers), Lowering(TM, *this, Target) {}
