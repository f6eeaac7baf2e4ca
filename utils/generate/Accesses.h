//===- Accesses.h - The ways of using an address ----------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Loads, stores, atomics, copies, inline asm and calls, and the uses that show
// a pointer's whole value. Each is emitted only where it is defined and free of
// races in every lane.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_UTILS_GENERATE_ACCESSES_H
#define PTXFOLD_UTILS_GENERATE_ACCESSES_H

#include "ProgramBuilder.h"

namespace ptxfold::generate {

class AccessBuilder {
public:
  explicit AccessBuilder(ProgramBuilder &B) : B(B), R(B.R) {}

  /// Whether \p Size bytes at \p Pointer lie in its object in every lane.
  bool fits(llvm::Value *Pointer, uint64_t Size);
  /// Makes a random access to a \p Ty that is in bounds, unless it would race.
  void access(llvm::Value *Pointer, llvm::Type *Ty);
  /// Makes an ordinary store if \p Store is set and that is safe, or else a
  /// load.
  void loadOrStore(llvm::Value *Pointer, llvm::Type *Ty, bool Store);
  /// Loads an integer whose value is known, to serve as an index; or null.
  llvm::Value *loadIndex(llvm::Value *Pointer, llvm::Type *Ty);
  /// Observes the relation of two pointers into one object, in bounds or not.
  void compare(llvm::Value *First, llvm::Value *Second);
  /// The same pointer, after a trip through memory, a call or an integer.
  llvm::Value *launder(llvm::Value *Pointer);
  llvm::Value *toGeneric(llvm::Value *Pointer);

private:
  llvm::Align alignmentOf(llvm::Value *Pointer);
  bool livesIn(llvm::Value *Pointer, std::initializer_list<Space> Homes);
  bool inArena(llvm::Value *Pointer);
  llvm::Value *inSpace(llvm::Value *Pointer, Space Home);
  bool claim(llvm::Value *Pointer, uint64_t Size, AccessKind Kind);
  llvm::Value *withOtherLowBits(llvm::Value *Pointer, llvm::Type *Ty);
  llvm::Value *data(llvm::Type *Ty);
  llvm::Function *helper(llvm::StringRef Name, llvm::Type *Result,
                         llvm::Type *Parameter);

  void testSpace(llvm::Value *Pointer);
  void compareWithDistant(llvm::Value *Pointer);

  bool tryLoad(llvm::Value *Pointer, llvm::Type *Ty);
  bool tryStore(llvm::Value *Pointer, llvm::Type *Ty);
  bool tryAtomic(llvm::Value *Pointer, llvm::Type *Ty);
  bool tryLoadUnlessNull(llvm::Value *Pointer, llvm::Type *Ty);
  bool tryAsm(llvm::Value *Pointer);
  bool tryCall(llvm::Value *Pointer);
  bool tryCopy(llvm::Value *Pointer);

  ProgramBuilder &B;
  Random &R;
  /// Earlier addresses of the current block: the other ends of copies.
  llvm::SmallVector<llvm::Value *> Recent;
  llvm::BasicBlock *RecentBlock = nullptr;
};

} // namespace ptxfold::generate

#endif // PTXFOLD_UTILS_GENERATE_ACCESSES_H
