//===- Toolchain.h - From an input to machine code --------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The three compilers, and the one assembler that they share.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TOOLS_COMPARE_TOOLCHAIN_H
#define PTXFOLD_TOOLS_COMPARE_TOOLCHAIN_H

#include "ToolSupport/Outputs.h"
#include "Toolkit/Process.h"
#include <array>
#include <optional>

namespace ptxfold::compare {

enum Compiler { Stock, Fork, NVCC };
inline constexpr Compiler Compilers[] = {Stock, Fork, NVCC};
template <typename T> using PerCompiler = std::array<T, std::size(Compilers)>;
inline constexpr PerCompiler<llvm::StringRef> CompilerNames = {
    "stock", "PTXFold", "nvcc"};

bool isCUDA(llvm::StringRef Path);

struct Assembly {
  /// What `ptxas -v` said.
  std::string Log;
  /// What `nvdisasm -c` printed.
  std::string Listing;
  /// Whether ptxas left calls to other modules for a linker to resolve.
  bool Relocatable = false;
};

/// Each command holds the flags that do not depend on the file. One that the
/// inputs do not need is empty. Safe to use from several threads.
struct Toolchain {
  Arguments StockClang, ForkClang, StockLLC, ForkLLC, Nvcc, Ptxas, Nvdisasm;
  /// ptxfold-nvcc. If it is empty, ForkClang compiles CUDA.
  Arguments ForkNvcc;
  /// PTXFold's llc, for the IR of emitIR.
  Arguments ForkLLCForCUDA;
  std::string Arch;
  /// As in "12.9.86".
  std::string PtxasVersion;
  /// Give both back ends the IR of stock clang, instead of running each clang.
  bool SameIR = false;
  /// Whether clang is given nvcc's correctly rounded square root.
  bool PreciseSqrt = false;
  /// Where machine code is kept between runs. It is empty if there is no cache.
  std::string CacheFolder;

  /// The time limit of each command. Zero means that there is none.
  std::chrono::seconds TimeLimit{};

  /// Runs a command and returns what it printed on both streams. If it fails,
  /// the error holds the line that says why.
  llvm::Expected<std::string> run(const Arguments &Words) const;

  /// Compiles CUDA or IR to PTX, which has no debug information unless
  /// LineTables is set. PTXFold's remarks are saved in RecordPath, if any.
  llvm::Expected<std::string>
  compile(Compiler Which, const std::string &Path, bool LineTables = false,
          const std::optional<std::string> &RecordPath = std::nullopt) const;

  /// Compiles CUDA with ForkNvcc, and adds what that warns of to Warnings.
  llvm::Expected<std::string>
  compileAsNvcc(const std::string &Path, bool LineTables,
                std::vector<std::string> *Warnings = nullptr) const;

  /// Stock clang's optimised bitcode for a CUDA file.
  llvm::Expected<std::string> emitIR(const std::string &Path,
                                     bool LineTables = false) const;

  /// As compile, for the result of emitIR.
  llvm::Expected<std::string>
  compileEmitted(Compiler Which, const std::string &Path, bool LineTables,
                 const std::optional<std::string> &RecordPath) const;

  /// Assembles a whole program, unless Relocatable is set or the PTX calls a
  /// function that it does not define. With LineTables, the listing names the
  /// source of each instruction, and a file's name is its number in the PTX.
  llvm::Expected<Assembly> assemble(llvm::StringRef PTX, bool Relocatable,
                                    bool LineTables = false) const;
};

} // namespace ptxfold::compare

#endif // PTXFOLD_TOOLS_COMPARE_TOOLCHAIN_H
