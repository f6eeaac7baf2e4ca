//===- Names.h - Matching clang's symbols with nvcc's -----------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The two compilers mangle internal names differently. All of these are `f`:
//
//   _ZL1fv    _Z1fv    __nv_static_19__56351f3f_4_t_cu_gv__Z1fv
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_NVCC_NAMES_H
#define PTXFOLD_NVCC_NAMES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <map>

namespace ptxfold::nvcc {

/// The demangled \p Name, without what makes it unique to its file.
std::string sourceName(llvm::StringRef Name);

/// The source name of the class that the function \p Name is a member of.
std::string className(llvm::StringRef Name);

/// Maps each of \p Ours to the one of \p Theirs that names the same entity.
/// Leaves a name out if there is no such one, or if there may be several.
std::map<std::string, std::string>
matchNames(llvm::ArrayRef<std::string> Ours,
           llvm::ArrayRef<std::string> Theirs);

} // namespace ptxfold::nvcc

#endif // PTXFOLD_NVCC_NAMES_H
