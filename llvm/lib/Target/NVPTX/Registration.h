//===- Registration.h - Taking over nvptx and nvptx64 -----------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_REGISTRATION_H
#define PTXFOLD_REGISTRATION_H

namespace llvm::ptxfold {

/// Registers nvptx and nvptx64, with PTXFold as their back end. Call it once.
/// \p InitializeStockMachines is LLVM's own LLVMInitializeNVPTXTarget.
void takeOverTargets(void (*InitializeStockMachines)());

} // namespace llvm::ptxfold

#endif // PTXFOLD_REGISTRATION_H
