//===- Launcher.h - A stock tool, with PTXFold loaded -----------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What the launchers share. They link nothing of LLVM, so they add no start-up
// time, and they find the library from their own place, so the tree can move.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TOOLS_LAUNCHER_H
#define PTXFOLD_TOOLS_LAUNCHER_H

#include <string>
#include <vector>

namespace ptxfold {

using Arguments = std::vector<std::string>;

/// The path of \p Name in the lib folder of the tree that holds this program.
/// Exits if the file cannot be read.
std::string installedFile(const std::string &Name);

inline std::string library() { return installedFile("libPTXFold.so"); }

/// Adds \p Path to the list in the environment variable \p Name.
void appendToSearchPath(const char *Name, std::string Path);

/// Replaces this process with the stock \p Tool. Exits if that is missing, or
/// belongs to another LLVM than the library does.
[[noreturn]] void launch(const std::string &Tool, Arguments Words);

} // namespace ptxfold

#endif // PTXFOLD_TOOLS_LAUNCHER_H
