//===- AddressGroups.cpp - Groups of related accesses ---------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Writes each member's address, and brings it into bounds.
//
//===----------------------------------------------------------------------===//

#include "AddressProgram.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::generate;

Value *AddressProgram::offsetBy(Value *Pointer, Type *Ty,
                                ArrayRef<Value *> Index, const Group &G) {
  return B.withFlags(B.CreateGEP(Ty, Pointer, Index), G.Family.Odds);
}

Value *AddressProgram::address(Group &G, Value *Index, unsigned Member) {
  Type *Ty = G.Accessed, *Integer = DL.getIntPtrType(G.Root->getType());
  auto Scaled = [&] {
    Value *Wide = B.CreateSExtOrTrunc(Index, Integer);
    uint64_t Size = DL.getTypeAllocSize(Ty);
    return B.withFlags(B.CreateShl(Wide, Log2_64(Size)), G.Family.Odds);
  };
  Value *P = G.Base, *Zero = B.getInt32(0);
  switch (G.Shape) {
  case Group::Element:
    P = offsetBy(P, Ty, Index, G);
    break;
  case Group::Bytes:
    P = offsetBy(P, B.getInt8Ty(), Scaled(), G);
    break;
  case Group::Row:
    P = offsetBy(P, ArrayType::get(Ty, 5), {Index, G.Common ? G.Common : Zero},
                 G);
    break;
  case Group::Column:
    P = offsetBy(P, ArrayType::get(Ty, 8), {G.Common ? G.Common : Zero, Index},
                 G);
    break;
  case Group::Field:
    P = offsetBy(P, StructType::get(B.getInt8Ty(), Ty, Ty),
                 {Index, B.getInt32(1 + Member % 2)}, G);
    break;
  case Group::Integer: {
    Value *Start = B.CreatePtrToInt(P, Integer);
    P = B.CreateIntToPtr(B.CreateAdd(Start, Scaled()), P->getType());
    break;
  }
  }
  if (G.Common && G.Shape != Group::Row && G.Shape != Group::Column)
    P = offsetBy(P, Ty, G.Common, G);
  if (auto *Spacing = dyn_cast_or_null<ConstantInt>(G.Spacing))
    P = offsetBy(P, Ty, B.getInt(Spacing->getValue() * Member), G);
  else if (G.Spacing)
    for (unsigned Link = 0; Link < Member; ++Link)
      P = offsetBy(P, Ty, G.Spacing, G);
  return G.LastBias ? offsetBy(P, B.getInt8Ty(), G.LastBias, G) : P;
}

/// Gives the group a bias that brings \p Address, computed without one, into
/// bounds in every lane. Fails if the lanes lie too far apart.
bool AddressProgram::rebias(Group &G, Value *Address) {
  // Biases are found relative to the one that puts the first lane at offset 0.
  std::optional<APInt> Origin;
  int64_t Lowest = INT64_MIN, Highest = INT64_MAX;
  int64_t Size = DL.getTypeStoreSize(G.Accessed);
  for (Lane *L : B.Lanes) {
    Datum D = B.valueIn(*L, Address);
    if (!D.Base)
      return false;
    if (!Origin)
      Origin = D.Base->Begin - D.Bits;
    int64_t Offset = (D.Bits + *Origin - D.Base->Begin).getSExtValue();
    if (!isInt<56>(Offset))
      return false;
    Lowest = std::max(Lowest, -Offset);
    Highest = std::min(Highest, int64_t(D.Base->Size) - Size - Offset);
  }
  if (Lowest > Highest)
    return false;
  int64_t Room = Highest - Lowest;
  int64_t Place = R.pick({int64_t(0), Room, Room / 4, Room / 4, Room / 2});
  Place = Lowest + (Room > 1 << 24 ? Room / 2 : Place);
  int64_t Aligned = Place & -std::min<int64_t>(Size, 16);
  APInt Amount = *Origin + wrapped(Origin->getBitWidth(),
                                   Aligned >= Lowest ? Aligned : Place);

  Value *Bias = B.constantOrParameter(Amount);
  if (R.chance(30) && G.Shape != Group::Integer)
    G.LastBias = Bias;
  else if (isa<Constant>(G.Root) && isa<Constant>(Bias) && R.chance(60))
    G.Base = ConstantExpr::getGetElementPtr(
        B.getInt8Ty(), cast<Constant>(G.Root), cast<Constant>(Bias));
  else
    G.Base = offsetBy(G.Root, B.getInt8Ty(), Bias, G);
  return true;
}

Value *AddressProgram::addressInBounds(Group &G, Value *Index,
                                       unsigned Member) {
  uint64_t Size = DL.getTypeStoreSize(G.Accessed);
  Value *Address = address(G, Index, Member);
  if (Accesses.fits(Address, Size))
    return Address;
  Group Moved = G;
  Moved.Base = G.Root;
  Moved.LastBias = nullptr;
  if (!rebias(Moved, address(Moved, Index, Member)))
    return nullptr;
  G = Moved;
  Address = address(G, Index, Member);
  return Accesses.fits(Address, Size) ? Address : nullptr;
}

Group &AddressProgram::newGroup() {
  Type *Accessed = B.getIntNTy(R.pick({8, 8, 16, 32, 32, 32, 32, 32, 64}));
  if (R.chance(10))
    Accessed = FixedVectorType::get(Accessed, R.pick({2, 4, 4, 8}));
  bool Varies = R.chance(85);
  Value *Root = R.pickFrom(Here.Roots);
  Value *Seed = !Here.Favoured.empty() && R.chance(65)
                    ? R.pickFrom(Here.Favoured)
                    : Indices.source(Indices.randomWidth());
  // A sibling shares the recipe, as in a[i + 1] = b[i + 1].
  Group G{Root, Accessed,
          !Here.Groups.empty() && R.chance(15) ? R.pickFrom(Here.Groups).Family
                                               : Indices.family(Seed, Varies)};
  G.Base = Root;
  if (R.chance(40))
    G.Shape = R.pick({Group::Bytes, Group::Bytes, Group::Row, Group::Column,
                      Group::Field, Group::Integer});
  if (G.Shape == Group::Row || G.Shape == Group::Column || R.chance(12))
    G.Common = Indices.source(R.pick({32, 64}));
  if (!Varies || R.chance(8)) {
    APInt Spacing = Indices.randomStride(R.pick({32, 64}));
    G.Spacing = B.constantOrParameter(Spacing);
  }
  return Here.Groups.emplace_back(G);
}

void AddressProgram::useGroup(Group &G) {
  SmallVector<unsigned> Members;
  for (unsigned Member = 0; Member < IndexFamily::Members; ++Member)
    if (R.chance(75))
      Members.insert(R.chance(80) ? Members.end() : Members.begin(), Member);
  Value *Previous = nullptr;
  for (unsigned Member : Members) {
    Value *Index = Indices.member(G.Family, Member);
    if (Previous && R.chance(5))
      Accesses.compare(Previous, address(G, Index, Member));
    if (R.chance(3))
      B.observe(B.settle(Index));
    Value *Address = addressInBounds(G, Index, Member);
    if (!Address)
      continue;
    --AccessesLeft;
    Previous = Address;
    if (G.Accessed->isIntegerTy() && R.chance(5))
      if (Value *Loaded = Accesses.loadIndex(Address, G.Accessed)) {
        Here.Favoured.push_back(Loaded);
        continue;
      }
    Accesses.access(Address, G.Accessed);
    if (R.chance(6))
      Here.Roots.push_back(Address);
  }
}

/// Plain loads and stores in one block, which invite LLVM to merge them into a
/// vector, to forward one to another, or to reorder them.
void AddressProgram::emitNeighbours() {
  Value *Root = R.pickFrom(Here.Roots);
  bool Overlaps = R.chance(45), Stores = R.chance(Overlaps ? 85 : 25);
  // The DAG combiner compares byte offsets, and looks through sign extensions.
  unsigned Width = Overlaps && R.chance(75) ? 8 : R.pick({8, 16, 32, 32, 64});
  bool Signed = R.chance(Overlaps ? 80 : 50);
  Group G{Root, B.getIntNTy(Width),
          Indices.neighbours(Signed, R.pick({1, 1, 1, 2, 3}))};
  G.Base = Root;
  // The members then meet unless the index wraps, or only where it wraps.
  if (Overlaps) {
    int64_t Period = int64_t(1)
                     << G.Family.Seed->getType()->getIntegerBitWidth();
    G.Spacing = B.getInt64(R.chance(75) ? -1 : Period - 1);
  }
  SmallVector<unsigned> Members = {0, 1, 2, 3};
  for (size_t Left = R.chance(30) ? Members.size() : 0; Left > 1; --Left)
    std::swap(Members[Left - 1], Members[R.below(Left)]);
  Members.resize(R.between(2, 4));
  if (!Overlaps && R.chance(40))
    std::reverse(Members.begin(), Members.end());

  // A vector needs an aligned first element.
  if (!B.Lanes.empty()) {
    unsigned First = R.chance(60) ? *min_element(Members) : R.pickFrom(Members);
    Value *Address = address(G, Indices.member(G.Family, First), First);
    if (uint64_t Gap = -B.valueIn(*B.Lanes[0], Address).address() % 16)
      G.Base = G.Root = B.CreateConstGEP1_64(B.getInt8Ty(), Root, Gap);
  }
  auto Emit = [&] {
    size_t PoolSize = Indices.Pool.size();
    for (unsigned Member : Members) {
      if (Value *Address =
              addressInBounds(G, Indices.member(G.Family, Member), Member))
        Accesses.loadOrStore(Address, G.Accessed, Stores);
      Stores ^= Overlaps;
    }
    Indices.Pool.resize(PoolSize);
  };
  // Several threads would usually store to the same place.
  if ((Stores || Overlaps) && B.S.threads() > 1)
    B.emitIf(B.CreateIsNull(B.threadIndex()), Emit);
  else
    Emit();
}

/// These instructions also run in lanes that never use them, where their flags
/// may be broken. A fold must not take such a flag as a fact.
void AddressProgram::postpone() {
  unsigned Number = R.below(Here.Groups.size());
  Group &G = Here.Groups[Number];
  Group Flagged = G;
  Flagged.Family.Odds = {100, 100, 100};
  for (unsigned Member = 0; Member < IndexFamily::Members; ++Member)
    if (R.chance(50)) {
      Value *Index = Indices.member(Flagged.Family, Member);
      Value *Address = R.chance(50) ? address(Flagged, Index, Member) : nullptr;
      Here.Waiting.push_back({Number, Member, Index, Address});
    }
}

void AddressProgram::resume() {
  for (auto [Number, Member, Index, Address] : Here.Waiting) {
    Group &G = Here.Groups[Number];
    if (!Address || !Accesses.fits(Address, DL.getTypeStoreSize(G.Accessed)))
      Address = addressInBounds(G, Index, Member);
    if (Address) {
      --AccessesLeft;
      Accesses.access(Address, G.Accessed);
    }
  }
  Here.Waiting.clear();
}
