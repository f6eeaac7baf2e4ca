//===- Outputs.h - Keeps what a launch wrote --------------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// If most blocks do not run, most of an output stays unwritten, and the next
// kernel would compute on zeros. The bytes that nothing has ever written are
// therefore filled with copies of what the sample wrote to the same buffer:
//
//   after the sample    ab......cd....ef
//   after filling       abcdefabcdefabef
//
// Copies of the longest runs keep the size of an element and the range of the
// values, so an index stays an index. Nothing that the host or an earlier
// launch wrote is replaced.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TOOLS_CHECK_OUTPUTS_H
#define PTXFOLD_TOOLS_CHECK_OUTPUTS_H

#include "DeviceMemory.h"

namespace ptxfold::checker {

class Outputs {
public:
  /// Writes \p Written to memory.
  void apply(const Changes &Written);
  bool empty() const { return Masks.empty(); }

  /// Ends the launch. \p Fills says that some of it did not run.
  void finish(bool Fills);

private:
  /// The bytes that were written, by allocation and by the offset of their
  /// line.
  std::map<Allocation *, std::map<uint64_t, uint64_t>> Masks;
};

} // namespace ptxfold::checker

#endif // PTXFOLD_TOOLS_CHECK_OUTPUTS_H
