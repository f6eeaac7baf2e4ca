//===- Subjects.h - Functions of tests, as programs -----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A subject is one function of an IR file, with all that it uses. It loses the
// promises that the oracle cannot check, such as `readonly`, fast-math flags
// and type-based alias information, since a mutation could break them
// unnoticed.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_UTILS_GENERATE_SUBJECTS_H
#define PTXFOLD_UTILS_GENERATE_SUBJECTS_H

#include "ProgramBuilder.h"

namespace ptxfold::generate {

struct Subject {
  std::string File, Function;
  /// The IR of a module.
  std::string Text;

  std::string name() const { return File + ": @" + Function; }
};

/// Appends a subject for each function that \p File defines.
llvm::Error readSubjects(llvm::StringRef File, std::vector<Subject> &Subjects);

/// Whether the back end knows what \p F does from its name.
bool isLibraryFunction(const llvm::Function &F);

/// Makes \p F the kernel of a program, or adds a kernel that calls it.
void addKernel(llvm::Function &F, Random &R);

/// Gives the kernel of \p M new arguments and a new launch.
void chooseInputs(llvm::Module &M, Settings &S, Random &R);

/// Stores \p V where the checker sees it. Each thread has its own \p Slot.
void observe(llvm::IRBuilderBase &B, llvm::Value *V, unsigned Slot);

/// A value that the compiler cannot know, and that is the same in all threads.
llvm::Value *loadUnknown(llvm::IRBuilderBase &B, llvm::Type *Ty, Random &R);

} // namespace ptxfold::generate

#endif // PTXFOLD_UTILS_GENERATE_SUBJECTS_H
