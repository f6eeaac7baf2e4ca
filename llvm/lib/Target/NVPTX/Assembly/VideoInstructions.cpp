//===- VideoInstructions.cpp - Bytes and halves within a word -------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// clang writes __vaddss4, __vmaxs4 and their kin as PTX's SIMD video
// instructions, which ptxas emulates one lane at a time. Arithmetic on the
// whole word is shorter. With H as the top bit of each lane:
//
//   vadd4.s32.s32.s32 d, a, b, c;   =>   ((a & ~H) + (b & ~H)) ^ ((a ^ b) & H)
//
// The assembly must be that one instruction, not volatile, with one signedness,
// and with no lane selectors, mask or accumulation. It then ignores c.
//
//===----------------------------------------------------------------------===//

#include "Assembly/Assembly.h"
#include "Assembly/SimpleAssembly.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace llvm::ptxfold;

namespace {
/// Builds operations on the lanes of a word. A condition is a word in which
/// only the top bit of each lane has meaning.
class Lanes {
public:
  Lanes(Instruction &Before, unsigned Width, bool Signed)
      : B(&Before), Width(Width), Signed(Signed),
        Top(Width == 8 ? 0x80808080 : 0x80008000) {}

  Value *build(StringRef Name, StringRef Modifier, Value *X, Value *Y);

private:
  Value *add(Value *X, Value *Y) {
    return B.CreateXor(B.CreateAdd(B.CreateAnd(X, ~Top), B.CreateAnd(Y, ~Top)),
                       B.CreateAnd(B.CreateXor(X, Y), Top));
  }
  /// Subtracts without the top bits. Each stays set unless its lane borrows.
  Value *subtractLow(Value *X, Value *Y) {
    return B.CreateSub(B.CreateOr(X, Top), B.CreateAnd(Y, ~Top));
  }
  Value *subtract(Value *X, Value *Y) {
    return B.CreateXor(subtractLow(X, Y),
                       B.CreateAnd(B.CreateNot(B.CreateXor(X, Y)), Top));
  }
  Value *blend(Value *Mask, Value *IfSet, Value *IfClear) {
    return B.CreateOr(B.CreateAnd(Mask, IfSet),
                      B.CreateAnd(B.CreateNot(Mask), IfClear));
  }
  Value *atLeast(Value *X, Value *Y) {
    return blend(B.CreateXor(X, Y), Signed ? Y : X, subtractLow(X, Y));
  }
  Value *differs(Value *X, Value *Y) {
    Value *Bits = B.CreateXor(X, Y);
    return B.CreateOr(B.CreateAdd(B.CreateAnd(Bits, ~Top), B.getInt32(~Top)),
                      Bits);
  }
  /// Copies the top bit of each lane to the whole lane.
  Value *spread(Value *Condition) {
    return B.CreateIntrinsic(
        Intrinsic::nvvm_prmt,
        {Condition, B.getInt32(0), B.getInt32(Width == 8 ? 0xba98 : 0xbb99)});
  }

  Value *compare(StringRef Test, Value *X, Value *Y);
  Value *saturate(bool Adds, Value *X, Value *Y, Value *Wrapped);
  Value *distance(Value *X, Value *Y, bool Saturates);
  Value *average(Value *X, Value *Y);

  IRBuilder<> B;
  unsigned Width;
  bool Signed;
  uint32_t Top;
};
} // namespace

Value *Lanes::compare(StringRef Test, Value *X, Value *Y) {
  if (Test == ".le" || Test == ".gt")
    std::swap(X, Y);
  Value *Holds = Test == ".eq" || Test == ".ne" ? differs(X, Y) : atLeast(X, Y);
  if (Test == ".eq" || Test == ".lt" || Test == ".gt")
    Holds = B.CreateNot(Holds);
  return B.CreateLShr(B.CreateAnd(Holds, Top), Width - 1);
}

Value *Lanes::saturate(bool Adds, Value *X, Value *Y, Value *Wrapped) {
  if (!Signed && !Adds)
    return B.CreateAnd(Wrapped, spread(atLeast(X, Y)));
  Value *Unlike = B.CreateXor(X, Y);
  if (!Signed)
    return B.CreateOr(Wrapped, spread(blend(Unlike, B.CreateNot(Wrapped), X)));
  // A signed result can only overflow in the direction of X's sign.
  Value *Overflows =
      B.CreateAnd(Adds ? B.CreateNot(Unlike) : Unlike, B.CreateXor(X, Wrapped));
  return blend(spread(Overflows), B.CreateXor(spread(X), ~Top), Wrapped);
}

Value *Lanes::distance(Value *X, Value *Y, bool Saturates) {
  Value *Mask = spread(atLeast(X, Y));
  Value *Distance = subtract(blend(Mask, X, Y), blend(Mask, Y, X));
  return Signed && Saturates
             ? B.CreateAnd(B.CreateOr(Distance, spread(Distance)), ~Top)
             : Distance;
}

/// A half is rounded away from zero.
Value *Lanes::average(Value *X, Value *Y) {
  Value *Unlike = B.CreateXor(X, Y);
  Value *Halves = B.CreateAnd(B.CreateLShr(Unlike, 1), ~Top);
  if (!Signed)
    return B.CreateSub(B.CreateOr(X, Y), Halves);
  // With their top bits flipped, signed lanes are ordered as unsigned ones are.
  Value *Floor = B.CreateAdd(
      B.CreateAnd(B.CreateXor(X, Top), B.CreateXor(Y, Top)), Halves);
  Value *RoundsUp = B.CreateAnd(
      B.CreateAnd(Unlike, B.CreateLShr(Floor, Width - 1)), Top >> (Width - 1));
  return B.CreateXor(B.CreateAdd(Floor, RoundsUp), Top);
}

Value *Lanes::build(StringRef Name, StringRef Modifier, Value *X, Value *Y) {
  // Each operand is used several times, and one lane must not spoil another.
  X = B.CreateFreeze(X);
  Y = B.CreateFreeze(Y);
  if (Name == "set")
    return compare(Modifier, X, Y);
  if (Name == "absdiff")
    return distance(X, Y, !Modifier.empty());
  if (Name == "avrg")
    return average(X, Y);
  if (Name == "max" || Name == "min") {
    Value *Mask = spread(atLeast(X, Y));
    return Name == "max" ? blend(Mask, X, Y) : blend(Mask, Y, X);
  }
  bool Adds = Name == "add";
  Value *Wrapped = Adds ? add(X, Y) : subtract(X, Y);
  return Modifier.empty() ? Wrapped : saturate(Adds, X, Y, Wrapped);
}

/// ptxas 12.9 does as well or better with these plain unsigned instructions.
static bool isShortAlready(StringRef Name, unsigned Width) {
  return Name == "add" || Name == "sub" ||
         Name == (Width == 8 ? "absdiff" : "avrg");
}

static Value *expand(CallInst &Call) {
  auto *Asm = assemblyIn(Call);
  auto IsWord = [](const Value *V) { return V->getType()->isIntegerTy(32); };
  if (!Asm || Asm->hasSideEffects() ||
      Asm->getConstraintString() != "=r,r,r,r" || !IsWord(&Call) ||
      !all_of(Call.args(), IsWord))
    return nullptr;

  static const Regex Syntax(
      "^v(add|sub|min|max|set|absdiff|avrg)([24])((\\.u32)+|(\\.s32)+)"
      "(\\.(sat|eq|ne|lt|le|gt|ge))?$");
  SmallVector<StringRef, 8> Parts;
  std::optional<SimpleAssembly> Text = SimpleAssembly::read(Call);
  if (!Text || Text->Guard || !Text->Defaults.empty() ||
      !Text->Main.hasOperands("$0,$1,$2,$3") ||
      !Syntax.match(Text->Main.Opcode, &Parts))
    return nullptr;
  StringRef Name = Parts[1], Types = Parts[3], Modifier = Parts[6];
  bool Compares = Name == "set",
       HasTest = !Modifier.empty() && Modifier != ".sat";
  if (Compares != HasTest || Types.count('.') != (Compares ? 2 : 3))
    return nullptr;
  unsigned Width = Parts[2] == "4" ? 8 : 16;
  bool Signed = Types.starts_with(".s");
  if (!Signed && Modifier.empty() && isShortAlready(Name, Width))
    return nullptr;
  return Lanes(Call, Width, Signed)
      .build(Name, Modifier, Call.getArgOperand(0), Call.getArgOperand(1));
}

bool ptxfold::expandVideoInstructions(Function &F) {
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (auto *Call = dyn_cast<CallInst>(&I))
      if (Value *Result = expand(*Call)) {
        Call->replaceAllUsesWith(Result);
        Call->eraseFromParent();
        Changed = true;
      }
  return Changed;
}
