//===- Names.h - The names of nvcc's symbols --------------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// nvcc makes an internal name unique to its file. Both of these are `f()`:
//
//   _Z1fv    __nv_static_19__56351f3f_4_t_cu_gv__Z1fv
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TOOLKIT_NAMES_H
#define PTXFOLD_TOOLKIT_NAMES_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace ptxfold {

/// The demangled \p Name, without what makes it unique to its file.
std::string sourceName(llvm::StringRef Name);

} // namespace ptxfold

#endif // PTXFOLD_TOOLKIT_NAMES_H
