//===- WarpInstructions.cpp - Barriers, shuffles and votes ----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The instructions that threads execute together. Each runs once for a group of
// lanes, and reads every lane's sources before it writes a result.
//
//===----------------------------------------------------------------------===//

#include "Interpreter/Decoder.h"
#include "Interpreter/FloatFormats.h"
#include "llvm/ADT/StringSwitch.h"
#include <cmath>

using namespace llvm;

namespace ptxfold {

using LaneValues = std::array<uint64_t, WarpSize>;

static LaneValues readLanes(const WarpGroup &Group, unsigned OperandIndex) {
  LaneValues Values;
  Values.fill(UnwrittenSlot);
  Group.forEach([&](Thread &T) { Values[T.lane()] = T.read(OperandIndex); });
  return Values;
}

/// With `.sync` a member mask follows. The older forms take whichever lanes
/// are there.
static void takeMembers(Decoder &D, Collective Gathered) {
  D.gather(Gathered);
  if (D.take("sync"))
    D.source(U32);
  else
    D.I.Execute = waitForConvergence;
}

enum BarrierKind { Sync, Arrive, CountVotes, AllVotes, AnyVote };

static void deliverVotes(Thread &T, const Barrier &B) {
  unsigned Kind = T.current().Mode;
  T.write(0, Kind == CountVotes ? B.TrueVotes
             : Kind == AllVotes ? B.TrueVotes == B.Votes
                                : B.TrueVotes != 0);
}

/// Operands: result, barrier, thread count, vote.
static void arriveAtBarrier(const WarpGroup &Group) {
  Thread &First = Group.first();
  uint64_t Id = First.read(1), Count = First.read(2);
  if (Id >= Machine::NumBarriers)
    return First.fault("there is no barrier " + Twine(Id));
  if (Count % WarpSize)
    return First.fault("the thread count, " + Twine(Count) +
                       ", is not a multiple of 32");
  Barrier &B = First.Owner->Barriers[Id];
  ++B.ArrivedWarps;
  B.ExpectedWarps = Count / WarpSize;
  unsigned Kind = First.current().Mode;
  if (Kind >= CountVotes)
    B.Release = deliverVotes;
  if (Kind != Arrive)
    Group.forEach([&](Thread &T) {
      ++B.Votes;
      B.TrueVotes += T.read(3);
      B.Waiting.push_back(&T);
      T.State = Thread::AtBarrier;
    });
  First.Owner->releaseBarriers();
}

static void justMeet(const WarpGroup &) {}

static void decodeBarrier(Decoder &D) {
  if (D.take("warp"))
    return takeMembers(D, justMeet);
  if (D.take("cluster"))
    return D.reject("the interpreter does not model clusters");
  D.ignore({"cta", "aligned"});
  Instruction &I = D.I;
  I.Mode = D.takeOne({"sync", "arrive", "red"});
  bool Votes = I.Mode == CountVotes;
  if (Votes) {
    I.Mode += D.takeOne({"popc", "and", "or"});
    D.result(D.takeType());
  } else {
    D.sink();
  }
  D.source(U32);
  if (D.operandsLeft() > size_t(Votes))
    D.source(U32);
  else
    D.constant(0);
  D.sourceOr(Pred, 0);
  D.constant(UINT32_MAX);
  D.gather(arriveAtBarrier);
}

enum ShuffleMode { Up, Down, Butterfly, Index };

static void shuffle(const WarpGroup &Group) {
  LaneValues Values = readLanes(Group, 2);
  Group.forEach([&](Thread &T) {
    int Lane = T.lane(), B = T.read(3) % WarpSize;
    int Clamp = T.read(4) % WarpSize, Segment = (T.read(4) >> 8) % WarpSize;
    int First = Lane & Segment, Bound = First | (Clamp & ~Segment);
    unsigned Mode = T.current().Mode;
    int From = Mode == Up          ? Lane - B
               : Mode == Down      ? Lane + B
               : Mode == Butterfly ? Lane ^ B
                                   : First | (B & ~Segment);
    bool InRange = Mode == Up ? From >= Bound : From <= Bound;
    T.write(0, Values[InRange ? From : Lane]);
    T.write(1, InRange);
  });
}

static void decodeShuffle(Decoder &D) {
  D.I.Mode = D.takeOne({"up", "down", "bfly", "idx"});
  Type Ty = D.takeType();
  D.resultAndPredicate(Ty);
  D.source(Ty);
  D.source(U32);
  D.source(U32);
  takeMembers(D, shuffle);
}

static void vote(const WarpGroup &Group) {
  uint32_t Ballot = 0;
  Group.forEach([&](Thread &T) { Ballot |= T.read(1) << T.lane(); });
  bool All = Ballot == Group.Mask;
  uint32_t Outcomes[] = {All, Ballot != 0, All || !Ballot, Ballot};
  Group.forEach([&](Thread &T) { T.write(0, Outcomes[T.current().Mode]); });
}

static void decodeVote(Decoder &D) {
  D.I.Mode = D.takeOne({"all", "any", "uni", "ballot"});
  D.result(D.takeType());
  D.source(Pred);
  takeMembers(D, vote);
}

static void match(const WarpGroup &Group) {
  LaneValues Values = readLanes(Group, 2);
  Group.forEach([&](Thread &T) {
    uint32_t Same = 0;
    Group.forEach([&](Thread &Other) {
      Same |= uint32_t(Values[Other.lane()] == Values[T.lane()])
              << Other.lane();
    });
    bool All = Same == Group.Mask, NeedsAll = T.current().Mode;
    T.write(0, All || !NeedsAll ? Same : 0);
    T.write(1, All);
  });
}

static void decodeMatch(Decoder &D) {
  D.I.Mode = D.takeOne({"any", "all"});
  D.resultAndPredicate(U32);
  D.source(D.takeType());
  takeMembers(D, match);
}

enum Reduction { Min, Max, Add, And, Or, Xor };

static uint64_t reducePair(const Instruction &I, int64_t A, int64_t B) {
  if (I.Ty.isFloat()) {
    bool HasNaN = std::isnan(toDouble(A, F32)) || std::isnan(toDouble(B, F32));
    return I.Variant && HasNaN ? fromDouble(NAN, F32)
                               : pickFloat(A, B, F32, I.Mode == Max);
  }
  int64_t Outcomes[] = {std::min(A, B), std::max(A, B), A + B,
                        A & B,          A | B,          A ^ B};
  return Outcomes[I.Mode];
}

static void reduce(const WarpGroup &Group) {
  const Instruction &I = Group.first().current();
  std::optional<uint64_t> Total;
  Group.forEach([&](Thread &T) {
    uint64_t Value = T.read(1) & ~uint64_t(I.Count);
    Total = Total ? reducePair(I, *Total, Value) : Value;
  });
  Group.forEach([&](Thread &T) { T.write(0, *Total); });
}

/// Variant says that a NaN wins; Count holds the bits that `.abs` clears.
static void decodeReduce(Decoder &D) {
  Instruction &I = D.I;
  I.Mode = D.takeOne({"min", "max", "add", "and", "or", "xor"});
  I.Ty = D.takeType(32);
  I.Variant = D.take("NaN");
  I.Count = D.take("abs") ? F32.signBit() : 0;
  D.result(I.Ty);
  D.source(I.Ty);
  takeMembers(D, reduce);
}

static void reportActive(const WarpGroup &Group) {
  Group.forEach([&](Thread &T) { T.write(0, Group.Mask); });
}

static void decodeActiveMask(Decoder &D) {
  D.result(D.takeType());
  takeMembers(D, reportActive);
}

static void elect(const WarpGroup &Group) {
  Group.forEach([&](Thread &T) {
    T.write(0, Group.first().lane());
    T.write(1, &T == &Group.first());
  });
}

static void decodeElect(Decoder &D) {
  D.resultAndPredicate(U32);
  takeMembers(D, elect);
}

DecodeFunction findWarpDecoder(StringRef Opcode) {
  return StringSwitch<DecodeFunction>(Opcode)
      .Cases({"bar", "barrier"}, decodeBarrier)
      .Case("shfl", decodeShuffle)
      .Case("vote", decodeVote)
      .Case("match", decodeMatch)
      .Case("redux", decodeReduce)
      .Case("activemask", decodeActiveMask)
      .Case("elect", decodeElect)
      .Default(nullptr);
}

} // namespace ptxfold
