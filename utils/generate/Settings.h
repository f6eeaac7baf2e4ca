//===- Settings.h - How a program is compiled and launched ------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A program is one IR file that needs nothing else. Its settings are string
// attributes of its kernel, and each argument's bytes are an attribute of that
// parameter, so they survive whatever llvm-reduce removes around them:
//
//   define ptx_kernel void @test(i32 "test-value"="7FFFFFFF" %x) #0
//   attributes #0 = { "test-block"="4,1,1" "test-cpu"="sm_90" }
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_UTILS_GENERATE_SETTINGS_H
#define PTXFOLD_UTILS_GENERATE_SETTINGS_H

#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"
#include <array>

namespace ptxfold::generate {

using Extent = std::array<uint32_t, 3>;

struct Settings {
  static constexpr llvm::StringLiteral KernelName = "test";

  std::string CPU = "sm_80";
  unsigned OptLevel = 2;
  /// Whether the IR goes through the -O3 pipeline before code generation.
  bool OptimizeIR = false;
  /// Whether it goes only through the middle-end passes that PTXFold adds, so
  /// that they see the code as it was generated.
  bool OwnPasses = false;
  bool SymbolInRegister = false;
  Extent Block = {1, 1, 1}, Grid = {1, 1, 1};
  /// The one block of the grid that runs.
  Extent BlockIndex = {0, 0, 0};

  unsigned threads() const { return Block[0] * Block[1] * Block[2]; }
  /// The number in the subtarget's name, such as 90 for sm_90a.
  unsigned smVersion() const;

  /// The value of a special register, or nothing for another intrinsic.
  std::optional<uint32_t> specialRegister(llvm::Intrinsic::ID ID,
                                          unsigned Thread) const;

  /// Sets Block to the size that \p Kernel requires, if it requires one.
  void takeRequiredBlock(const llvm::Function &Kernel);
  void attachTo(llvm::Function &Kernel) const;
  static llvm::Expected<Settings> readFrom(const llvm::Module &M);
  /// The flags that make llc compile \p M as the checker does.
  std::string llcFlags(const llvm::Module &M) const;
};

bool hasShortPointers(const llvm::Module &M);

void setArgumentBytes(llvm::Argument &A, const llvm::APInt &Bytes);
/// The bytes of the argument, or of what it points to if it is byval. An
/// empty argument has one byte, because a launch passes arguments by position.
llvm::APInt argumentBytes(const llvm::Argument &A);

} // namespace ptxfold::generate

#endif // PTXFOLD_UTILS_GENERATE_SETTINGS_H
