//===- ControlInstructions.cpp - Branches, loads and stores ---------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Global, local and generic accesses share one address space. The stack pointer
// starts at zero, so local memory lies just below 2^32.
//
//===----------------------------------------------------------------------===//

#include "Decoder.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace ptxfold::sass;

static constexpr unsigned InstructionSize = 16;

/// Reconvergence means nothing to one thread.
static Action decodeNothing(Decoder &D) {
  D.takeOneOf({"RECONVERGENT", "RELIABLE", "ALL"});
  while (D.operandsLeft())
    D.next();
  return [](Thread &) {};
}

/// Only moves of reconvergence barriers, whose contents nothing else reads.
static Action decodeBarrierMove(Decoder &D) {
  D.take("32");
  D.take("CLEAR");
  return decodeNothing(D);
}

static Action decodeExit(Decoder &) {
  return [](Thread &T) { T.State = Thread::Exited; };
}

/// A call is a branch, as the caller puts the return address in a register.
static Action decodeBranch(Decoder &D) {
  D.takeOneOf({"U", "REL"});
  D.takeOneOf({"NOINC", "ANY"});
  Operand Condition = D.atPredicate() ? D.source() : Operand{Zero, 1};
  return [=, Target = D.label()](Thread &T) {
    if (Condition.read(T))
      T.Next = Target;
  };
}

static Action decodeReturn(Decoder &D) {
  D.take("REL");
  D.take("NODEC");
  Operand Offset = D.source();
  return [=, Base = D.label()](Thread &T) {
    T.Next = Base + Offset.read(T) / InstructionSize;
  };
}

/// The distance is from the next instruction.
static Action decodeIndirectBranch(Decoder &D) {
  Operand Offset = D.source(), Distance = D.optionalSource();
  return [=](Thread &T) {
    T.Next += int32_t(Offset.read(T) + Distance.read(T)) / int(InstructionSize);
  };
}

namespace {
struct Access {
  explicit Access(Decoder &D) : IsLocal(D.opcode().ends_with("L")) {
    D.take("E");
    D.takeOneOf({"CONSTANT", "STRONG", "LU"});
    D.takeOneOf({"SYS", "GPU", "SM"});
    constexpr unsigned Sizes[] = {1, 2, 1, 2, 4, 8, 16};
    unsigned Type =
        D.takeOneOf({"S8", "S16", "U8", "U16", "32", "64", "128"}).value_or(4);
    Size = Sizes[Type];
    IsSigned = Type < 2;
  }

  uint8_t *locate(Thread &T) const {
    uint64_t Address = 0;
    for (const Operand &Term : Terms)
      Address += Term.read(T);
    return T.find(T.Memory, IsLocal ? Lo_32(Address) : Address, Size);
  }

  bool IsLocal, IsSigned;
  unsigned Size;
  SmallVector<Operand, 3> Terms;
};
} // namespace

static Action decodeLoad(Decoder &D) {
  Access From(D);
  uint32_t First = D.result().Register;
  From.Terms = D.address();
  return [=](Thread &T) {
    const uint8_t *Bytes = From.locate(T);
    uint32_t &Word = T.Registers[First] = 0;
    memcpy(&Word, Bytes, From.Size);
    if (From.IsSigned)
      Word = SignExtend32(Word, 8 * From.Size);
  };
}

static Action decodeStore(Decoder &D) {
  Access To(D);
  To.Terms = D.address();
  return [=, First = D.source().Register](Thread &T) {
    memcpy(To.locate(T), &T.Registers[First], To.Size);
  };
}

DecodeFunction ptxfold::sass::findControlInstruction(StringRef Opcode) {
  return StringSwitch<DecodeFunction>(Opcode)
      .Cases({"NOP", "BSSY", "BSYNC", "BREAK", "WARPSYNC", "YIELD"},
             decodeNothing)
      .Cases({"BRA", "CALL"}, decodeBranch)
      .Cases({"BRX", "BRXU"}, decodeIndirectBranch)
      .Cases({"LD", "LDG", "LDL"}, decodeLoad)
      .Cases({"ST", "STG", "STL"}, decodeStore)
      .Case("BMOV", decodeBarrierMove)
      .Case("EXIT", decodeExit)
      .Case("RET", decodeReturn)
      .Default(nullptr);
}
