//===- AddressProgram.cpp - Programs that are all addresses ---------------===//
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

#include "Accesses.h"
#include "Indices.h"
#include "Programs.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::generate;

namespace {

struct Group {
  enum Form { Element, Bytes, Row, Column, Field, Integer };

  Value *Root;
  Type *Accessed;
  IndexFamily Family;
  Form Shape = Element;
  /// An index that all members share, or null.
  Value *Common = nullptr;
  /// Member m lies m times this many elements further on, unless it is null.
  Value *Spacing = nullptr;
  /// Root plus the bias, or Root if the bias is added last.
  Value *Base = nullptr, *LastBias = nullptr;
};

/// An address computed early, to be used under a later guard or in a loop.
struct Postponed {
  unsigned GroupNumber, Member;
  Value *Index, *Address;
};

/// What is available at the insertion point.
struct Scope {
  /// Pointers that are in bounds, or that point to global memory.
  std::vector<Value *> Roots;
  std::vector<Group> Groups;
  std::vector<Postponed> Waiting;
  /// Values that facts speak of, which new groups should therefore use.
  std::vector<Value *> Favoured;
};

struct Array {
  Value *Pointer;
  Type *Word;
};

class AddressProgram {
public:
  explicit AddressProgram(ProgramBuilder &B)
      : B(B), R(B.R), DL(B.Mem.layout()), Indices(B), Accesses(B) {}

  void emit();

private:
  /// Arrays of i16 are long enough for an 8-bit index to wrap within them.
  static constexpr unsigned StaticWords = 161, LocalWords = 41;

  uint64_t arenaOffset();
  Type *randomWord();
  void addRoot(Value *Pointer);
  GlobalVariable *addVariable(Space Home);
  void addByValParameter();
  void addLocalArray();
  void sweep(ArrayRef<Array> Arrays, unsigned Words, bool Fill, bool Together);

  Value *offsetBy(Value *Pointer, Type *Ty, ArrayRef<Value *> Index,
                  const Group &G);
  Value *address(Group &G, Value *Index, unsigned Member);
  bool rebias(Group &G, Value *Address);
  Value *addressInBounds(Group &G, Value *Index, unsigned Member);
  Group &newGroup();
  void useGroup(Group &G);
  void postpone();
  void resume();

  Value *subject();
  Value *condition();
  void deriveRoot();
  void nested(unsigned Statements);
  void emitGuard();
  void emitLoop();
  void emitStridedLoop();
  Value *exitTest(PHINode *Counter, const APInt &Step, int Trips,
                  OpenLoop &Loop);
  void emitCall();
  void emitStatements(unsigned Count);

  ProgramBuilder &B;
  Random &R;
  const DataLayout &DL;
  IndexBuilder Indices;
  AccessBuilder Accesses;
  Scope Here;
  std::vector<Array> SharedArrays, GlobalArrays, LocalArrays;
  unsigned Depth = 0;
  int AccessesLeft = 0;
  bool InCallee = false;
};

} // namespace

//===----------------------------------------------------------------------===//
// Objects
//===----------------------------------------------------------------------===//

/// Often just at a multiple of 4 GiB, or at 2 GiB, so that carries matter.
uint64_t AddressProgram::arenaOffset() {
  uint64_t Middle = B.Mem.arena().Size / 2;
  return Middle + 16 * (R.chance(40) ? R.between(-8, 8)
                                     : R.between(-(1 << 22), 1 << 22));
}

Type *AddressProgram::randomWord() {
  return B.getIntNTy(R.pick({16, 32, 32, 64, 64}));
}

void AddressProgram::addRoot(Value *Pointer) {
  Here.Roots.push_back(R.chance(40) ? Accesses.toGeneric(Pointer) : Pointer);
}

GlobalVariable *AddressProgram::addVariable(Space Home) {
  Type *Word = randomWord();
  auto *Ty = ArrayType::get(Word, StaticWords);
  Constant *Contents = UndefValue::get(Ty);
  if (Home != SharedSpace) {
    std::string Bytes(DL.getTypeAllocSize(Ty), 0);
    for (char &Byte : Bytes)
      Byte = R.below(256);
    Contents = ConstantDataArray::getRaw(Bytes, StaticWords, Word);
  }
  auto Linkage = R.chance(80) ? GlobalValue::InternalLinkage
                              : R.pick({GlobalValue::LinkOnceODRLinkage,
                                        GlobalValue::ExternalLinkage});
  if (Home == SharedSpace && SharedArrays.empty() && R.chance(15)) {
    static_assert(StaticWords * 8 == DynamicSharedBytes);
    Word = B.getInt64Ty();
    Ty = ArrayType::get(Word, 0);
    Contents = nullptr;
    Linkage = GlobalValue::ExternalLinkage;
  }
  bool ReadOnly = Home != SharedSpace && R.chance(Home == ConstSpace ? 80 : 40);
  auto *GV = new GlobalVariable(B.M, Ty, ReadOnly, Linkage, Contents,
                                "array" + Twine(B.M.global_size()), nullptr,
                                GlobalValue::NotThreadLocal, Home);
  GV->setAlignment(R.chance(50) ? DL.getABITypeAlign(Word) : Align(16));
  if (B.Mem.place(*GV).Writable)
    (Home == SharedSpace ? SharedArrays : GlobalArrays).push_back({GV, Word});
  addRoot(GV);
  return GV;
}

/// A struct that starts with a pointer into the arena.
void AddressProgram::addByValParameter() {
  Type *Ty = ArrayType::get(B.getInt64Ty(), R.pick({3, 12, 34}));
  APInt Bytes = R.bits(DL.getTypeAllocSizeInBits(Ty));
  APInt Target(DL.getPointerSizeInBits(), B.Mem.arena().Begin + arenaOffset());
  Bytes.insertBits(Target, 0);
  Align Alignment(R.pick({8, 16}));
  Value *Struct =
      B.parameter(B.getPtrTy(), Bytes,
                  {Attribute::getWithByValType(B.getContext(), Ty),
                   Attribute::getWithAlignment(B.getContext(), Alignment)});
  bool Writable = R.chance(30);
  B.bind(Struct, [&](Lane &) {
    return Datum::pointerTo(
        B.Mem.place(Bytes.getBitWidth() / 8, Alignment, ParamSpace, Writable),
        B.getPtrTy(), B.Mem);
  });
  Value *Member = B.CreateLoad(B.getPtrTy(), Struct);
  B.bind(Member,
         [&](Lane &) { return fromBytes(Target, B.getPtrTy(), B.Mem); });
  Here.Roots.insert(Here.Roots.end(), {Struct, Struct, Member});
}

void AddressProgram::addLocalArray() {
  Type *Word = B.getIntNTy(R.pick({32, 64}));
  AllocaInst *Slot =
      B.stackSlot(ArrayType::get(Word, LocalWords), Align(R.pick({8, 16})));
  B.bind(Slot, [&](Lane &) {
    return Datum::pointerTo(
        B.Mem.place(*Slot->getAllocationSize(DL), Slot->getAlign(), LocalSpace),
        Slot->getType(), B.Mem);
  });
  LocalArrays.push_back({Slot, Word});
  Here.Roots.push_back(
      R.chance(80) ? Slot
                   : B.CreateAddrSpaceCast(Slot, B.getPtrTy(LocalSpace)));
}

/// A loop that fills \p Arrays or copies them out. The threads share its work
/// if \p Together; otherwise each has arrays of its own.
void AddressProgram::sweep(ArrayRef<Array> Arrays, unsigned Words, bool Fill,
                           bool Together) {
  if (Arrays.empty())
    return;
  Value *First = Together ? B.threadIndex() : B.getInt32(0);
  BasicBlock *Before = B.GetInsertBlock(), *Body = B.newBlock("sweep");
  BasicBlock *After = B.newBlock("swept");
  if (B.S.threads() > Words && Together)
    B.CreateCondBr(B.CreateICmpULT(First, B.getInt32(Words)), Body, After);
  else
    B.CreateBr(Body);

  B.SetInsertPoint(Body);
  PHINode *Index = B.CreatePHI(B.getInt32Ty(), 2);
  Value *Slot = Index;
  if (!Fill && !Together)
    Slot = B.CreateAdd(Index, B.CreateMul(B.threadIndex(), B.getInt32(Words)));
  for (const auto &[Pointer, Word] : Arrays) {
    Value *Address = B.CreateInBoundsGEP(Word, Pointer, Index);
    if (Fill) {
      Value *Odd = B.CreateZExtOrTrunc(B.CreateAdd(Index, B.getInt32(3)), Word);
      B.CreateStore(
          B.CreateMul(Odd, B.getInt(R.bits(Word->getIntegerBitWidth()) | 1)),
          Address);
    } else {
      Value *Copy = B.CreateLoad(Word, Address);
      B.CreateStore(Copy, B.CreateGEP(Word, B.resultBuffer(), Slot));
    }
  }
  Value *Next = B.CreateAdd(Index, B.getInt32(Together ? B.S.threads() : 1));
  Index->addIncoming(First, Before);
  Index->addIncoming(Next, Body);
  B.CreateCondBr(B.CreateICmpULT(Next, B.getInt32(Words)), Body, After);
  B.SetInsertPoint(After);
}

//===----------------------------------------------------------------------===//
// Groups of accesses
//===----------------------------------------------------------------------===//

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

//===----------------------------------------------------------------------===//
// Statements
//===----------------------------------------------------------------------===//

/// A value worth stating a fact about.
Value *AddressProgram::subject() {
  if (Here.Groups.empty() || R.chance(25))
    return Indices.source(Indices.randomWidth());
  return R.chance(75) ? Here.Groups.back().Family.Seed
                      : R.pickFrom(Indices.Pool);
}

Value *AddressProgram::condition() {
  Value *V = Here.Favoured.emplace_back(subject());
  // A bound that would license any fold, and that a value at an edge is far
  // from.
  auto Test = [&](Value *Of) {
    if (R.chance(70))
      return Indices.tightComparison(Of, false);
    Value *Limit = ConstantInt::get(Of->getType(), R.pick({20, 100}));
    return B.CreateICmp(
        R.pick({CmpInst::ICMP_ULT, CmpInst::ICMP_ULT, CmpInst::ICMP_UGE}), Of,
        Limit);
  };
  Value *First = Test(V);
  if (R.chance(5))
    return B.CreateNot(First);
  if (R.chance(65))
    return First;
  Value *Second = Test(R.chance(50) ? V : subject());
  auto Opcode = R.pick({Instruction::And, Instruction::Or});
  return R.chance(50) ? B.CreateBinOp(Opcode, First, Second)
                      : B.CreateLogicalOp(Opcode, First, Second);
}

/// A root that hides where it came from.
void AddressProgram::deriveRoot() {
  Value *First = R.pickFrom(Here.Roots), *Second = R.pickFrom(Here.Roots);
  if (!Accesses.fits(First, 0) || !Accesses.fits(Second, 0))
    return;
  if (R.chance(25))
    return Here.Roots.push_back(Accesses.launder(First));
  if (First->getType() != Second->getType()) {
    First = Accesses.toGeneric(First);
    Second = Accesses.toGeneric(Second);
  }
  Value *Test = Indices.tightComparison(Indices.source(32), false);
  Value *Root = R.chance(50) ? B.CreateSelect(Test, First, Second)
                             : B.emitPhi(Test, First, Second);
  Here.Roots.insert(Here.Roots.end(), 2, Root);
}

void AddressProgram::nested(unsigned Statements) {
  Scope Outer = Here;
  size_t PoolSize = Indices.Pool.size();
  ++Depth;
  resume();
  if (!Here.Groups.empty() && R.chance(75))
    useGroup(Here.Groups.back());
  emitStatements(Statements);
  --Depth;
  Here = std::move(Outer);
  Indices.Pool.resize(PoolSize);
}

void AddressProgram::emitGuard() {
  if (R.chance(60))
    newGroup();
  if (!Here.Groups.empty() && R.chance(40))
    postpone();
  Value *Test = condition();
  auto Guarded = [&] { nested(R.below(2)); };
  auto Other = [&] {
    Here.Waiting.clear();
    AccessesLeft += 2;
    nested(R.below(2));
  };
  if (B.allLanes(Test, [](const Datum &D) { return D.Bits.isZero(); })) {
    R.chance(30) ? B.emitIf(Test, Guarded, Other)
                 : B.emitIf(Test, nullptr, Guarded);
  } else if (R.chance(65)) {
    B.emitIf(Test, Guarded);
  } else if (R.chance(50)) {
    B.emitIf(Test, Guarded, Other);
  } else if (auto *Cmp = dyn_cast<ICmpInst>(Test)) {
    B.emitIf(B.CreateICmp(Cmp->getInversePredicate(), Cmp->getOperand(0),
                          Cmp->getOperand(1)),
             nullptr, Guarded);
  }
  Here.Waiting.clear();
  // The guard's facts end here, and these accesses run in all lanes.
  if (!Here.Groups.empty() && R.chance(50))
    useGroup(Here.Groups.back());
}

/// A test on the induction variable itself that ends the loop after about
/// \p Trips trips, if nothing wraps.
Value *AddressProgram::exitTest(PHINode *Counter, const APInt &Step, int Trips,
                                OpenLoop &Loop) {
  Value *Start = Counter->getIncomingValue(0);
  bool OnNext = R.chance(80);
  APInt Distance = Step * (Trips - !OnNext);
  Value *Limit;
  if ((isa<Constant>(Start) || R.chance(60)) && !B.Lanes.empty()) {
    APInt First = B.valueIn(*R.pickFrom(B.Lanes), Start).Bits;
    Limit = B.constantOrParameter(First + Distance);
  } else {
    Limit =
        BinaryOperator::CreateAdd(Start, B.constantOrParameter(Distance), "",
                                  Loop.Before->getTerminator()->getIterator());
  }
  CmpInst::Predicate Test =
      R.pick({CmpInst::ICMP_NE, CmpInst::ICMP_NE, CmpInst::ICMP_NE,
              CmpInst::ICMP_SLT, CmpInst::ICMP_SLT, CmpInst::ICMP_ULT,
              CmpInst::ICMP_SLE, CmpInst::ICMP_ULE});
  if (Step.isNegative())
    Test = CmpInst::getSwappedPredicate(Test);
  return B.CreateICmp(Test, OnNext ? Counter->getIncomingValue(1) : Counter,
                      Limit);
}

void AddressProgram::emitLoop() {
  unsigned Width = Indices.randomWidth();
  int Trips = R.between(1, B.Lanes.size() > 4 ? 3 : 5);
  APInt Step = R.chance(75) ? wrapped(Width, R.pick({1, 1, 1, 2, 4, 4, -1, -4}))
                            : Indices.randomStride(Width);
  Value *Start = Indices.source(Width);
  if (R.chance(50))
    Start = Indices.nearEdge(Start, 4 * Trips);
  else if (R.chance(40))
    Start = B.getInt(wrapped(Width, R.pick({0, 0, 1, -2})));
  Value *Stride = R.chance(70) ? B.getInt(Step) : B.parameter(Step);
  FlagOdds Odds = B.randomOdds();

  OpenLoop Loop = B.openLoop();
  auto Count = [&](Value *From, Value *By) {
    return B.addRecurrence(Loop, From, [&](Value *V) {
      return B.withFlags(B.CreateAdd(V, By), Odds);
    });
  };
  PHINode *Counter = Count(Start, Stride), *Walker = nullptr;
  if (R.chance(30)) {
    Value *Bytes = B.constantOrParameter(wrapped(32, R.pick({8, 16, 32, -16})));
    Walker = B.addRecurrence(Loop, R.pickFrom(Here.Roots), [&](Value *P) {
      return B.withFlags(B.CreatePtrAdd(P, Bytes), Odds);
    });
  }
  // Unrolling leaves a second counter, which starts at zero.
  PHINode *Tested = R.chance(20) ? Count(B.getIntN(Width, 0), Stride) : Counter;
  if (R.chance(15) ||
      !B.tryEnterLoop(Loop, exitTest(Tested, Step, Trips, Loop))) {
    PHINode *Left =
        Count(B.constantOrParameter(APInt(32, Trips)), B.getInt32(-1));
    [[maybe_unused]] bool Ends =
        B.tryEnterLoop(Loop, B.CreateIsNotNull(Left->getIncomingValue(1)));
    assert(Ends && "a counted loop ends");
  }

  Scope Outer = Here;
  size_t PoolSize = Indices.Pool.size();
  Here.Favoured = {Counter};
  Indices.Pool.insert(Indices.Pool.end(), 2, Counter);
  if (Walker && Accesses.fits(Walker, 0))
    Here.Roots.insert(Here.Roots.end(), Here.Roots.size(), Walker);
  auto Body = [&] {
    useGroup(newGroup());
    emitStatements(R.below(3));
  };
  ++Depth;
  // The exit test comes after the body, before it, or between two.
  bool Rotated = R.chance(75);
  if (Rotated || R.chance(40))
    Body();
  Rotated ? B.closeLoop(Loop) : B.closeLoop(Loop, Body);
  --Depth;
  Here = std::move(Outer);
  Indices.Pool.resize(PoolSize);
  if (R.chance(30))
    Here.Favoured.push_back(Counter->getIncomingValue(R.below(2)));
}

/// The small loop that the back end unrolls, with trips for every remainder.
void AddressProgram::emitStridedLoop() {
  int Trips = R.between(1, 9);
  APInt Step = wrapped(32, R.pick({1, 3, 4, 32, 32, -1, -32}));
  Value *Start = R.chance(40)
                     ? B.threadIndex()
                     : Indices.nearEdge(Indices.source(32), 32 * Trips);
  APInt First = B.valueIn(*R.pickFrom(B.Lanes), Start).Bits;
  Value *Limit = B.parameter(First + Step * Trips);
  CmpInst::Predicate Test = R.pick({CmpInst::ICMP_SLT, CmpInst::ICMP_SLE});
  if (Step.isNegative())
    Test = CmpInst::getSwappedPredicate(Test);

  OpenLoop Loop = B.openLoop();
  PHINode *Counter = B.addRecurrence(Loop, Start, [&](Value *V) {
    return B.withFlags(B.CreateAdd(V, B.getInt(Step)), {90, 30, 0});
  });
  if (!B.tryEnterLoop(Loop,
                      B.CreateICmp(Test, Counter->getIncomingValue(1), Limit)))
    B.tryEnterLoop(Loop, B.getFalse());
  size_t PoolSize = Indices.Pool.size();
  Value *Root = R.pickFrom(Here.Roots);
  Group G{Root, B.getInt32Ty(), Indices.family(Counter, /*Varies=*/true)};
  G.Base = Root;
  for (unsigned Member = R.below(2); Member < 2; ++Member)
    if (Value *Address =
            addressInBounds(G, Indices.member(G.Family, Member), Member))
      Accesses.access(Address, G.Accessed);
  --AccessesLeft;
  B.closeLoop(Loop);
  Indices.Pool.resize(PoolSize);
  if (R.chance(30))
    B.observe(B.settle(Counter->getIncomingValue(R.below(2))));
}

void AddressProgram::emitCall() {
  // A biased root may lie outside its generic window, so it is not passed.
  Scope Outer = Here;
  Here.Groups.clear();
  Here.Waiting.clear();
  InCallee = true;
  B.emitOutlined([&] { nested(R.between(1, 2)); });
  InCallee = false;
  Here = std::move(Outer);
}

void AddressProgram::emitStatements(unsigned Count) {
  for (; Count && AccessesLeft > 0; --Count) {
    unsigned Choice = Depth < 3 ? R.below(100) : R.below(55);
    if (Choice < 32) {
      useGroup(newGroup());
    } else if (Choice < 40) {
      useGroup(Here.Groups.empty() ? newGroup() : R.pickFrom(Here.Groups));
    } else if (Choice < 48) {
      Group &G = newGroup();
      bool Before = R.chance(70);
      if (!Before)
        useGroup(G);
      B.CreateAssumption(B.settle(Indices.tightComparison(subject(), true)));
      if (Before)
        useGroup(G);
    } else if (Choice < 52) {
      deriveRoot();
      useGroup(newGroup());
    } else if (Choice < 55) {
      B.observe(Indices.wideDivision());
      B.observe(Indices.wideDivision());
      for (int Chains = 0; Chains < 3; ++Chains)
        Indices.observeDivisionChain();
    } else if (Choice < 74) {
      emitGuard();
    } else if (Choice < 80 && !B.Lanes.empty() && B.Lanes.size() <= 8) {
      emitStridedLoop();
    } else if (Choice < 96 && B.Lanes.size() <= 16) {
      emitLoop();
    } else if (!InCallee) {
      emitCall();
    }
  }
}

void AddressProgram::emit() {
  // Of a large block only the first thread and the last three do the work.
  bool Crowded = B.S.threads() > 4;
  for (int Count = R.between(1, 2); Count; --Count) {
    unsigned AddressSpace = R.pick({GenericSpace, GlobalSpace});
    Here.Roots.push_back(B.arenaParameter(AddressSpace, arenaOffset()));
  }
  for (auto [Home, Odds] :
       {std::pair(SharedSpace, 35), {ConstSpace, 15}, {GlobalSpace, 10}})
    if (R.chance(Odds))
      for (int Count = R.between(1, 3); Count; --Count)
        addVariable(Home);
  if (!Crowded && R.chance(12))
    addByValParameter();
  if (!Crowded && R.chance(12))
    for (int Count = R.between(1, 2); Count; --Count)
      addLocalArray();

  auto Barrier = [&] {
    B.CreateIntrinsic(Intrinsic::nvvm_barrier_cta_sync_aligned_all,
                      {B.getInt32(0)});
  };
  sweep(LocalArrays, LocalWords, /*Fill=*/true, /*Together=*/false);
  sweep(SharedArrays, StaticWords, /*Fill=*/true, /*Together=*/true);
  if (!SharedArrays.empty())
    Barrier();

  AccessesLeft = R.between(3, 12);
  auto Body = [&] { emitStatements(8); };
  if (Crowded) {
    Value *Rotated = B.CreateAnd(B.CreateAdd(B.threadIndex(), B.getInt32(3)),
                                 B.parameter(APInt(32, B.S.threads() - 1)));
    B.emitIf(B.CreateICmpULT(Rotated, B.getInt32(4)), Body);
  } else {
    Body();
  }

  append_range(SharedArrays, GlobalArrays);
  if (!SharedArrays.empty())
    Barrier();
  sweep(SharedArrays, StaticWords, /*Fill=*/false, /*Together=*/true);
  sweep(LocalArrays, LocalWords, /*Fill=*/false, /*Together=*/false);
}

void generate::emitAddressProgram(ProgramBuilder &B) {
  AddressProgram(B).emit();
}
