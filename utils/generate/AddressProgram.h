//===- AddressProgram.h - Programs of address arithmetic ------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A program fills its arrays, runs nested guards and loops over groups of
// accesses, and copies the arrays out. A group is one root, one index family
// and one way of writing the GEP. Where its indices are too large for the
// object, a bias moves the root the other way, so the sum is in bounds though
// no part is.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_UTILS_GENERATE_ADDRESSPROGRAM_H
#define PTXFOLD_UTILS_GENERATE_ADDRESSPROGRAM_H

#include "Accesses.h"
#include "Indices.h"

namespace ptxfold::generate {

struct Group {
  enum Form { Element, Bytes, Row, Column, Field, Integer };

  llvm::Value *Root;
  llvm::Type *Accessed;
  IndexFamily Family;
  Form Shape = Element;
  /// An index that all members share, or null.
  llvm::Value *Common = nullptr;
  /// Member m lies m times this many elements further on, unless it is null.
  llvm::Value *Spacing = nullptr;
  /// Root plus the bias, or Root if the bias is added last.
  llvm::Value *Base = nullptr, *LastBias = nullptr;
};

/// An address computed early, to be used under a later guard or in a loop.
struct Postponed {
  unsigned GroupNumber, Member;
  llvm::Value *Index, *Address;
};

/// What is available at the insertion point.
struct Scope {
  /// Pointers that are in bounds, or that point to global memory.
  std::vector<llvm::Value *> Roots;
  std::vector<Group> Groups;
  std::vector<Postponed> Waiting;
  /// Values that guards constrain, which new groups should therefore use.
  std::vector<llvm::Value *> Favoured;
};

struct Array {
  llvm::Value *Pointer;
  llvm::Type *Word;
};

class AddressProgram {
public:
  explicit AddressProgram(ProgramBuilder &B)
      : B(B), R(B.R), DL(B.Mem.layout()), Indices(B), Accesses(B) {}

  void emit();

private:
  /// Arrays of i16 are long enough for an 8-bit index to wrap within them.
  static constexpr unsigned StaticWords = 161, LocalWords = 41;

  // AddressObjects.cpp
  uint64_t arenaOffset();
  llvm::Type *randomWord();
  void addRoot(llvm::Value *Pointer);
  llvm::GlobalVariable *addVariable(Space Home);
  void addByValParameter();
  void readConstParameter();
  void addLocalArray();
  void sweep(llvm::ArrayRef<Array> Arrays, unsigned Words, bool Fill,
             bool Together);

  // AddressGroups.cpp
  llvm::Value *offsetBy(llvm::Value *Pointer, llvm::Type *Ty,
                        llvm::ArrayRef<llvm::Value *> Index, const Group &G);
  llvm::Value *address(Group &G, llvm::Value *Index, unsigned Member);
  bool rebias(Group &G, llvm::Value *Address);
  llvm::Value *addressInBounds(Group &G, llvm::Value *Index, unsigned Member);
  Group &newGroup();
  void useGroup(Group &G);
  void emitNeighbours();
  void postpone();
  void resume();

  // AddressProgram.cpp
  llvm::Value *subject();
  llvm::Value *condition();
  void deriveRoot();
  void nested(unsigned Statements);
  void emitGuard();
  void emitLoop();
  void emitStridedLoop();
  llvm::Value *exitTest(llvm::PHINode *Counter, const llvm::APInt &Step,
                        int Trips, OpenLoop &Loop);
  void emitCall();
  void emitStatements(unsigned Count);

  ProgramBuilder &B;
  Random &R;
  const llvm::DataLayout &DL;
  IndexBuilder Indices;
  AccessBuilder Accesses;
  Scope Here;
  std::vector<Array> SharedArrays, GlobalArrays, LocalArrays;
  unsigned Depth = 0;
  int AccessesLeft = 0;
  bool InCallee = false;
};

} // namespace ptxfold::generate

#endif // PTXFOLD_UTILS_GENERATE_ADDRESSPROGRAM_H
