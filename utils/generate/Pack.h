//===- Pack.h - Save a program for a GPU ------------------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A GPU has no arena, so each pointer argument becomes a buffer that reaches as
// far as the program does from there. That suits programs that stay close to
// their arguments and do not observe their addresses.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_UTILS_GENERATE_PACK_H
#define PTXFOLD_UTILS_GENERATE_PACK_H

#include "Interpreter/Recording.h"
#include "Oracle.h"

namespace ptxfold::generate {

/// The launch of \p M's kernel that must leave \p Lines. Fails if the program
/// needs more of the arena than buffers can stand for.
llvm::Expected<RecordedLaunch> recordLaunch(const llvm::Module &M,
                                            const Settings &S,
                                            const ExpectedMemory &Lines);

/// Writes Stem.ptx and Stem.yaml, which ptxfold-replay runs.
llvm::Error pack(const llvm::Twine &Stem, llvm::StringRef PTX,
                 const RecordedLaunch &Recorded);

} // namespace ptxfold::generate

#endif // PTXFOLD_UTILS_GENERATE_PACK_H
