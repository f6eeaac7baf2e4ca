//===- Launcher.cpp - A stock tool, with PTXFold loaded -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Built once for each tool. It links nothing of LLVM, so it adds no start-up
// time, and it finds the library from its own place, so the tree can be moved.
//
//===----------------------------------------------------------------------===//

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <string>
#include <unistd.h>
#include <vector>

static std::vector<std::string> loadingFlags(const std::string &Tool,
                                             const std::string &Library) {
  if (Tool == "llc")
    return {"-load", Library};
  if (Tool == "opt")
    return {"-load-pass-plugin", Library};
  // clang may be called only to link.
  return {"--start-no-unused-arguments", "-fplugin=" + Library,
          "--end-no-unused-arguments"};
}

int main(int Count, char **Given) {
  std::error_code Ignored;
  std::filesystem::path Self =
      std::filesystem::read_symlink("/proc/self/exe", Ignored);
  std::string Library = Self.parent_path().parent_path() / "lib/libPTXFold.so";
  if (access(Library.c_str(), R_OK) != 0) {
    std::fprintf(stderr, "%s: error: cannot read %s: %s\n", Given[0],
                 Library.c_str(), std::strerror(errno));
    return 1;
  }

  std::string Stock = PTXFOLD_LLVM_BIN "/" PTXFOLD_TOOL;
  std::vector<std::string> Flags = loadingFlags(PTXFOLD_TOOL, Library);
  std::vector<char *> Arguments = {Stock.data()};
  for (std::string &Flag : Flags)
    Arguments.push_back(Flag.data());
  Arguments.insert(Arguments.end(), Given + 1, Given + Count + 1);
  execv(Stock.c_str(), Arguments.data());
  std::fprintf(stderr, "%s: error: cannot run %s: %s\n", Given[0],
               Stock.c_str(), std::strerror(errno));
  return 1;
}
