//===- Checker.h - Compile a program, run it and compare --------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Compiles in this process with whichever back end holds the NVPTX targets,
// runs the PTX in the interpreter, and compares memory with the oracle's.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_UTILS_GENERATE_CHECKER_H
#define PTXFOLD_UTILS_GENERATE_CHECKER_H

#include "Oracle.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Target/TargetMachine.h"
#include <map>

namespace ptxfold::generate {

struct Verdict {
  enum Kind {
    Correct,
    /// The oracle rejects the program, so it says nothing about the compiler.
    Undefined,
    /// The compiler reports an error, or the interpreter cannot read its PTX.
    Rejected,
    /// The PTX faults, or leaves the wrong bytes.
    Wrong,
    /// The PTX is right in the interpreter, but ptxas is known to mishandle it.
    BadShape,
    /// The process died or hung. Only its parent can tell.
    Crashed,
  };

  Kind Outcome = Correct;
  std::string Detail;
};

class Checker {
public:
  /// Changes \p M. A program that may not be the generator's own is also run
  /// with its variables elsewhere, and is undefined if its results differ.
  Verdict check(llvm::Module &M, bool Trusted);

  /// How often PTXFold made each remark; collected only if set.
  std::map<std::string, unsigned> *Remarks = nullptr;
  /// Receives the optional passes that change a program; only if set.
  llvm::StringSet<> *Fired = nullptr;
  /// The PTX of the last program.
  llvm::SmallString<0> PTX;
  /// If set, this is called with each program that compiles.
  std::function<void(const llvm::Module &, const Settings &,
                     const ExpectedMemory &)>
      OnCompiled;

private:
  llvm::TargetMachine &machineFor(const llvm::Module &M, const Settings &S);
  llvm::Error compile(llvm::Module &M, const Settings &S);

  std::map<std::string, std::unique_ptr<llvm::TargetMachine>> Machines;
};

} // namespace ptxfold::generate

#endif // PTXFOLD_UTILS_GENERATE_CHECKER_H
