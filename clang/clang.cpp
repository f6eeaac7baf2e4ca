//===- clang.cpp - The clang and clang++ launchers ------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Loads PTXFold wherever the driver generates code. For a CUDA program it also
// supplies a toolkit, the toolkit's runtime library and PTXFold's header.
//
//===----------------------------------------------------------------------===//

#include "Launcher.h"
#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <string_view>
#include <unistd.h>

using namespace ptxfold;

static bool startsWith(std::string_view Text, std::string_view Prefix) {
  return Text.substr(0, Prefix.size()) == Prefix;
}

static bool hasCUDATools(const std::string &Folder) {
  return !Folder.empty() && access((Folder + "/bin/ptxas").c_str(), X_OK) == 0;
}

/// Returns an empty string if clang should search for the toolkit itself.
static std::string findToolkit(const Arguments &Given) {
  constexpr std::string_view Flag = "--cuda-path=";
  for (auto Word = Given.rbegin(); Word != Given.rend(); ++Word)
    if (startsWith(*Word, Flag))
      return Word->substr(Flag.size());
  if (const char *Named = std::getenv("CUDA_PATH"); Named && *Named)
    return Named;
  return hasCUDATools(PTXFOLD_CUDA_PATH) ? PTXFOLD_CUDA_PATH : "";
}

static bool involvesCUDA(const Arguments &Given) {
  std::string Previous;
  for (const std::string &Word : Given) {
    for (const char *Prefix :
         {"--cuda-gpu-arch=", "--offload-arch=sm_", "--offload-link", "-xcuda"})
      if (startsWith(Word, Prefix))
        return true;
    if ((Previous == "-x" && Word == "cuda") ||
        std::filesystem::path(Word).extension() == ".cu")
      return true;
    Previous = Word;
  }
  return false;
}

static bool disablesDefaultRuntime(const std::string &Word) {
  for (const char *Flag : {"-nostdlib", "-nodefaultlibs", "-r",
                           "--cuda-device-only", "--offload-device-only"})
    if (Word == Flag)
      return true;
  return startsWith(Word, "-lcudart") ||
         startsWith(std::filesystem::path(Word).filename().native(),
                    "libcudart");
}

/// The libraries are named in a configuration file, because on the command line
/// they would count as inputs and cause a link.
static Arguments runtimeFlags(const Arguments &Given,
                              const std::string &Toolkit) {
  std::string Folder = Toolkit + "/lib64";
  if (Toolkit.empty() || !involvesCUDA(Given) ||
      std::any_of(Given.begin(), Given.end(), disablesDefaultRuntime) ||
      access((Folder + "/libcudart_static.a").c_str(), R_OK) != 0)
    return {};
  return {"-L" + Folder, "--config=" + installedFile("ptxfold/cudart.cfg")};
}

/// Suppresses the warning for flags that a compile or a link does not use.
static Arguments withoutWarnings(Arguments Flags) {
  if (!Flags.empty()) {
    Flags.insert(Flags.begin(), "--start-no-unused-arguments");
    Flags.push_back("--end-no-unused-arguments");
  }
  return Flags;
}

int main(int Count, char **Values) {
  Arguments Words(Values + 1, Values + Count);
  // A first argument such as -cc1 selects an integrated tool, not the driver.
  if (!Words.empty() && startsWith(Words[0], "-cc1")) {
    if (Words[0] == "-cc1")
      Words.insert(Words.begin() + 1, {"-load", library()});
    launch(PTXFOLD_DRIVER, Words);
  }

  std::string Toolkit = findToolkit(Words);
  // Only a CUDA compilation asks for the one header in this directory.
  std::filesystem::path Header =
      installedFile("ptxfold/include/__clang_cuda_runtime_wrapper.h");
  Arguments First = {"-fplugin=" + library(), "-isystem", Header.parent_path()};
  if (!Toolkit.empty())
    First.push_back("--cuda-path=" + Toolkit);
  First = withoutWarnings(First);
  // These go last, so that the user's -L directories are searched first.
  Arguments Last = withoutWarnings(runtimeFlags(Words, Toolkit));
  Words.insert(std::find(Words.begin(), Words.end(), "--"), Last.begin(),
               Last.end());
  Words.insert(Words.begin(), First.begin(), First.end());

  // Unlike -B, this reaches the clang that clang-linker-wrapper starts.
  appendToSearchPath("COMPILER_PATH", installedFile("ptxfold"));
  launch(PTXFOLD_DRIVER, Words);
}
