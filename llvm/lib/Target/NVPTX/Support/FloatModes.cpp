//===- FloatModes.cpp - How exact floating point has to be ----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/FloatModes.h"
#include "Support/StockOptions.h"
#include "llvm/IR/Function.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace llvm::ptxfold;

Precision ptxfold::divisionPrecision(bool MayApproximate) {
  if (auto Level = stockEnumOption("nvptx-prec-divf32"))
    return static_cast<Precision>(*Level);
  return MayApproximate ? Precision::Approximate : Precision::IEEE;
}

bool ptxfold::approximatesSquareRoot(bool MayApproximate) {
  return !stockFlag("nvptx-prec-sqrtf32", !MayApproximate);
}

bool ptxfold::flushesDenormals(const Function &F, const fltSemantics &Type) {
  return F.getDenormalMode(Type).Output == DenormalMode::PreserveSign;
}

bool ptxfold::forbidsContraction() {
  return stockOption<unsigned>("nvptx-fma-level") == 0U;
}

bool ptxfold::allowsContraction(const TargetMachine &TM, bool HasContractFlag) {
  if (auto Level = stockOption<unsigned>("nvptx-fma-level"))
    return *Level > 0;
  return HasContractFlag || (TM.getOptLevel() != CodeGenOptLevel::None &&
                             TM.Options.AllowFPOpFusion == FPOpFusion::Fast);
}
