//===- Recording.h - Launches with their expected results -------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A recording lists launches of one PTX module's kernels, and the bytes that
// each must leave in its buffers. It is a YAML file:
//
//   - kernel: chebyshev
//     block: [ 32 ]
//     arguments:
//       - buffer: 12
//         given:    [ { data: i32 -13 6 } ]
//         expected: [ { at: 8, data: i32 13 } ]
//       - value: i16 0x7fff
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_INTERPRETER_RECORDING_H
#define PTXFOLD_INTERPRETER_RECORDING_H

#include "Interpreter/Interpreter.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace ptxfold {

/// Bytes, of which the empty ones may hold anything.
struct BytePattern {
  std::vector<std::optional<uint8_t>> Bytes;
};

struct BufferPart {
  uint32_t Offset = 0;
  BytePattern Data;
};

struct RecordedArgument {
  /// If this is absent, the argument is Value.
  std::optional<uint32_t> BufferSize;
  std::optional<BytePattern> Value;
  /// Bytes that are not given hold a filler. Those that are not expected must
  /// not change.
  std::vector<BufferPart> Given, Expected;
};

struct RecordedLaunch {
  std::string Kernel;
  /// Missing dimensions are 1.
  std::vector<uint32_t> Grid, Block;
  /// The launch needs something that the interpreter does not model.
  bool NeedsGPU = false;
  std::vector<RecordedArgument> Arguments;

  Launch request() const;
  /// Names the first byte that the finished launch got wrong.
  llvm::Error verify(const Launch &Finished) const;
};

using Recording = std::vector<RecordedLaunch>;

llvm::Expected<Recording> readRecording(llvm::MemoryBufferRef File);
std::string printRecording(Recording Launches);

} // namespace ptxfold

#endif // PTXFOLD_INTERPRETER_RECORDING_H
