//===- Recipe.cpp - Ways to compute an address ----------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The constructors fuse a product with the add that follows it, as ptxas will.
//
//===----------------------------------------------------------------------===//

#include "Addressing/Recipe.h"
#include "Analysis/Uniformity.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace llvm::ptxfold;

bool Step::isWideProduct() const {
  auto IsWidened = [](const Step *S) {
    return S->isExtension() && S->X->Width <= 32;
  };
  if (Kind == Operation || Width != 64 || !Y || !IsWidened(X))
    return false;
  if (Y->Kind != Constant)
    return IsWidened(Y) && X->Opcode == Y->Opcode;
  return X->Opcode == Instruction::SExt ? isInt<32>(Y->Number)
                                        : isUInt<32>(Y->Number);
}

static auto workOf(const Step &S) {
  return std::tie(S.X, S.Y, S.Z, S.Number, S.Existing, S.Kind, S.Width,
                  S.Opcode, S.Cycle);
}

bool RecipeBook::SameWork::isEqual(const Hashed &A, const Hashed &B) {
  auto IsMarker = [](const Hashed &Key) {
    return Key == getEmptyKey() || Key == getTombstoneKey();
  };
  return A.second == B.second &&
         (A == B || (!IsMarker(A) && !IsMarker(B) &&
                     workOf(*A.first) == workOf(*B.first)));
}

const Step *RecipeBook::unique(Step S) {
  // hash_combine is several times slower, and the chooser spends its time here.
  std::tuple Key(S.X, S.Y, S.Z, S.Existing, S.Number + uint64_t(S.Width));
  unsigned Hash = DenseMapInfo<decltype(Key)>::getHashValue(Key);
  if (auto Found = Index.find({&S, Hash}); Found != Index.end())
    return Found->first;

  S.Id = Steps.size();
  S.IsPointer |= S.Z && S.Z->IsPointer;
  S.Links = S.Z ? S.Z->Links + 1 : 0;
  S.IsUniform = S.Existing ? looksUniform(S.Existing)
                           : all_of(S.operands(), [](const Step *Operand) {
                               return !Operand || Operand->IsUniform;
                             });
  S.Earliest = DT.getRoot();
  if (auto *I = dyn_cast_if_present<Instruction>(S.Existing))
    S.Earliest = I->getParent();
  if (S.Cycle)
    S.Earliest = S.Cycle->getHeader();
  if (S.Earliest != DT.getRoot())
    S.Lateness = DT[S.Earliest]->getLevel();
  for (const Step *Operand : S.operands()) {
    if (Operand && Operand->Lateness > S.Lateness) {
      S.Earliest = Operand->Earliest;
      S.Lateness = Operand->Lateness;
    }
  }
  Index.insert({Steps.emplace_back(new (Memory) Step(S)), Hash});
  return Steps.back();
}

const Step *RecipeBook::constant(int64_t Number, unsigned Width) {
  Step S{Step::Constant, Width};
  S.Number = SignExtend64(Number, Width);
  return unique(S);
}

const Step *RecipeBook::given(Value *V, unsigned Width) {
  Step S{Step::Given, Width};
  S.Existing = V;
  S.IsPointer =
      V->getType()->isPointerTy() &&
      DT.getRoot()->getDataLayout().getTypeSizeInBits(V->getType()) == Width;
  return unique(S);
}

const Step *RecipeBook::extension(unsigned Opcode, const Step *X,
                                  unsigned Width) {
  Step S{Step::Operation, Width, X};
  S.Opcode = Opcode;
  return unique(S);
}

const Step *RecipeBook::operation(unsigned Opcode, const Step *X,
                                  const Step *Y) {
  Step S{Step::Operation, X->Width, X, Y};
  S.Opcode = Opcode;
  return unique(S);
}

static bool isBareProduct(const Step &S) {
  return S.Kind == Step::MulAdd && !S.Z;
}

const Step *RecipeBook::multiply(const Step *X, const Step *Y) {
  if (X->Kind == Step::Constant)
    return scale(Y, X->Number);
  if (Y->Kind == Step::Constant)
    return scale(X, Y->Number);
  if (X->Id > Y->Id)
    std::swap(X, Y);
  return unique({Step::MulAdd, X->Width, X, Y});
}

const Step *RecipeBook::scale(const Step *X, int64_t Factor) {
  unsigned Width = X->Width;
  if (X->Kind == Step::Constant)
    return constant(uint64_t(Factor) * X->Number, Width);
  if (isBareProduct(*X) && X->Y->Kind == Step::Constant)
    return scale(X->X, uint64_t(Factor) * X->Y->Number);
  const Step *Y = constant(Factor, Width);
  if (Y->Number == 0)
    return Y;
  return Y->Number == 1 ? X : unique({Step::MulAdd, Width, X, Y});
}

/// Whether to multiply as part of the add, rather than once for all users.
bool RecipeBook::absorbs(const Step &Product, const Step &Addend) const {
  if (!isBareProduct(Product))
    return false;
  bool ByConstant = Product.Y->Kind == Step::Constant;
  if (Product.Width <= 32)
    return ByConstant || levelOf(Product) >= levelOf(Addend);
  return Product.isWideProduct();
}

const Step *RecipeBook::add(const Step *A, const Step *B) {
  if (!A || !B)
    return A ? A : B;
  if (absorbs(*B, *A))
    return unique({Step::MulAdd, A->Width, B->X, B->Y, A});
  // A shared index is added to its base as it is.
  bool IsIndex = B->Kind == Step::Recurrence && B->Width <= 32 &&
                 levelOf(*A) < levelOf(*B);
  if (absorbs(*A, *B) && !IsIndex)
    return unique({Step::MulAdd, A->Width, A->X, A->Y, B});
  // One order for each sum: the pointer is Z, and a constant or an index is X.
  auto Rank = [](const Step *S) {
    return std::tuple(!S->IsPointer, S->Kind == Step::Constant,
                      S->Kind == Step::Recurrence, S->Id);
  };
  if (Rank(A) > Rank(B))
    std::swap(A, B);
  return unique({Step::MulAdd, A->Width, B, nullptr, A});
}

const Step *RecipeBook::addConstant(const Step *A, int64_t Number,
                                    unsigned Width) {
  return A && SignExtend64(Number, Width) == 0
             ? A
             : add(A, constant(Number, Width));
}

const Step *RecipeBook::recurrence(const Loop &L, const Step *Start,
                                   const Step *Stride) {
  Step S{Step::Recurrence, Start->Width, Stride, nullptr, Start};
  if (isBareProduct(*Stride) && Stride->isWideProduct()) {
    S.X = Stride->X;
    S.Y = Stride->Y;
  }
  S.Cycle = &L;
  return unique(S);
}

void RecipeBook::useIn(const BasicBlock &BB) {
  CurrentLoop = LI.getLoopFor(&BB);
  HeaderLateness.resize(LI.getLoopDepth(&BB));
  const Loop *L = CurrentLoop;
  for (unsigned &Lateness : reverse(HeaderLateness)) {
    Lateness = DT[L->getHeader()]->getLevel();
    L = L->getParentLoop();
  }
}

// A step's operands dominate the current block, so they are inside a loop
// around it exactly if they come no earlier than its header.
unsigned RecipeBook::levelOf(const Step &S) const {
  return upper_bound(HeaderLateness, S.Lateness) - HeaderLateness.begin();
}

bool RecipeBook::comesFirst(const Step &A, const Step &B) const {
  // A sum starts from something unscaled, so that each product has an addend.
  auto Rank = [&](const Step &S) {
    const Step &Subject = isBareProduct(S) ? *S.X : S;
    return std::tuple(levelOf(S), !S.IsPointer, isBareProduct(S), S.Lateness,
                      Subject.Id, S.Id);
  };
  return Rank(A) < Rank(B);
}
