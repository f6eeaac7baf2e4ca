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

#include "Launcher/Launcher.h"
#include "PTXFold/GPUs.h"
#include "Toolkit/CUDA.h"
#include "Toolkit/Targets.h"
#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <string_view>
#include <unistd.h>

using namespace ptxfold;
using llvm::ptxfold::GPULimits;

static bool startsWith(std::string_view Text, std::string_view Prefix) {
  return Text.substr(0, Prefix.size()) == Prefix;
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

static bool usesToolkit(const Arguments &Given) {
  return involvesCUDA(Given) ||
         std::any_of(Given.begin(), Given.end(), [](const std::string &Word) {
           return Word.find("nvptx") != std::string::npos ||
                  startsWith(Word, "--offload-arch=");
         });
}

static std::string chosenToolkit(const Arguments &Given) {
  const std::string Flag = "--cuda-path=";
  for (auto Word = Given.rbegin(); Word != Given.rend(); ++Word)
    if (startsWith(*Word, Flag))
      return Word->substr(Flag.size());
  return "";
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
static Arguments runtimeFlags(const Arguments &Given, const Toolkit &CUDA) {
  const std::string &Folder = CUDA.Libraries;
  if (CUDA.Root.empty() || !involvesCUDA(Given) ||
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

/// clang would read -use_fast_math as `-u se_fast_math`, and say nothing.
static void rejectNvccFlags(const Arguments &Given) {
  for (const std::string &Word : Given)
    if (Word == "-use_fast_math" || Word == "--use_fast_math")
      fail("'" + Word +
           "' is nvcc's flag; use '-ffast-math "
           "-fgpu-flush-denormals-to-zero', or compile with ptxfold-nvcc");
}

/// Calls \p Visit with each GPU target in \p Words. It may change the suffix.
template <typename Visitor>
static void forEachTarget(Arguments &Words, Visitor Visit) {
  for (std::string &Word : Words)
    if (startsWith(Word, "--cuda-gpu-arch=") ||
        startsWith(Word, "--offload-arch="))
      for (size_t Start = Word.find('=') + 1, End = 0; Start < Word.size();
           Start = End + 1) {
        End = std::min(Word.find(',', Start), Word.size());
        Visit(Word.substr(Start, End - Start), Word[End - 1]);
      }
}

/// Supports the targets that are newer than clang. See FamilyTargets.cpp.
static Arguments targetFlags(Arguments &Words, const Toolkit &CUDA) {
  Arguments Flags, Targets;
  std::string Families;
  forEachTarget(Words, [&](const std::string &Target, char &Suffix) {
    Targets.push_back(Target);
    unsigned SM = architectureOf(Target);
    if (unsigned PTX = GPULimits::of(SM).FirstPTX; PTX > NewestDefaultPTX)
      Flags.push_back(clangFlagForPTX(PTX));
    if (std::string Known = targetForClang(Target); Known != Target) {
      Families += Target + " ";
      Flags.push_back("-D__PTXFOLD_FAMILY_" + std::to_string(SM) + "0=1");
      Suffix = Known.back();
    }
  });
  if (Families.empty())
    return Flags;

  for (const std::string &Target : Targets)
    if (Target.size() == 7 && Target.back() == 'a' &&
        Families.find(Target.substr(0, 6)) != std::string::npos)
      fail("cannot compile for both " + Target +
           " and its family; use ptxfold-nvcc");
  for (const std::string &Word : Words)
    if (Word == "-fgpu-rdc" || Word == "--offload-link" ||
        startsWith(Word, "-foffload-lto"))
      fail("a family target cannot be used with " + Word +
           "; use ptxfold-nvcc");
  setenv("PTXFOLD_FAMILY_TARGETS", Families.c_str(), /*overwrite=*/1);
  setenv("PTXFOLD_CUDA_TOOLS", CUDA.Tools.c_str(), /*overwrite=*/1);
  Flags.push_back("-B" + installedFile("ptxfold/family"));
  Flags.push_back("-fplugin=" + installedFile("ptxfold/FamilyTargets.so"));
  return Flags;
}

/// Only the host code of the same command launches a twin, and only if that
/// command also assembles the device code. Removes the launcher's own flag.
static bool wantsTwins(Arguments &Words) {
  auto Rest = std::remove(Words.begin(), Words.end(), "--ptxfold-no-twins");
  bool IsRefused = Rest != Words.end();
  Words.erase(Rest, Words.end());
  return !IsRefused && involvesCUDA(Words) &&
         std::none_of(Words.begin(), Words.end(), [](const std::string &Word) {
           return Word == "--cuda-device-only" ||
                  Word == "--offload-device-only" || Word == "-fgpu-rdc" ||
                  Word == "-fcuda-rdc" || startsWith(Word, "-foffload-");
         });
}

int main(int Count, char **Values) {
  Arguments Words(Values + 1, Values + Count);
  // A first argument such as -cc1 selects an integrated tool, not the driver.
  if (!Words.empty() && startsWith(Words[0], "-cc1")) {
    if (Words[0] == "-cc1")
      Words.insert(Words.begin() + 1, {"-load", library()});
    launch(PTXFOLD_DRIVER, Words);
  }

  rejectNvccFlags(Words);
  Toolkit CUDA = findToolkit(chosenToolkit(Words));
  // Only a CUDA compilation asks for the headers in this directory.
  std::filesystem::path Header =
      installedFile("ptxfold/include/__clang_cuda_runtime_wrapper.h");
  Arguments First = {"-fplugin=" + library(), "-isystem", Header.parent_path()};
  for (const std::string &Flag : targetFlags(Words, CUDA))
    First.push_back(Flag);
  if (wantsTwins(Words))
    First.insert(First.end(), {"-Xarch_device", "-mllvm=-ptxfold-twins"});
  First = withoutWarnings(First);
  // These go last, so that the user's directories are searched first.
  Arguments Last = runtimeFlags(Words, CUDA);
  if (!CUDA.Root.empty())
    Last.push_back("--cuda-path=" + CUDA.Root);
  if (!CUDA.CCCL.empty() && involvesCUDA(Words))
    Last.push_back("-isystem" + CUDA.CCCL);
  if (usesToolkit(Words))
    for (const std::string &Flag : cacheFlags(CUDA, Words))
      Last.push_back(Flag);
  Last = withoutWarnings(Last);
  Words.insert(std::find(Words.begin(), Words.end(), "--"), Last.begin(),
               Last.end());
  Words.insert(Words.begin(), First.begin(), First.end());

  // clang and its linkers try PATH for a tool that is not under --cuda-path.
  if (!CUDA.Root.empty() && CUDA.Tools != CUDA.Root + "/bin") {
    const char *Path = std::getenv("PATH");
    setenv("PATH", (CUDA.Tools + ":" + (Path ? Path : "/usr/bin")).c_str(),
           /*overwrite=*/1);
  }
  // Unlike -B, this reaches the clang that clang-linker-wrapper starts.
  appendToSearchPath("COMPILER_PATH", installedFile("ptxfold"));
  launch(PTXFOLD_DRIVER, Words);
}
