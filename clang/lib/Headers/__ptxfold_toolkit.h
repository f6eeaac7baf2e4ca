//===- __ptxfold_toolkit.h - Shows the toolkit to ccache ------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// ccache does not see the environment variables that choose a toolkit, so its
// direct mode would return another toolkit's object. It leaves that mode if a
// header mentions __TIME__, as this one just did. It then hashes the output of
// -E, where this name differs for each toolkit.
//
//===----------------------------------------------------------------------===//

#ifndef __ASSEMBLER__
typedef int __PTXFOLD_TOOLKIT;
#endif
