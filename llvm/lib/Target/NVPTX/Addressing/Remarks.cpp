//===- Remarks.cpp - What was folded, and why not -------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// test/Addressing/remarks.cu applies each suggested fix, and checks that it
// works.
//
//===----------------------------------------------------------------------===//

#include "Addressing/Remarks.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace llvm::ptxfold;

static constexpr char PassName[] = "ptxfold";

namespace {
struct Wording {
  StringRef Name, Text;
};
} // namespace

static Wording wordingOf(Rule R) {
  switch (R) {
  case Rule::None:
    return {"full-width", "the add is as wide as the address"};
  case Rule::NoSignedWrap:
    return {"no-signed-wrap", "the signed index cannot overflow"};
  case Rule::NoUnsignedWrap:
    return {"no-unsigned-wrap", "the unsigned index cannot wrap"};
  case Rule::DisjointBits:
    return {"disjoint-bits", "the parts of the index share no bit"};
  case Rule::Range:
    return {"range", "the index is too small to wrap"};
  case Rule::BoundedDifference:
    return {"bounded-difference",
            "the index cannot have wrapped since an earlier access"};
  case Rule::LowBits:
    return {"low-bits", "the constant lies below the index's lowest bit"};
  case Rule::AlignedWindow:
    return {"aligned-window",
            "the constant cannot carry out of the index's aligned window"};
  case Rule::NarrowSpace:
    return {"narrow-space", "addresses in this space have 32 bits"};
  case Rule::XorBits:
    return {"xor-bits", "the xor only sets bits that were clear"};
  case Rule::Quotient:
    return {"quotient", "the dividend cannot wrap"};
  case Rule::SignedMayWrap:
    return {"signed-may-wrap",
            "the index is not known to stay within int; add the constant to "
            "the pointer, as in (p + i)[c], or bound the index's terms with "
            "__builtin_assume"};
  case Rule::UnsignedMayWrap:
    return {"unsigned-may-wrap",
            "the unsigned index may wrap; use a signed index, or state its "
            "bound with __builtin_assume"};
  case Rule::ShortMayWrap:
    return {"short-may-wrap",
            "the index is narrower than int and may wrap; keep it in an int"};
  }
  llvm_unreachable("unknown rule");
}

static Wording wordingOf(Strategy How) {
  switch (How) {
  case Strategy::SharedBase:
    return {"shared-base", "address shares the base of an earlier access"};
  case Strategy::StrideChain:
    return {"stride-chain", "address is one stride from an earlier access"};
  case Strategy::PointerInduction:
    return {"bumped-pointer", "address is carried round the loop"};
  case Strategy::SharedIndex:
    return {"shared-index", "address takes an offset that the loop carries"};
  case Strategy::Recomputed:
    return {"own-base", "address has a base of its own"};
  }
  llvm_unreachable("unknown strategy");
}

/// The rules met in \p Root's tree, outermost first.
static SmallSetVector<Rule, 4> rulesOf(const Expansion *Root) {
  constexpr unsigned MaxVisited = 64;
  SmallSetVector<Rule, 4> Rules;
  SmallSetVector<const Expansion *, 16> Visited;
  Visited.insert(Root);
  for (size_t N = 0; N < std::min<size_t>(Visited.size(), MaxVisited); ++N) {
    const Expansion &E = *Visited[N];
    if (E.Reason != Rule::None)
      Rules.insert(E.Reason);
    for (const Expansion *Operand : {E.Left, E.Right})
      if (Operand)
        Visited.insert(Operand);
  }
  return Rules;
}

static void remarkMissed(const Instruction &I, StringRef What, Wording Why,
                         OptimizationRemarkEmitter &Emitter) {
  Emitter.emit(OptimizationRemarkMissed(PassName, Why.Name, &I)
               << What << ": " << Why.Text << " (" << ore::NV("Rule", Why.Name)
               << ")");
}

StringRef ptxfold::nameOf(Strategy How) { return wordingOf(How).Name; }

void ptxfold::remarkOn(const Address &A, const Choice &C,
                       OptimizationRemarkEmitter &Emitter) {
  Instruction &I = A.Site.instruction();
  if (!OptimizationRemarkEmitter::allowExtraAnalysis(*I.getFunction(),
                                                     PassName))
    return;

  SmallSetVector<Rule, 4> Rules = rulesOf(A.Tree);
  const auto *Missed =
      find_if(Rules, [](Rule R) { return R >= Rule::FirstMissed; });
  if (Missed != Rules.end() && C.How != Strategy::SharedBase)
    remarkMissed(I, "constant not folded", wordingOf(*Missed), Emitter);
  if (!C.Offset && C.How == Strategy::Recomputed)
    return;

  Wording Plan = wordingOf(C.How);
  OptimizationRemark Remark(PassName, Plan.Name, &I);
  Remark << Plan.Text;
  if (C.Offset) {
    Wording Proof = wordingOf(
        Rules.empty() || Rules.front() >= Rule::FirstMissed ? Rule::None
                                                            : Rules.front());
    Remark << "; folded " << ore::NV("Offset", C.Offset)
           << " bytes: " << Proof.Text << " (" << ore::NV("Rule", Proof.Name)
           << ")";
  }
  Emitter.emit(Remark);
}
