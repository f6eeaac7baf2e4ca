//===- MemoryInstructions.cpp - Loads, stores and atomics -----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The instructions that take an address. Only one thread runs at a time, so
// every access is sequentially consistent, and fences and cache hints do
// nothing.
//
//===----------------------------------------------------------------------===//

#include "Interpreter/Decoder.h"
#include "Interpreter/FloatFormats.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Endian.h"
#include <cstring>

using namespace llvm;
using namespace llvm::support::endian;

namespace ptxfold {

using Inst = const Instruction &;
using Src = const Sources &;

static uint64_t loadBytes(const uint8_t *From, unsigned Size) {
  return Size == 4   ? read32le(From)
         : Size == 8 ? read64le(From)
         : Size == 2 ? read16le(From)
                     : *From;
}

static void storeBytes(uint8_t *To, unsigned Size, uint64_t Value) {
  if (Size == 4)
    write32le(To, Value);
  else if (Size == 8)
    write64le(To, Value);
  else if (Size == 2)
    write16le(To, Value);
  else
    *To = Value;
}

/// Whether the sum of a 32-bit register and its offset does not fit in 32 bits.
static bool offsetCarries(const Thread &T, const Operand &Address) {
  return !isUInt<32>(uint32_t(T.Slots[Address.Slot]) + Address.Addend);
}

/// An access covers Count operands of Mode bytes each.
static uint8_t *accessElements(Thread &T, Inst I, const Operand &Address,
                               Access Kind) {
  unsigned Size = I.Count * I.Mode;
  // ptxas makes this a generic access, and adds the offset in 64 bits.
  if (I.AddressSpace == Space::Shared && offsetCarries(T, Address) &&
      I.Mnemonic.contains("shared::cluster")) {
    T.fault("the offset carries out of the shared::cluster window");
    return nullptr;
  }
  // A `.ptr .const` kernel parameter holds a 64-bit global address.
  if (I.AddressSpace == Space::Const && Kind == Access::Read) {
    uint64_t Whole = T.Slots[Address.Slot] + Address.Addend;
    if (!isUInt<32>(Whole) && T.locate(Space::Global, Whole, Size))
      return T.access(Space::Global, Whole, Size, Size, Kind);
  }
  return T.access(I.AddressSpace, T.read(Address), Size, Size, Kind);
}

/// Takes the space, the type and the hints. Returns the vector's length.
static unsigned takeAccessShape(Decoder &D) {
  Instruction &I = D.I;
  D.ignoreOrdering();
  I.AddressSpace = D.takeSpace();
  I.Ty = D.takeType(128);
  std::optional<unsigned> Vector = D.takeAny({"v2", "v4", "v8"});
  unsigned Length = Vector ? 2 << *Vector : 1;
  I.Mode = std::min(I.Ty.bytes(), 8U);
  I.Count = Length * I.Ty.bytes() / I.Mode;
  return Length;
}

/// Takes cache hints, and the operand that one of them brings last.
static void ignoreCacheHints(Decoder &D) {
  if (D.take("L2::cache_hint"))
    D.takeOperand(WrittenOperand::Single);
  D.ignore({"ca", "cg", "cs", "lu", "cv", "wb", "wt", "nc"});
  while (D.takePrefixed("L1::") || D.takePrefixed("L2::"))
    continue;
}

static void deliverElements(Thread &T, Inst I, const uint8_t *From) {
  for (const Operand &Op : ArrayRef(I.Ops.data(), I.Count)) {
    T.write(Op, Op.Ty.extend(loadBytes(From, I.Mode)));
    From += I.Mode;
  }
}

static void load(Thread &T, Inst I) {
  if (const uint8_t *From = accessElements(T, I, I.Ops[I.Count], Access::Read))
    deliverElements(T, I, From);
}

/// A load that the compiler may have widened: it can run past the end of the
/// object in which it starts.
static void loadWithPadding(Thread &T, Inst I) {
  uint64_t Address = T.read(I.Ops[I.Count]), Size = I.Count * I.Mode;
  uint64_t Present = Size;
  const uint8_t *From;
  while (!(From = T.locate(I.AddressSpace, Address, Present)) && Present > 1)
    --Present;
  if (!From || (Address & (Size - 1)))
    return load(T, I);
  if (Present == Size)
    return deliverElements(T, I, From);
  SmallVector<uint8_t, 32> Padded(From, From + Present);
  Padded.resize(Size, UnwrittenByte);
  deliverElements(T, I, Padded.data());
}

static void store(Thread &T, Inst I) {
  uint8_t *To = accessElements(T, I, I.Ops[0], Access::Write);
  if (!To)
    return;
  for (const Operand &Op : ArrayRef(I.Ops.data() + 1, I.Count)) {
    storeBytes(To, I.Mode, T.read(Op));
    To += I.Mode;
  }
}

template <Handler Execute> static void inLockstep(const WarpGroup &Group) {
  Group.forEach([](Thread &T) { Execute(T, T.current()); });
}

/// Older kernels pass values within a warp through volatile memory and no
/// barrier, so a warp makes such accesses together.
template <Handler Execute> static void setAccessHandler(Decoder &D) {
  D.I.Execute = D.take("volatile") ? waitForConvergence : Execute;
  D.I.Gathered = inLockstep<Execute>;
}

static void decodeLoad(Decoder &D) {
  unsigned Length = takeAccessShape(D);
  D.results(D.I.Ty, Length, Fit::OrWider);
  D.address(D.I.AddressSpace, /*Size=*/1);
  ignoreCacheHints(D);
  if (D.I.AddressSpace == Space::Param || D.hasUnusedBytes())
    setAccessHandler<loadWithPadding>(D);
  else
    setAccessHandler<load>(D);
}

static void decodeStore(Decoder &D) {
  unsigned Length = takeAccessShape(D);
  D.address(D.I.AddressSpace, Length * D.I.Ty.bytes());
  D.sources(D.I.Ty, Length, Fit::OrWider);
  ignoreCacheHints(D);
  setAccessHandler<store>(D);
}

enum AtomicOperation { Add, And, Or, Xor, Inc, Dec, Min, Max, Exch, Cas };

static uint64_t combineLane(Inst I, uint64_t Old, uint64_t B, bool Flushes) {
  Type Ty = I.Ty;
  if (Ty.isFloat() && (I.Variant == Min || I.Variant == Max))
    return pickFloat(Old, B, Ty, I.Variant == Max);
  if (Ty.isFloat() && I.Variant == Add) {
    auto Flush = [&](uint64_t V) {
      return Flushes ? flushSubnormal(V, Ty) : V;
    };
    // A double has over twice the precision, so rounding twice does no harm.
    return Flush(
        fromDouble(toDouble(Flush(Old), Ty) + toDouble(Flush(B), Ty), Ty));
  }
  bool IsLess = Ty.isSigned() ? int64_t(Old) < int64_t(B) : Old < B;
  switch (I.Variant) {
  case Add:
    return Old + B;
  case And:
    return Old & B;
  case Or:
    return Old | B;
  case Xor:
    return Old ^ B;
  case Inc:
    return Old >= B ? 0 : Old + 1;
  case Dec:
    return Old == 0 || Old > B ? B : Old - 1;
  case Min:
    return IsLess ? Old : B;
  default:
    return IsLess ? B : Old;
  }
}

static uint64_t combine(Inst I, uint64_t Old, uint64_t B, bool Flushes) {
  if (I.Variant >= Exch)
    return B;
  uint64_t Result = 0;
  for (unsigned Shift = 0; Shift < I.Ty.width(); Shift += I.Ty.Bits) {
    uint64_t Lane = combineLane(I, I.Ty.extend(Old >> Shift),
                                I.Ty.extend(B >> Shift), Flushes);
    Result |= (Lane & I.Ty.mask()) << Shift;
  }
  return Result;
}

/// Operands: Count results, the address, Count values to compare with if this
/// is `cas`, and Count values.
static void readModifyWrite(Thread &T, Inst I) {
  const Operand &Address = I.Ops[I.Count];
  uint8_t *Bytes = accessElements(T, I, Address, Access::Atomic);
  if (!Bytes)
    return;
  // An f32 add flushes subnormal numbers, but not in shared memory.
  bool Flushes = I.Ty == F32 && I.AddressSpace != Space::Shared &&
                 T.Owner->Map.spaceOfGeneric(T.read(Address)) != Space::Shared;
  ArrayRef<Operand> Values = ArrayRef(I.Ops).take_back(I.Count);
  SmallVector<uint64_t, 8> Old;
  bool Stores = true;
  for (unsigned N = 0; N < I.Count; ++N) {
    Old.push_back(Values[N].Ty.extend(loadBytes(Bytes + N * I.Mode, I.Mode)));
    Stores &= I.Variant != Cas || Old[N] == T.read(I.Ops[I.Count + 1 + N]);
  }
  for (unsigned N = 0; Stores && N < I.Count; ++N)
    storeBytes(Bytes + N * I.Mode, I.Mode,
               combine(I, Old[N], T.read(Values[N]), Flushes));
  for (unsigned N = 0; N < I.Count; ++N)
    T.write(I.Ops[N], Old[N]);
}

static void decodeAtomic(Decoder &D) {
  Instruction &I = D.I;
  unsigned Length = takeAccessShape(D);
  I.Variant = D.takeOne(
      {"add", "and", "or", "xor", "inc", "dec", "min", "max", "exch", "cas"});
  if (I.Ty.Bits > 64 && I.Variant < Exch)
    D.reject("only 'exch' and 'cas' take 128 bits");
  if (I.Ty.Kind > Type::BFloat)
    D.reject("there is no arithmetic on this type");
  D.take("noftz");
  if (D.opcode() == "atom")
    D.results(I.Ty, Length);
  else
    I.Ops.assign(I.Count, {SinkSlot});
  D.address(I.AddressSpace);
  if (I.Variant == Cas)
    D.sources(I.Ty, Length);
  D.sources(I.Ty, Length);
  ignoreCacheHints(D);
  I.Execute = readModifyWrite;
}

static uint64_t addWindow(Inst, Src S) { return S.A + S.B; }

static void decodeConvertAddress(Decoder &D) {
  bool ToSpace = D.take("to");
  Space Home = D.takeSpace();
  Type Ty = D.takeType();
  if (Ty.width() != D.addressType().width() || Home == Space::Generic)
    D.reject("it needs a state space, and the module's address size");
  D.result(Ty);
  // A device function's parameters lie in local memory.
  if (D.nextIs(WrittenOperand::Single)) {
    const Term &Source = D.peek()->Terms[0];
    if (Source.Kind == Term::Variable && Source.Home == Space::Param &&
        Source.Slot != ZeroSlot)
      Home = Space::Local;
    else if (Source.Kind == Term::Variable && Source.Home != Home)
      D.reject("'" + Source.Name + "' is in the " + nameOf(Source.Home) +
               " space");
  }
  D.source(Ty);
  uint64_t Window = AddressMap(D.addressType().Bits).window(Home);
  D.constant(ToSpace ? -Window : Window);
  D.I.Compute = addWindow;
  D.I.Execute = computeHandler(2);
}

/// Each block is a cluster of its own, so it has rank 0 and no neighbours.
static void mapToRank(Thread &T, Inst I) {
  if (uint64_t Rank = T.read(I.Ops[2]))
    return T.fault("the cluster has no block of rank " + Twine(Rank),
                   RunError::Unsupported);
  T.write(I.Ops[0], T.read(I.Ops[1]));
}

static void decodeMapAddress(Decoder &D) {
  D.take("shared::cluster");
  Type Ty = D.takeType();
  D.result(Ty);
  D.source(Ty);
  D.source(U32);
  D.I.Execute = mapToRank;
}

static void testSpace(Thread &T, Inst I) {
  Space Home = T.Owner->Map.spaceOfGeneric(T.read(I.Ops[1]));
  // The windows of const memory and of parameters lie within the global one.
  bool IsInGlobal = Home == Space::Const || Home == Space::Param;
  T.write(I.Ops[0], Home == I.AddressSpace ||
                        (IsInGlobal && I.AddressSpace == Space::Global));
}

static void decodeTestSpace(Decoder &D) {
  D.I.AddressSpace = D.takeSpace();
  D.result(Pred);
  D.source(D.addressType());
  D.I.Execute = testSpace;
}

/// For instructions that cannot change what a program computes.
static void decodeHint(Decoder &D) {
  if (D.opcode() == "createpolicy")
    D.result(U64);
  while (D.takePrefixed(""))
    continue;
  while (const WrittenOperand *Op = D.peek())
    D.takeOperand(Op->Shape);
  D.I.Execute = doNothing;
}

/// Operands: destination, source, size, and how much of it the source has, or
/// (if Mode is set) whether to ignore the source.
static void startAsyncCopy(Thread &T, Inst I) {
  uint64_t Size = T.read(I.Ops[2]), Present = T.read(I.Ops[3]);
  if (I.Mode)
    Present = Present ? 0 : Size;
  if ((Size != 4 && Size != 8 && Size != 16) || Present > Size)
    return T.fault("cannot copy " + Twine(Present) + " of " + Twine(Size) +
                   " bytes");
  Thread::AsyncCopy Copy{
      T.access(Space::Shared, T.read(I.Ops[0]), Size, Size, Access::Write),
      /*Bytes=*/{}, unsigned(Size), T.CommittedGroups};
  if (!Copy.Destination)
    return;
  if (Present) {
    const uint8_t *From =
        T.access(Space::Global, T.read(I.Ops[1]), Present, Size, Access::Read);
    if (!From)
      return;
    std::memcpy(Copy.Bytes.data(), From, Present);
  }
  // A copy may complete at any time; this keeps an endless loop's memory small.
  constexpr size_t MaxInFlight = 4096;
  if (T.AsyncCopies.size() == MaxInFlight)
    T.completeAsyncCopies();
  T.AsyncCopies.push_back(Copy);
}

static void commitAsyncCopies(Thread &T, Inst) { ++T.CommittedGroups; }
static void waitForAllCopies(Thread &T, Inst) { T.completeAsyncCopies(); }

static void waitForCopyGroups(Thread &T, Inst I) {
  uint64_t MayRemain = std::min(T.read(I.Ops[0]), T.CommittedGroups);
  T.completeAsyncCopies(T.CommittedGroups - MayRemain);
}

namespace {

/// The opaque 64 bits of an `mbarrier` object.
struct MemoryBarrier {
  static constexpr unsigned CountBits = 21;

  uint64_t Phase : 1;
  uint64_t Expected : CountBits;
  uint64_t Pending : CountBits;
  /// Modulo 2^CountBits, as bytes may arrive before they are expected.
  uint64_t PendingBytes : CountBits;

  void completePhaseIfDone() {
    if (Pending || PendingBytes)
      return;
    Phase = !Phase;
    Pending = Expected;
  }
};

} // namespace

template <typename Fn>
static void updateBarrier(Thread &T, Space S, const Operand &Address,
                          Fn Update) {
  uint8_t *Bytes = T.access(S, T.read(Address), 8, 8, Access::Atomic);
  if (!Bytes)
    return;
  auto State = bit_cast<MemoryBarrier>(read64le(Bytes));
  Update(State);
  write64le(Bytes, bit_cast<uint64_t>(State));
}

static void initializeBarrier(Thread &T, Inst I) {
  updateBarrier(T, I.AddressSpace, I.Ops[0], [&](MemoryBarrier &B) {
    B = {};
    B.Expected = B.Pending = T.read(I.Ops[1]);
  });
}

/// Operands: the old state, the address, arrivals and bytes. Mode says that the
/// arrivals leave for good, and Variant that the bytes have come.
static void arriveAtBarrier(Thread &T, Inst I) {
  uint64_t Arrivals = T.read(I.Ops[2]), Bytes = T.read(I.Ops[3]);
  updateBarrier(T, I.AddressSpace, I.Ops[1], [&](MemoryBarrier &B) {
    if (Arrivals > B.Pending)
      return T.fault("more arrivals than the barrier expects");
    T.write(I.Ops[0], bit_cast<uint64_t>(B));
    B.Expected -= I.Mode ? Arrivals : 0;
    B.Pending -= Arrivals;
    B.PendingBytes += I.Variant ? -Bytes : Bytes;
    B.completePhaseIfDone();
  });
}

static void arriveAfterCopies(Thread &T, Inst I) {
  T.completeAsyncCopies();
  arriveAtBarrier(T, I);
}

/// The last operand is a parity if Mode is set, and otherwise an old state.
static void testBarrier(Thread &T, Inst I) {
  uint64_t Given = T.read(I.Ops[2]);
  unsigned Phase = I.Mode ? Given & 1 : bit_cast<MemoryBarrier>(Given).Phase;
  updateBarrier(T, I.AddressSpace, I.Ops[1], [&](MemoryBarrier &B) {
    T.write(I.Ops[0], B.Phase != Phase);
    if (B.Phase == Phase)
      T.State = Thread::Yielded;
  });
}

static uint64_t pendingCount(Inst, Src S) {
  return bit_cast<MemoryBarrier>(S.A).Pending;
}

static void decodeBarrierArrival(Decoder &D, bool Arrives) {
  Instruction &I = D.I;
  D.take("noComplete");
  I.Variant = D.take("complete_tx");
  bool HasBytes = I.Variant || D.take("expect_tx");
  if (Arrives)
    D.result(U64);
  else
    D.sink();
  D.address(I.AddressSpace);
  if (HasBytes) {
    D.constant(Arrives);
    D.source(U32);
  } else {
    D.sourceOr(U32, 1);
    D.constant(0);
  }
  I.Execute = arriveAtBarrier;
}

static void decodeMemoryBarrier(Decoder &D) {
  Instruction &I = D.I;
  D.ignoreOrdering();
  D.takeOne({"b64"});
  I.AddressSpace = D.takeSpace();
  if (D.take("pending_count"))
    return D.compute(pendingCount, U32, {U64});
  if (D.takeAny({"init", "inval"})) {
    D.address(I.AddressSpace);
    D.sourceOr(U32, 0);
    I.Execute = initializeBarrier;
  } else if (D.takeAny({"test_wait", "try_wait"})) {
    I.Mode = D.take("parity");
    D.result(Pred);
    D.address(I.AddressSpace);
    D.source(I.Mode ? U32 : U64);
    D.sourceOr(U32, 0);
    I.Execute = testBarrier;
  } else {
    I.Mode = D.take("arrive_drop");
    decodeBarrierArrival(D, I.Mode || D.take("arrive"));
  }
}

/// Operands: destination, source, size, and perhaps a barrier.
static void copyBulk(Thread &T, Inst I) {
  uint64_t Size = T.read(I.Ops[2]);
  if (Size % 16)
    return T.fault("the size, " + Twine(Size) + ", is not a multiple of 16");
  if (Size == 0)
    return;
  uint8_t *To =
      T.access(I.AddressSpace, T.read(I.Ops[0]), Size, 16, Access::Write);
  const uint8_t *From =
      T.access(Space(I.Mode), T.read(I.Ops[1]), Size, 16, Access::Read);
  if (!To || !From)
    return;
  std::memmove(To, From, Size);
  if (I.Ops.size() == 4)
    updateBarrier(T, Space::Shared, I.Ops[3], [&](MemoryBarrier &B) {
      B.PendingBytes -= Size;
      B.completePhaseIfDone();
    });
}

static void decodeBulkCopy(Decoder &D) {
  if (D.takeAny({"commit_group", "wait_group", "prefetch"}))
    return decodeHint(D);
  if (D.take("tensor"))
    return D.reject("the interpreter does not model tensor maps");
  D.I.AddressSpace = D.takeSpace();
  Space From = D.takeSpace();
  D.I.Mode = uint8_t(From);
  D.address(D.I.AddressSpace);
  D.address(From);
  D.source(U32);
  if (D.takeOne({"bulk_group", "mbarrier::complete_tx::bytes"}))
    D.address(Space::Shared);
  ignoreCacheHints(D);
  D.I.Execute = copyBulk;
}

static void decodeAsyncCopy(Decoder &D) {
  Instruction &I = D.I;
  D.takeOne({"async"});
  if (D.take("bulk"))
    return decodeBulkCopy(D);
  if (D.take("commit_group")) {
    I.Execute = commitAsyncCopies;
  } else if (D.take("wait_all")) {
    I.Execute = waitForAllCopies;
  } else if (D.take("wait_group")) {
    D.source(U32);
    I.Execute = waitForCopyGroups;
  } else if (D.take("mbarrier")) {
    D.ignore({"arrive", "b64"});
    I.AddressSpace = D.takeSpace();
    D.sink();
    D.address(I.AddressSpace);
    // Without `.noinc`, the arrival is one more than the barrier expected.
    D.constant(D.take("noinc"));
    D.constant(0);
    I.Execute = arriveAfterCopies;
  } else {
    if (D.takeSpace() != Space::Shared || D.takeSpace() != Space::Global)
      D.reject("it copies to shared from global memory only");
    D.address(Space::Shared);
    D.address(Space::Global);
    D.source(U32);
    bool HasPolicy = I.Mnemonic.contains("cache_hint");
    bool HasExtent = D.operandsLeft() > size_t(HasPolicy);
    I.Mode = !HasExtent ||
             (D.nextIs(WrittenOperand::Single) && D.peek()->Terms[0].Bits == 1);
    if (HasExtent)
      D.source(I.Mode ? Pred : U32);
    else
      D.constant(0);
    ignoreCacheHints(D);
    I.Execute = startAsyncCopy;
  }
}

DecodeFunction findMemoryDecoder(StringRef Opcode) {
  return StringSwitch<DecodeFunction>(Opcode)
      .Cases({"ld", "ldu"}, decodeLoad)
      .Case("st", decodeStore)
      .Cases({"atom", "red"}, decodeAtomic)
      .Case("cvta", decodeConvertAddress)
      .Case("mapa", decodeMapAddress)
      .Case("isspacep", decodeTestSpace)
      .Case("cp", decodeAsyncCopy)
      .Case("mbarrier", decodeMemoryBarrier)
      .Cases({"fence", "membar", "prefetch", "prefetchu"}, decodeHint)
      .Cases({"applypriority", "discard", "createpolicy"}, decodeHint)
      .Cases({"pmevent", "setmaxnreg", "griddepcontrol"}, decodeHint)
      .Default(nullptr);
}

} // namespace ptxfold
