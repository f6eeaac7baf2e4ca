//===- Launcher.h - A stock tool, with PTXFold loaded -----------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Code that the launchers share. They do not link LLVM, which keeps their
// start-up short. They find the library relative to their own path, so the
// installed tree can be moved.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_LAUNCHER_LAUNCHER_H
#define PTXFOLD_LAUNCHER_LAUNCHER_H

#include "Toolkit/CUDA.h"
#include "Toolkit/Process.h"

namespace ptxfold {

/// Prints an error and exits.
[[noreturn]] void fail(const std::string &Message);

/// The path of \p Name in the lib directory of this program's tree.
/// Exits if the file cannot be read.
std::string installedFile(const std::string &Name);

inline std::string library() { return installedFile("libPTXFold.so"); }

/// Adds \p Path to the list in the environment variable \p Name.
void appendToSearchPath(const char *Name, std::string Path);

/// PTXFold's version, the hash of its library, and LLVM's release.
std::string version();

/// Flags for clang or nvcc by which a compiler cache tells \p CUDA from other
/// toolkits. There are none unless the command \p Words only preprocesses.
Arguments cacheFlags(const Toolkit &CUDA, const Arguments &Words);

/// The path of the stock \p Tool. Exits if the tool is missing, or uses a
/// different LLVM from the library's.
std::string findStock(const std::string &Tool);

/// Replaces this process with the stock \p Tool.
[[noreturn]] void launch(const std::string &Tool, Arguments Words);

} // namespace ptxfold

#endif // PTXFOLD_LAUNCHER_LAUNCHER_H
