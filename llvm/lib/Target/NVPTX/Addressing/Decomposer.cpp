//===- Decomposer.cpp - From IR to polynomials, with proofs ---------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// One walk of the dominator tree. Expansions are remembered where they
// dominate, so a value is expanded once however many addresses use it.
//
//===----------------------------------------------------------------------===//

#include "Addressing/Decomposer.h"
#include "Addressing/Proofs.h"
#include "Analysis/Inductions.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::ptxfold;

namespace {

/// How a value is brought to a greater width.
enum class Widening : uint8_t {
  Signed,
  Unsigned,
  /// Its sign bit is known to be clear, so both ways agree.
  Either,
};

/// An extended index of a dominating access, whose flags therefore held.
struct Anchor {
  const Expansion *Extended;
  ConstantRange Range;
};

class Decomposer {
public:
  Decomposer(Decomposition &Result, const Module &M, const LoopInfo &LI,
             ScalarEvolution &SE)
      : Result(Result), Table(Result.Table), DL(M.getDataLayout()),
        NarrowAccesses(M), LI(LI), Ranges(LI, SE) {}

  /// What to find in a block.
  enum class Wanted : uint8_t { Nothing, Addresses, Everything };
  void visit(const DomTreeNode &Block, Wanted What);

private:
  using Tree = const Expansion *;
  /// An index or its variable part, the width extended to, and if signed.
  using AnchorKey = std::tuple<const Polynomial *, unsigned, unsigned>;

  Tree expand(Value *V, unsigned Width, Widening How = Widening::Signed);
  Expansion expandLowBits(Value *V, unsigned Width);
  std::optional<Expansion> expandOperator(Operator &Op, unsigned Width);
  std::optional<Expansion> expandGEP(GEPOperator &GEP, unsigned Width);
  std::optional<Expansion> expandArithmetic(BinaryOperator &Op, unsigned Width,
                                            Widening How);
  std::optional<Expansion> expandXor(BinaryOperator &Xor, unsigned Width);
  std::optional<Expansion> expandQuotient(BinaryOperator &Op);

  Expansion expandExtension(Value *V, unsigned Width, Widening How);
  std::optional<Expansion> fromAnchor(const AnchorKey &Key,
                                      const Polynomial &Index,
                                      const ConstantRange &Range);
  std::optional<Expansion> distribute(Value *V, unsigned Width, Widening How);
  Expansion extendAsAtom(Value *V, const Expansion &Narrow, unsigned Width,
                         bool Signed);

  void noteInductions(const Loop &L, bool AtLatch);
  void noteQuotientInductions(const Loop &L, PHINode &Phi);
  void noteInduction(const Loop &L, bool AtLatch, PHINode &Phi, unsigned Width,
                     Widening How);

  Tree keep(const Expansion &E) {
    return new (Result.Expansions.Allocate()) Expansion(E);
  }
  Expansion leaf(const Polynomial &P) { return {Table.unique(P)}; }
  Tree constant(unsigned Width, uint64_t C) {
    return keep(leaf(Polynomial(Width, C)));
  }
  std::optional<Expansion> combine(Expansion::ShapeKind Shape, Tree A, Tree B);
  std::optional<Expansion> subtract(Tree A, Tree B);
  unsigned widthOf(Value *V) const {
    return DL.getTypeSizeInBits(V->getType());
  }

  Decomposition &Result;
  PolynomialTable &Table;
  const DataLayout &DL;
  NarrowSpaces NarrowAccesses;
  const LoopInfo &LI;
  RangeFacts Ranges;
  DominatingMap<std::tuple<Value *, unsigned, Widening>, Tree> Known;
  DominatingMap<AnchorKey, Anchor> Anchors;
  bool FlagsHold = false;
  unsigned Depth = 0;
};

} // namespace

static constexpr unsigned MaxDepth = 48;
static constexpr unsigned MaxHeight = 3;
static constexpr unsigned MaxAnchorsTried = 2;

static Expansion copyOf(const Expansion *E, Rule Reason = Rule::None) {
  return {E->Form, Expansion::Copy, Reason, E->Flagged, E};
}

std::optional<Expansion> Decomposer::combine(Expansion::ShapeKind Shape, Tree A,
                                             Tree B) {
  std::optional<Polynomial> P = Shape == Expansion::Sum
                                    ? A->Form->plus(*B->Form)
                                    : A->Form->times(*B->Form);
  if (!P || P->terms().size() > Polynomial::MaxTerms)
    return std::nullopt;
  // A term that cancels may still be poison.
  bool Cancels =
      Shape == Expansion::Sum
          ? any_of(B->Form->terms(),
                   [&](const Term &T) { return !P->scaleOf(T.Product); })
          : P->terms().size() <
                std::max(A->Form->terms().size(), B->Form->terms().size());
  return Expansion{Table.unique(*P),
                   Shape,
                   Rule::None,
                   A->Flagged || B->Flagged || Cancels,
                   A,
                   B};
}

std::optional<Expansion> Decomposer::subtract(Tree A, Tree B) {
  auto Negated = combine(Expansion::Product, B, constant(B->Form->width(), -1));
  return Negated ? combine(Expansion::Sum, A, keep(*Negated)) : Negated;
}

Decomposer::Tree Decomposer::expand(Value *V, unsigned Width, Widening How) {
  if (auto *C = dyn_cast<ConstantInt>(V)) {
    const APInt &Bits = C->getValue();
    return constant(Width, (How == Widening::Signed ? Bits.sextOrTrunc(Width)
                                                    : Bits.zextOrTrunc(Width))
                               .getZExtValue());
  }
  bool Extends = widthOf(V) < Width;
  std::tuple Key(V, Width, Extends ? How : Widening::Signed);
  if (ArrayRef<Tree> Earlier = Known.lookup(Key); !Earlier.empty())
    return Earlier.back();
  ++Depth;
  Tree E =
      keep(Extends ? expandExtension(V, Width, How) : expandLowBits(V, Width));
  --Depth;
  Known.insert(Key, E);
  return E;
}

Expansion Decomposer::expandLowBits(Value *V, unsigned Width) {
  std::optional<Expansion> E;
  if (auto *Op = dyn_cast<Operator>(V); Op && Depth < MaxDepth)
    E = expandOperator(*Op, Width);
  if (E && E->Form->height() <= MaxHeight)
    E->Flagged |= mayBreakFlags(V, Ranges);
  else
    E = leaf(Polynomial(Table.opaque(V, Width)));
  E->Source = V;

  // A 64-bit index that fits in 32 bits may be computed there.
  if (Width == 64 && V->getType()->isIntegerTy(64) && !isa<CastInst>(V)) {
    ConstantRange Range = Ranges.rangeOf(V);
    E->IsSExt = Range.getMinSignedBits() <= 32;
    E->IsZExt = Range.getActiveBits() <= 32;
    if (E->IsSExt || E->IsZExt)
      E->Narrow = expand(V, 32);
  }
  return *E;
}

std::optional<Expansion> Decomposer::expandOperator(Operator &Op,
                                                    unsigned Width) {
  switch (Op.getOpcode()) {
  case Instruction::GetElementPtr:
    return expandGEP(cast<GEPOperator>(Op), Width);
  case Instruction::PtrToInt:
    // At full width a pointer is a root, which must stay the only one.
    if (Width >= widthOf(Op.getOperand(0)))
      return std::nullopt;
    [[fallthrough]];
  case Instruction::Trunc:
    return copyOf(expand(Op.getOperand(0), Width));
  case Instruction::IntToPtr:
  case Instruction::ZExt:
  case Instruction::SExt: {
    Value *Source = Op.getOperand(0);
    Widening How = Op.getOpcode() == Instruction::SExt ? Widening::Signed
                   : Op.hasPoisonGeneratingFlags()     ? Widening::Either
                                                       : Widening::Unsigned;
    bool Vanishes = Width <= widthOf(Source) && Width < widthOf(&Op);
    return copyOf(expand(Source, Width, How),
                  Vanishes ? Rule::NarrowSpace : Rule::None);
  }
  default:
    break;
  }

  auto *Binary = dyn_cast<BinaryOperator>(&Op);
  if (!Binary)
    return std::nullopt;
  if (Op.getOpcode() == Instruction::Xor)
    return expandXor(*Binary, Width);
  if (Op.getOpcode() == Instruction::Or && !isDisjointOr(*Binary))
    return std::nullopt;
  if (auto E = expandArithmetic(*Binary, Width, Widening::Signed))
    return E;
  return Width == widthOf(Binary) ? expandQuotient(*Binary) : std::nullopt;
}

std::optional<Expansion> Decomposer::expandGEP(GEPOperator &GEP,
                                               unsigned Width) {
  std::optional<Expansion> E = copyOf(expand(GEP.getPointerOperand(), Width));
  for (auto Index = gep_type_begin(GEP); E && Index != gep_type_end(GEP);
       ++Index) {
    if (Index.getIndexedType()->isScalableTy())
      return std::nullopt;
    std::optional<Expansion> Offset;
    if (StructType *Record = Index.getStructTypeOrNull()) {
      unsigned Field = cast<ConstantInt>(Index.getOperand())->getZExtValue();
      Offset = leaf(Polynomial(
          Width, DL.getStructLayout(Record)->getElementOffset(Field)));
    } else {
      Offset = combine(Expansion::Product, expand(Index.getOperand(), Width),
                       constant(Width, Index.getSequentialElementStride(DL)));
    }
    if (!Offset)
      return std::nullopt;
    E = combine(Expansion::Sum, keep(*E), keep(*Offset));
  }
  return E;
}

/// The caller has shown that \p Op does not wrap below \p Width.
std::optional<Expansion>
Decomposer::expandArithmetic(BinaryOperator &Op, unsigned Width, Widening How) {
  auto Operand = [&](unsigned N) {
    return expand(Op.getOperand(N), Width, How);
  };
  switch (Op.getOpcode()) {
  case Instruction::Add:
  case Instruction::Or:
  case Instruction::Mul: {
    Tree Left = Operand(0);
    return combine(Op.getOpcode() == Instruction::Mul ? Expansion::Product
                                                      : Expansion::Sum,
                   Left, Operand(1));
  }
  case Instruction::Sub: {
    Tree Left = Operand(0);
    return subtract(Left, Operand(1));
  }
  case Instruction::Shl: {
    auto *Amount = dyn_cast<ConstantInt>(Op.getOperand(1));
    if (!Amount || Amount->getValue().uge(std::min(Width, widthOf(&Op))))
      return std::nullopt;
    return combine(Expansion::Product, Operand(0),
                   constant(Width, uint64_t(1) << Amount->getZExtValue()));
  }
  default:
    return std::nullopt;
  }
}

std::optional<Expansion> Decomposer::expandXor(BinaryOperator &Xor,
                                               unsigned Width) {
  if (Value *X; match(&Xor, m_Not(m_Value(X))))
    return subtract(constant(Width, -1), expand(X, Width));
  XorParts Parts = splitXor(Xor);
  if (!Parts.Left)
    return std::nullopt;
  auto LowBits = [&](const APInt &C) { return C.trunc(Width).getZExtValue(); };
  Expansion E = copyOf(expand(Parts.Left, Width));
  E.Flagged |= any_of(Xor.operand_values(),
                      [&](const Value *V) { return mayBreakFlags(V, Ranges); });
  auto XorWith = [&](Tree Other) {
    E.Form = Table.unique(
        Polynomial(Table.operation(Instruction::Xor, *E.Form, *Other->Form)));
    E.Shape = Expansion::Leaf;
    E.Flagged |= Other->Flagged;
  };
  if (Parts.Right)
    XorWith(E.Right = expand(Parts.Right, Width));
  if (uint64_t Flipped = LowBits(Parts.Flipped))
    XorWith(constant(Width, Flipped));
  if (Parts.Added.isZero())
    return E;
  auto Sum =
      combine(Expansion::Sum, keep(E), constant(Width, LowBits(Parts.Added)));
  if (Sum)
    Sum->Reason = Rule::XorBits;
  return Sum;
}

std::optional<Expansion> Decomposer::expandQuotient(BinaryOperator &Op) {
  std::optional<Division> By = asDivision(Op, Ranges);
  // An exact one is left, for selection to cancel against its scale.
  if (!By || Op.isExact())
    return std::nullopt;
  unsigned Width = widthOf(&Op);
  Tree Dividend = expand(Op.getOperand(0), Width);
  uint64_t Divisor = By->Divisor.getZExtValue();
  uint64_t Outside = constantOutsideQuotient(Op.getOperand(0), *Dividend->Form,
                                             *By, Ranges, DL);
  const Atom *Quotient = Table.operation(
      By->Signed ? Instruction::AShr : Instruction::UDiv,
      Dividend->Form->plus(-Outside),
      Polynomial(Width, By->Signed ? Log2_64(Divisor) : Divisor));
  Expansion E = leaf(Polynomial(Quotient).plus(Outside / Divisor));
  E.Left = Dividend;
  E.Flagged = Dividend->Flagged;
  if (Outside)
    E.Reason = Rule::Quotient;
  return E;
}

/// The extension of \p Index, as that of an earlier index plus a constant.
std::optional<Expansion> Decomposer::fromAnchor(const AnchorKey &Key,
                                                const Polynomial &Index,
                                                const ConstantRange &Range) {
  auto [Form, Width, Signed] = Key;
  ArrayRef<Anchor> All = Anchors.lookup(Key);
  ArrayRef<Anchor> First = All.take_front(MaxAnchorsTried),
                   Last =
                       All.drop_front(First.size()).take_back(MaxAnchorsTried);
  auto WindowOf = [&](const Polynomial &P) {
    return P.constant() - constantInsideWindow(P, Ranges, DL);
  };
  for (const Anchor &A : concat<const Anchor>(First, Last)) {
    const Polynomial &Earlier = *A.Extended->Narrow->Form;
    int64_t Difference = Index.minus(Earlier).constant();
    bool Bounded = differByExactly(
        A.Range, Range, APInt(Index.width(), Difference, /*isSigned=*/true),
        Signed);
    if (!Bounded && WindowOf(Index) != WindowOf(Earlier))
      continue;
    std::optional<Expansion> E =
        combine(Expansion::Sum, A.Extended, constant(Width, Difference));
    E->Reason = !Difference ? Rule::None
                : Bounded   ? Rule::BoundedDifference
                            : Rule::AlignedWindow;
    return E;
  }
  return std::nullopt;
}

Expansion Decomposer::expandExtension(Value *V, unsigned Width, Widening How) {
  Tree Narrow = expand(V, widthOf(V));
  ConstantRange Range = Ranges.rangeOf(V);
  bool SignFromFlag = How == Widening::Either && !Range.isAllNonNegative();
  if (SignFromFlag)
    Range =
        Range.intersectWith(ConstantRange::makeExactICmpRegion(
                                CmpInst::ICMP_SGE, APInt::getZero(widthOf(V))),
                            ConstantRange::Signed);
  else if (Range.isAllNonNegative())
    How = Widening::Either;
  bool Signed = How != Widening::Unsigned;

  // An anchor comes first, so that related indices get the same atoms.
  AnchorKey Exact(Narrow->Form, Width, Signed);
  AnchorKey Related(Table.variablePart(*Narrow->Form), Width, Signed);
  std::optional<Expansion> E = fromAnchor(Exact, *Narrow->Form, Range);
  if (!E)
    E = fromAnchor(Related, *Narrow->Form, Range);
  bool IsNew = !E;
  if (!E && Depth < MaxDepth)
    E = distribute(V, Width, How);
  if (!E)
    E = extendAsAtom(V, *Narrow, Width, Signed);

  E->Narrow = Narrow;
  E->IsSExt = Signed;
  E->IsZExt = How != Widening::Signed;
  E->Flagged |= Narrow->Flagged || SignFromFlag;
  if (FlagsHold && IsNew) {
    Anchor Proved{keep(*E), Range};
    Anchors.insert(Related, Proved);
    if (Exact != Related)
      Anchors.insert(Exact, Proved);
  }
  return *E;
}

/// Moves the extension of \p V to its operands.
std::optional<Expansion> Decomposer::distribute(Value *V, unsigned Width,
                                                Widening How) {
  if (auto *Inner = dyn_cast<ZExtInst>(V))
    return copyOf(
        expand(Inner->getOperand(0), Width,
               Inner->hasNonNeg() ? Widening::Either : Widening::Unsigned));
  if (auto *Inner = dyn_cast<SExtInst>(V); Inner && How != Widening::Unsigned)
    return copyOf(expand(Inner->getOperand(0), Width, How));

  auto *Op = dyn_cast<BinaryOperator>(V);
  if (!Op)
    return std::nullopt;
  // The complement, -1 - x, never wraps as a signed number.
  if (Value *X; How != Widening::Unsigned && match(Op, m_Not(m_Value(X))))
    return subtract(constant(Width, -1), expand(X, Width, Widening::Signed));
  auto Attempt = [&](bool Signed, Widening Operands) {
    std::optional<Rule> Proof = proveNoWrap(*Op, Signed, Ranges);
    std::optional<Expansion> E =
        Proof ? expandArithmetic(*Op, Width, Operands) : std::nullopt;
    if (E)
      E->Reason = *Proof;
    return E;
  };
  if (How != Widening::Either)
    return Attempt(How == Widening::Signed, How);
  // Without unsigned wrap, no operand of a sum or a shift exceeds the result.
  if (!is_contained({Instruction::Sub, Instruction::Mul}, Op->getOpcode()))
    if (auto E = Attempt(false, Widening::Either))
      return E;
  if (auto E = Attempt(true, Widening::Signed))
    return E;
  return Attempt(false, Widening::Unsigned);
}

/// Leaves the terms under the extension, and takes out as much of the constant
/// as is known to be added without wrap.
Expansion Decomposer::extendAsAtom(Value *V, const Expansion &Narrow,
                                   unsigned Width, bool Signed) {
  const Polynomial &P = *Narrow.Form;
  if (P.isConstant())
    return leaf(Polynomial(
        Width, Signed ? P.constant()
                      : P.constant() & maskTrailingOnes<uint64_t>(P.width())));
  Rule Reason = Narrow.Reason;
  uint64_t Outside;
  if (Reason == Rule::XorBits) {
    Outside = Narrow.Right->Form->constant();
  } else if (Reason == Rule::Quotient &&
             (Signed ||
              P.terms()[0].Product.factors()[0]->Opcode == Instruction::UDiv)) {
    Outside = P.constant();
  } else {
    Outside = constantBelowTerms(P, DL);
    Reason = Outside ? Rule::LowBits : Rule::None;
    if (uint64_t More = constantInsideWindow(P, Ranges, DL); More > Outside) {
      Outside = More;
      Reason = Rule::AlignedWindow;
    }
  }
  Polynomial Inside = P.plus(-Outside);
  if (Inside.constant())
    Reason = P.width() < 32 ? Rule::ShortMayWrap
             : Signed       ? Rule::SignedMayWrap
                            : Rule::UnsignedMayWrap;
  const Atom *Extension = Table.extension(
      Signed ? Instruction::SExt : Instruction::ZExt, Inside, Width);
  Expansion E = leaf(Polynomial(Extension).plus(Outside));
  E.Reason = Reason;
  return E;
}

/// The start is read on entry to the loop, and the step at its latch, where
/// the guards that let the next iteration begin are known. If the step relies
/// on a flag and that is broken, the phi is poison from then on.
void Decomposer::noteInduction(const Loop &L, bool AtLatch, PHINode &Phi,
                               unsigned Width, Widening How) {
  unsigned Own = widthOf(&Phi);
  const Atom *Variable = Table.opaque(&Phi, std::min(Own, Width));
  if (Own < Width)
    Variable = Table.extension(How == Widening::Signed ? Instruction::SExt
                                                       : Instruction::ZExt,
                               Polynomial(Variable), Width);
  BasicBlock *From = AtLatch ? L.getLoopLatch() : L.getLoopPredecessor();
  Tree Incoming = expand(Phi.getIncomingValueForBlock(From), Width, How);
  if (!AtLatch) {
    Result.Inductions[Variable] = {&L, Incoming};
    return;
  }
  Polynomial Step = Incoming->Form->minus(*expand(&Phi, Width, How)->Form);
  if (variesIn(Step, L))
    return;
  Induction &Entry = Result.Inductions[Variable];
  Entry.Next = Incoming;
  Entry.Step = Table.unique(Step);
}

/// Rule::Quotient over iterations: i / d goes up by s / d, if d divides the
/// step s and i does not wrap.
void Decomposer::noteQuotientInductions(const Loop &L, PHINode &Phi) {
  std::optional<InductionVariable> Index = matchInduction(Phi, L);
  if (!Index || !Index->hasConstantStep() ||
      !proveNoWrap(*Index->Next, /*Signed=*/false, Ranges))
    return;
  unsigned Width = widthOf(&Phi);
  const APInt *Shift;
  Polynomial Counter(Table.opaque(&Phi, Width));
  Tree First = Result.Inductions.lookup(Table.opaque(&Phi, Width)).Start;
  for (User *U : Phi.users()) {
    if (!First || !match(U, m_LShr(m_Specific(&Phi), m_APInt(Shift))) ||
        Shift->isZero() || Shift->uge(Width) ||
        Shift->ugt(Index->constantStep().countr_zero()))
      continue;
    Polynomial Divisor(Width, uint64_t(1) << Shift->getZExtValue());
    const Atom *Quotient = Table.operation(Instruction::UDiv, Counter, Divisor);
    Expansion Start = leaf(
        Polynomial(Table.operation(Instruction::UDiv, *First->Form, Divisor)));
    Start.Left = First;
    Start.Flagged = First->Flagged;
    uint64_t Each = Index->constantStep().lshr(*Shift).getZExtValue();
    Result.Inductions[Quotient] = {&L, keep(Start), First,
                                   Table.unique(Polynomial(Width, Each))};
    if (Width == 64)
      continue;
    // A quotient is non-negative, so it is extended as a signed number.
    Start.Form = Table.unique(
        Polynomial(Table.extension(Instruction::SExt, *Start.Form, 64)));
    Result.Inductions[Table.extension(Instruction::SExt, Polynomial(Quotient),
                                      64)] = {
        &L, keep(Start), First, Table.unique(Polynomial(64, Each))};
  }
}

void Decomposer::noteInductions(const Loop &L, bool AtLatch) {
  if (!L.getLoopLatch() || !L.getLoopPredecessor())
    return;
  FlagsHold = false;
  for (PHINode &Phi : L.getHeader()->phis()) {
    if (!Phi.getType()->isIntOrPtrTy() || widthOf(&Phi) < 8 ||
        widthOf(&Phi) > 64 ||
        !isa<BinaryOperator, GetElementPtrInst>(
            Phi.getIncomingValueForBlock(L.getLoopLatch())))
      continue;
    if (widthOf(&Phi) < 32)
      noteInduction(L, AtLatch, Phi, widthOf(&Phi), Widening::Signed);
    for (unsigned Width : {32, 64}) {
      bool Extends = widthOf(&Phi) < Width;
      if (Extends && Phi.getType()->isPointerTy())
        continue;
      noteInduction(L, AtLatch, Phi, Width, Widening::Signed);
      if (Extends)
        noteInduction(L, AtLatch, Phi, Width, Widening::Unsigned);
    }
    if (AtLatch && Phi.getType()->isIntegerTy())
      noteQuotientInductions(L, Phi);
  }
}

void Decomposer::visit(const DomTreeNode &Block, Wanted What) {
  Ranges.enter(Block);
  Known.enter(Block);
  Anchors.enter(Block);
  BasicBlock *BB = Block.getBlock();
  const Loop *Innermost =
      What == Wanted::Everything ? LI.getLoopFor(BB) : nullptr;
  if (Innermost && Innermost->getHeader() == BB)
    noteInductions(*Innermost, /*AtLatch=*/false);
  for (Instruction &I : *BB) {
    if (What != Wanted::Nothing)
      for (const Access &Site : accessesOf(I, NarrowAccesses)) {
        FlagsHold = Site.ProvesFlags;
        Result.Addresses.push_back({Site, expand(*Site.Operand, Site.Width)});
      }
    Ranges.pass(I);
  }
  for (const Loop *L = Innermost; L; L = L->getParentLoop())
    if (L->getLoopLatch() == BB)
      noteInductions(*L, /*AtLatch=*/true);
}

void ptxfold::decompose(Decomposition &Result, const DominatorTree &DT,
                        const LoopInfo &LI, ScalarEvolution &SE) {
  Decomposer Walker(Result, *DT.getRoot()->getModule(), LI, SE);
  for (const DomTreeNode *Block : depth_first(DT.getRootNode()))
    Walker.visit(*Block, Decomposer::Wanted::Everything);
}

void ptxfold::decomposeBlocks(Decomposition &Result,
                              const SmallPtrSetImpl<const BasicBlock *> &Blocks,
                              const DominatorTree &DT, const LoopInfo &LI,
                              ScalarEvolution &SE) {
  Decomposer Walker(Result, *DT.getRoot()->getModule(), LI, SE);
  for (const DomTreeNode *Block : depth_first(DT.getRootNode()))
    Walker.visit(*Block, Blocks.contains(Block->getBlock())
                             ? Decomposer::Wanted::Addresses
                             : Decomposer::Wanted::Nothing);
}

bool ptxfold::variesIn(const Atom &A, const Loop &L) {
  if (A.Opaque)
    return !L.isLoopInvariant(A.Opaque);
  return variesIn(*A.Left, L) || (A.Right && variesIn(*A.Right, L));
}

bool ptxfold::variesIn(const Polynomial &P, const Loop &L) {
  return any_of(P.terms(), [&](const Term &T) {
    return any_of(T.Product.factors(),
                  [&](const Atom *A) { return variesIn(*A, L); });
  });
}
