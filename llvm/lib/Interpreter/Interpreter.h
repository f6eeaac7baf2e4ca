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

#ifndef PTXFOLD_INTERPRETER_INTERPRETER_H
#define PTXFOLD_INTERPRETER_INTERPRETER_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MathExtras.h"
#include <cstdint>
#include <functional>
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

/// Global and const memory that the caller keeps, and may watch.
class ExternalMemory {
public:
  /// The generic addresses that are left free for the caller's const memory.
  static constexpr uint64_t ConstBegin = 0x7f01'2280'0000,
                            ConstEnd = 0x7f01'2300'0000;

  virtual ~ExternalMemory() = default;
  /// Null unless all \p Size bytes at the generic \p Address are in one object.
  virtual uint8_t *find(uint64_t Address, uint64_t Size, bool Writes) = 0;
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
  /// Runs just this many of a block's first threads. The others never start, so
  /// waiting for them is a deadlock.
  uint32_t OnlyThreads = UINT32_MAX;
  /// It is searched before all other memory. The module must have 64 bits.
  ExternalMemory *External = nullptr;
  /// The instructions that a thread may execute before the next has its turn.
  uint64_t SliceLength = 4096;
  /// Gives the threads of a block their turns from the last to the first.
  bool Backwards = false;
  /// An access out of bounds reads zeros and writes nothing, and the run goes
  /// on.
  bool ForgivesStrays = false;
  /// The most instructions that all threads together may execute.
  uint64_t StepLimit = DefaultStepLimit;
  /// Receives what the kernel prints, unless null.
  llvm::raw_ostream *Output = nullptr;

  /// The same work as a launch of \p Twin, which merges \p Copies blocks.
  Launch merged(std::string Twin, uint32_t Copies) const {
    Launch Merged = *this;
    Merged.Kernel = std::move(Twin);
    Merged.Arguments.push_back(Argument::scalar(Grid.X));
    Merged.Grid.X = llvm::divideCeil(Grid.X, Copies);
    if (Merged.OnlyBlock)
      Merged.OnlyBlock->X /= Copies;
    return Merged;
  }
};

struct Statistics {
  /// Summed over threads; counts an instruction whose guard is false too.
  uint64_t Instructions = 0;
  /// Describes the first access that Launch::ForgivesStrays let pass.
  std::string FirstStray;
  /// Whether an integer division had a result that PTX leaves open.
  bool DividesByZero = false;
};

/// Why a kernel that had started did not end.
class RunError : public llvm::ErrorInfo<RunError> {
public:
  enum CauseType { Fault, Unsupported, StepLimit, Deadlock };
  static char ID;

  RunError(CauseType Cause, std::string Message)
      : Cause(Cause), Message(std::move(Message)) {}
  void log(llvm::raw_ostream &OS) const override { OS << Message; }
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }

  CauseType Cause;
  std::string Message;
};

struct VariableDeclaration {
  llvm::StringRef Name;
  /// The number of its file, from 1. It is 0 if all files share the name.
  unsigned File;
  uint64_t Size;
  bool IsConst;
};

struct ParseOptions {
  /// Gives a global or const variable a generic address in Launch::External.
  /// With 0, the variable is the interpreter's own.
  std::function<uint64_t(const VariableDeclaration &)> Place;
  /// Makes each `fma.rn` round its product too. Builds that differ only in what
  /// they fuse then give the same bits.
  bool SplitsFMA = false;
};

/// A parsed PTX module.
class Program {
public:
  /// Errors, here and from run(), start with \p FileName and a line number.
  /// \p Text may be several files, one after another, which are then linked.
  static llvm::Expected<Program> parse(llvm::StringRef Text,
                                       llvm::StringRef FileName,
                                       const ParseOptions &Options = {});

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

#endif // PTXFOLD_INTERPRETER_INTERPRETER_H
