//===- Chooser.cpp - The cheapest base for each address -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The input is a polynomial for each address, and the output a base and an
// offset:
//
//   p[i]          p + 4*i              a = p + 4*i    [a]      own-base
//   p[i + 1]      p + 4*i + 4     =>                  [a+4]    shared-base
//   p[i + n]      p + 4*i + 4*n        b = a + 4*n    [b]      stride-chain
//   q[k * n]      q + 4*k*n            c += 4*n       [c]      bumped-pointer
//
// The last is in a loop over k, and c is a new pointer induction variable.
//
// The search is greedy, with bounded work for each address. solve() first looks
// for the same terms among those that dominating accesses have published.
// Failing that it takes the cheapest of these candidates:
//
//   proposeSums        sums of the terms, which may reuse the source's own
//   parts proposeChains      a published base plus the difference from it
//   proposeRecurrence  a start and a stride, if the address is linear in a loop
//
// The index under an extension, a start and a stride are solved in the same
// way.
//
// Preconditions: the addresses are in preorder of the dominator tree, and the
// IR has not changed since it was decomposed.
//
// Invariant: a choice for a polynomial has that polynomial's value wherever the
// current access dominates.
//
//===----------------------------------------------------------------------===//

#include "Addressing/Chooser.h"
#include "Addressing/CostModel.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace llvm::ptxfold;

namespace {

/// Whether the constant can be left to the user, as an immediate offset.
enum class Constants : uint8_t { Left, Added };

/// A polynomial that a dominating access has computed.
struct Computed {
  /// The value of Base.
  const Polynomial *Form;
  const Step *Base;
  /// Whether its access shows that no atom of Form is poison.
  bool IsDefined;
};

/// What is known and has been found while solving one expression.
struct Search {
  /// Its subexpressions, larger ones first.
  SmallSetVector<const Expansion *, 32> Parts;
  MapVector<std::tuple<const Polynomial *, Constants, const Loop *>, Choice>
      Solved;
  DenseMap<std::pair<const Expansion *, const Loop *>, Choice> Written;
  SmallDenseMap<std::pair<const Atom *, const Loop *>, const Step *, 16> Atoms;
  SmallPtrSet<const Step *, 8> NonNegative;
  /// The candidates for the whole expression, if they are being kept.
  SmallVector<Candidate, 0> Compared;
};

class Chooser {
public:
  Chooser(Decomposition &Addresses, RecipeBook &Book, CostModel &Costs,
          const MachineModel &Model, bool KeepCandidates)
      : Addresses(Addresses), Table(Addresses.Table), Book(Book), Costs(Costs),
        Model(Model), KeepCandidates(KeepCandidates) {}

  Plan run(const DominatorTree &DT);

private:
  using Candidates = SmallVectorImpl<Choice>;
  using Addends = SmallVector<const Step *, 6>;

  Choice choose(const Address &A);
  void collectParts(const Expansion *Root);
  bool mayReuse(const Expansion &E) const { return TrustFlags || !E.Flagged; }
  void publish(const Polynomial &P, const Choice &C);
  std::optional<Choice> findComputed(const Polynomial &P);

  Choice solve(const Polynomial &P, Constants Mode);
  const Step *solveExactly(const Polynomial &P) {
    return solve(P, Constants::Added).Base;
  }
  const Step *solveStride(const Polynomial &Stride,
                          ArrayRef<const Expansion *> Increments);
  void proposeChains(const Polynomial &P, Candidates &Out);
  void proposeRecurrence(const Polynomial &P, Candidates &Out);
  void proposeSums(const Polynomial &Rest, Addends &Taken, Strategy How,
                   int &Budget, Candidates &Out);
  std::optional<Polynomial> takePart(const Polynomial &P, const Expansion &Part,
                                     Addends &Taken);

  Choice asWritten(const Expansion &E);
  Choice asWrittenUncached(const Expansion &E);
  Choice termByTerm(const Polynomial &P);
  const Step *stepFor(const Atom &A);
  const Step *stepForUncached(const Atom &A);
  const Step *sum(Addends Items);
  const Step *product(Addends Factors, const Term &Multiplier, unsigned Width);
  const Step *unsignedIfPossible(const Step *S);
  const Step *whole(const Choice &C, unsigned Width) {
    return Book.addConstant(C.Base, C.Offset, Width);
  }

  Decomposition &Addresses;
  PolynomialTable &Table;
  RecipeBook &Book;
  CostModel &Costs;
  const MachineModel &Model;
  const bool KeepCandidates;
  DominatingMap<const Polynomial *, Computed> ByTerms, ByOneTerm;
  /// How many addresses have each variable part.
  DenseMap<const Polynomial *, unsigned> Uses;

  // The state of the search for one address.

  /// If set, a solution must be computable before this loop.
  const Loop *Before = nullptr;
  bool InSharedMemory = false;
  bool FlagsProved = false, TrustFlags = false;
  unsigned Depth = 0;
  Search Current;
};

} // namespace

static constexpr unsigned MaxParts = 64;
static constexpr unsigned MaxChains = 2;
/// Each link waits for the last, and the DAG combiner walks them all for each.
static constexpr unsigned MaxLinks = 128;
static constexpr int MaxSums = 8, MaxSumsOfStride = 2;
static constexpr unsigned MaxNestedRecurrences = 3;
static constexpr unsigned MaxDepth = 24;

static bool isRoot(const Term &T) {
  const Atom &A = *T.Product.factors().front();
  return A.Opaque && A.Opaque->getType()->isPointerTy();
}

void Chooser::collectParts(const Expansion *Root) {
  size_t Next = Current.Parts.size(), Limit = Next + MaxParts;
  Current.Parts.insert(Root);
  for (; Next < Current.Parts.size() && Current.Parts.size() < Limit; ++Next) {
    const Expansion &E = *Current.Parts[Next];
    for (const Expansion *Operand : {E.Left, E.Right, E.Narrow})
      if (Operand && !Operand->Form->isConstant())
        Current.Parts.insert(Operand);
  }
}

const Step *Chooser::stepForUncached(const Atom &A) {
  if (A.Opaque)
    return Book.given(A.Opaque, A.Width);
  const Step *Left = solveExactly(*A.Left);
  if (A.Right)
    return Book.operation(A.Opcode, Left, solveExactly(*A.Right));
  return Book.extension(A.Opcode, Left, A.Width);
}

const Step *Chooser::stepFor(const Atom &A) {
  const Step *S = Current.Atoms.lookup({&A, Before});
  if (!S) {
    S = stepForUncached(A);
    Current.Atoms[{&A, Before}] = S;
  }
  // There may be more parts than at the last call.
  if (S->isExtension() && !Current.NonNegative.contains(S) &&
      any_of(Current.Parts, [&](const Expansion *E) {
        return E->IsSExt && E->IsZExt && E->Narrow->Form == A.Left &&
               mayReuse(*E);
      }))
    Current.NonNegative.insert(S);
  return S;
}

/// Where no IMAD.WIDE does the extension, a zero upper half is the cheaper.
const Step *Chooser::unsignedIfPossible(const Step *S) {
  return Current.NonNegative.contains(S)
             ? Book.extension(Instruction::ZExt, S->X, S->Width)
             : S;
}

const Step *Chooser::product(Addends Factors, const Term &Multiplier,
                             unsigned Width) {
  for (const Atom *A : Multiplier.Product.factors())
    Factors.push_back(stepFor(*A));
  sort(Factors,
       [&](const Step *A, const Step *B) { return Book.comesFirst(*A, *B); });
  const Step *Scale = Book.constant(Multiplier.Scale, Width);
  // A constant goes with the invariant factors, unless it would spoil an
  // IMAD.WIDE of the last two.
  auto *Position = partition_point(Factors, [&](const Step *S) {
    return Book.levelOf(*S) < Book.levelOf(*Factors.back());
  });
  bool Widened = all_of(Factors, std::mem_fn(&Step::isExtension));
  Factors.insert(Position == Factors.begin() || (Widened && Factors.size() == 2)
                     ? Factors.end()
                     : Position,
                 Scale);

  const Step *Result = Factors.front();
  for (const Step *Factor : drop_begin(Factors)) {
    const Step *Signed = Book.multiply(Result, Factor);
    Result = Signed->isWideProduct() ||
                     (Signed == Result && Factor != Factors.back()) ||
                     !(Current.NonNegative.contains(Result) ||
                       Current.NonNegative.contains(Factor))
                 ? Signed
                 : Book.multiply(unsignedIfPossible(Result),
                                 unsignedIfPossible(Factor));
  }
  return Result;
}

const Step *Chooser::sum(Addends Items) {
  sort(Items,
       [&](const Step *A, const Step *B) { return Book.comesFirst(*A, *B); });
  const Step *Result = nullptr;
  for (const Step *Item : Items)
    Result = Book.add(Result, Item);
  return Result;
}

Choice Chooser::termByTerm(const Polynomial &P) {
  Addends Items;
  for (const Term &T : P.terms())
    Items.push_back(product({}, T, P.width()));
  return {sum(Items), P.constant()};
}

/// The source's own computation of \p E, less its constants.
Choice Chooser::asWritten(const Expansion &E) {
  if (auto Found = Current.Written.find({&E, Before});
      Found != Current.Written.end())
    return Found->second;
  SaveAndRestore Deeper(Depth, Depth + 1);
  Choice C = asWrittenUncached(E);
  return Current.Written[{&E, Before}] = C;
}

Choice Chooser::asWrittenUncached(const Expansion &E) {
  const Polynomial &P = *E.Form;
  unsigned Width = P.width();
  if (P.isConstant())
    return {nullptr, P.constant()};
  if (E.Source && Costs.survives(E.Source) && !isa<CastInst>(E.Source) &&
      mayReuse(E) && (!Before || Before->isLoopInvariant(E.Source)))
    return {Book.given(E.Source, Width), 0};
  if (std::optional<Choice> Earlier = findComputed(P))
    return *Earlier;
  if (Depth > MaxDepth)
    return termByTerm(P);
  if (E.Narrow && mayReuse(E) && (E.Shape != Expansion::Leaf || E.Source)) {
    const Step *Extended =
        Book.extension(E.IsSExt ? Instruction::SExt : Instruction::ZExt,
                       solveExactly(*E.Narrow->Form), Width);
    if (E.IsSExt && E.IsZExt)
      Current.NonNegative.insert(Extended);
    return {Extended, 0};
  }
  if (E.Shape == Expansion::Leaf)
    return termByTerm(P);
  Choice Left = asWritten(*E.Left);
  if (E.Shape == Expansion::Copy)
    return Left;
  Choice Right = asWritten(*E.Right);
  if (E.Shape == Expansion::Sum)
    return {Book.add(Left.Base, Right.Base),
            SignExtend64(uint64_t(Left.Offset) + Right.Offset, Width)};
  if (!Left.Base)
    std::swap(Left, Right);
  if (!Right.Base)
    return {product({Left.Base}, {{}, Right.Offset}, Width),
            SignExtend64(uint64_t(Left.Offset) * Right.Offset, Width)};
  return {product({whole(Left, Width), whole(Right, Width)}, {{}, 1}, Width),
          0};
}

/// If a multiple of \p Part accounts for the first term of \p P and as many
/// others as it has, adds that to \p Taken and returns what is left.
std::optional<Polynomial>
Chooser::takePart(const Polynomial &P, const Expansion &Part, Addends &Taken) {
  const Polynomial &Q = *Part.Form;
  const Term &Wanted = P.terms().front(), &Leading = Q.terms().front();
  if (Q.terms().size() > P.terms().size())
    return std::nullopt;
  std::optional<Monomial> Quotient = Wanted.Product.over(Leading.Product);
  if (!Quotient || Wanted.Scale == INT64_MIN || Wanted.Scale % Leading.Scale)
    return std::nullopt;
  std::optional<Monomial> Last = Q.terms().back().Product.times(*Quotient);
  if (!Last || !P.scaleOf(*Last))
    return std::nullopt;
  Term Multiplier{*Quotient, Wanted.Scale / Leading.Scale};
  auto Subtract = [&](const Polynomial &Value) -> std::optional<Polynomial> {
    std::optional<Polynomial> Covered =
        Value.times(Polynomial(P.width(), Multiplier));
    if (!Covered)
      return std::nullopt;
    Polynomial Rest = P.minus(*Covered);
    if (Rest.terms().size() + Q.terms().size() > P.terms().size())
      return std::nullopt;
    return Rest;
  };
  std::optional<Polynomial> Rest = Subtract(Q.withConstant(0));
  if (!Rest)
    return std::nullopt;
  Choice C = asWritten(Part);
  if (C.Offset != Q.constant())
    Rest = Subtract(Q.plus(-uint64_t(C.Offset)));
  if (Rest)
    Taken.push_back(product({C.Base}, Multiplier, P.width()));
  return Rest;
}

/// Proposes \p Taken plus ways to sum \p Rest, about \p Budget of them.
void Chooser::proposeSums(const Polynomial &Rest, Addends &Taken, Strategy How,
                          int &Budget, Candidates &Out) {
  if (Rest.isConstant()) {
    --Budget;
    const Step *Base = sum(Taken);
    if (none_of(Out, [&](const Choice &C) { return C.Base == Base; }))
      Out.push_back({Base, Rest.constant(), How,
                     How == Strategy::StrideChain ? Taken.front() : nullptr});
    return;
  }
  const Term &First = Rest.terms().front();
  SmallVector<const Step *, 8> Tried;
  auto Continue = [&](const Polynomial &Left) {
    if (!is_contained(Tried, Taken.back())) {
      Tried.push_back(Taken.back());
      proposeSums(Left, Taken, How, Budget, Out);
    }
    Taken.pop_back();
  };
  // Solving an index may add parts.
  for (size_t N = 0; N < Current.Parts.size() && Budget > 0; ++N) {
    const Expansion &Part = *Current.Parts[N];
    bool Distinct = Part.Narrow || Part.Shape == Expansion::Sum ||
                    Part.Shape == Expansion::Product;
    if (Distinct && Depth <= MaxDepth && Part.Form->width() == Rest.width() &&
        !Part.Form->isConstant())
      if (std::optional<Polynomial> Left = takePart(Rest, Part, Taken))
        Continue(*Left);
  }
  Taken.push_back(product({}, First, Rest.width()));
  Continue(Rest.minus(Polynomial(Rest.width(), First)));
}

/// If so, \p P is poison whenever \p Other is.
static bool hasAtomsOf(const Polynomial &P, const Polynomial &Other) {
  return all_of(Other.terms(), [&](const Term &Wanted) {
    return all_of(Wanted.Product.factors(), [&](const Atom *A) {
      return any_of(P.terms(), [&](const Term &T) {
        return is_contained(T.Product.factors(), A);
      });
    });
  });
}

void Chooser::proposeChains(const Polynomial &P, Candidates &Out) {
  SmallVector<std::pair<Polynomial, const Step *>, 4> Nearest;

  for (const Term &T : P.terms()) {
    ArrayRef<Computed> Related =
        ByOneTerm.lookup(Table.unique(Polynomial(P.width(), T)));
    for (const Computed &Earlier : reverse(Related.take_back(MaxChains))) {
      Polynomial Stride = P.minus(*Earlier.Form);
      if (Earlier.Base->Links < MaxLinks && !Stride.isConstant() &&
          Stride.terms().size() <= P.terms().size() &&
          none_of(Stride.terms(), isRoot) &&
          (Earlier.IsDefined || hasAtomsOf(P, *Earlier.Form)) &&
          !is_contained(make_second_range(Nearest), Earlier.Base))
        Nearest.emplace_back(Stride, Earlier.Base);
    }
  }
  for (unsigned N = 0; N < MaxChains && !Nearest.empty(); ++N) {
    auto *Shortest = min_element(Nearest, [](const auto &A, const auto &B) {
      return A.first.terms().size() < B.first.terms().size();
    });
    Addends Taken{Shortest->second};
    int Budget = MaxSumsOfStride;
    proposeSums(Shortest->first, Taken, Strategy::StrideChain, Budget, Out);
    Nearest.erase(Shortest);
  }
}

/// Facts that hold at the latch may be used for the stride only.
const Step *Chooser::solveStride(const Polynomial &Stride,
                                 ArrayRef<const Expansion *> Increments) {
  if (Stride.isConstant())
    return solveExactly(Stride);
  SaveAndRestore AtLatch(Current);
  for (const Expansion *Increment : Increments)
    collectParts(Increment);
  return solveExactly(Stride);
}

void Chooser::proposeRecurrence(const Polynomial &P, Candidates &Out) {
  const Loop *L = Before ? Before->getParentLoop() : Book.currentLoop();
  while (L && !variesIn(P, *L))
    L = L->getParentLoop();
  if (!L || L->getLoopDepth() + MaxNestedRecurrences <= Book.currentLevel())
    return;
  unsigned Width = P.width();
  Polynomial Fixed(Width, P.constant()), Start(Width, 0), Stride(Width, 0);
  SmallVector<const Expansion *, 2> Increments;
  for (const Term &T : P.terms()) {
    auto Varying = to_vector<4>(make_filter_range(
        T.Product.factors(), [&](const Atom *A) { return variesIn(*A, *L); }));
    if (Varying.empty()) {
      Fixed = Fixed.plus(Polynomial(Width, T));
      continue;
    }
    Induction Variable = Addresses.Inductions.lookup(Varying.front());
    if (Varying.size() > 1 || Variable.L != L || !Variable.Step)
      return;
    Polynomial Factor(Width,
                      {*T.Product.over(Monomial(Varying.front())), T.Scale});
    std::optional<Polynomial> First = Factor.times(*Variable.Start->Form);
    std::optional<Polynomial> Each = Factor.times(*Variable.Step);
    if (!First || !Each)
      return;
    Start = Start.plus(*First);
    Stride = Stride.plus(*Each);
    collectParts(Variable.Start);
    Increments.push_back(Variable.Next);
  }
  SaveAndRestore Outside(Before, L);
  const Step *Each = solveStride(Stride, Increments);
  auto Carried = [&](const Polynomial &From) -> Choice {
    Choice Initial = solve(From, Constants::Left);
    const Step *First = Initial.Base ? Initial.Base : Book.constant(0, Width);
    return {Book.recurrence(*L, First, Each), Initial.Offset,
            Strategy::PointerInduction};
  };
  Out.push_back(Carried(Fixed.plus(Start)));
  if (InSharedMemory && !Fixed.isConstant()) {
    Choice Index = Carried(Start);
    Choice Base = solve(Fixed.plus(Index.Offset), Constants::Left);
    Out.push_back(
        {Book.add(Base.Base, Index.Base), Base.Offset, Strategy::SharedIndex});
  }
}

std::optional<Choice> Chooser::findComputed(const Polynomial &P) {
  ArrayRef<Computed> Same = ByTerms.lookup(Table.variablePart(P));
  if (Same.empty() || (Before && Before->contains(Same.back().Base->Earliest)))
    return std::nullopt;
  return Choice{Same.back().Base, P.minus(*Same.back().Form).constant(),
                Strategy::SharedBase};
}

Choice Chooser::solve(const Polynomial &P, Constants Mode) {
  auto Finish = [&](Choice C) {
    return Mode == Constants::Left ? C : Choice{whole(C, P.width()), 0, C.How};
  };
  if (P.isConstant())
    return Finish({nullptr, P.constant()});
  std::tuple Key(Table.unique(P), Mode, Before);
  if (auto *Found = Current.Solved.find(Key); Found != Current.Solved.end())
    return Found->second;

  SaveAndRestore Deeper(Depth, Depth + 1);
  SmallVector<Choice, 16> Proposals;
  if (std::optional<Choice> Earlier = findComputed(P)) {
    if (Mode == Constants::Left || Earlier->Offset == 0)
      return *Earlier;
    Proposals.push_back(*Earlier);
  }
  Addends Taken;
  int Budget = MaxSums;
  proposeSums(P, Taken, Strategy::Recomputed, Budget, Proposals);
  if (Depth <= MaxDepth) {
    proposeChains(P, Proposals);
    proposeRecurrence(P, Proposals);
  }

  std::optional<Choice> Best;
  float BestCost = 0;
  for (const Choice &Proposal : Proposals) {
    Choice C = Finish(Proposal);
    if (Before && Before->contains(C.Base->Earliest))
      continue;
    Costs.noteCandidate(*C.Base, Proposal.Chained);
    constexpr float Tie = 1e-3;
    bool IsWholeAddress = Depth == 1;
    float Cost = IsWholeAddress ? Costs.costOf(*C.Base, InSharedMemory)
                                : Costs.costOfPart(*C.Base);
    if (KeepCandidates && IsWholeAddress)
      Current.Compared.push_back({C, Cost});
    if (!Best || Cost < BestCost - Tie) {
      Best = C;
      BestCost = Cost;
    }
  }
  Choice C = Best ? *Best : Finish(termByTerm(P));
  return Current.Solved[Key] = C;
}

void Chooser::publish(const Polynomial &P, const Choice &C) {
  Computed Entry{Table.unique(P.plus(-uint64_t(C.Offset))), C.Base,
                 FlagsProved};
  ByTerms.insert(Table.variablePart(P), Entry);
  for (const Term &T : P.terms())
    ByOneTerm.insert(Table.unique(Polynomial(P.width(), T)), Entry);
}

Choice Chooser::choose(const Address &A) {
  const Polynomial &P = *A.Tree->Form;
  Current = Search();
  Costs.nextAddress();
  InSharedMemory = A.Site.AddressSpace == Space::Shared;
  // An unshared address may reuse instructions with poison-generating flags.
  FlagsProved = A.Site.ProvesFlags;
  bool Private = !FlagsProved && A.Tree->Flagged &&
                 Uses.lookup(Table.variablePart(P)) == 1;
  TrustFlags = FlagsProved || Private;

  std::optional<Choice> C = findComputed(P);
  if (!C) {
    collectParts(A.Tree);
    C = solve(P, Constants::Left);
  }
  if (!C->Base)
    return *C;
  // A symbol in a narrow space is a number, to which any offset is free.
  bool Rebased = !Model.isFreeOffset(C->Offset, A.Site.AddressSpace) &&
                 !(isa_and_present<Constant>(C->Base->Existing) &&
                   isWindow(A.Site.AddressSpace) && A.Site.Width == 32);
  if (Rebased)
    C = {whole(*C, P.width()), 0};
  Costs.commit(*C->Base, InSharedMemory);
  if (Private)
    return *C;
  for (const auto &[Key, Solution] : Current.Solved)
    if (Costs.isCommitted(*Solution.Base))
      publish(*std::get<0>(Key), Solution);
  if (Rebased)
    publish(P, *C);
  return *C;
}

Plan Chooser::run(const DominatorTree &DT) {
  for (const Address &A : Addresses.Addresses)
    ++Uses[Table.variablePart(*A.Tree->Form)];
  Plan Result;
  ArrayRef<Address> Pending = Addresses.Addresses;
  for (const DomTreeNode *Block : depth_first(DT.getRootNode())) {
    ByTerms.enter(*Block);
    ByOneTerm.enter(*Block);
    Book.useIn(*Block->getBlock());

    while (!Pending.empty() && Pending.front().Site.instruction().getParent() ==
                                   Block->getBlock()) {
      Result.Choices.push_back(choose(Pending.consume_front()));
      if (KeepCandidates)
        Result.Candidates.push_back(std::move(Current.Compared));
    }
  }
  Result.Cost = Costs.endPlan();
  return Result;
}

Plan ptxfold::chooseBases(Decomposition &Addresses, RecipeBook &Book,
                          const LoopAnalyses &Analyses,
                          const MachineModel &Model, bool KeepCandidates) {
  const DominatorTree &DT = Analyses.DT;
  CostModel Costs(*DT.getRoot()->getParent(), Analyses, Model, Addresses, Book);
  Plan First = Chooser(Addresses, Book, Costs, Model, KeepCandidates).run(DT);
  Plan Shared = Chooser(Addresses, Book, Costs, Model, KeepCandidates).run(DT);
  // Work that many could share is a poor choice if few of them then do.
  return Shared.Cost < First.Cost ? Shared : First;
}
