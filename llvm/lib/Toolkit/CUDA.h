//===- CUDA.h - The CUDA toolkit of every command ---------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TOOLKIT_CUDA_H
#define PTXFOLD_TOOLKIT_CUDA_H

#include <string>

namespace ptxfold {

/// NVIDIA's installer keeps these under one directory, and conda-forge does
/// not.
struct Toolkit {
  /// The directory for clang's --cuda-path. Empty if clang should search for
  /// it, as it must for a distribution's package that is spread over /usr.
  std::string Root;
  std::string Tools, Libraries;
  /// libcu++, CUB and Thrust, if they have a directory of their own.
  std::string CCCL;
  /// The real path of NVIDIA's nvcc, which finds its parts beside the path that
  /// it is called by. Empty if there is none.
  std::string Nvcc;
  /// If there is no nvcc, the cause and its fix.
  std::string WhyNoNvcc;
};

/// Finds the toolkit in the order that docs/using.md gives. \p Chosen is the
/// value of --cuda-path, if any.
Toolkit findToolkit(const std::string &Chosen = "");

/// \p CUDA's nvdisasm, or another one, since it is often packaged apart and
/// changes no code. Empty if there is none.
std::string findDisassembler(const Toolkit &CUDA);

} // namespace ptxfold

#endif // PTXFOLD_TOOLKIT_CUDA_H
