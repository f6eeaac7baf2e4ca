//===- Indices.h - Index expressions at their wrap edges --------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A family is one recipe replayed with different constants, such as
// sext((x + m) << 2) for m = 0 to 3, so that its members invite a shared base.
// Its x is then steered so that one member is the first to wrap, or the last
// not to. Facts that the compiler could use are tight: some lane attains each
// bound.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_UTILS_GENERATE_INDICES_H
#define PTXFOLD_UTILS_GENERATE_INDICES_H

#include "ProgramBuilder.h"

namespace ptxfold::generate {

struct IndexStep {
  enum Variation {
    Same,
    /// The constant operand grows by Unit from one member to the next.
    ByConstant,
    /// Member m adds m times the operand: as a product, or as a chain of adds.
    ByProduct,
    ByChain,
  };

  /// Other ways to write the same operation.
  enum Spelling {
    Plain,
    /// An extension as a shift to the left and one to the right.
    AsShifts,
    /// An extension as the other extension, corrected with a mask.
    AsMask,
    /// An add, a sub or a mul as the result of an overflow intrinsic.
    AsChecked,
  };

  unsigned Opcode;
  /// For a cast, poison of the resulting type.
  llvm::Value *Operand;
  Variation Varies = Same;
  int64_t Unit = 0;
  Spelling Written = Plain;
};

struct IndexFamily {
  static constexpr unsigned Members = 4;

  llvm::Value *Seed;
  llvm::SmallVector<IndexStep> Steps;
  FlagOdds Odds;
  /// The links made so far, if the first step varies ByChain.
  llvm::SmallVector<llvm::Value *> Chain;
};

class IndexBuilder {
public:
  explicit IndexBuilder(ProgramBuilder &B) : B(B), R(B.R) {}

  /// Integers that are available at the insertion point.
  std::vector<llvm::Value *> Pool;

  unsigned randomWidth();
  llvm::Value *source(unsigned Width);
  llvm::APInt randomStride(unsigned Width);
  /// Adds what brings \p V to within \p Slack of a wrap edge.
  llvm::Value *nearEdge(llvm::Value *V, int64_t Slack);

  /// A 64-bit quotient or remainder of numbers that just fit in 32 bits, or
  /// just do not.
  llvm::Value *wideDivision();
  /// Splits a number into coordinates by run-time divisors, and observes each.
  void observeDivisionChain();

  /// A family built on \p Seed. Its members are all equal unless \p Varies.
  IndexFamily family(llvm::Value *Seed, bool Varies);
  /// A family of consecutive narrow indices, which are extended last. They wrap
  /// just before member \p FirstWrapped.
  IndexFamily neighbours(bool Signed, unsigned FirstWrapped);
  llvm::Value *member(IndexFamily &F, unsigned Number);

  /// An overflow intrinsic on \p V that only just overflows in some lane, or
  /// only just does not.
  llvm::Value *checkedOperation(llvm::Value *V);
  /// A comparison of \p V that is only just true in some lane.
  llvm::Value *tightComparison(llvm::Value *V, bool TrueInEveryLane);

private:
  llvm::APInt randomEdge(unsigned Width);
  llvm::APInt randomDivisor(unsigned Width);
  llvm::Value *resize(llvm::Value *V, unsigned Width);
  llvm::Value *registerSource();
  llvm::Value *boundedSource(unsigned Width);
  llvm::Value *chosenSource(unsigned Width);
  llvm::Value *rangedParameter(unsigned Width);
  Lane &extremeLane(llvm::Value *V, bool Signed, bool Largest);
  Lane &pivotLane(llvm::Value *V);

  void addVaryingStep(IndexFamily &F, unsigned Width);
  void addFixedStep(IndexFamily &F, unsigned Width);
  void addCast(IndexFamily &F, unsigned From, unsigned To);
  llvm::APInt operandIn(Lane &L, const IndexStep &Step, unsigned Number);
  void steer(IndexFamily &F);
  void respell(IndexFamily &F, unsigned Percent);
  void shareCommonSteps(IndexFamily &F);
  llvm::Value *applyCast(const IndexStep &Step, llvm::Value *V,
                         const FlagOdds &Odds);
  llvm::Value *apply(const IndexStep &Step, llvm::Value *V, unsigned Number,
                     const FlagOdds &Odds);

  ProgramBuilder &B;
  Random &R;
};

} // namespace ptxfold::generate

#endif // PTXFOLD_UTILS_GENERATE_INDICES_H
