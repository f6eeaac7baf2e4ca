//===- Launcher.cpp - A stock tool, with PTXFold loaded -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Launcher/Launcher.h"
#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace ptxfold;

/// A hash of the library. Compiler caches identify a compiler by its file, so
/// the launcher must change when the library does.
extern "C" const char PTXFoldFingerprint[];

void ptxfold::fail(const std::string &Message) {
  std::fprintf(stderr, "%s: error: %s\n", program_invocation_short_name,
               Message.c_str());
  std::exit(1);
}

static std::string lastError() { return std::strerror(errno); }

static std::filesystem::path installedPrefix() {
  std::error_code Failure;
  std::filesystem::path Self =
      std::filesystem::read_symlink("/proc/self/exe", Failure);
  if (Failure)
    fail("cannot read /proc/self/exe: " + Failure.message());
  std::filesystem::path Prefix = Self.parent_path().parent_path();
  // The launchers that only clang runs are in lib/ptxfold.
  return Self.parent_path().filename() == "ptxfold" ? Prefix.parent_path()
                                                    : Prefix;
}

std::string ptxfold::installedFile(const std::string &Name) {
  std::string Path = installedPrefix() / "lib" / Name;
  if (access(Path.c_str(), R_OK) != 0)
    fail("cannot read '" + Path + "': " + lastError() +
         "; keep PTXFold's bin and lib folders together");
  return Path;
}

void ptxfold::appendToSearchPath(const char *Name, std::string Path) {
  // A search path cannot escape its separators, so such a file is named by a
  // descriptor, which child processes inherit.
  if (Path.find_first_of(" :") != std::string::npos)
    Path = "/proc/self/fd/" + std::to_string(open(Path.c_str(), O_RDONLY));
  if (const char *Earlier = std::getenv(Name); Earlier && *Earlier)
    Path = Earlier + (":" + Path);
  setenv(Name, Path.c_str(), /*overwrite=*/1);
}

/// A tool that links another libLLVM, or links LLVM statically, would load the
/// library but keep using its own back end.
static bool linksOurLLVM(int Tool) {
  off_t Size = lseek(Tool, 0, SEEK_END);
  void *Bytes = mmap(nullptr, Size, PROT_READ, MAP_PRIVATE, Tool, 0);
  return Bytes != MAP_FAILED &&
         memmem(Bytes, Size, PTXFOLD_LLVM_SONAME, sizeof(PTXFOLD_LLVM_SONAME));
}

std::string ptxfold::findStock(const std::string &Tool) {
  const char *Named = std::getenv("PTXFOLD_LLVM_BIN");
  // The built-in folder is relative in a conda package, which can be moved.
  std::string Path =
      (Named && *Named ? Named : installedPrefix() / PTXFOLD_LLVM_BIN) / Tool;
  std::string Fix = "; install LLVM " PTXFOLD_LLVM_RELEASE
                    " and its clang, or set PTXFOLD_LLVM_BIN to their folder";
  int File = open(Path.c_str(), O_RDONLY | O_CLOEXEC);
  if (File < 0)
    fail("cannot run '" + Path + "': " + lastError() + Fix);
  // A launcher also contains libLLVM's name, and must not launch itself.
  std::error_code Ignored;
  if (!linksOurLLVM(File) ||
      std::filesystem::equivalent(Path, "/proc/self/exe", Ignored))
    fail("'" + Path + "' does not link " PTXFOLD_LLVM_SONAME + Fix);
  return Path;
}

/// Our text comes last, because build systems identify a compiler by the first
/// version number that it prints.
[[noreturn]] static void executeThenPrint(const Arguments &Words,
                                          const std::string &Text) {
  Ending End = Process::start(Words).wait();
  if (!End.Failure.empty())
    fail(End.Failure);
  if (End.status() == 0)
    std::puts(Text.c_str());
  std::exit(End.status());
}

static constexpr char Help[] = R"(
This is the stock tool with PTXFold as its NVPTX back end. PTXFold's options
start with -ptxfold-: 'llc --help' lists them, and clang takes them after -mllvm.

ENVIRONMENT:
  PTXFOLD_LLVM_BIN  The folder of the stock tools
  CUDA_PATH, CUDA_HOME
                    The toolkit that clang uses if --cuda-path is not given)";

std::string ptxfold::version() {
  return "PTXFold " PTXFOLD_VERSION " (" + std::string(PTXFoldFingerprint) +
         ") for LLVM " PTXFOLD_LLVM_RELEASE;
}

/// Knows each part as ccache knows a compiler: by its size and its time.
static size_t identify(const Toolkit &CUDA) {
  std::string Parts;
  for (const std::string &File :
       {CUDA.Nvcc, CUDA.Tools + "/ptxas", CUDA.Tools + "/fatbinary",
        CUDA.Tools + "/cudafe++", CUDA.Root + "/nvvm/bin/cicc",
        CUDA.Root + "/nvvm/libdevice/libdevice.10.bc"})
    if (struct stat Status{}; stat(File.c_str(), &Status) == 0)
      Parts += File + ' ' + std::to_string(Status.st_size) + ' ' +
               std::to_string(Status.st_mtime) + '\n';
  return std::hash<std::string>()(Parts);
}

Arguments ptxfold::cacheFlags(const Toolkit &CUDA, const Arguments &Words) {
  if (std::find(Words.begin(), Words.end(), "-E") == Words.end())
    return {};
  return {"-D__PTXFOLD_TOOLKIT=__ptxfold_toolkit_" +
              std::to_string(identify(CUDA)),
          "-include", installedFile("ptxfold/include/__ptxfold_toolkit.h")};
}

void ptxfold::launch(const std::string &Tool, Arguments Words) {
  Words.insert(Words.begin(), findStock(Tool));
  auto Has = [&](const char *Flag) {
    return std::find(Words.begin(), Words.end(), Flag) != Words.end();
  };
  if (Has("--help") || Has("-help"))
    executeThenPrint(Words, Help);
  if (Has("--version") || Has("-version"))
    executeThenPrint(Words, version());
  fail(become(Words));
}
