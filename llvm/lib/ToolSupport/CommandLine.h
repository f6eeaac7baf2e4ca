//===- CommandLine.h - A tool's options and version -------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TOOLSUPPORT_COMMANDLINE_H
#define PTXFOLD_TOOLSUPPORT_COMMANDLINE_H

#include "llvm/Support/CommandLine.h"

namespace ptxfold {

/// Parses the command line of \p Tool, whose --help shows only \p Category and
/// whose --version gives PTXFold's.
void parseOptions(llvm::StringRef Tool, llvm::cl::OptionCategory &Category,
                  int Argc, char **Argv, llvm::StringRef Overview);

} // namespace ptxfold

#endif // PTXFOLD_TOOLSUPPORT_COMMANDLINE_H
