//===- ASCIIStream.h - Output that is all ASCII -----------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// ptxas 12.9 rejects non-ASCII bytes, even in a comment, and LLVM's comments
// quote the names of files, blocks and variables. See
// test/Install/reproducible.test.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_MCTARGETDESC_ASCIISTREAM_H
#define PTXFOLD_MCTARGETDESC_ASCIISTREAM_H

#include "llvm/Support/FormattedStream.h"
#include <memory>

namespace llvm::ptxfold {

/// Writes to \p Out, with bytes beyond ASCII as the escapes of PTX's strings.
std::unique_ptr<formatted_raw_ostream>
createASCIIStream(std::unique_ptr<raw_ostream> Out);

} // namespace llvm::ptxfold

#endif // PTXFOLD_MCTARGETDESC_ASCIISTREAM_H
