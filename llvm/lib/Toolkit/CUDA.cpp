//===- CUDA.cpp - The CUDA toolkit of every command -----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Toolkit/CUDA.h"
#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <unistd.h>

using namespace ptxfold;
namespace fs = std::filesystem;

static constexpr char DefaultRoot[] = "/usr/local/cuda";

static std::string environment(const char *Name) {
  const char *Value = std::getenv(Name);
  return Value ? Value : "";
}

static bool has(const std::string &Folder, const char *Name) {
  return !Folder.empty() && access((Folder + "/" + Name).c_str(), R_OK) == 0;
}

/// The real path of \p File if it can be run, or else an empty path.
static fs::path realProgram(const fs::path &File) {
  std::error_code Ignored;
  return fs::is_regular_file(File, Ignored) && access(File.c_str(), X_OK) == 0
             ? fs::canonical(File, Ignored)
             : fs::path();
}

/// As realProgram, but empty for the programs that users link as `nvcc`.
static std::string realNvcc(const fs::path &File) {
  fs::path Real = realProgram(File);
  std::error_code Ignored;
  if (Real.filename() == "ptxfold-nvcc" || Real.filename() == "ccache" ||
      fs::equivalent(Real, "/proc/self/exe", Ignored))
    return "";
  return Real;
}

static std::string nvccIn(const std::string &Root) {
  std::string Nvcc = realNvcc(Root + "/bin/nvcc");
  if (fs::path Ptxas = realProgram(Root + "/bin/ptxas");
      Nvcc.empty() && !Ptxas.empty() && has(Root, "bin/nvcc"))
    return realNvcc(Ptxas.replace_filename("nvcc"));
  return Nvcc;
}

static std::string findOnPath(const char *Tool) {
  std::string Folders = environment("PATH");
  for (size_t Start = 0, End = 0; Start < Folders.size(); Start = End + 1) {
    End = std::min(Folders.find(':', Start), Folders.size());
    if (fs::path File = fs::path(Folders.substr(Start, End - Start)) / Tool;
        !realNvcc(File).empty())
      return File;
  }
  return "";
}

/// The toolkit whose bin folder has \p Program, or else an empty string.
static std::string rootAround(const std::string &Program) {
  if (realNvcc(Program).empty())
    return "";
  // A toolkit may itself be made of links.
  std::error_code Ignored;
  std::string Root = fs::absolute(Program, Ignored).parent_path().parent_path();
  if (!has(Root, "include/cuda.h") || !has(Root, "bin/ptxas"))
    Root = realProgram(Program).parent_path().parent_path();
  return has(Root, "bin/ptxas") ? Root : "";
}

static Toolkit describe(std::string Root) {
  Toolkit Found;
  Found.Nvcc = nvccIn(Root);
  Found.Tools = has(Root, "bin/ptxas") || Found.Nvcc.empty()
                    ? Root + "/bin"
                    : fs::path(Found.Nvcc).parent_path().string();
  // A conda environment has the headers and libraries in a subdirectory, and
  // that has a link to nvcc but not to the other tools.
  for (const char *Target : {"/targets/x86_64-linux", "/targets/sbsa-linux"})
    if (!has(Root, "include/cuda.h") && has(Root + Target, "include/cuda.h"))
      Root += Target;
  Found.Root = Root;
  Found.Libraries = Root + (has(Root, "lib64") ? "/lib64" : "/lib");
  if (has(Root, "include/cccl"))
    Found.CCCL = Root + "/include/cccl";
  return Found;
}

static Toolkit describeNamed(const std::string &Root, const std::string &By) {
  Toolkit Found = describe(Root);
  Found.WhyNoNvcc = By + " is '" + Root + "', which has no bin/nvcc";
  return Found;
}

static Toolkit describeFound(const std::string &Root) {
  Toolkit Found = describe(Root);
  if (!has(Found.Root, "nvvm/libdevice"))
    Found.Root.clear();
  Found.WhyNoNvcc = "cannot find NVIDIA's nvcc; put it on PATH, or set "
                    "CUDA_HOME to its toolkit";
  return Found;
}

/// A folder that only makes a build call ptxfold-nvcc is not a toolkit.
static std::string rootNamedBy(const char *Variable) {
  std::string Root = environment(Variable);
  return has(Root, "bin/nvcc") && nvccIn(Root).empty() ? "" : Root;
}

static Toolkit findUnlessNvccIsNamed() {
  if (std::string Root = rootNamedBy("CUDA_PATH"); !Root.empty())
    return describeNamed(Root, "CUDA_PATH");

  std::string Nvcc = findOnPath("nvcc"), Root = rootAround(Nvcc);
  // Container images set CUDA_HOME to the default, whatever the user then puts
  // on PATH.
  if (std::string Home = rootNamedBy("CUDA_HOME");
      !Home.empty() &&
      (Home != DefaultRoot || (Nvcc.empty() && has(Home, "bin/ptxas"))))
    return describeNamed(Home, "CUDA_HOME");

  if (Root.empty() && has(PTXFOLD_CUDA_PATH, "bin/ptxas"))
    Root = PTXFOLD_CUDA_PATH;
  if (Root.empty())
    Root = rootAround(findOnPath("ptxas"));
  Toolkit Found = describeFound(Root.empty() ? DefaultRoot : Root);
  // A script that runs nvcc may be outside any toolkit.
  if (!Nvcc.empty())
    Found.Nvcc = realNvcc(Nvcc);
  return Found;
}

Toolkit ptxfold::findToolkit(const std::string &Chosen) {
  if (!Chosen.empty())
    return describeNamed(Chosen, "--cuda-path");
  std::string Nvcc = environment("PTXFOLD_NVCC");
  if (Nvcc.empty())
    return findUnlessNvccIsNamed();
  std::string Root = rootAround(Nvcc);
  Toolkit Found = Root.empty() ? findUnlessNvccIsNamed() : describeFound(Root);
  Found.Nvcc = realNvcc(Nvcc);
  Found.WhyNoNvcc =
      "PTXFOLD_NVCC is '" + Nvcc + "', which is not NVIDIA's nvcc";
  return Found;
}

std::string ptxfold::findDisassembler(const Toolkit &CUDA) {
  for (const std::string &File :
       {CUDA.Tools + "/nvdisasm", findOnPath("nvdisasm"),
        std::string(PTXFOLD_CUDA_PATH "/bin/nvdisasm")})
    if (!realProgram(File).empty())
      return File;
  return "";
}
