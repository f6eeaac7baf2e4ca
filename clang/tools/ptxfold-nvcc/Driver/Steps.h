//===- Steps.h - The three roles of ptxfold-nvcc ----------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The real nvcc remains the driver. ptxfold-nvcc runs it with a directory in
// which `cicc` and `ptxas` are links to this program:
//
//   ptxfold-nvcc -> nvcc -> gcc -E, cudafe++
//                        -> cicc  (ours) -> the real cicc, then clang and llc
//                        -> ptxas (ours)
//                        -> fatbinary, gcc, nvlink
//
// Each run function returns the exit status.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_NVCC_DRIVER_STEPS_H
#define PTXFOLD_NVCC_DRIVER_STEPS_H

#include "Toolkit/Commands.h"

namespace ptxfold::nvcc {

/// The environment variable that names the directory. It also holds the dry
/// run, the records, the saved cubins and the intermediate files.
inline constexpr char WorkVariable[] = "PTXFOLD_NVCC_WORK";

struct Options {
  bool Strict = false;
  bool Verbose = false;
  bool Keep = false;
  bool Measure = false;
  bool Twins = true;
  /// The file of saved choices, if any.
  std::string Choices;
};

llvm::Expected<int> runDriver(Arguments Words, Options Chosen);
/// This step is intercepted only with --ptxfold-measure.
llvm::Expected<int> runCudafe(Arguments Words, const std::string &Work);
llvm::Expected<int> runCicc(Arguments Words, const std::string &Work);
llvm::Expected<int> runPtxas(Arguments Words, const std::string &Work);

} // namespace ptxfold::nvcc

#endif // PTXFOLD_NVCC_DRIVER_STEPS_H
