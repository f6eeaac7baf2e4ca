//===- SourcePanes.h - Source and listings, linked by line ------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The part of the page that shows a kernel's source beside each compiler's
// machine code.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TOOLS_COMPARE_SOURCEPANES_H
#define PTXFOLD_TOOLS_COMPARE_SOURCEPANES_H

#include "Comparison.h"
#include "llvm/Support/JSON.h"

namespace ptxfold::compare {

class SourcePanes {
public:
  /// The values for Kernel.mustache: id, sources, remarks and listings.
  llvm::json::Object describe(const ComparedKernel &Kernel);

  /// A source line and its instructions share one of the classes m0, m1 and so
  /// on. This is how many of those the kernels have used.
  unsigned markCount() const { return MarkCount; }

private:
  unsigned KernelCount = 0, MarkCount = 0;
};

} // namespace ptxfold::compare

#endif // PTXFOLD_TOOLS_COMPARE_SOURCEPANES_H
