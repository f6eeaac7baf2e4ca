//===- Loops.cpp - Inner loops by the work that they do -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Two loops are paired by the proportions of their arithmetic and of the words
// that they access, which neither unrolling nor vectorization changes:
//
//   4 x (LDG, FADD)        1 word read for each operation
//   LDG.128, 4 x FADD      the same, so these two are paired
//
//===----------------------------------------------------------------------===//

#include "Loops.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include <cmath>

using namespace llvm;

namespace ptxfold::compare {

static auto arithmetic() { return seq<int>(LoopProfile::GlobalWordsRead); }

static double sizeOfMix(const LoopProfile &Loop) { return sum_of(Loop.Mix); }

double LoopProfile::work() const {
  double Operations = 0;
  for (int Kind : arithmetic())
    Operations += Mix[Kind];
  return Operations != 0 ? Operations : sizeOfMix(*this);
}

static void addArithmetic(StringRef Opcode, LoopProfile &Loop) {
  if (Opcode.ends_with("MMA")) {
    ++Loop.Mix[LoopProfile::MatrixOperations];
    return;
  }
  StringRef Operation = Opcode.drop_front().take_front(3);
  if (is_contained({"ADD", "MUL", "FMA"}, Operation))
    Loop.Mix[Opcode[0] == 'H'   ? LoopProfile::HalfOperations
             : Opcode[0] == 'F' ? LoopProfile::FloatOperations
                                : LoopProfile::DoubleOperations] +=
        Operation == "FMA" ? 2 : 1;
}

/// A generic access counts as a global one. A local one is no work: it is what
/// a compiler adds.
static void addWords(const Instruction &I, LoopProfile &Loop) {
  StringRef Opcode = I.Opcode;
  if (Opcode == "LDL" || Opcode == "STL")
    return;
  bool Reads = Opcode.contains("LD");
  LoopProfile::Ingredient Kind =
      Reads ? LoopProfile::GlobalWordsRead : LoopProfile::GlobalWordsWritten;
  if (Opcode.contains("LDC"))
    Kind = LoopProfile::ConstantWordsRead;
  else if (is_contained({"LDS", "LDSM", "STS", "STSM", "ATOMS"}, Opcode))
    Kind =
        Reads ? LoopProfile::SharedWordsRead : LoopProfile::SharedWordsWritten;
  Loop.Mix[Kind] += I.AccessBytes / 4.0;
}

/// Loads return in order, so to wait for one is to wait for all before it.
static unsigned findBytesInFlight(ArrayRef<Instruction *> Body) {
  SmallVector<const Instruction *> Pending;
  unsigned Most = 0;
  for (const Instruction *I : Body) {
    auto IsNeeded = [&](const Instruction *Load) {
      return any_of(Load->Writes, [&](Register Reg) {
        return is_contained(I->Reads, Reg) || is_contained(I->Stored, Reg);
      });
    };
    Pending.erase(Pending.begin(), find_if(reverse(Pending), IsNeeded).base());
    if (I->Opcode != "LDG" && I->Opcode != "LD")
      continue;
    Pending.push_back(I);
    unsigned Bytes = 0;
    for (const Instruction *Load : Pending)
      Bytes += Load->AccessBytes;
    Most = std::max(Most, Bytes);
  }
  return Most;
}

LoopProfile profileLoop(ArrayRef<Instruction *> Body) {
  LoopProfile Loop;
  Loop.Instructions = Body.size();
  Loop.BytesInFlight = findBytesInFlight(Body);
  for (const Instruction *I : Body) {
    Loop.AddressInstructions += I->ComputesAddress;
    if (I->Kind == InstructionKind::Access) {
      ++Loop.Accesses;
      addWords(*I, Loop);
    } else if (I->Kind == InstructionKind::Other) {
      addArithmetic(I->Opcode, Loop);
    }
  }
  return Loop;
}

static const LoopProfile *
findLargest(ArrayRef<LoopProfile> Loops,
            function_ref<bool(const LoopProfile &)> Qualifies) {
  const LoopProfile *Largest = nullptr;
  for (const LoopProfile &Loop : Loops)
    if (sizeOfMix(Loop) > (Largest ? sizeOfMix(*Largest) : 0) &&
        Qualifies(Loop))
      Largest = &Loop;
  return Largest;
}

const LoopProfile *findMainLoop(ArrayRef<LoopProfile> Loops) {
  return findLargest(Loops, [](const LoopProfile &) { return true; });
}

static bool haveSameArithmetic(const LoopProfile &A, const LoopProfile &B) {
  return all_of(arithmetic(), [&](int Kind) {
    return (A.Mix[Kind] == 0) == (B.Mix[Kind] == 0);
  });
}

/// From 0 for the same proportions to 2 for no ingredient in common.
static double mixDistance(const LoopProfile &A, const LoopProfile &B) {
  double Sum = 0;
  for (auto [InA, InB] : zip(A.Mix, B.Mix))
    Sum += std::abs(InA / sizeOfMix(A) - InB / sizeOfMix(B));
  return Sum;
}

const LoopProfile *findCounterpart(const LoopProfile &Ours,
                                   ArrayRef<LoopProfile> Theirs) {
  constexpr double Alike = 0.08, Related = 0.7;
  if (const LoopProfile *Same =
          findLargest(Theirs, [&](const LoopProfile &Loop) {
            return haveSameArithmetic(Ours, Loop) &&
                   mixDistance(Ours, Loop) < Alike;
          }))
    return Same;
  // The proportions change when a compiler keeps a value in a register.
  const LoopProfile *Main = findMainLoop(Theirs);
  return Main && haveSameArithmetic(Ours, *Main) &&
                 mixDistance(Ours, *Main) < Related
             ? Main
             : nullptr;
}

} // namespace ptxfold::compare
