//===- Interpreter.h - Run PTX on the CPU -----------------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The interface of the library PTXFoldInterpreter. It keeps no global state and
// never exits. It needs LLVM's Support library, which its user links, either
// statically or as part of libLLVM.
//
//   Expected<Program> P = Program::parse(Text, "saxpy.ptx");
//   Launch L;
//   L.Kernel = "saxpy";
//   L.Arguments = {Argument::scalar(2.0f), Argument::buffer(Bytes)};
//   Expected<Statistics> S = P->run(L); // L.Arguments[1].Bytes is the result.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_UTILS_RUN_INTERPRETER_H
#define PTXFOLD_UTILS_RUN_INTERPRETER_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace ptxfold {

struct Module;

struct Dim3 {
  uint32_t X = 1, Y = 1, Z = 1;
};

/// One kernel argument: the bytes of a value, or the contents of a global
/// buffer whose address is passed.
struct Argument {
  bool IsBuffer = false;
  std::vector<uint8_t> Bytes;

  template <typename T> static Argument scalar(T Value) {
    const auto *First = reinterpret_cast<const uint8_t *>(&Value);
    return {false, {First, First + sizeof(T)}};
  }
  static Argument buffer(std::vector<uint8_t> Contents) {
    return {true, std::move(Contents)};
  }
};

/// Global memory at an address of the caller's choosing. The interpreter puts
/// nothing but buffer arguments in [2^44, 2^46), or for a 32-bit module in
/// [0x50000000, 0xc0000000).
struct Mapping {
  uint64_t Address = 0;
  std::vector<uint8_t> Bytes;
};

struct Launch {
  static constexpr uint64_t DefaultStepLimit = 2'000'000'000;

  std::string Kernel;
  Dim3 Grid, Block;
  /// The size of `.extern .shared` memory.
  uint32_t SharedBytes = 0;
  /// Buffers change in place, even if the run then fails.
  std::vector<Argument> Arguments;
  /// These change in place too. They must overlap nothing, except that one from
  /// Program::variables() holds its variable.
  std::vector<Mapping> Mappings;
  /// Runs just this block of the grid.
  std::optional<Dim3> OnlyBlock;
  /// The most instructions that all threads together may execute.
  uint64_t StepLimit = DefaultStepLimit;
  /// Receives what the kernel prints, unless null.
  llvm::raw_ostream *Output = nullptr;
};

struct Statistics {
  /// Summed over threads; counts an instruction whose guard is false too.
  uint64_t Instructions = 0;
};

/// A parsed PTX module.
class Program {
public:
  /// Errors, here and from run(), start with \p FileName and a line number.
  static llvm::Expected<Program> parse(llvm::StringRef Text,
                                       llvm::StringRef FileName);

  /// Runs one kernel to its end. Module variables start afresh in each run.
  llvm::Expected<Statistics> run(Launch &L) const;

  /// The global and const variables, with their generic addresses and first
  /// contents. As mappings of launches, they keep their values between runs.
  std::vector<std::pair<std::string, Mapping>> variables() const;

  /// Checks what run() checks first: that the kernel exists, and that the
  /// launch's shape and arguments suit it.
  llvm::Error check(const Launch &L) const;

private:
  explicit Program(std::shared_ptr<const Module> M) : M(std::move(M)) {}

  std::shared_ptr<const Module> M;
};

} // namespace ptxfold

#endif // PTXFOLD_UTILS_RUN_INTERPRETER_H
