//===- CachePolicies.cpp - Create each cache policy once ------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Triton creates a policy before every load that has an eviction hint, in loops
// too. ptxas spends four or five instructions on each, and merges few of them.
//
//   p = createpolicy evict_last;  x = load a, p;       p = createpolicy ...;
//   q = createpolicy evict_last;  y = load b, q;  =>   x = load a, p;
//                                                      y = load b, p;
//
// `createpolicy.fractional` only computes a value. With no inputs, that value
// is the same wherever the instruction runs, even if the assembly is volatile.
//
//===----------------------------------------------------------------------===//

#include "Assembly/Assembly.h"
#include "Assembly/SimpleAssembly.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace llvm::ptxfold;

static const InlineAsm *asConstantPolicy(const Instruction &I) {
  InlineAsm *Assembly = assemblyIn(I);
  if (!Assembly || Assembly->getConstraintString() != "=l")
    return nullptr;
  // A variable or a register that the text names may change, so the fraction
  // must be a number.
  std::optional<SimpleAssembly> Text = SimpleAssembly::read(I);
  return Text && Text->Main.Opcode.starts_with("createpolicy.fractional.") &&
                 Text->Main.Operands.starts_with("$0") &&
                 all_of(
                     Text->Main.Operands.split(',').second.trim(),
                     [](char C) { return C == '.' || (C >= '0' && C <= '9'); })
             ? Assembly
             : nullptr;
}

bool ptxfold::shareCachePolicies(Function &F) {
  SmallDenseMap<const InlineAsm *, Instruction *> Created;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    const InlineAsm *Policy = asConstantPolicy(I);
    if (!Policy)
      continue;
    auto [Entry, IsNew] = Created.try_emplace(Policy, &I);
    if (!IsNew) {
      I.replaceAllUsesWith(Entry->second);
      I.eraseFromParent();
    } else if (!I.getParent()->isEntryBlock()) {
      I.moveBefore(F.getEntryBlock().getTerminator()->getIterator());
      I.updateLocationAfterHoist();
    }
  }
  return !Created.empty();
}
