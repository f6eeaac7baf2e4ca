//===- Metrics.cpp - What a kernel's machine code costs -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Builds a kernel's control-flow graph, then finds its inner loops and the
// backward slice of its addresses. An integer instruction is in the slice if
// its result may reach the address of an access on any path:
//
//   IADD3 R0, R0, 0x1, RZ         in the slice, because it reaches R2
//   IMAD.WIDE R2, R0, 0x4, R4     in the slice
//   IADD3 R6, R7, 0x1, RZ         not in the slice: it is only stored
//   STG.E [R2.64], R6
//
// Calls are not edges, so each function is analyzed on its own.
//
//===----------------------------------------------------------------------===//

#include "Metrics.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringMap.h"
#include <deque>

using namespace llvm;

namespace {

struct Block {
  /// Positions in the kernel's code.
  unsigned Begin = 0, End = 0;
  SmallVector<const Block *, 2> Predecessors, Successors;
};

} // namespace

template <> struct llvm::GraphTraits<const Block *> {
  using NodeRef = const Block *;
  using ChildIteratorType = const NodeRef *;
  static NodeRef getEntryNode(NodeRef B) { return B; }
  // NOLINTBEGIN(readability-identifier-naming)
  static auto child_begin(NodeRef B) { return B->Successors.begin(); }
  static auto child_end(NodeRef B) { return B->Successors.end(); }
  // NOLINTEND(readability-identifier-naming)
};

namespace ptxfold::compare {
namespace {

struct FlowGraph {
  /// An empty block that leads to the kernel and to each of its subroutines.
  Block Root;
  std::deque<Block> Blocks;
  std::vector<const Block *> BlockAt;

  explicit FlowGraph(ArrayRef<Instruction> Code);
  FlowGraph(const FlowGraph &) = delete;
};

/// Follows registers back from addresses to every write that may reach them.
class AddressSlicer {
public:
  AddressSlicer(MutableArrayRef<Instruction> Code, const FlowGraph &Graph);
  void run();

private:
  /// A register whose value just before Position is part of an address.
  struct Demand {
    Register Reg;
    const Block *Where;
    unsigned Position;
    std::optional<Guard> Condition;
  };

  ArrayRef<unsigned> writesBetween(Register Reg, unsigned Begin,
                                   unsigned End) const;
  void demandOperands(unsigned Position);
  void include(unsigned Position);
  void satisfy(const Demand &D);

  MutableArrayRef<Instruction> Code;
  const FlowGraph &Graph;
  DenseMap<Register, std::vector<unsigned>> WritePositions;
  SmallVector<Demand> Pending;
  DenseSet<std::pair<Register, const Block *>> DemandedAtEnd;
  BitVector Included;
};

using BlockSet = SetVector<const Block *>;

} // namespace

FlowGraph::FlowGraph(ArrayRef<Instruction> Code) {
  StringMap<Block *> Labelled;
  bool Ended = true;
  for (auto [Position, I] : enumerate(Code)) {
    if (Ended || !I.Labels.empty())
      Blocks.emplace_back().Begin = Position;
    Blocks.back().End = Position + 1;
    BlockAt.push_back(&Blocks.back());
    for (StringRef Label : I.Labels)
      Labelled[Label] = &Blocks.back();
    Ended = !I.FallsThrough || !I.Targets.empty();
  }

  auto Connect = [](Block &From, Block &To) {
    From.Successors.push_back(&To);
    To.Predecessors.push_back(&From);
  };
  for (auto [Index, B] : enumerate(Blocks)) {
    const Instruction &Last = Code[B.End - 1];
    for (StringRef Target : Last.Targets)
      if (Block *To = Labelled.lookup(Target))
        Connect(B, *To);
    if (Last.FallsThrough && B.End != Code.size())
      Connect(B, Blocks[Index + 1]);
  }
  for (Block &B : Blocks)
    if (B.Begin == 0 || B.Predecessors.empty())
      Connect(Root, B);
}

AddressSlicer::AddressSlicer(MutableArrayRef<Instruction> Code,
                             const FlowGraph &Graph)
    : Code(Code), Graph(Graph), Included(Code.size()) {
  for (auto [Position, I] : enumerate(Code))
    for (Register Reg : I.Writes)
      WritePositions[Reg].push_back(Position);
}

ArrayRef<unsigned> AddressSlicer::writesBetween(Register Reg, unsigned Begin,
                                                unsigned End) const {
  auto Found = WritePositions.find(Reg);
  if (Found == WritePositions.end())
    return {};
  ArrayRef<unsigned> All = Found->second;
  return {lower_bound(All, Begin), lower_bound(All, End)};
}

void AddressSlicer::demandOperands(unsigned Position) {
  const Instruction &I = Code[Position];
  for (Register Reg : I.Reads)
    Pending.push_back({Reg, Graph.BlockAt[Position], Position, I.Condition});
}

void AddressSlicer::include(unsigned Position) {
  if (Included.test(Position))
    return;
  Included.set(Position);
  Instruction &I = Code[Position];
  I.ComputesAddress = I.Kind == InstructionKind::Integer;
  if (I.ComputesAddress || I.Kind == InstructionKind::DivisionStep)
    demandOperands(Position);
}

void AddressSlicer::satisfy(const Demand &D) {
  ArrayRef<unsigned> Writes = writesBetween(D.Reg, D.Where->Begin, D.Position);
  // A guarded write hides earlier ones only from a reader with the same guard.
  if (!Writes.empty() && D.Condition &&
      Code[Writes.back()].Condition == D.Condition &&
      writesBetween(D.Condition->Predicate, Writes.back(), D.Position).empty())
    return include(Writes.back());

  for (unsigned Write : reverse(Writes)) {
    include(Write);
    if (!Code[Write].Condition)
      return;
  }
  for (const Block *From : D.Where->Predecessors)
    if (DemandedAtEnd.insert({D.Reg, From}).second)
      Pending.push_back({D.Reg, From, From->End, std::nullopt});
}

void AddressSlicer::run() {
  for (auto [Position, I] : enumerate(Code))
    if (I.Kind == InstructionKind::Access)
      demandOperands(Position);
  while (!Pending.empty())
    satisfy(Pending.pop_back_val());
}

/// Header and the blocks that reach Latch without passing it. They include
/// the root unless Header dominates Latch.
static BlockSet findBlocksBetween(const Block *Header, const Block *Latch) {
  BlockSet Body;
  Body.insert(Header);
  Body.insert(Latch);
  for (unsigned Next = 1; Next < Body.size(); ++Next)
    Body.insert_range(Body[Next]->Predecessors);
  return Body;
}

/// The natural loops that contain no other, in the order of their headers.
static std::vector<BlockSet> findInnerLoops(const FlowGraph &Graph) {
  DenseMap<const Block *, BlockSet> Loops;
  DenseSet<const Block *> Finished;
  for (const Block *Latch : post_order(&Graph.Root)) {
    for (const Block *Header : Latch->Successors) {
      if (Finished.contains(Header))
        continue;
      BlockSet Body = findBlocksBetween(Header, Latch);
      if (!Body.contains(&Graph.Root))
        Loops[Header].set_union(Body);
    }
    Finished.insert(Latch);
  }

  std::vector<BlockSet> Inner;
  auto IsHeader = [&](const Block *B) { return Loops.contains(B); };
  for (const Block &B : Graph.Blocks)
    if (IsHeader(&B) && count_if(Loops.at(&B), IsHeader) == 1)
      Inner.push_back(Loops.at(&B));
  return Inner;
}

/// Every compiler calls ptxas's own subroutines for the rare cases of division.
static bool callsFunction(const Instruction &I) {
  StringRef Text = I.Text;
  return I.Opcode == "CALL" && I.Targets.empty() &&
         !Text.contains("$__internal") && !Text.contains("(__cuda_");
}

static void addInstruction(const Instruction &I, Counts &Sum) {
  bool IsAccess = I.Kind == InstructionKind::Access;
  ++Sum.Total;
  Sum.Address += I.ComputesAddress;
  Sum.Accesses += IsAccess;
  Sum.Local += IsAccess && is_contained({"LDL", "STL"}, I.Opcode);
  Sum.Generic += is_contained({"LD", "ST", "ATOM"}, I.Opcode);
  // Bank 0 holds the parameters.
  Sum.IndexedConstant +=
      IsAccess && I.Opcode == "LDC" && !StringRef(I.Text).contains("c[0x0]");
  Sum.Calls += callsFunction(I);
  Sum.Fences += I.Opcode == "MEMBAR";
}

Metrics measure(MutableArrayRef<Instruction> Code) {
  FlowGraph Graph(Code);
  AddressSlicer(Code, Graph).run();
  Metrics Result;
  for (const Instruction &I : Code)
    addInstruction(I, Result.Whole);

  for (const BlockSet &Loop : findInnerLoops(Graph)) {
    std::vector<Instruction *> Body;
    for (const Block *B : Loop)
      append_range(Body,
                   make_pointer_range(Code.slice(B->Begin, B->End - B->Begin)));
    sort(Body);
    LoopProfile &Profile = Result.Loops.emplace_back(profileLoop(Body));
    Profile.Number = Result.Loops.size();
    for (Instruction *I : Body)
      I->Loop = Profile.Number;
  }
  if (const LoopProfile *Main = findMainLoop(Result.Loops))
    Result.MainLoop = *Main;
  return Result;
}

void Metrics::pairMainLoop(const Metrics &WithPTXFold) {
  if (!WithPTXFold.MainLoop)
    return;
  if (const LoopProfile *Same = findCounterpart(*WithPTXFold.MainLoop, Loops)) {
    MainLoop = *Same;
    IsMainLoopPaired = true;
  }
}

} // namespace ptxfold::compare
