//===- Machine.cpp - Threads, warps and blocks ----------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Schedules a launch's threads, and checks their memory accesses.
//
//===----------------------------------------------------------------------===//

#include "Interpreter/Machine.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include <cstring>

using namespace llvm;

namespace ptxfold {

/// Local memory and registers together, for each thread.
static constexpr uint64_t MaxStackBytes = 2 << 20;

static std::string hex(uint64_t Value) {
  return "0x" + utohexstr(Value, /*LowerCase=*/true);
}

static std::string toText(Dim3 D) {
  return "(" + utostr(D.X) + "," + utostr(D.Y) + "," + utostr(D.Z) + ")";
}

std::string Thread::describe(const Twine &Message) const {
  const Instruction &I = current();
  return (Owner->M.FileName + ":" + Twine(I.Line) + ": thread " + toText(Id) +
          " of block " + toText(Owner->BlockId) + ": " + I.Mnemonic + ": " +
          Message)
      .str();
}

void Thread::fault(const Twine &Message, RunError::CauseType Cause) {
  Owner->fail(describe(Message), Cause);
}

static std::string describeOffset(uint64_t Address, uint64_t Base,
                                  uint64_t Size, StringRef What) {
  return (": offset " + Twine(int64_t(Address - Base)) + " of " + What +
          ", which has " + Twine(Size) + " bytes")
      .str();
}

/// Says what \p Address, which is valid nowhere in \p S, may have meant.
static std::string explainMiss(const Thread &T, Space S, uint64_t Address) {
  const Machine &Owner = *T.Owner;
  if (Space Window = Owner.Map.spaceOfGeneric(Address);
      S == Space::Global && Window != S)
    return (": it is a generic address of " + nameOf(Window) + " memory").str();
  if (S != Space::Global &&
      Owner.Map.variables(S).contains(uint32_t(Address - Owner.Map.window(S))))
    return ": it is a generic address";
  for (Space Other : {Space::Shared, Space::Const, Space::Param, Space::Local})
    if (Other != S && Owner.Map.variables(Other).contains(Address))
      return (": it is an address of the " + nameOf(Other) + " space").str();
  if (S == Space::Local)
    return describeOffset(Address, AddressMap::LocalBase, T.Local.size(),
                          "the thread's stack");
  const Memory::Object *Nearest = Owner.Objects.nearest(S, Address);
  // An address this far from everything was not meant for any object.
  constexpr uint64_t Far = uint64_t(1) << 36;
  if (!Nearest || Address == 0 || Address - Nearest->Address + Far > 2 * Far)
    return "";
  return describeOffset(Address, Nearest->Address, Nearest->Size,
                        Nearest->Description);
}

static bool permits(Space S, Access Kind) {
  if (Kind == Access::Read || S == Space::Global || S == Space::Shared)
    return true;
  return S == Space::Local && Kind == Access::Write;
}

/// The space that an access reaches, and its address there.
static std::pair<Space, uint64_t> resolve(const AddressMap &Map, Space S,
                                          uint64_t Address) {
  if (S == Space::Generic) {
    Space Home = Map.spaceOfGeneric(Address);
    return {Home, Address - Map.window(Home)};
  }
  // Only a kernel's parameters have a space of their own.
  bool IsInFrame = S == Space::Param && Address >= AddressMap::LocalBase;
  return {IsInFrame ? Space::Local : S, Address};
}

uint8_t *Thread::locate(Space S, uint64_t Address, uint64_t Size, Access Kind) {
  auto [Home, InHome] = resolve(Owner->Map, S, Address);
  if (ExternalMemory *External = Owner->L.External;
      External && (Home == Space::Const || Home == Space::Global))
    if (uint8_t *Bytes = External->find(InHome + Owner->Map.window(Home), Size,
                                        Kind != Access::Read))
      return Bytes;
  if (Home != Space::Local)
    return Owner->Objects.find(Home, InHome, Size);
  uint64_t Offset = InHome - AddressMap::LocalBase;
  return Offset < Local.size() && Size <= Local.size() - Offset ? &Local[Offset]
                                                                : nullptr;
}

uint8_t *Thread::access(Space S, uint64_t Address, uint64_t Size,
                        uint64_t Alignment, Access Kind) {
  auto [Home, InHome] = resolve(Owner->Map, S, Address);
  uint8_t *Bytes = locate(Home, InHome, Size, Kind);
  bool IsAligned = (Address & (Alignment - 1)) == 0;
  if (LLVM_LIKELY(Bytes && IsAligned && permits(Home, Kind)))
    return Bytes;

  bool IsForgiven =
      !Bytes && Owner->L.ForgivesStrays && Size <= Owner->Nowhere.size();
  Owner->Nowhere = {};
  if (IsForgiven && !Owner->FirstStray.empty())
    return Owner->Nowhere.data();

  std::string Problem;
  if (!Bytes)
    Problem = "is out of bounds" + explainMiss(*this, Home, InHome);
  else if (!IsAligned)
    Problem = "is not aligned to " + utostr(Alignment) + " bytes";
  else
    Problem = ("is not allowed in " + nameOf(Home) + " memory").str();
  static constexpr StringRef Verbs[] = {"read", "write", "atomic access"};
  Problem = (Twine(Size) + "-byte " + Verbs[unsigned(Kind)] + " at " +
             nameOf(S) + " address " + hex(Address) + " " + Problem)
                .str();
  if (IsForgiven) {
    Owner->FirstStray = describe(Problem);
    return Owner->Nowhere.data();
  }
  fault(Problem);
  return nullptr;
}

std::optional<uint64_t> Thread::allocateLocal(uint64_t Size,
                                              uint64_t Alignment) {
  uint64_t Start = alignTo(Local.size(), Alignment);
  if (Size > MaxStackBytes ||
      Start + Size + SlotStack.size() * sizeof(uint64_t) > MaxStackBytes) {
    fault("the thread's stack exceeds " + Twine(MaxStackBytes >> 20) + " MiB");
    return std::nullopt;
  }
  Local.resize(Start + Size, UnwrittenByte);
  return AddressMap::LocalBase + Start;
}

bool Thread::enter(const Function &Callee, const Instruction *Call) {
  size_t CallerLocalSize = Local.size();
  std::optional<uint64_t> Address =
      allocateLocal(Callee.FrameSize, Callee.FrameAlignment);
  if (!Address)
    return false;
  size_t FirstSlot = SlotStack.size();
  Frames.push_back({&Callee, Call, FirstSlot, CallerLocalSize, Local.size()});
  SlotStack.resize(FirstSlot + Callee.NumSlots, UnwrittenSlot);
  Slots = &SlotStack[FirstSlot];
  Slots[ZeroSlot] = 0;
  Slots[FrameSlot] = *Address;
  for (auto [Slot, Read] : Callee.SpecialSlots)
    Slots[Slot] = Read(*this);
  Next = Callee.Body.data();
  return true;
}

void Thread::leave() {
  Frame Done = Frames.back();
  Frames.pop_back();
  SlotStack.resize(Done.FirstSlot);
  Local.resize(Done.CallerLocalSize);
  Slots = &SlotStack[Frames.back().FirstSlot];
  Next = Done.Call + 1;
}

void Thread::completeAsyncCopies(uint64_t Group) {
  auto Copy = AsyncCopies.begin();
  for (; Copy != AsyncCopies.end() && Copy->Group < Group; ++Copy)
    std::memcpy(Copy->Destination, Copy->Bytes.data(), Copy->Size);
  AsyncCopies.erase(AsyncCopies.begin(), Copy);
}

void Thread::exit() {
  completeAsyncCopies();
  State = Exited;
}

void waitForMembers(Thread &T, const Instruction &I) {
  T.MemberMask = T.read(I.Ops.back());
  if (!(T.MemberMask >> T.lane() & 1))
    return T.fault("lane " + Twine(T.lane()) + " is not in the member mask " +
                   hex(T.MemberMask));
  T.State = Thread::AtWarpSync;
}

void waitForConvergence(Thread &T, const Instruction &) {
  T.State = Thread::Converging;
}

void Machine::fail(const Twine &Message, RunError::CauseType Why) {
  if (!failed()) {
    Failure = Message.str();
    Cause = Why;
  }
  for (Thread &T : Threads)
    T.State = Thread::Exited;
}

uint64_t Machine::allocateHeap(uint64_t Size) {
  AddressRange Heap = Map.heap();
  uint64_t Address = Heap.Begin + HeapUsed;
  if (Address >= Heap.End || Size > Heap.End - Address)
    return 0;
  HeapUsed += alignTo(Size, 16) + 16;
  Objects.add(Space::Global, {"a block from malloc", Address, Size});
  return Address;
}

void Machine::placeObjects(const Function &Kernel) {
  for (const Variable &V : M.Variables)
    if (!V.IsExternal)
      Objects.add(V.Home, {("'" + V.Name + "'").str(), V.Address, V.Size,
                           V.Initializer});
  Objects.add(Space::Shared, {"dynamic shared memory",
                              AddressMap::DynamicShared.Begin, L.SharedBytes});

  for (Mapping &Range : L.Mappings) {
    Space Home = Map.spaceOfGeneric(Range.Address);
    uint64_t Address = Range.Address - Map.window(Home);
    Objects.remove(Home, Address);
    Objects.add(Home, {"a mapping", Address, Range.Bytes.size(),
                       /*Initializer=*/{}, Range.Bytes.data()});
  }

  uint64_t BuffersEnd = 0;
  for (auto [Index, Arg, Formal] : enumerate(L.Arguments, Kernel.Parameters)) {
    std::string Name = "argument " + utostr(Index + 1);
    Memory::Object Value{Name, Formal.Where.Addend, Formal.Size};
    if (Arg.IsBuffer) {
      uint64_t Size = Arg.Bytes.size();
      std::optional<uint64_t> Address = Map.placeBuffer(Size, BuffersEnd);
      if (!Address)
        return fail(M.FileName + ": the buffers do not fit in a " +
                    Twine(M.AddressBits) + "-bit address space");
      BuffersEnd = *Address + Size;
      Objects.add(Space::Global, {"the buffer of " + Name, *Address, Size,
                                  /*Initializer=*/{}, Arg.Bytes.data()});
      Value.Storage = Argument::scalar(*Address).Bytes;
    } else {
      Value.Storage = Arg.Bytes;
    }
    Value.Bytes = Value.Storage.data();
    Objects.add(Space::Param, std::move(Value));
  }
}

void Machine::createThreads() {
  Dim3 Shape = L.Block;
  Threads.resize(size_t(Shape.X) * Shape.Y * Shape.Z);
  for (auto [Index, T] : enumerate(Threads)) {
    unsigned N = Index;
    T.Owner = this;
    T.LinearId = N;
    T.Id = {N % Shape.X, N / Shape.X % Shape.Y, N / Shape.X / Shape.Y};
  }
}

MutableArrayRef<Thread> Machine::warpAt(size_t FirstThread) {
  return MutableArrayRef(Threads).drop_front(FirstThread).take_front(WarpSize);
}

template <typename Fn>
static uint32_t lanesWhere(ArrayRef<Thread> Warp, Fn Holds) {
  uint32_t Mask = 0;
  for (auto [Lane, T] : enumerate(Warp))
    Mask |= uint32_t(Holds(T)) << Lane;
  return Mask;
}

static bool isLive(const Thread &T) { return T.State != Thread::Exited; }

void Machine::releaseBarriers() {
  for (Barrier &B : Barriers) {
    if (!B.ArrivedWarps || failed())
      continue;
    unsigned Expected = B.ExpectedWarps;
    if (!Expected)
      for (size_t First = 0; First < Threads.size(); First += WarpSize)
        Expected += any_of(warpAt(First), isLive);
    if (B.ArrivedWarps < Expected)
      continue;
    for (Thread *T : B.Waiting) {
      T->State = Thread::Running;
      if (B.Release)
        B.Release(*T, B);
    }
    B = {};
  }
}

void Machine::runSlice(Thread &T) {
  uint64_t Budget = std::min(L.SliceLength, L.StepLimit - Steps);
  if (Budget == 0) {
    ++T.Next;
    return T.fault("the kernel has not ended after " + Twine(L.StepLimit) +
                       " instructions, the step limit",
                   RunError::StepLimit);
  }
  T.State = Thread::Running;
  uint64_t Done = 0;
  do {
    const Instruction &I = *T.Next++;
    if ((T.Slots[I.Guard.Slot] + I.Guard.Addend) & 1)
      I.Execute(T, I);
  } while (++Done < Budget && T.State == Thread::Running);
  Steps += Done;
}

static void execute(const WarpGroup &Group) {
  Group.forEach([](Thread &T) { T.State = Thread::Running; });
  Group.first().current().Gathered(Group);
}

/// Executes each `.sync` instruction whose members have all come or exited.
/// They may have come to different copies of it.
bool Machine::gatherMembers(MutableArrayRef<Thread> Warp) {
  uint32_t Waiting = lanesWhere(
      Warp, [](const Thread &T) { return T.State == Thread::AtWarpSync; });
  bool Progress = false;
  while (Waiting && !failed()) {
    const Thread &Leader = Warp[countr_zero(Waiting)];
    const Instruction &I = Leader.current();
    uint32_t Arrived = lanesWhere(Warp, [&](const Thread &T) {
      return T.State == Thread::AtWarpSync &&
             T.MemberMask == Leader.MemberMask &&
             (T.Next == Leader.Next ||
              (T.current().Mnemonic == I.Mnemonic &&
               T.current().Ops.size() == I.Ops.size()));
    });
    Waiting &= ~Arrived;
    if (Arrived == (Leader.MemberMask & lanesWhere(Warp, isLive))) {
      execute({Warp, Arrived});
      Progress = true;
    }
  }
  return Progress;
}

/// Resumes the lanes that are furthest behind, so that the paths of a
/// structured branch reconverge. It periodically resumes every lane, because
/// those behind may be waiting in a loop for those ahead.
bool Machine::gatherConverged(MutableArrayRef<Thread> Warp) {
  constexpr unsigned Patience = 1024;
  bool Progress = false;
  while (true) {
    const Thread *Last = nullptr;
    for (const Thread &T : Warp)
      if (T.State == Thread::Converging &&
          (!Last || T.Frames.size() > Last->Frames.size() ||
           (T.Frames.size() == Last->Frames.size() &&
            T.current().Line < Last->current().Line)))
        Last = &T;
    if (!Last) {
      Convergences = 0;
      return Progress;
    }
    uint32_t Mask = lanesWhere(Warp, [&](const Thread &T) {
      return T.State == Thread::Converging && T.Next == Last->Next;
    });
    execute({Warp, Mask});
    Progress = true;
    bool OthersWait = any_of(
        Warp, [](const Thread &T) { return T.State == Thread::Converging; });
    if (OthersWait && ++Convergences < Patience)
      return true;
  }
}

/// Gives each lane a time slice. Returns false if no lane made progress.
bool Machine::runWarp(MutableArrayRef<Thread> Warp) {
  bool Progress = false, Exits = false;
  for (size_t Turn = 0; Turn < Warp.size(); ++Turn) {
    Thread &T = Warp[L.Backwards ? Warp.size() - 1 - Turn : Turn];
    if (T.State != Thread::Running && T.State != Thread::Yielded)
      continue;
    runSlice(T);
    Progress = true;
    Exits |= !isLive(T);
  }
  if (Exits)
    releaseBarriers();
  return gatherMembers(Warp) || gatherConverged(Warp) || Progress;
}

void Machine::runBlock(const Function &Kernel, Dim3 Id) {
  BlockId = Id;
  Objects.resetShared();
  Barriers = {};
  MutableArrayRef<Thread> Started =
      MutableArrayRef(Threads).take_front(L.OnlyThreads);
  // The others are at no barrier that could release them.
  for (Thread &T : drop_begin(Threads, Started.size()))
    T.State = Thread::AtBarrier;
  for (Thread &T : Started) {
    T.SlotStack.clear();
    T.Local.clear();
    T.Frames.clear();
    T.State = Thread::Running;
    // The parser keeps a frame within the stack's limit, so this cannot fault.
    T.enter(Kernel, /*Call=*/nullptr);
  }

  size_t Warps = divideCeil(Started.size(), WarpSize);
  for (bool Progress = true; Progress;) {
    Progress = false;
    for (size_t Turn = 0; Turn < Warps; ++Turn)
      Progress |=
          runWarp(warpAt((L.Backwards ? Warps - 1 - Turn : Turn) * WarpSize));
  }
  auto *Stuck = find_if(Started, isLive);
  if (Stuck != Started.end())
    Stuck->fault("deadlock: the threads that this one waits for never come",
                 RunError::Deadlock);
}

void Machine::runGrid(const Function &Kernel) {
  if (L.OnlyBlock)
    return runBlock(Kernel, *L.OnlyBlock);
  for (uint32_t Z = 0; Z < L.Grid.Z && !failed(); ++Z)
    for (uint32_t Y = 0; Y < L.Grid.Y && !failed(); ++Y)
      for (uint32_t X = 0; X < L.Grid.X && !failed(); ++X)
        runBlock(Kernel, {X, Y, Z});
}

Expected<Statistics> Machine::run(const Function &Kernel) {
  placeObjects(Kernel);
  createThreads();
  if (!failed())
    runGrid(Kernel);
  if (failed())
    return make_error<RunError>(Cause, Failure);
  return Statistics{Steps, FirstStray, DividesByZero};
}

template <uint64_t Value> static uint64_t always(const Thread &) {
  return Value;
}

template <uint32_t Dim3::*Axis>
static SpecialRegister findVectorRegister(StringRef Name) {
  using T = const Thread &;
  return StringSwitch<SpecialRegister>(Name)
      .Case("%tid", [](T Self) -> uint64_t { return Self.Id.*Axis; })
      .Case("%ntid",
            [](T Self) -> uint64_t { return Self.Owner->L.Block.*Axis; })
      // Each block is a cluster of its own.
      .Cases({"%ctaid", "%clusterid"},
             [](T Self) -> uint64_t { return Self.Owner->BlockId.*Axis; })
      .Cases({"%nctaid", "%nclusterid"},
             [](T Self) -> uint64_t { return Self.Owner->L.Grid.*Axis; })
      .Case("%cluster_ctaid", always<0>)
      .Case("%cluster_nctaid", always<1>)
      .Default(nullptr);
}

SpecialRegister findSpecialRegister(StringRef Name, unsigned Component) {
  if (Component == 1)
    return findVectorRegister<&Dim3::Y>(Name);
  if (Component == 2)
    return findVectorRegister<&Dim3::Z>(Name);
  if (Component == 3)
    return findVectorRegister<&Dim3::X>(Name) ? always<0> : nullptr;

  using T = const Thread &;
  static constexpr uint64_t One = 1;
  return StringSwitch<SpecialRegister>(Name)
      .Case("%laneid", [](T Self) -> uint64_t { return Self.lane(); })
      .Case("%warpid",
            [](T Self) -> uint64_t { return Self.LinearId / WarpSize; })
      .Case("%nwarpid", always<64>)
      .Case("%lanemask_eq", [](T Self) { return One << Self.lane(); })
      .Case("%lanemask_lt", [](T Self) { return (One << Self.lane()) - 1; })
      .Case("%lanemask_le", [](T Self) { return (2 * One << Self.lane()) - 1; })
      .Case("%lanemask_gt", [](T Self) { return -(2 * One << Self.lane()); })
      .Case("%lanemask_ge", [](T Self) { return -(One << Self.lane()); })
      .Case("%dynamic_smem_size",
            [](T Self) -> uint64_t { return Self.Owner->L.SharedBytes; })
      .Cases({"%smid", "%cluster_ctarank", "%is_explicit_cluster"}, always<0>)
      .Cases({"%nsmid", "%gridid", "%cluster_nctarank"}, always<1>)
      .Default(findVectorRegister<&Dim3::X>(Name));
}

} // namespace ptxfold
