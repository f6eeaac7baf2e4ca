//===- Kernel.h - Run a kernel's machine code -------------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A kernel's part of the output of `nvdisasm -c -hex` is decoded once, and then
// run for one thread at a time.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_UTILS_SASS_KERNEL_H
#define PTXFOLD_UTILS_SASS_KERNEL_H

#include "Thread.h"
#include "Toolkit/Listing.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

namespace ptxfold::sass {

class Kernel {
public:
  /// The error is the first instruction that is not modelled.
  static llvm::Expected<Kernel> decode(const ListedFunction &Listed);

  /// Leaves \p T running if it has not ended after \p MaxSteps instructions.
  void run(Thread &T, unsigned MaxSteps) const;

private:
  struct Instruction {
    Operand Guard;
    Action Execute;
  };

  std::vector<Instruction> Code;
};

} // namespace ptxfold::sass

#endif // PTXFOLD_UTILS_SASS_KERNEL_H
