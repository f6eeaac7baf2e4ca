//===- PTXFold.h - PTXFold in a program that links LLVM ---------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_H
#define PTXFOLD_H

#ifdef __cplusplus
extern "C" {
#endif

/// Registers nvptx and nvptx64, with PTXFold as their back end. Target machines
/// that are created from now on are PTXFold's.
///
/// The program must use the shared libLLVM that PTXFold was built with. If it
/// links libPTXFold before libLLVM, it may initialize LLVM's targets at any
/// time. Otherwise it must make this call after it last initializes them.
__attribute__((visibility("default"))) void LLVMInitializePTXFold(void);

#ifdef __cplusplus
}
#endif

#endif // PTXFOLD_H
