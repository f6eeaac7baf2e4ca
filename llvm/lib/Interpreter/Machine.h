//===- Machine.h - Threads, warps and blocks --------------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The state of a running kernel. Blocks run one after another. Within a block,
// each thread runs on its own until it has to wait or its time slice ends.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_INTERPRETER_MACHINE_H
#define PTXFOLD_INTERPRETER_MACHINE_H

#include "Interpreter/Memory.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace ptxfold {

class Machine;

inline constexpr unsigned WarpSize = 32;

enum class Access { Read, Write, Atomic };

struct Thread {
  enum StateType : uint8_t {
    Running,
    /// Gave up the rest of its time slice.
    Yielded,
    /// Waits for the lanes in MemberMask.
    AtWarpSync,
    /// Waits for any lanes that reach the same instruction.
    Converging,
    AtBarrier,
    Exited,
  };

  struct Frame {
    const Function *Callee;
    /// Null for the kernel.
    const Instruction *Call;
    size_t FirstSlot;
    /// The size of local memory before the call, and after its prologue.
    size_t CallerLocalSize, LocalSize;
  };

  /// A `cp.async` that has not been waited for.
  struct AsyncCopy {
    uint8_t *Destination;
    std::array<uint8_t, 16> Bytes;
    unsigned Size;
    uint64_t Group;
  };

  const Instruction *Next = nullptr;
  /// The innermost frame's part of SlotStack.
  uint64_t *Slots = nullptr;
  StateType State = Exited;
  bool Carry = false;
  uint32_t MemberMask = 0;
  Machine *Owner = nullptr;
  Dim3 Id;
  unsigned LinearId = 0;
  std::vector<uint64_t> SlotStack;
  std::vector<uint8_t> Local;
  std::vector<Frame> Frames;
  std::vector<AsyncCopy> AsyncCopies;
  uint64_t CommittedGroups = 0;

  uint64_t read(const Operand &Op) const {
    return Op.Ty.extend(Slots[Op.Slot] + Op.Addend);
  }
  void write(const Operand &Op, uint64_t Value) { Slots[Op.Slot] = Value; }

  /// The instruction that the thread executes or waits at, and its operands.
  const Instruction &current() const { return Next[-1]; }
  uint64_t read(unsigned Index) const { return read(current().Ops[Index]); }
  void write(unsigned Index, uint64_t V) { write(current().Ops[Index], V); }

  const Function &function() const { return *Frames.back().Callee; }
  unsigned lane() const { return LinearId % WarpSize; }

  /// The bytes at an address, or null if they are not all within one object.
  uint8_t *locate(Space S, uint64_t Address, uint64_t Size,
                  Access Kind = Access::Read);
  /// The same, but it faults and returns null if the access is wrong.
  /// \p Alignment is a power of two.
  uint8_t *access(Space S, uint64_t Address, uint64_t Size, uint64_t Alignment,
                  Access Kind);
  /// Grows local memory, and gives the new part's address. May fault.
  std::optional<uint64_t> allocateLocal(uint64_t Size, uint64_t Alignment);
  /// Pushes a frame and jumps to \p Callee. False after a fault.
  bool enter(const Function &Callee, const Instruction *Call);
  void leave();
  /// Performs the copies of the groups before \p Group.
  void completeAsyncCopies(uint64_t Group = UINT64_MAX);
  void exit();
  /// Says where the thread is, and then \p Message.
  std::string describe(const Twine &Message) const;
  /// Ends the run with an error about the current instruction.
  void fault(const Twine &Message, RunError::CauseType Cause = RunError::Fault);
};

/// The lanes of a warp that execute an instruction together.
struct WarpGroup {
  llvm::MutableArrayRef<Thread> Warp;
  uint32_t Mask;

  bool has(unsigned Lane) const { return Mask >> Lane & 1; }
  Thread &first() const { return Warp[llvm::countr_zero(Mask)]; }
  template <typename Fn> void forEach(Fn Visit) const {
    for (uint32_t Rest = Mask; Rest; Rest &= Rest - 1)
      Visit(Warp[llvm::countr_zero(Rest)]);
  }
};

/// One of a block's named barriers.
struct Barrier {
  unsigned ArrivedWarps = 0;
  /// 0 stands for every warp that has not exited.
  unsigned ExpectedWarps = 0;
  /// How many threads brought a predicate, and how many a true one.
  unsigned Votes = 0, TrueVotes = 0;
  std::vector<Thread *> Waiting;
  /// Gives a waiting thread its result.
  void (*Release)(Thread &, const Barrier &) = nullptr;
};

class Machine {
public:
  static constexpr unsigned NumBarriers = 16;

  Machine(const Module &M, Launch &L) : M(M), L(L), Map(M.AddressBits) {}

  llvm::Expected<Statistics> run(const Function &Kernel);

  /// Keeps the first message, and stops every thread.
  void fail(const Twine &Message, RunError::CauseType Why = RunError::Fault);
  bool failed() const { return !Failure.empty(); }
  /// Releases the barriers at which all expected threads have arrived.
  void releaseBarriers();
  /// Returns 0 if the heap is full.
  uint64_t allocateHeap(uint64_t Size);

  const Module &M;
  Launch &L;
  const AddressMap Map;
  Memory Objects;
  Dim3 BlockId;
  std::array<Barrier, NumBarriers> Barriers;
  /// Brought up to date after each time slice.
  uint64_t Steps = 0;
  std::string FirstStray;
  bool DividesByZero = false;
  /// What a forgiven access reaches.
  std::array<uint8_t, 32> Nowhere;

private:
  void placeObjects(const Function &Kernel);
  void createThreads();
  void runBlock(const Function &Kernel, Dim3 Id);
  void runGrid(const Function &Kernel);
  bool runWarp(llvm::MutableArrayRef<Thread> Warp);
  void runSlice(Thread &T);
  bool gatherMembers(llvm::MutableArrayRef<Thread> Warp);
  bool gatherConverged(llvm::MutableArrayRef<Thread> Warp);
  llvm::MutableArrayRef<Thread> warpAt(size_t FirstThread);

  std::vector<Thread> Threads;
  uint64_t HeapUsed = 0;
  unsigned Convergences = 0;
  std::string Failure;
  RunError::CauseType Cause = RunError::Fault;
};

/// Handlers that make a thread wait until Instruction::Gathered can run: for
/// the lanes that the last operand names, or for any lanes that reach it.
void waitForMembers(Thread &T, const Instruction &I);
void waitForConvergence(Thread &T, const Instruction &I);

/// Returns null if \p Name is not a special register. \p Component is 0 for
/// `.x` or for none.
SpecialRegister findSpecialRegister(StringRef Name, unsigned Component);

} // namespace ptxfold

#endif // PTXFOLD_INTERPRETER_MACHINE_H
