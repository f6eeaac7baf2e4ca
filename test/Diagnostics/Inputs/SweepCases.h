//===- SweepCases.h - The inputs of the sweep -------------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TEST_SWEEPCASES_H
#define PTXFOLD_TEST_SWEEPCASES_H

#include "llvm/IR/Module.h"

/// A few functions that LLVM's verifier accepts. Their names start with @case.
using Case = std::string;

/// The cases for one intrinsic, operand bundle, attribute or convention.
struct Subject {
  std::string Name;
  std::vector<Case> Cases;
};

/// Enumerates LLVM's tables, and keeps the names that \p IsWanted accepts.
std::vector<Subject>
allSubjects(llvm::function_ref<bool(llvm::StringRef)> IsWanted);

/// Joins \p Cases in one module, where the functions of case N are named caseN
/// and caseN_*. Returns null if the text does not parse.
std::unique_ptr<llvm::Module> parseCases(llvm::ArrayRef<Case> Cases,
                                         llvm::LLVMContext &Context);

#endif // PTXFOLD_TEST_SWEEPCASES_H
