//===- Selector.h - DAG to machine instructions ---------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_LOWERING_SELECTOR_H
#define PTXFOLD_LOWERING_SELECTOR_H

namespace llvm {
class FunctionPass;
class TargetMachine;

namespace ptxfold {
struct SubtargetDesc;

extern char SelectorPassID;

FunctionPass *createSelectorPass(TargetMachine &TM,
                                 const SubtargetDesc &Target);

} // namespace ptxfold
} // namespace llvm

#endif // PTXFOLD_LOWERING_SELECTOR_H
