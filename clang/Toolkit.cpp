//===- Toolkit.cpp - The parts of a CUDA toolkit --------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Toolkit.h"
#include <cstdlib>
#include <filesystem>
#include <sstream>
#include <unistd.h>

using namespace ptxfold;
namespace fs = std::filesystem;

static bool has(const std::string &Folder, const char *Name) {
  return !Folder.empty() && access((Folder + "/" + Name).c_str(), R_OK) == 0;
}

/// The real directory of \p File, or an empty string.
static std::string folderOf(const std::string &File) {
  std::error_code Ignored;
  return fs::canonical(File, Ignored).parent_path();
}

static std::string chosenRoot(const Arguments &Given) {
  const std::string Flag = "--cuda-path=";
  for (auto Word = Given.rbegin(); Word != Given.rend(); ++Word)
    if (Word->rfind(Flag, 0) == 0)
      return Word->substr(Flag.size());
  if (const char *Named = std::getenv("CUDA_PATH"); Named && *Named)
    return Named;
  return has(PTXFOLD_CUDA_PATH, "bin/ptxas") ? PTXFOLD_CUDA_PATH : "";
}

/// Where clang looks when it is given no toolkit.
static std::string defaultRoot() {
  const char *Path = std::getenv("PATH");
  std::istringstream Folders(Path ? Path : "");
  for (std::string Folder; std::getline(Folders, Folder, ':');)
    if (has(Folder, "ptxas"))
      return fs::path(folderOf(Folder + "/ptxas")).parent_path();
  return "/usr/local/cuda";
}

Toolkit ptxfold::findToolkit(const Arguments &Given) {
  Toolkit Found;
  Found.Root = chosenRoot(Given);
  std::string Root = Found.Root.empty() ? defaultRoot() : Found.Root;
  // A conda environment has the headers and libraries in a subdirectory, and
  // that has a link to nvcc but not to the other tools.
  for (const char *Target : {"/targets/x86_64-linux", "/targets/sbsa-linux"})
    if (!has(Root, "include/cuda.h") && has(Root + Target, "include/cuda.h"))
      Found.Root = Root += Target;
  Found.Tools =
      has(Root, "bin/ptxas") ? Root + "/bin" : folderOf(Root + "/bin/nvcc");
  Found.Libraries = Root + (has(Root, "lib64") ? "/lib64" : "/lib");
  if (has(Root, "include/cccl"))
    Found.CCCL = Root + "/include/cccl";
  return Found;
}
