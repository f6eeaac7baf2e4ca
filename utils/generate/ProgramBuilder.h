//===- ProgramBuilder.h - Build IR whose values are known -------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An IR builder that knows what each value will be in each lane, a lane being
// one thread in one iteration of the enclosing loops. Generators ask for flags
// freely; settle() drops one only where its poison would reach a use that
// forbids it. So flags stay wherever they may, including those that are broken
// in lanes that a guard keeps from the access.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_UTILS_GENERATE_PROGRAMBUILDER_H
#define PTXFOLD_UTILS_GENERATE_PROGRAMBUILDER_H

#include "Semantics.h"
#include "Settings.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/NoFolder.h"
#include <random>

namespace ptxfold::generate {

/// \p Value modulo 2 to the \p Width.
inline llvm::APInt wrapped(unsigned Width, int64_t Value) {
  return llvm::APInt(64, Value, /*isSigned=*/true).sextOrTrunc(Width);
}

/// Random choices that are the same with every standard library.
class Random {
public:
  explicit Random(uint64_t Seed) : Engine(Seed) {}

  uint64_t below(uint64_t Limit) { return Engine() % Limit; }
  int64_t between(int64_t Low, int64_t High) {
    return Low + below(High - Low + 1);
  }
  bool chance(unsigned Percent) { return below(100) < Percent; }
  llvm::APInt bits(unsigned Width);
  /// Usually a number close to zero, to the signed limits or to a power of two.
  llvm::APInt interestingBits(unsigned Width);

  template <typename T> T pick(std::initializer_list<T> Choices) {
    return Choices.begin()[below(Choices.size())];
  }
  template <typename Range> auto &pickFrom(Range &&Choices) {
    return Choices[below(std::size(Choices))];
  }

private:
  std::mt19937_64 Engine;
};

struct Lane {
  Lane *Outer;
  unsigned Thread;
  llvm::DenseMap<const llvm::Value *, Datum> Known{};
};

/// The chance, in percent, that an instruction is given each kind of flag.
struct FlagOdds {
  unsigned Signed = 0, Unsigned = 0, Other = 0;
};

/// A loop under construction. Its latch holds the steps and the exit test.
struct OpenLoop {
  llvm::BasicBlock *Before, *Header, *Latch;
  llvm::SmallVector<llvm::PHINode *> Recurrences;
  llvm::PHINode *Checksum = nullptr;
  llvm::Value *Continue = nullptr;
  /// For each lane that enters, its last iteration.
  std::vector<Lane *> LastIterations;
};

class ProgramBuilder : public llvm::IRBuilder<llvm::NoFolder> {
public:
  using Body = llvm::function_ref<void()>;

  /// The start of the arena is for results; other accesses keep out of it.
  static constexpr uint64_t ResultBytes = 1 << 20;

  ProgramBuilder(Random &R, llvm::Module &M, const Settings &S);
  /// Stores the checksum, and gives the kernel its parameters and settings.
  void finish();

  Random &R;
  llvm::Module &M;
  const Settings &S;
  Memory Mem;
  /// The lanes that reach the insertion point: none in dead code.
  std::vector<Lane *> Lanes;
  /// An i32 that depends on all that was loaded. Only the oracle knows it.
  llvm::Value *Checksum;

  Datum valueIn(Lane &L, const llvm::Value *V);
  /// Says what a load, call or phi yields in each lane.
  void bind(const llvm::Value *V, llvm::function_ref<Datum(Lane &)> Yield);
  bool allLanes(const llvm::Value *V,
                llvm::function_ref<bool(const Datum &)> Test);
  /// Drops the flags that would make \p V poison here.
  llvm::Value *settle(llvm::Value *V);

  FlagOdds randomOdds();
  llvm::Value *withFlags(llvm::Value *V, const FlagOdds &Odds);

  /// A new kernel parameter: a value that the compiler cannot know.
  llvm::Value *parameter(llvm::Type *Ty, const llvm::APInt &Bytes,
                         llvm::ArrayRef<llvm::Attribute> Attributes = {});
  llvm::Value *parameter(const llvm::APInt &Integer);
  llvm::Value *byValParameter(llvm::Type *Ty, const llvm::APInt &Bytes,
                              llvm::Align Alignment);
  /// A parameter that points \p Offset bytes into the arena.
  llvm::Value *arenaParameter(unsigned AddressSpace, uint64_t Offset);
  /// A pointer to a fresh part of the arena's results.
  llvm::Value *resultBuffer();
  llvm::Value *constantOrParameter(const llvm::APInt &Integer);
  /// The length of a memory intrinsic, often of the narrowest type for it.
  llvm::Value *length(uint64_t Size);
  llvm::Value *specialRegister(llvm::Intrinsic::ID ID);
  /// The thread's number within its block.
  llvm::Value *threadIndex() const { return ThreadIndex; }
  llvm::AllocaInst *stackSlot(llvm::Type *Ty, llvm::Align Alignment);
  /// Folds an integer or a vector of integers into the checksum.
  void observe(llvm::Value *V);

  void emitIf(llvm::Value *Condition, Body Then, Body Else = nullptr);
  /// A select, written as a branch and a phi.
  llvm::Value *emitPhi(llvm::Value *Condition, llvm::Value *IfTrue,
                       llvm::Value *IfFalse);
  /// Puts what \p Emit builds into a function of its own, and calls that.
  /// \p ByValue, if given, is a GEP that only that code uses. The function gets
  /// a copy of what it points to: a value of its source element type.
  void emitOutlined(Body Emit, llvm::GetElementPtrInst *ByValue = nullptr);

  /// Leaves the builder in the latch, for the steps and the exit test.
  OpenLoop openLoop();
  llvm::PHINode *
  addRecurrence(OpenLoop &Loop, llvm::Value *Start,
                llvm::function_ref<llvm::Value *(llvm::Value *)> Step);
  /// Moves to the body, unless some lane would make too many iterations.
  bool tryEnterLoop(OpenLoop &Loop, llvm::Value *Continue);
  /// \p Tail, if given, runs after the exit test, before the next iteration.
  void closeLoop(OpenLoop &Loop, Body Tail = nullptr);

  llvm::BasicBlock *newBlock(const llvm::Twine &Name);

private:
  struct Parameter {
    std::unique_ptr<llvm::Argument> StandIn;
    llvm::APInt Bytes;
    llvm::SmallVector<llvm::Attribute, 2> Attributes;
  };

  struct Region {
    std::vector<llvm::BasicBlock *> Blocks;
    llvm::WeakVH ByValue;
  };

  llvm::Function *createKernel();
  void outline(const Region &Part);

  /// Holds the code until the parameters are known.
  llvm::Function *Draft;
  std::vector<Parameter> Parameters;
  /// The first is outside every thread, and knows the parameters.
  std::deque<Lane> AllLanes;
  /// A region comes after those that are nested in it.
  std::vector<Region> Regions;
  llvm::Value *ThreadIndex = nullptr;
  unsigned ResultBuffers = 0;
};

} // namespace ptxfold::generate

#endif // PTXFOLD_UTILS_GENERATE_PROGRAMBUILDER_H
